"""Answers that need no model, because a table's headers or a page's shape say where they are."""

import re

from agent.document import Page
from agent.evidence.extractive.cells import NamedCell, named_cells, ticked_rows
from agent.evidence.extractive.finding import Answer
from agent.evidence.look_alikes import CURRENCY_SIGNS
from agent.evidence.lookups import look_up
from agent.evidence.lookups.lookup import AMBIGUOUS, ASKS_PRICE, NAMED_IN_FULL
from agent.evidence.questions import QuestionShape
from agent.evidence.wording import SAYS_NO, SAYS_YES, cell_line, current, row_line, ticks_line
from agent.passage import Passage
from agent.report import MAX_SHORT_ANSWER
from agent.table import NO, YES
from agent.text import letters_and_digits, term_overlap, unit_after, unit_of
from agent.text.numbers import SCALE_NAMES

MOST_ALTERNATIVES = 5
_BARE = re.compile(r"(?P<minus>[-−(])?(?P<digits>\d[\d.,]*)\)?")
_BRACKETED_UNIT = re.compile(r"\(([^()]{1,20})\)$")


def direct_answer(question: QuestionShape, passages: list[Passage], pages: list[Page]) -> Answer | None:
    """An answer with no passages means that the very cell which was asked for is empty."""
    if (shaped := _from_shape(question, passages, pages)) and (
        shaped.is_own_price or (shaped.way == "place" and shaped.answer and ASKS_PRICE.search(question.text))
    ):
        return shaped
    return _from_cells(question, passages) or _from_ticks(question, passages) or shaped


def _from_shape(question: QuestionShape, passages: list[Passage], pages: list[Page]) -> Answer | None:
    by_url = {page.url: page for page in pages}
    lookups = {url: look_up(question, by_url[url]) for url in {passage.url for passage in passages} & by_url.keys()}
    found = [
        (lookup, passage)
        for passage in sorted(passages, key=_best_source)
        for lookup in lookups.get(passage.url, ())
        if passage.text == by_url[passage.url].text[lookup.start : lookup.end]
    ]
    if not found or _has_better_source(found[0][1], passages):
        return None
    answer = _agreed([(lookup.answer, lookup.statement, passage) for lookup, passage in found], found[0][0].likelihood)
    if found[0][0].is_offer:
        answer.way, answer.details = "price", {}
    answer.is_own_price = found[0][0].is_offer and len(pages) == 1
    return answer


def _from_cells(question: QuestionShape, passages: list[Passage]) -> Answer | None:
    cells = sorted(named_cells(question, passages), key=lambda one: _best_source(one.passage))
    if not cells or _has_better_source(cells[0].passage, passages):
        return None
    values = [(value, one) for one in cells if (value := _value_of(one, question))]
    if not values:
        return Answer("place", None, [], 0) if all(one.is_fully_named and one.cell.column for one in cells) else None
    if question.form == "yes_no" and values[0][0] not in ("Yes", "No"):
        return None
    options = [(value, _with_unit(one), one.passage) for value, one in values]
    return _agreed(options, NAMED_IN_FULL if values[0][1].is_fully_named else AMBIGUOUS)


def _from_ticks(question: QuestionShape, passages: list[Passage]) -> Answer | None:
    rows = sorted(ticked_rows(question, passages), key=lambda found: _best_source(found[0]))
    if not rows or _has_better_source(rows[0][0], passages):
        return None
    asks_for_lack = bool(re.search(r"\b(?:not?|lacks?|without)\b|n['’]t\b", question.text, re.IGNORECASE))
    options = []
    for passage, row in rows:
        cells = [cell for cell in row.cells if (not cell.value or bool(SAYS_NO.match(cell.value))) == asks_for_lack]
        options.append((", ".join(cell.column for cell in cells), ticks_line(row) or row_line(row), passage))
    return _agreed(options, NAMED_IN_FULL)


