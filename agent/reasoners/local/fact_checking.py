"""Checks claims without a model: one search each, then the entailment model reads the closest passages."""

import asyncio
from datetime import date

from agent.evidence.confidence import is_from_maker, yields_to_maker
from agent.evidence.denials import denial_of
from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.finder import EvidenceFinder
from agent.evidence.lookups import look_up
from agent.evidence.lookups.lookup import ASKS_PRICE
from agent.evidence.overrides import RETRACTED, Override, notice_in, override_of
from agent.evidence.questions import analyse
from agent.evidence.ranking import in_context
from agent.evidence.reliability import CREDIBLE, in_library
from agent.evidence.wording import row_line, ticks_line
from agent.passage import Passage
from agent.reasoners.local.later_word import later_word_round, saying
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.searching import was_sought
from agent.research.actions import Action, Decision, Search
from agent.research.draft import Draft, DraftVerdict, Statement
from agent.research.limits import is_repeat
from agent.research.state import State
from agent.text import format_date, names, term_overlap, unmatched_values
from agent.text.messages import translate
from agent.text.money import find_amounts

PASSAGES_PER_CLAIM = 8
SAME_TOPIC = 0.5
"""The entailment model also calls unrelated texts contradictory, so a refutation must share this much of the claim."""


async def check_facts(state: State, finder: EvidenceFinder) -> Decision:
    searches = [Search(query=claim, goals=[claim], pages=8, passages=PASSAGES_PER_CLAIM) for claim in state.claims]
    waiting: list[Action] = [s for s in searches if not was_sought(state, s.query) and not is_repeat(state, s)]
    if waiting and not state.ending:
        return Decision(thought=translate("Search for each claim."), plan=state.claims, actions=waiting)
    checkable = [claim for claim in state.claims if state.results_for(claim)]
    sides = await asyncio.gather(*(_sides(state, claim, finder) for claim in checkable))
    if later := later_word_round(state, (supporting for supporting, _ in sides)):
        return later
    draft = Draft(status="answered", extractive=True)
    for claim, (supporting, against) in zip(checkable, sides, strict=True):
        _add_verdict(draft, state, claim, supporting, against, Quoter(state, finder))
    return Decision(thought=translate("Weigh each claim against its closest passages."), draft=draft)


async def _sides(state: State, claim: str, finder: EvidenceFinder) -> tuple[list[Passage], list[Passage]]:
    passages = [p for p in state.passages_for(claim) if "satire" not in p.rating.labels and _has_subject(claim, p)]
    verdicts = await asyncio.gather(*(finder.check(claim, in_context(passage)) for passage in passages))
    found = list(zip(passages, verdicts, strict=True))
    against = [
        p
        for p, verdict in found
        if verdict == "refuted" and RETRACTED not in p.rating.labels and _is_on_topic(claim, p)
    ]
    return [passage for passage, verdict in found if verdict == "supported"], against


