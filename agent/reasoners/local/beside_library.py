"""Sets what the team's library says beside what the web says. Each is asked alone, so that neither can hide the other.

Among web pages the newer or better source wins. Here the asker must see both, as either may be the stale one.
"""

from dataclasses import replace
from functools import partial

from agent.evidence.confidence import assess
from agent.evidence.extractive.candidates import contains_answer, is_description, same_answer
from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.reliability import CREDIBLE, in_library
from agent.intent.pronouns import is_about_the_asker
from agent.reasoners.local.answered import Answered
from agent.reasoners.local.searching import Part, find, passages_for
from agent.reasoners.local.statements import stating
from agent.research.draft import Draft, DraftCell, Form, Statement
from agent.research.state import State
from agent.text import split_sentences, term_overlap, terms, unmatched_values
from agent.text.library_files import LIBRARY
from agent.text.messages import translate
from agent.text.money import find_amounts

TAKEN_SERIOUSLY = 0.4
"""The rate from which an answer is set against a likelier one. Below it, it is more often a misreading than news."""
SAME_POINT = 0.6
EXCLUDES = 0.995
"""So high because the entailment model gives even "tracks holidays" and "tracks expenses" 0.96."""
MOST_COMPARED = 12


async def find_in_library(state: State, part: Part, finder: EvidenceFinder) -> Finding:
    """Each file is an origin, so any two figures of a manual could pass for a dispute. They must be on one point."""
    finding = await find(state, part, finder)
    if not (finding.short_answer and finding.rival_answer and finding.contradicting):
        return finding
    lead = stating(state, part.question, finding.short_answer, finding.supporting)
    if (
        _likeness(lead.text, stating(state, part.question, finding.rival_answer, finding.contradicting).text)
        >= SAME_POINT
    ):
        return finding
    passages = [p.model_copy(update={"origin": 1}) for p in await passages_for(state, part.goal, finder, library=True)]
    pages = list(filter(in_library, state.all_pages))
    return await finder.find_answer(part.question, passages, pages, state.today, thread=part.thread)


async def both_answers(state: State, question: str, web: Answered, own: Answered, finder: EvidenceFinder) -> Answered:
    if not own.is_found:
        web.finding.related += [] if web.is_found else own.finding.related
        return web
    if not web.is_found or is_about_the_asker(question):
        return replace(own, wanted=[] if web.is_found else web.wanted)
    is_web_first = _is_serious(web.finding) or web.finding.rate >= own.finding.rate
    first, second = (web, own) if is_web_first else (own, web)
    first.wanted, ours, theirs = web.wanted, first.finding, second.finding
    if _agree(ours.short_answer, theirs.short_answer):
        _add_agreement(state, question, first, theirs)
    elif _agree(ours.rival_answer, theirs.short_answer):
        first.statements[-1].passages += theirs.supporting[:1]
    elif ours.short_answer and theirs.short_answer and _is_serious(theirs):
        if await _exclude_each_other(first, second, finder):
            _add_dispute(state, question, first, second)
        else:
            _add_second_answer(first, second)
    elif _is_serious(theirs) and not (ours.short_answer and theirs.short_answer):
        _add_beside(first, second)
    else:
        ours.related = theirs.supporting[:1] + ours.related
    return first


def _agree(one: str | None, other: str | None) -> bool:
    return bool(one and other and (one == other or same_answer(one, other)))


def _is_serious(finding: Finding) -> bool:
    return finding.rate >= TAKEN_SERIOUSLY


async def _exclude_each_other(one: Answered, other: Answered, finder: EvidenceFinder) -> bool:
    if not any(is_description(told.finding.short_answer or "") for told in (one, other)):
        return True
    ours, theirs = one.statements[0].text, other.statements[0].text
    return all(said.contradicts >= EXCLUDES for said in await finder.entail([(ours, theirs), (theirs, ours)]))


def _add_second_answer(told: Answered, other: Answered) -> None:
    """Both may be true, but some real conflicts look the same, so the first is not sure."""
    told.statements = _without_asides(told)
    _add_beside(told, other)
    if (finding := told.finding).confidence == "high":
        finding.confidence, finding.settled = "medium", None
        finding.confidence_reason += f"; {translate('open to another reading')}"


def _add_agreement(state: State, question: str, told: Answered, other: Finding) -> None:
    """It is no surer for that: the team may well have it from the same page."""
    finding = told.finding
    alone = assess(question, list(map(state.passage, finding.supporting)), state.today).reason.split("; ")
    finding.supporting = [*finding.supporting, other.supporting[0]]
    told.statements[0].passages = [*told.statements[0].passages, other.supporting[0]]
    if finding.status == "answered":
        backing = assess(question, list(map(state.passage, finding.supporting)), state.today)
        doubts = [part for part in finding.confidence_reason.split("; ")[1:] if part not in alone]
        finding.confidence_reason = "; ".join(dict.fromkeys([*backing.reason.split("; "), *doubts]))


