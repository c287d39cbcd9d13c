"""Answers a question about the thread's comparison from its cells alone."""

import re
from decimal import Decimal
from typing import NamedTuple

from agent.evidence.lookups.aspects import is_about_price
from agent.evidence.questions import analyse
from agent.intent.shapes import without_pleasantries
from agent.report import Cell, Matrix, Report
from agent.research.checks.figures import evidence_text
from agent.research.draft import Draft, Statement
from agent.research.state import State
from agent.text import EVERYDAY, keywords, mentions, quantities_in, term_overlap, unmatched_values, zipf_frequency
from agent.text.messages import translate

_LEAST = re.compile(r"\b(?:cheap|low|least|less|few|small|light|short|afford)", re.IGNORECASE)
_MOST = re.compile(
    r"\b(?:(?<!least )(?<!less )expensive|dear|prici|high|big|larg|long|heav|(?:most|more)\b(?! afford))", re.IGNORECASE
)
_OF_PRICE = re.compile(r"\b(?:cheap|expensive|cost|pric)", re.IGNORECASE)
_PER = re.compile(r"(?:/ ?|\b(?:per|an?|each) )([a-z]{3})", re.IGNORECASE)
_SAME_UNIT = {"sea": "use", "age": "use", "mem": "use", "per": "use"}
"""A seat, an agent, a member and a person are each a user."""


class _Figure(NamedTuple):
    value: Decimal
    unit: frozenset[str]
    words: str
    cell: Cell


def least_or_most(state: State, table: Report) -> Draft | None:
    """ "Which is cheapest?" None if the table has no such column, or no figures in it."""
    matrix, wants_least = table.matrix, bool(_LEAST.search(state.question))
    if (
        not matrix
        or wants_least == bool(_MOST.search(state.question))
        or not (aspect := _aspect_asked(state.question, matrix))
    ):
        return None
    pick = min if wants_least else max
    cells = [cell for cell in matrix.cells if cell.aspect == aspect]
    if any(mentions(cell.value, "unlimited") for cell in cells) and not wants_least:
        return None
    figures = [
        pick(found, key=lambda one: one.value)
        for cell in _still_cited(state, table, cells)
        if (found := _figures(cell))
    ]
    if len(figures) < 2:
        return None
    figures.sort(key=lambda one: one.value, reverse=not wants_least)
    statements = [_line(state, table, one.cell, one.words) for one in figures]
    end = translate("lowest") if wants_least else translate("highest")
    opening = (
        translate("I compared the {end} paid price that each lists, as it stands.", end=end)
        if is_about_price(aspect)
        else translate("I compared the {end} figure of each under “{aspect}”.", end=end, aspect=aspect)
    )
    is_alike = len({one.unit for one in figures}) == 1
    # Of three, the first two may be in one unit and the third in another: the order of those two still holds.
    is_plain = figures[0].unit == figures[1].unit and figures[0].value != figures[1].value
    lacking = [cell.subject for cell in cells if all(one.cell is not cell for one in figures)]
    return Draft(
        status="answered",
        short_answer=figures[0].cell.subject if is_plain else None,
        opening=" ".join(
            [
                opening,
                *(
                    []
                    if is_alike
                    else [translate("They are not all in the same unit, so the order may differ for your case.")]
                ),
            ]
        ),
        statements=statements,
        notes=[translate("No answer found for: {part}", part=f"{subject}, {aspect}") for subject in lacking],
        confidence="medium" if is_alike and not lacking else "low",
        confidence_reason=translate("from the table above"),
        extractive=True,
    )


def table_for_a_model(state: State, table: Report) -> Draft:
    """ "Which should we pick?" is a judgement."""
    cells = _still_cited(state, table, table.matrix.cells if table.matrix else [])
    asked = [cell for cell in cells if is_about_price(cell.aspect) or term_overlap(cell.aspect, state.question) > 0.5]
    return Draft(
        status="answered" if cells else "not_found",
        opening=translate(
            "To weigh these for your case needs a language model, and none is at work here. This is what the table "
            "says."
        ),
        statements=[_line(state, table, cell, cell.value) for cell in asked or cells],
        confidence="low",
        confidence_reason=translate("from the table above; nothing was weighed"),
        extractive=True,
    )


