"""Picks a few passages that are relevant and differ from each other."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from agent.inference.predictions import logit
from agent.passage import Passage
from agent.text import STOP_WORDS, domain_of, shares_wording, shingles, terms

SCORE_SCALE = 2.0
"""A passage's score is the sigmoid of its log-odds divided by this."""
NOVELTY = 1.5
NEW_SITE = 0.4
SAME_PAGE = 0.1
OTHER_ANSWER = 8.0
NEAR_DUPLICATE = 0.8


def choose_varied(
    goal: str,
    passages: list[Passage],
    limit: int,
    after: Sequence[Passage] = (),
    answers: Sequence[tuple[float, set[int]]] = (),
) -> list[Passage]:
    """Best first, favouring new names, figures and sites, without near-duplicates of each other or of `after`.

    `answers` are possible answers: each one's share of the likelihood, and the numbers of the passages that hold it.
    """
    details = {id(p): names_and_figures(p.text) or set(terms(p.text)) for p in [*passages, *after]}
    shingled = {id(p): shingles(p.text) for p in [*passages, *after]}
    chosen, left = list(after), list(passages)
    while left and len(chosen) < len(after) + limit:
        known = names_and_figures(goal).union(*(details[id(p)] for p in chosen))
        sites, pages = {domain_of(p.url) for p in chosen}, Counter(p.url for p in chosen)
        unshown = [(share, found_in) for share, found_in in answers if not any(p.number in found_in for p in chosen)]
        worth = [
            log_odds(p)
            + NOVELTY * math.log(1 + len(details[id(p)] - known) / _rows(p)) * bool(chosen)
            + OTHER_ANSWER * math.sqrt(sum(share for share, found_in in unshown if p.number in found_in))
            + NEW_SITE * (domain_of(p.url) not in sites)
            - SAME_PAGE * pages[p.url]
            for p in left
        ]
        best = left.pop(worth.index(max(worth)))
        # Similar wording with another figure or name is no duplicate: it may be the disagreement.
        duplicates = [
            n
            for n, p in enumerate(chosen)
            if (best.url, best.text) == (p.url, p.text)
            or (shares_wording(shingled[id(best)], shingled[id(p)], NEAR_DUPLICATE) and not _new_facts(best, p))
        ]
        if not duplicates:
            chosen.append(best)
        elif duplicates[0] >= len(after) and _is_original(best, chosen[duplicates[0]]):
            chosen[duplicates[0]] = best
    return chosen[len(after) :]


def log_odds(passage: Passage) -> float:
    """The score in log-odds."""
    return SCORE_SCALE * logit(passage.score)


def names_and_figures(text: str) -> set[str]:
    """Capitalised words and figures."""
    return {word for word in re.findall(r"\b[A-Z][^\W\d]+|\d+(?:[.,]\d+)*", text) if word.lower() not in STOP_WORDS}


def _rows(passage: Passage) -> int:
    """Any twenty rows of a table are full of new figures, and must not crowd out the one row that was asked for."""
    return len(passage.rows) or 1


def _new_facts(passage: Passage, other: Passage) -> set[str]:
    return names_and_figures(passage.text.removeprefix(passage.title)) - names_and_figures(other.text)


def _is_original(passage: Passage, copy: Passage) -> bool:
    """Of two that say the same, the better source; failing that, the one that said it a few days sooner."""
    if passage.rating.reliability != copy.rating.reliability:
        return passage.rating.reliability > copy.rating.reliability
    return bool(passage.published and copy.published and 0 < (copy.published - passage.published).days <= 7)
