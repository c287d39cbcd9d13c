"""The claims in a draft, and the checks on them that need no judge."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from agent.asking.arithmetic import evaluate, operands, written
from agent.asking.text import without_addresses, without_markers
from agent.draft import Draft, DraftCell, Statement
from agent.evidence.values import unmatched_values
from agent.passage import Passage
from agent.state import State

MOST_CITATIONS = 8
LEAD_STATEMENTS = 3
"""The short answer is checked against the passages of this many."""
UNIT_FACTORS = frozenset({1, 2, 7, 12, 24, 52, 60, 100, 365, 1000, 1024, 1e6, 1e9})
"""Numbers that a calculation may use though no source gives them."""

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


def tidy(draft: Draft) -> Draft:
    """Without the addresses and citation marks that only code may write."""

    def plain(text: str) -> str:
        return without_markers(without_addresses(text, "(link removed)")).strip()

    def unquoted(text: str) -> str:
        return _QUOTATION.sub(lambda found: found[1] or found[2], plain(text))

    draft = draft.model_copy(deep=True)
    for statement in draft.statements:
        # A page's own "[3]" would pass for a citation, but its addresses are part of the words cut from it.
        statement.text = without_markers(statement.text) if draft.extractive else plain(statement.text)
        statement.section = unquoted(statement.section)
    for cell in draft.cells:
        cell.value = without_markers(cell.value) if draft.extractive else plain(cell.value)
    if not draft.extractive:
        draft.short_answer = unquoted(draft.short_answer or "") or None
        draft.remark = unquoted(draft.remark)
        draft.open_questions = [unquoted(question) for question in draft.open_questions]
        draft.standalone_question = without_addresses(draft.standalone_question)
    draft.statements = [statement for statement in draft.statements if statement.text and draft.status != "not_found"]
    return draft


def claims_of(draft: Draft, state: State) -> list[Claim]:
    claims = [Claim(s.text, s.passages, calculation=s.calculation, owner=s) for s in draft.statements]
    for cell in draft.cells:
        text = cell.value if draft.extractive else f"{cell.subject}, {cell.aspect}: {cell.value}"
        claims.append(Claim(text, cell.passages, calculation=cell.calculation, owner=cell))
    for verdict in draft.verdicts:
        claims += [Claim(verdict.claim, verdict.supporting)] if verdict.supporting else []
        claims += [Claim(verdict.claim, verdict.contradicting, "refuted")] if verdict.contradicting else []
    for claim in claims:
        claim.passages[:] = list(dict.fromkeys(claim.passages))[:MOST_CITATIONS]
    if draft.short_answer and draft.statements and not draft.extractive:
        lead = draft.statements[:LEAD_STATEMENTS]
        cited = list(dict.fromkeys(number for statement in lead for number in statement.passages))
        calculation = next((statement.calculation for statement in lead if statement.calculation), "")
        claims.append(Claim(draft.short_answer, cited, calculation=calculation, is_short_answer=True))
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
    for found in _QUOTATION.finditer(claim.text):
        words = found[1] or found[2]
        if not any(_letters(words) in _letters(f"{passage.title} {passage.text}") for passage in passages):
            return f"the quoted words “{words}” are not in the cited passages"
    if any(passage.kind == "seen" for passage in passages):
        return ""
    held = [evidence_text(passage) for passage in passages]
    if claim.calculation:
        try:
            result, inputs = evaluate(claim.calculation), operands(claim.calculation)
        except ValueError as error:
            return f"its calculation cannot be done: {error}"
        given = [*held, state.question]
        if foreign := [written(n) for n in inputs if n not in UNIT_FACTORS and not _is_given(n, given)]:
            return f"its calculation uses {', '.join(foreign)}, which the cited passages do not give"
        if not any(_is_given(number, held) for number in inputs):
            return "its calculation uses no figure from the cited passages"
        held = [*given, *_roundings(result)]
    if missing := unmatched_values(claim.text, held):
        return f"{', '.join(missing)} is not in the cited passages" + (" or the result" if claim.calculation else "")
    return ""


def evidence_text(passage: Passage) -> str:
    """The quote, with the title, date and heading that a reader of its row would take into account."""
    dated = f"published {passage.published}" if passage.published else ""
    context = ". ".join(filter(None, [passage.title, dated, passage.heading]))
    return f"({context}) {passage.text}" if context else passage.text


def _is_given(number: float, texts: list[str]) -> bool:
    # Models drop the scale word ("4.5 billion" becomes 4.5) or turn a percentage into a fraction.
    forms = [written(number * scale) for scale in (1, 1e3, 1e6, 1e9)] + [f"{written(number * 100)}%"]
    return any(not unmatched_values(form, texts) for form in forms)


def _roundings(value: float) -> list[str]:
    figures = {written(round(abs(value), places)) for places in (0, 1, 2, 3, 6)}
    return [f"{figure}{unit}" for figure in figures for unit in ("", "%", " million", " billion")]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()
