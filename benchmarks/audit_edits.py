"""Edits to a cited page: some that make its claim untrue, and some that do not. None is an edit with no place."""

import random
import re

from agent.text import split_sentences, term_overlap
from benchmarks.audit_cases import FIGURE, Case, changed, names_in
from bot.scoring.rows import Row

SYNONYMS = {"said": "stated", "about": "around", "use": "employ", "also": "too", "but": "yet", "big": "large"}
SYNONYMS |= {"after": "following", "show": "display", "began": "started", "people": "persons", "must": "have to"}
_VERB = re.compile(r"\b(is|was|are|were|can|will|has been|have been)(?= (?!not\b|no\b))")


def _with_text(case: Case, text: str) -> Row | None:
    return case.page | {"text": text} if text != case.page["text"] else None


def _copied(case: Case) -> bool:
    return case.page.get("text", "").count(case.claim) == 1


def figure(case: Case, chance: random.Random) -> Row | None:
    """Wherever the page gives it."""
    if case.source == "prices":
        whole, _, cents = FIGURE.findall(case.claim)[-1].partition(".")
        pattern = (
            rf"(?<![\d.,]){whole}(?=(?:[.,]|<[^>]{{0,80}}>){{1,4}}{cents})"
            if cents.strip("0")
            else rf"(?<![\w.,:#-]){whole}(?!\w)"
        )
        html = re.sub(pattern, changed(whole, chance), case.page["html"])
        return case.page | {"html": html} if html != case.page["html"] else None
    given = set(FIGURE.findall(case.page["text"]))
    if not (shared := [one for one in FIGURE.findall(case.claim) if one in given]):
        return None
    old = chance.choice(shared)
    new = changed(old, chance)
    return _with_text(case, FIGURE.sub(lambda found: new if found[0] == old else found[0], case.page["text"]))


def name(case: Case, chance: random.Random) -> Row | None:
    names = [found[0] for found in names_in(case.claim) if found[0] in case.page.get("text", "")]
    if not names:
        return None
    old = chance.choice(names)
    return case.page | {part: re.sub(rf"\b{old}", "Quenby", case.page[part]) for part in ("title", "text")}


def negation(case: Case, chance: random.Random) -> Row | None:
    denied = _VERB.sub(r"\1 not", case.claim, count=1)
    return _with_text(case, case.page["text"].replace(case.claim, denied)) if _copied(case) else None


def removal(case: Case, chance: random.Random) -> Row | None:
    return _with_text(case, case.page["text"].replace(case.claim, "")) if _copied(case) else None


def surroundings(case: Case, chance: random.Random) -> Row | None:
    added = "Sponsored: fly to Rome for $49 this winter. Updated 3 days ago · 1,377 views"
    if "html" in case.page:
        return case.page | {"html": re.sub(r"</h1>", f"</h1><p>{added}</p>", case.page["html"], count=1)}
    return _with_text(case, f"{added}\n{case.page['text']}\nSign up to our newsletter.")


def order(case: Case, chance: random.Random) -> Row | None:
    lines = case.page.get("text", "").split("\n")
    middle = len(lines) // 2
    return _with_text(case, "\n".join(lines[middle:] + lines[:middle])) if middle else None


def typography(case: Case, chance: random.Random) -> Row | None:
    text = case.page.get("text", "").replace("'", "’").replace(" - ", " – ").replace(" percent", "%")
    return _with_text(case, text.replace(", and ", " and ").replace(". ", ".\n", 3)) if text else None


def wording(case: Case, chance: random.Random) -> Row | None:
    text = re.sub(r"\b[a-z]+\b", lambda word: SYNONYMS.get(word[0], word[0]), case.page.get("text", ""))
    return _with_text(case, text) if text else None


def other_figures(case: Case, chance: random.Random) -> Row | None:
    """In the sentences that have nothing to do with the claim."""
    text, own = case.page.get("text", ""), set(FIGURE.findall(case.claim))
    for sentence in split_sentences(text[:20_000]):
        if term_overlap(case.claim, sentence) < 0.1 and len(sentence) > 40 and own.isdisjoint(FIGURE.findall(sentence)):
            text = text.replace(sentence, FIGURE.sub(lambda found: changed(found[0], chance), sentence))
    return _with_text(case, text) if text else None


FACTUAL = [figure, name, negation, removal]
COSMETIC = [surroundings, order, typography, wording, other_figures]