def _add_verdict(
    draft: Draft, state: State, claim: str, supporting: list[Passage], against: list[Passage], quoter: Quoter
) -> None:
    pages = state.all_pages
    overrides = [
        notice_in(p, pages) or override_of(claim, claim, p, pages) for p in supporting if "retract" not in claim.lower()
    ]
    if override := next(filter(None, overrides), None):
        said = saying(override, quoter)
        # A revised figure is wrong whoever repeats it. A retraction leaves standing what others found themselves.
        kept = [p for p, own in zip(supporting, overrides, strict=True) if not own and _is_independent(p, override)]
        draft.verdicts.append(
            DraftVerdict(claim=claim, supporting=[p.number for p in kept], contradicting=said.passages)
        )
        draft.statements.append(said.model_copy(update={"rival": True}))
        return
    if supporting and not any(map(is_from_maker, supporting)):
        against = [*_other_prices(state, claim, quoter), *against]
    # Neither age nor a common origin settles it between the library and the web: a stale copy is what to point out.
    is_across = any(in_library(one) != in_library(other) for one in supporting for other in against)
    if supporting and against and not is_across:
        loser = _overruled(supporting, against, state.today) or _overruled(against, supporting, state.today)
        if day := max((p.published for p in loser if p.published), default=None) if _is_credible(loser) else None:
            draft.notes.append(
                translate("A page from {day} says otherwise, but a later one overrides it.", day=format_date(day))
            )
        supporting, against = ([] if loser is side else side for side in (supporting, against))
    backers = {(passage.origin, in_library(passage)) for passage in supporting}
    against = [passage for passage in against if (passage.origin, in_library(passage)) not in backers]
    numbers = [[passage.number for passage in side] for side in (supporting, against)]
    draft.verdicts.append(DraftVerdict(claim=claim, supporting=numbers[0], contradicting=numbers[1]))
    if against:
        passage = max(against, key=lambda one: term_overlap(claim, _closest_sentence(claim, one)))
        text = _closest_sentence(claim, passage)
        if term_overlap(claim, text) < min(SAME_TOPIC, term_overlap(claim, f"{passage.title} {text}")):
            text = f"{passage.title}: {text}"  # Only the title says what the sentence is about.
        draft.statements.append(Statement(text=text, passages=[passage.number], rival=True))


def _other_prices(state: State, claim: str, quoter: Quoter) -> list[Passage]:
    """The maker's card for the plan whose price is claimed, if it lacks that price. The model cannot read cards."""
    amounts = find_amounts(claim)
    if len(amounts) != 1 or not ASKS_PRICE.search(claim):
        return []
    price = claim[amounts[0].start : amounts[0].end]
    question = analyse(claim.replace(price, ""))
    for page in state.pages.values():
        found = look_up(question, page)
        if found and unmatched_values(price, [one.statement for one in found]):
            cited = list(map(state.passage, quoter.cite(page, found[0].start, found[0].end)))
            if any(map(is_from_maker, cited)):
                return cited
    return []


def _overruled(side: list[Passage], other: list[Passage], today: date) -> list[Passage]:
    """The side itself if it makes no dispute: it has no credible source, or the maker has long since said otherwise."""
    is_displaced = all(any(yields_to_maker(passage, maker, today) for maker in other) for passage in side)
    return side if is_displaced or (_is_credible(other) and not _is_credible(side)) else []


def _is_credible(side: list[Passage]) -> bool:
    return any(passage.rating.reliability >= CREDIBLE for passage in side)


def _is_independent(passage: Passage, override: Override) -> bool:
    return (
        override.kind == "retraction" and passage.url != override.page.url and passage.rating.source_type == "academic"
    )


def _has_subject(claim: str, passage: Passage) -> bool:
    """A text about a similar product or person neither confirms nor refutes."""
    subject = next(iter(names(claim)), "")
    return not subject or term_overlap(subject, f"{in_context(passage)} {passage.url}") > 0.5


def _is_on_topic(claim: str, passage: Passage) -> bool:
    if denial_of(claim, passage.text):
        return True
    said = f"{passage.title} {_closest_sentence(claim, passage)}"
    return term_overlap(claim, said) >= SAME_TOPIC and all(
        term_overlap(name, said) > 0 for name in names(claim) if name.isupper()
    )


def _closest_sentence(claim: str, passage: Passage) -> str:
    if denial := denial_of(claim, passage.text):
        return denial
    if (
        find_amounts(claim)
        and len(lines := passage.text.splitlines()) > 1
        and not passage.rows
        and find_amounts(passage.text)
    ):
        first = next(n for n, line in enumerate(lines) if find_amounts(line))
        return " ".join(lines[: first + 2]) if len(lines[first]) < 60 else lines[first]
    rest = " ".join(word for word in claim.split() if not term_overlap(word, passage.title)) or claim
    sentences = [ticks_line(row) or row_line(row) for row in passage.rows] or sentences_of(passage)
    sentences = [one for one in sentences if one not in passage.heading.split(" › ")] or sentences
    return max(sentences, key=lambda sentence: term_overlap(claim, sentence) + term_overlap(rest, sentence))
