"""Finds the cell that a question names by its row and its column."""

import re
from dataclasses import dataclass

from agent.evidence.lookups.lookup import FILLER, PRICE_WORDS
from agent.evidence.questions import QuestionShape
from agent.evidence.wording import current, named_on, ticks_line
from agent.passage import Passage
from agent.table import NO, YES, Cell, Row
from agent.text import overlap, spells, terms, without_addresses

_NAMED = 0.5
"""The share of a row's name that the question must have."""
_EXPLAINED = 0.7
"""The share of the question's words that the cell's headers, section and page must have. One word may be
left over, such as a verb, where two others name the cell."""
_LONGEST_NAME = 120
_FILLER = FILLER | frozenset(terms("many much support value figure number amount"))
_WORKED_OUT = re.compile(
    r"\b(?:\w{3,}est|most|least|more|less|fewer|than|differen\w+|change[ds]?|gr[eo]w\w*|sum|average|combined|why)\b",
    re.I,
)


@dataclass(frozen=True)
class NamedCell:
    passage: Passage
    row: Row
    cell: Cell
    fit: float
    is_fully_named: bool


def named_cells(question: QuestionShape, passages: list[Passage]) -> list[NamedCell]:
    """Those that fit the question best, if any does."""
    text = without_addresses(question.text)
    asked = set(terms(text))
    implied = PRICE_WORDS if question.expects == "money" or asked & PRICE_WORDS - {"much"} else frozenset()
    needed = set(terms(" ".join([*question.names, *_WORKED_OUT.findall(text), *re.findall(r"\d+", text)])))
    found = []
    for passage in passages:
        context = set(terms(f"{passage.title} {passage.heading} {named_on(passage.url)}"))
        # A word that is left over may be the one that names another row.
        telling = needed | set(terms(" ".join(row.name for row in passage.rows if len(row.name) <= _LONGEST_NAME)))
        for row in passage.rows:
            for cell, fit, matched, is_full in _targets(row, asked, implied):
                rest = asked - matched - context - _FILLER - implied
                if not rest & telling and len(rest) <= max(len(asked) * (1 - _EXPLAINED), len(matched) > 1):
                    found.append(NamedCell(passage, row, cell, fit - len(rest) + len(asked & context) / 4, is_full))
    best = max((one.fit for one in found), default=0)
    return [one for one in found if one.fit > best - 0.01]


def ticked_rows(question: QuestionShape, passages: list[Passage]) -> list[tuple[Passage, Row]]:
    """For "Which plans have single sign-on?": the row of ticks that it names."""
    text = without_addresses(question.text)
    if not re.match(r"(?:\w+ )?(?:which|what)\b", text, re.IGNORECASE) or _WORKED_OUT.search(text):
        return []
    asked = set(terms(text))
    return [
        (passage, row)
        for passage in passages
        for row in passage.rows
        if any(cell.value in (YES, NO) and cell.column for cell in row.cells)
        and any(_is_named(cell, set(terms(cell.value)), asked, True) for cell in row.headers)
        and len(asked - set(terms(f"{row.name} {passage.title} {passage.heading}")) - _FILLER) <= 1
        and not any(asked & set(terms(cell.column)) - set(terms(passage.title)) - _FILLER for cell in row.cells)
    ]


def _targets(row: Row, asked: set[str], implied: frozenset[str]) -> list[tuple[Cell, float, set[str], bool]]:
    """Each cell whose column is asked for, in a row that the question names by another of its cells."""
    cells = [*row.headers, *row.cells]
    names = {cell: set(terms(current(cell.value))) for cell in cells if len(cell.value) <= _LONGEST_NAME}
    keys = [cell for cell in cells if _is_named(cell, names.get(cell, set()), asked | implied, cell in row.headers)]
    if not keys and ticks_line(row):  # Features have long names, of which people give a word or two.
        keys = [cell for cell in row.headers if names.get(cell, set()) & asked - _FILLER]
    # The "2" of "ml.eia2" does not also name the cell whose value is 2.
    in_headers = {word for key in keys if key in row.headers for word in names[key]}
    if not (keys := [key for key in keys if key in row.headers or not names[key] <= in_headers]):
        return []
    said = set().union(*(names[key] for key in keys))
    matched = asked & (said | set(terms(" ".join([row.band, *(key.column for key in keys)]))))
    matched |= {word for word in asked for key in keys if spells(key.value, word)}
    unnamed = [cell for cell in row.headers if cell.value and cell not in keys]
    # Beside "Local disk size", a column headed "Type" is the local disk's too.
    shared = asked & {word for cell in cells for word in terms(cell.column)[:-1]}
    targets = []
    for cell in cells:
        column = set(terms(cell.column))
        wanted = column & (asked - said)
        # A plan's one figure in a table of limits is not its price.
        is_other_figure = bool(implied and column and re.fullmatch(r"[\d,. ]+", cell.value) and not row.unit)
        is_only = len(row.cells) == 1 and cell in row.cells and not is_other_figure
        if cell not in keys and (wanted or column & implied or is_only):
            # "Store volumes" are volumes, and not the "store type".
            is_head = bool(wanted.intersection(terms(cell.column)[-1:]))
            fit = len(said & asked) + (1 if is_head else 0.5) * len(wanted) + 0.5 * bool(column & implied)
            fit -= 0.3 * len(said - asked) + 0.1 * len(column - asked)
            is_full = not set(unnamed) - {cell} or not set(keys) & set(row.headers)
            targets.append((cell, fit, matched | wanted | (shared if is_head else set()), is_full))
    return targets


def _is_named(cell: Cell, name: set[str], asked: set[str], is_header: bool) -> bool:
    if not name:
        return False
    # What a name adds in brackets, such as "(SSO)", may stand for it or be left out.
    parts = [set(terms(part)) for part in re.split(r"[()]| - ", cell.value)] if is_header else []
    is_abbreviated = is_header and any(spells(cell.value, word) for word in asked)
    share = overlap(name, asked)
    return share >= (_NAMED if is_header else 1) or is_abbreviated or any(part and part <= asked for part in parts)