def _value_of(found: NamedCell, question: QuestionShape) -> str:
    value = current(found.cell.value)
    # Among ticks, an empty cell is how many pages say no.
    is_gap_in_ticks = not value and any(cell.value.startswith(YES) for cell in found.row.cells)
    is_sign = question.form == "yes_no" or value in (YES, NO)
    if is_gap_in_ticks or (is_sign and SAYS_NO.match(value)):
        return "No"
    return "Yes" if is_sign and SAYS_YES.match(value) else _in_its_unit(value, found)


def _in_its_unit(value: str, found: NamedCell) -> str:
    """A bare figure with what its headers say of it: "(97)" under "In millions of euros" is "−€97 million"."""
    bare = _BARE.fullmatch(value)
    if not bare:
        return value
    labels = (found.cell.column, found.row.name)
    own = next(filter(None, map(_BRACKETED_UNIT.search, labels)), None)
    unit = unit_of(own[0] if own else found.row.unit)
    sign, digits = "−" if bare["minus"] else "", bare["digits"]
    if unit.power in SCALE_NAMES and not (unit.exceptions and term_overlap(unit.exceptions, found.row.name) > 0.3):
        currency = CURRENCY_SIGNS.get(unit.currency.lower().rstrip("s"), unit.currency)
        return f"{sign}{currency}{' ' * currency.isalpha()}{digits} {SCALE_NAMES[unit.power]}"
    if own and unit.currency and own[1].startswith(unit.currency) and not unit.currency.isalpha():
        return f"{sign}{unit.currency}{digits}{own[1].removeprefix(unit.currency)}"
    is_measure = own and (unit.percent or unit.currency or unit_after(f" {own[1]}", 0))
    return f"{sign}{digits}{'' if own[1] == '%' else ' '}{own[1]}" if own and is_measure else value


def _with_unit(found: NamedCell) -> str:
    line, unit = ticks_line(found.row) or cell_line(found.row, found.cell), found.row.unit
    if not found.cell.column and found.passage.heading:
        line = f"{found.passage.heading.rpartition(' › ')[2].rstrip(':')}, {line}"
    is_amount = any(map(str.isdigit, found.cell.value)) and "%" not in found.cell.value + found.cell.column
    return f"{line} ({unit})" if unit and unit not in line and is_amount else line


def _agreed(options: list[tuple[str, str, Passage]], likelihood: float) -> Answer:
    """The best source's value. Where its page has several that fit, all are shown and none is the answer."""
    value, _, best = options[0]
    rivals = {other: line for other, line, passage in options if passage.url == best.url}
    if len(rivals) > 1:
        fitting = sorted((option for option in options if option[2].url == best.url), key=lambda one: one[2].start)
        shown, more = fitting[:MOST_ALTERNATIVES], "; …" * (len(fitting) > MOST_ALTERNATIVES)
        cited = list({passage.number: passage for _, _, passage in shown}.values())
        return Answer(
            "place", None, cited, AMBIGUOUS, statement="; ".join(dict.fromkeys(line for _, line, _ in shown)) + more
        )
    agreeing = {p.number: p for other, _, p in options if letters_and_digits(other) == letters_and_digits(value)}
    own = sorted((option for option in options if option[2].url == best.url), key=lambda option: option[2].start)
    statement = "; ".join(dict.fromkeys(line for _, line, _ in own))
    short = value if 0 < len(value) <= MAX_SHORT_ANSWER else None
    return Answer("place", short, list(agreeing.values()), likelihood, statement=statement, details={"place_alone": 1})


def _best_source(passage: Passage) -> tuple[float, float]:
    return -passage.rating.reliability, -passage.score


def _has_better_source(found: Passage, passages: list[Passage]) -> bool:
    """Then the sources must be weighed: a table on a blog does not outrank the maker's own sentence."""
    return any(p.rating.reliability > found.rating.reliability + 0.1 and p.score >= 0.5 for p in passages)