def cells_asked(state: State, table: Report) -> Draft | None:
    """ "Which of them have SSO?" None if the question holds more than a column and some rows, or a cell is empty."""
    matrix, question = table.matrix, without_pleasantries(state.question)
    if not matrix or not (aspect := _aspect_asked(question, matrix)) or analyse(question).form == "open":
        return None
    headers = " ".join([*matrix.subjects, aspect, "price cost" * is_about_price(aspect)])
    more = [word for word in keywords(question) if not term_overlap(word, headers)]
    if any(zipf_frequency(word, {"en"}) < EVERYDAY for word in more) or len(more) > 1:
        return None
    subjects = [subject for subject in matrix.subjects if mentions(question, subject)] or matrix.subjects
    cells = [cell for cell in matrix.cells if cell.aspect == aspect and cell.subject in subjects]
    if _still_cited(state, table, cells) != cells:
        return None
    return Draft(
        status="answered",
        opening=translate("This is what the table says under “{aspect}”.", aspect=aspect),
        statements=[_line(state, table, cell, cell.value) for cell in cells],
        standalone_question=f"{', '.join(subjects)}: {aspect}",
        confidence=table.confidence,
        confidence_reason=translate("from the table above"),
        extractive=True,
    )


def _still_cited(state: State, table: Report, cells: list[Cell]) -> list[Cell]:
    """A cell's site may have been blocked since."""
    found = (cell for cell in cells if cell.status == "found")
    return [cell for cell in found if all(state.number_of(table.evidence[number - 1]) for number in cell.citations)]


def _aspect_asked(question: str, matrix: Matrix) -> str | None:
    named = [aspect for aspect in matrix.aspects if term_overlap(aspect, question) >= 0.5]
    prices = [aspect for aspect in matrix.aspects if is_about_price(aspect) and _OF_PRICE.search(question)]
    return next(iter(prices + named), None)


def _figures(cell: Cell) -> list[_Figure]:
    """The first of each plan and billing period. A free plan is no price to compare."""
    plans, label, found = cell.value.split("; "), "", []
    if len(plans) > 1 and cell.value.count(": ") == 1 and ": " in plans[0]:
        label, _, plans[0] = plans[0].partition(": ")
    for plan in plans:
        for terms in plan.rpartition(": ")[2].split(", or "):
            figures = [one for one in quantities_in(terms) if one.kind != "year"]
            first = next((one for one in figures if one.kind == "money"), figures[0] if figures else None)
            if first and first.value and (first.kind in ("money", "number") or not is_about_price(cell.aspect)):
                per = _PER.findall(f"{label} {plan}".replace("/mo", "/mon"))
                unit = frozenset(
                    {
                        *(_SAME_UNIT.get(word.lower(), word.lower()) for word in per),
                        first.unit * (first.kind != "count"),
                    }
                )
                found.append(_Figure(first.value, unit, f"{label}: {plan}" if label else plan, cell))
    return found


def _line(state: State, table: Report, cell: Cell, words: str) -> Statement:
    numbers = [state.number_of(table.evidence[citation - 1]) for citation in cell.citations]
    cited = [number for number in numbers if number]
    lacking = {number: len(unmatched_values(words, [evidence_text(state.passage(number))])) for number in cited}
    alone = [number for number in cited if not lacking[number]]
    if words != cell.value:  # One plan's words, and the other plans' quotes have none of its figures.
        cited = [number for number in cited if lacking[number] < len(unmatched_values(words, [""]))] or cited
    return Statement(text=f"{cell.subject}, {words}", passages=alone[:1] or cited, form="bullet")
