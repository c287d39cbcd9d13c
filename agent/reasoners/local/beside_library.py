"""Sets what the team's library says beside what the web says. Each is asked alone, so that neither can hide the other.

Among web pages the newer or better source wins. Here the asker must see both, as either may be the stale one.
"""

from dataclasses import replace

from agent.evidence.confidence import assess
from agent.evidence.extractive.candidates import same_answer
from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.reliability import CREDIBLE, in_library
from agent.intent.pronouns import is_about_the_asker
from agent.passage import Passage
from agent.reasoners.local.answered import Answered
from agent.research.draft import Draft, DraftCell, Statement
from agent.research.state import State
from agent.text import split_sentences, term_overlap, unmatched_values
from agent.text.library_files import LIBRARY
from agent.text.messages import translate
from agent.text.money import find_amounts

TAKEN_SERIOUSLY = 0.4
"""The rate from which an answer is set against a likelier one. Below it, it is more often a misreading than news."""
SAME_POINT = 0.6
MOST_COMPARED = 12


def both_answers(state: State, question: str, web: Answered, own: Answered) -> Answered:
    if not own.is_found:
        web.finding.related += [] if web.is_found else own.finding.related
        return web
    if not web.is_found or is_about_the_asker(question):
        return replace(own, wanted=[] if web.is_found else web.wanted)
    first, second = sorted((web, own), key=lambda one: (not _is_serious(one.finding), one is own))
    if not _is_serious(first.finding):
        first, second = sorted((web, own), key=lambda one: -one.finding.rate)
    first.wanted, ours, theirs = web.wanted, first.finding, second.finding
    if ours.short_answer and theirs.short_answer and same_answer(ours.short_answer, theirs.short_answer):
        _add_agreement(state, question, first, theirs)
    elif ours.rival_answer and theirs.short_answer and same_answer(ours.rival_answer, theirs.short_answer):
        first.statements[-1].passages += theirs.supporting[:1]
    elif ours.short_answer and theirs.short_answer and _is_serious(theirs):
        _add_dispute(state, question, first, second)
    elif _is_serious(theirs) and not (ours.short_answer and theirs.short_answer):
        # Passages cannot be compared as two figures can, so they stand side by side.
        lead, *rest = second.statements
        first.statements += [lead.model_copy(update={"form": "paragraph"}) if lead.form == "sentence" else lead, *rest]
    else:
        ours.related = theirs.supporting[:1] + ours.related
    return first


def _is_serious(finding: Finding) -> bool:
    return finding.rate >= TAKEN_SERIOUSLY


def _add_agreement(state: State, question: str, told: Answered, other: Finding) -> None:
    """It is no surer for that: the team may well have it from the same page."""
    finding = told.finding
    finding.supporting = [*finding.supporting, other.supporting[0]]
    told.statements[0].passages = [*told.statements[0].passages, other.supporting[0]]
    if finding.status == "answered":
        backing = assess(question, list(map(state.passage, finding.supporting)), state.today)
        doubts = finding.confidence_reason.split("; ")[1:]
        finding.confidence_reason = "; ".join(dict.fromkeys([*backing.reason.split("; "), *doubts]))


def _add_dispute(state: State, question: str, told: Answered, other: Answered) -> None:
    finding = told.finding
    sides = [list(map(state.passage, one.supporting)) for one in (finding, other.finding)]
    backing = assess(question, sides[0], state.today, sides[1])
    finding.status, finding.settled = "disputed", None
    finding.confidence = "low" if finding.confidence == "low" else backing.short_of_high
    finding.confidence_reason = backing.reason
    finding.rival_answer = finding.rival_answer or other.finding.short_answer
    told.statements += [one.model_copy(update={"rival": True}) for one in other.statements if not one.rival]


def both_cells(web: DraftCell | None, own: DraftCell | None) -> DraftCell | None:
    if not (web and own):
        return web or own
    amounts = [own.value[amount.start : amount.end] for amount in find_amounts(own.value)]
    is_same = not unmatched_values(" ; ".join(amounts), [web.value]) if amounts else _adds_nothing(own.value, web.value)
    if is_same:
        return web
    value = f"{web.value}; {translate(LIBRARY)}: {own.value}"
    return web.model_copy(update={"value": value, "passages": web.passages + own.passages})


def _adds_nothing(ours: str, theirs: str) -> bool:
    return not unmatched_values(ours, [theirs]) and term_overlap(ours, theirs) == 1


async def add_contradictions(draft: Draft, state: State, finder: EvidenceFinder) -> None:
    """For passages that are shown as they are: the other side's sentence on the same point, where it says otherwise."""
    if draft.status != "answered" or draft.verdicts or not any(map(in_library, state.passages)):
        return
    for statement in draft.cited_statements[:MOST_COMPARED]:
        sides = {in_library(state.passage(number)) for number in statement.passages}
        others = [p for p in state.passages if in_library(p) not in sides and p.rating.reliability >= CREDIBLE]
        if statement.rival or statement.form == "step" or not (found := _same_point(statement.text, others)):
            continue
        sentence, passage = found
        if await finder.check(sentence, statement.text) != "refuted":
            continue
        rival = Statement(text=sentence, passages=[passage.number], form=statement.form, rival=True)
        shown = [one for one in draft.statements if one.passages == rival.passages and sentence in one.text]
        draft.statements = [one for one in draft.statements if one not in shown]
        if statement in draft.statements:
            rival.text = shown[0].text if shown else sentence
            draft.statements.insert(draft.statements.index(statement) + 1, rival)
        for one in shown:
            one.rival = True
        if not draft.opening:
            draft.status, draft.confidence, draft.settled = "disputed", "low", None


def _same_point(text: str, passages: list[Passage]) -> tuple[str, Passage] | None:
    """The entailment model also calls unrelated sentences contradictory, so they must share most of their words."""
    sentences = [(sentence, passage) for passage in passages if not passage.rows for sentence in sentences_of(passage)]
    own = split_sentences(text)

    def likeness(found: tuple[str, Passage]) -> float:
        return max((min(term_overlap(one, found[0]), term_overlap(found[0], one)) for one in own), default=0)

    best = max(sentences, key=likeness, default=None)
    return best if best and likeness(best) >= SAME_POINT and best[0] not in text else None