def _add_beside(told: Answered, other: Answered) -> None:
    """Passages cannot be compared as two figures can, so the other side's best follows, unless it is a copy."""
    for statement in _without_asides(other):
        if same := next((one for one in told.statements if statement.text in one.text), None):
            same.passages = [*same.passages, *statement.passages[:1]]
        else:
            form = "paragraph" if statement.form == "sentence" else statement.form
            told.statements.append(statement.model_copy(update={"form": form}))


def _add_dispute(state: State, question: str, told: Answered, other: Answered) -> None:
    finding = told.finding
    sides = [list(map(state.passage, one.supporting)) for one in (finding, other.finding)]
    backing = assess(question, sides[0], state.today, sides[1])
    finding.status, finding.settled = "disputed", None
    finding.confidence = "low" if finding.confidence == "low" else backing.short_of_high
    finding.confidence_reason = backing.reason
    finding.rival_answer = finding.rival_answer or other.finding.short_answer
    theirs = [one.model_copy(update={"rival": True}) for one in _without_asides(other) if not one.rival]
    theirs[0].text = _like(told.statements[0].text, theirs[0], other.finding, state)
    theirs[0].form = "paragraph" if theirs[0].form == "sentence" else theirs[0].form
    told.statements = _without_asides(told) + theirs


def _without_asides(told: Answered) -> list[Statement]:
    """Further excerpts would bury the two answers."""
    return told.statements[:1] + [one for one in told.statements[1:] if one.form != "paragraph" or one.rival]


def _like(lead: str, rival: Statement, finding: Finding, state: State) -> str:
    """Of the sentences that hold the rival answer, the one that is closest to what it is set against."""
    sentences = sentences_of(state.passage(rival.passages[0]))
    holding = [one for one in sentences if contains_answer(one, finding.short_answer or "")]
    return max([rival.text, *holding], key=lambda one: _likeness(one, lead)) if rival.text in holding else rival.text


async def both_cells(web: DraftCell | None, own: DraftCell | None, finder: EvidenceFinder) -> DraftCell | None:
    """The web's value, and whatever the library gives otherwise."""
    if not (web and own):
        return web or own
    theirs = web.value.split("; ")
    other = [entry for entry in own.value.split("; ") if not await _is_among(entry, theirs, finder)]
    if not other:
        return web
    value = f"{web.value}; {translate(LIBRARY)}: {'; '.join(other)}"
    return web.model_copy(update={"value": value, "passages": web.passages + own.passages})


async def _is_among(entry: str, entries: list[str], finder: EvidenceFinder) -> bool:
    if entry in entries:
        return True
    closest = max(entries, key=lambda one: _likeness(one, entry))
    if amounts := [entry[amount.start : amount.end] for amount in find_amounts(entry)]:
        return not unmatched_values(" ; ".join(amounts), [closest])
    return await finder.check(entry, closest) == "supported"


async def add_contradictions(draft: Draft, state: State, finder: EvidenceFinder) -> None:
    """For passages that are shown as they are: the other side's sentence on the same point, where it says otherwise."""
    if draft.status != "answered" or draft.short_answer or draft.verdicts or not any(map(in_library, state.passages)):
        return
    for statement in draft.cited_statements[:MOST_COMPARED]:
        is_open = statement in draft.statements and not statement.rival and statement.form != "step"
        if not is_open or not (rival := await _contradiction(statement, state, finder)):
            continue
        # If the answer shows that sentence already, it moves here.
        for shown in [s for s in draft.statements if rival.passages[0] in s.passages and rival.text in s.text][:1]:
            draft.statements.remove(shown)
            rival = shown.model_copy(update={"form": rival.form, "rival": True})
        draft.statements.insert(draft.statements.index(statement) + 1, rival)
        if not draft.opening:
            draft.status, draft.confidence, draft.settled = "disputed", "low", None


async def _contradiction(statement: Statement, state: State, finder: EvidenceFinder) -> Statement | None:
    """The entailment model also calls unrelated sentences contradictory, so they must share most of their words."""
    sides = {in_library(state.passage(number)) for number in statement.passages}
    others = [p for p in state.passages if in_library(p) not in sides and p.rating.reliability >= CREDIBLE]
    sentences = {one: passage for passage in others if not passage.rows for one in sentences_of(passage)}
    for own in split_sentences(statement.text) if sentences else ():
        closest = max(sentences, key=partial(_likeness, own))
        shorter, longer = sorted((own, closest), key=len)
        is_same_point = len(terms(shorter)) > 2 and term_overlap(shorter, longer) >= SAME_POINT
        if is_same_point and shorter not in longer and await finder.check(shorter, longer) == "refuted":
            form: Form = "bullet" if statement.form == "bullet" else "paragraph"
            return Statement(text=closest, passages=[sentences[closest].number], form=form, rival=True)
    return None


def _likeness(one: str, other: str) -> float:
    return min(term_overlap(one, other), term_overlap(other, one))
