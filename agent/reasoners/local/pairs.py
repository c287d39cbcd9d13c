"""Answers "Which is older, A or B?" and "Are A and B both …?": each is looked up alone, and code compares."""

import asyncio
from decimal import Decimal

from agent.evidence.extractive.candidates import same_answer
from agent.evidence.extractive.finding import Finding, signals_for
from agent.evidence.extractive.weighing import over_several
from agent.evidence.finder import EvidenceFinder
from agent.evidence.ranking import in_context
from agent.evidence.wording import named_on
from agent.intent.pairs import Pair
from agent.reasoners.local.answered import Answered
from agent.reasoners.local.searching import passages_for, was_sought
from agent.reasoners.local.statements import stating
from agent.research.actions import Action, Search
from agent.research.draft import Statement
from agent.research.state import State
from agent.text import find_dates, quantities_in, term_overlap, years_in
from agent.text.messages import translate

PASSAGES = 6


def searches_for(state: State, pair: Pair) -> list[Action]:
    wanted = (question for question in pair.questions if not was_sought(state, question))
    return [Search(query=question, goals=[question], pages=5, passages=PASSAGES) for question in wanted]


async def answer_pair(state: State, pair: Pair, finder: EvidenceFinder) -> Answered:
    async def ask(name: str, question: str) -> Finding:
        passages = await passages_for(state, question, finder)
        about = [p for p in passages if term_overlap(name, p.title) == 1]
        about = about or [p for p in passages if term_overlap(name, f"{in_context(p)} {named_on(p.url)}") > 0.6]
        return await finder.find_answer(question, about[:PASSAGES], state.all_pages, state.today)

    findings = await asyncio.gather(*map(ask, pair.names, pair.questions))
    answers = [finding.short_answer for finding in findings]
    shown = [
        Statement(text=finding.statement, passages=finding.supporting)
        if finding.statement
        else stating(state, question, finding.short_answer or name, finding.supporting[:2], is_bare=True)
        for name, question, finding in zip(pair.names, pair.questions, findings, strict=True)
        if finding.supporting
    ]
    for statement in shown:
        statement.form = "bullet"
    result = _compared(pair, answers)
    open_ = [question for question, answer in zip(pair.questions, answers, strict=True) if not answer]
    notes = [translate("No answer found for: {part}", part=question) for question in open_]
    related = [number for finding in findings for number in finding.related[:3]]
    if not shown:
        return Answered(Finding(status="not_found", related=related), notes=notes)
    found = [finding for finding in findings if finding.supporting]
    signals = signals_for("pair", min(finding.likelihood for finding in findings) if result else 0)
    backing, rate = over_several(found, signals, translate("each looked up alone; the weaker has"))
    finding = Finding(
        status="answered",
        short_answer=result,
        supporting=[number for statement in shown for number in statement.passages],
        related=related,
        confidence=backing.confidence if result else "low",
        confidence_reason=backing.reason,
        signals=signals,
        rate=rate,
    )
    return Answered(finding, shown, notes=notes)


def _compared(pair: Pair, answers: list[str | None]) -> str | None:
    first, second = answers
    if pair.rule == "both":
        return "No" if "No" in answers else "Yes" if first == second == "Yes" else None
    if not (first and second):
        return None
    if pair.rule == "same":
        return "Yes" if same_answer(first, second) else "No"
    sizes = list(zip(_size(first), _size(second), strict=False))
    lesser = next((0 if one < other else 1 for one, other in sizes if one != other), None)
    return None if lesser is None else pair.names[lesser if pair.rule == "least" else 1 - lesser]


def _size(answer: str) -> list[Decimal | int]:
    """A date's year, month and day, as far as it has them, or a figure's value."""
    for day in find_dates(answer)[0]:
        if day.year:
            return [day.year, *(part for meaning in day.meanings if len(day.meanings) == 1 for part in meaning if part)]
    if years := years_in(answer):
        return [min(years)]
    return [one.value for one in quantities_in(answer)[:1] if one.value is not None]
