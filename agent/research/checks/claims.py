"""The claims in a draft, and the checks on them that need no judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agent.passage import Passage
from agent.research.draft import Draft, DraftCell, Statement
from agent.research.state import State
from agent.text.arithmetic import evaluate, operands, written
from agent.text.strings import without_addresses, without_markers
from agent.text.values import unmatched_values
from agent.text.words import normalized

MOST_CITATIONS = 8
LEAD_STATEMENTS = 3
"""The short answer is checked against the passages of this many."""
UNIT_FACTORS = frozenset({1, 2, 7, 12, 24, 52, 60, 100, 365, 1000, 1024, 1e6, 1e9})
"""Numbers that a calculation may use though no source gives them."""

_SCALES = (1, 1e3, 1e6, 1e9)
_QUOTATION = re.compile(
    r"[\"“„«「『]([^\"“”„«»「」『』]+)[\"”“»」』]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)){15,}?)['’](?!\w)"
)


@dataclass
class Claim:
    text: str
    passages: list[int]
    """The draft's own list: the judge strikes out of it the citations that lend no support."""
    expected: Literal["supported", "refuted"] = "supported"
    calculation: str = ""
    owner: Statement | DraftCell | None = None
    is_short_answer: bool = False
    problem: str = ""
    unverified: bool = False


def plain(text: str) -> str:
    """Without the addresses and citation marks that only code may write."""
    return without_markers(without_addresses(text, "(link removed)")).strip()


def unquoted(text: str) -> str:
    return _QUOTATION.sub(lambda found: found[1] or found[2], plain(text))


def tidy(draft: Draft, state: State) -> Draft:
    """Words that no judge will see may bring in no quotation, address or figure of their own."""
    known = [state.question, *state.steering, str(state.today), *(passage.text for passage in state.passages)]

    def harmless(text: str) -> str:
        return "" if unmatched_values(text, known) else unquoted(text)

    draft = draft.model_copy(deep=True)
    for statement in draft.statements:
        # A page's own "[3]" would pass for a citation, but its addresses are part of the words cut from it.
        statement.text = without_markers(statement.text) if draft.extractive else plain(statement.text)
        statement.section = harmless(statement.section)
    for cell in draft.cells:
        cell.value = without_markers(cell.value) if draft.extractive else plain(cell.value)
    if not draft.extractive:
        for cell in draft.cells:
            cell.subject, cell.aspect = unquoted(cell.subject), unquoted(cell.aspect)
        draft.short_answer = (unquoted(draft.short_answer or "") or None) if draft.status != "clarify" else None
        if draft.status == "unresearched":
            draft.remark = unquoted(draft.remark or " ".join(statement.text for statement in draft.statements))
        else:
            draft.remark = harmless(draft.remark) if state.results else unquoted(draft.remark)
        draft.open_questions = list(filter(None, map(harmless, draft.open_questions)))
        draft.standalone_question = without_addresses(draft.standalone_question)
    has_findings = draft.status in ("answered", "disputed")
    draft.statements = [statement for statement in draft.statements if statement.text and has_findings]
    return draft


def claims_of(draft: Draft, state: State) -> list[Claim]:
    claims = [Claim(s.text, s.passages, calculation=s.calculation, owner=s) for s in draft.statements]
    for cell in draft.cells:
        text = cell.value if draft.extractive else f"{cell.subject}, {cell.aspect}: {cell.value}"
        claims.append(Claim(text, cell.passages, calculation=cell.calculation, owner=cell))
    for verdict in draft.verdicts:
        claims += [Claim(verdict.claim, verdict.supporting)] if verdict.supporting else []
        claims += [Claim(verdict.claim, verdict.contradicting, "refuted")] if verdict.contradicting else []
    if draft.short_answer and draft.statements and not draft.extractive:
        lead = draft.statements[:LEAD_STATEMENTS]
        cited = list(dict.fromkeys(number for statement in lead for number in statement.passages))
        calculation = next((statement.calculation for statement in lead if statement.calculation), "")
        claims.append(Claim(draft.short_answer, cited, calculation=calculation, is_short_answer=True))
    for claim in claims:
        cited = list(dict.fromkeys(claim.passages))[:MOST_CITATIONS]
        # A screenshot cannot be checked, so it may not shelter a claim that cites text too, nor settle a verdict.
        quotes = [number for number in cited if not state.holds_passage(number) or state.passage(number).kind != "seen"]
        claim.passages[:] = quotes if quotes or not (claim.owner or claim.is_short_answer) else cited
    return claims


def problem_with(claim: Claim, state: State) -> str:
    """What code alone can tell is wrong with a claim, or ""."""
    if not claim.passages:
        return "it cites no passage"
    if unknown := [number for number in claim.passages if not state.holds_passage(number)]:
        return f"there is no passage {unknown[0]}"
    if claim.expected == "refuted":
        return ""
    passages = [state.passage(number) for number in claim.passages]
    quotable = [_letters(f"{passage.title} {passage.text}") for passage in passages]
    for found in _QUOTATION.finditer(claim.text):
        words = found[1] or found[2]
        if not any(_letters(words) in text for text in quotable):
            return f"the quoted words “{words}” are not in the cited passages"
    if any(passage.kind == "seen" for passage in passages):
        return "a calculation needs figures from text, not from a screenshot" if claim.calculation else ""
    held = [evidence_text(passage) for passage in passages]
    if claim.calculation:
        try:
            result, inputs = evaluate(claim.calculation), operands(claim.calculation)
        except ValueError as error:
            return f"its calculation cannot be done: {error}"
        given = [*held, state.question]
        if foreign := [
            written(n) for n in inputs if n not in (*UNIT_FACTORS, len(inputs) - 1) and not _is_given(n, given)
        ]:
            return f"its calculation uses {', '.join(foreign)}, which the cited passages do not give"
        if not any(_is_given(number, held) for number in inputs):
            return "its calculation uses no figure from the cited passages"
        held = [
            *given,
            *_roundings(result, [scale for scale in _SCALES if any(_is_given(n, held, [scale]) for n in inputs)]),
        ]
    if missing := unmatched_values(claim.text, held):
        return f"{', '.join(missing)} is not in the cited passages" + (" or the result" if claim.calculation else "")
    return ""


def evidence_text(passage: Passage) -> str:
    """The quote, with the title, date and heading that a reader of its row would take into account."""
    dated = f"published {passage.published}" if passage.published else ""
    context = ". ".join(filter(None, [passage.title, dated, passage.heading]))
    return f"({context}) {passage.text}" if context else passage.text


def _is_given(number: float, texts: list[str], scales: Sequence[float] = _SCALES) -> bool:
    # Models drop the scale word ("4.5 billion" becomes 4.5) or turn a percentage into a fraction.
    forms = [written(number * scale) for scale in scales] + [f"{written(number * 100)}%"] * (1 in scales)
    return any(not unmatched_values(form, texts) for form in forms)


def _roundings(value: float, scales: list[float]) -> list[str]:
    """The ways to write a result: as a share, or at the scale of one of its inputs."""
    figures = {written(round(abs(value), places)) for places in (0, 1, 2, 3, 6)}
    return [form for f in figures for form in (f, f"{f}%", *(written(float(f) * scale) for scale in scales))]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", normalized("NFKC", text)).casefold()
