"""Takes running heads, feet and page numbers off the pages."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from agent.reading.formats.pdf.parts import Row, Sheet
from agent.reading.grid import is_figure, unit_in

_MOST_ROWS = 4
_STEP = 6
"""In points, to which places are rounded."""
_ZONE, _EDGE = 0.2, 0.075
"""Shares of a page's height: where such rows are looked for, and where the body seldom reaches."""
_NUMBER = re.compile(r"\d{1,9}")
_ONLY_A_NUMBER = re.compile(r"[-–—\[( ]*(?:\d{1,4}|[ivx]{1,6})[-–—\]) ]*|(?i:page) \d+(?: ?(?:of|/) ?\d+)?|\d+ ?/ ?\d+")


class _Candidate(NamedTuple):
    page: int
    row: Row
    text: str
    place: tuple[bool, int]
    """Whether at the top, and roughly how far from that edge."""
    is_outermost: bool
    is_at_edge: bool


def take_off_margins(sheets: list[Sheet], body_size: float) -> list[tuple[int, str]]:
    """Returns the page and text of each."""
    found = [one for page, sheet in enumerate(sheets) for one in _candidates(page, sheet)]
    keys = [list(_keys(one)) for one in found]
    pages: defaultdict[Hashable, set[int]] = defaultdict(set)
    for one, its_keys in zip(found, keys, strict=True):
        for key in its_keys:
            pages[key].add(one.page)
    body_depths = _body_depths(sheets, found)
    running: list[_Candidate] = []
    others: list[_Candidate] = []
    for one, its_keys in zip(found, keys, strict=True):
        repeats = max((len(pages[key]) for key in its_keys if _are_near(pages[key], one.page)), default=1)
        # A line of the body may happen to repeat, but then other pages have text there too.
        if bisect_right(body_depths[one.place[0]], one.place[1]) >= repeats:
            repeats = 1
        if max(line.size for line in one.row) > 1.15 * body_size:  # a title, unless it is a letterhead
            is_running = one.page > 0 and repeats > max(2, 0.8 * len(sheets)) and not _NUMBER.search(one.text)
        else:
            is_like_body = one.row[0].size > 0.95 * body_size and not one.is_at_edge and not _NUMBER.search(one.text)
            is_running = (
                repeats > (min(4, max(1, len(sheets) / 2)) if is_like_body else 1)
                or _is_page_number(one, len(sheets))
                or _interrupts(one, sheets)
            )
        (running if is_running else others).append(one)
    # A head that names the section changes too often to repeat, but stands where the others do.
    places = Counter((one.place, one.row[0].size) for one in running)
    running += [one for one in others if places[one.place, one.row[0].size] > max(2, len(sheets) / 2)]
    for one in running:
        sheets[one.page].rows = [row for row in sheets[one.page].rows if row is not one.row]
    _take_off_the_same(sheets, running)
    stamps = Counter(text for sheet in sheets for text in {line.text for line in sheet.asides})
    repeated = {text for text, count in stamps.items() if count > max(1, len(sheets) / 2)}
    known = repeated | {_NUMBER.sub("#", one.text) for one in running}
    for sheet in sheets[1:]:
        sheet.asides = [line for line in sheet.asides if not {line.text, _NUMBER.sub("#", line.text)} & known]
    return [(one.page, one.text) for one in running]


def _take_off_the_same(sheets: list[Sheet], running: list[_Candidate]) -> None:
    """On the pages where such a row stands too near the body to be noticed."""
    seen = Counter((round(one.row[0].base), _NUMBER.sub("#", one.text)) for one in running)
    usual = {key for key, count in seen.items() if count > 1}
    for sheet in sheets[1:]:
        for end in (0, -1):
            row = sheet.rows[end] if sheet.rows else []
            if row and (round(row[0].base), _NUMBER.sub("#", " ".join([line.text for line in row]))) in usual:
                del sheet.rows[end]


def _body_depths(sheets: list[Sheet], candidates: list[_Candidate]) -> dict[bool, list[int]]:
    """How near to the top, and to the bottom, the pages' other rows come."""
    apart = {id(one.row) for one in candidates}
    depths: dict[bool, list[int]] = {True: [], False: []}
    for sheet in sheets:
        if bases := [row[0].base for row in sheet.rows if id(row) not in apart]:
            depths[True].append(round((bases[0] - sheet.top) / _STEP))
            depths[False].append(round((sheet.bottom - bases[-1]) / _STEP))
    return {at_top: sorted(found) for at_top, found in depths.items()}


def _candidates(page: int, sheet: Sheet) -> Iterator[_Candidate]:
    """The rows near each edge that a gap parts from the body."""
    height = sheet.bottom - sheet.top
    seen: set[int] = set()
    for at_top, edge, rows in ((True, sheet.top, sheet.rows), (False, sheet.bottom, sheet.rows[::-1])):
        rows = rows[: _MOST_ROWS + 2]
        depths = [abs(row[0].base - edge) for row in rows] + [height * 2] * 2
        count = 0
        for n, row in enumerate(rows[:_MOST_ROWS]):
            if depths[n] > _ZONE * height or _is_of_the_body(row):
                break
            gap, next_gap = depths[n + 1] - depths[n], depths[n + 2] - depths[n + 1]
            is_like_next = n + 1 < len(rows) and _share_columns(row, rows[n + 1])
            is_in_table = is_like_next and gap < 3.5 * row[0].size
            if is_in_table and max(len(row), len(rows[n + 1])) > 2 and not count and gap > 1.45 * row[0].size:
                break
            if gap > 1.7 * row[0].size and not is_in_table:
                if depths[n] < _EDGE * height or gap > 3 * row[0].size or (not count and gap > 1.3 * next_gap):
                    count = n + 1
                if gap > 3 * row[0].size or row[0].size < min(line.size for line in rows[min(n + 1, len(rows) - 1)]):
                    break
        for n, row in enumerate(rows[:count]):
            if id(row) not in seen:
                seen.add(id(row))
                text = " ".join([line.text for line in row])
                yield _Candidate(
                    page, row, text, (at_top, round(depths[n] / _STEP)), n == 0, depths[n] < _EDGE * height
                )


def _is_of_the_body(row: Row) -> bool:
    """A table's unit, and its figures, may well be the same on the next page."""
    is_unit = len(row) == 1 and len(row[0].text) < 60 and unit_in(row[0].text)
    return bool(is_unit) or any(line.table for line in row) or sum(is_figure(line.text) for line in row) > 1


def _share_columns(row: Row, other: Row) -> bool:
    """As a table's header does with the row below, or the rows of a table with each other."""
    shared = sum(any(line.left < x.right and x.left < line.right for x in other) for line in row)
    return len(row) > 1 and len(other) > 1 and shared > 1


def _keys(one: _Candidate) -> Iterator[Hashable]:
    """What two pages' rows must share: their whole text, or a number that keeps step with the pages."""
    at_top, depth = one.place
    for place in ((at_top, depth), (at_top, depth + 1)):
        yield place, one.text
        for number in list(_NUMBER.finditer(one.text))[-6:]:
            step = int(number[0]) - one.page
            yield place, step, one.text[: number.start()], one.text[number.end() :]
            if any(line.text == number[0] for line in one.row):
                yield place, step


def _are_near(pages: set[int], page: int) -> bool:
    """A running head comes back on the next page or the one after."""
    return any(page + step in pages for step in (-2, -1, 1, 2))


def _interrupts(one: _Candidate, sheets: list[Sheet]) -> bool:
    """A short document may have its head on one page only. Then a sentence from the page before goes on below it."""
    rows, before = sheets[one.page].rows, sheets[one.page - 1].rows
    if not (one.page and one.is_at_edge and one.row is rows[0] and len(rows) > 1) or one.text[:1].islower():
        return False
    is_far = rows[1][0].base - one.row[0].base > 2.5 * one.row[0].size
    is_cut = any(row[-1].text.count(" ") > 3 and row[-1].text[-1:].islower() for row in before[-3:])
    return is_far and is_cut and rows[1][0].text[:1].islower() and not one.row[0].bold


def _is_page_number(one: _Candidate, pages: int) -> bool:
    if not one.is_outermost:
        return False
    number = _NUMBER.search(one.text)
    if _ONLY_A_NUMBER.fullmatch(one.text):
        return not number or int(number[0]) <= pages + 1
    return pages > 1 and any(line.text.lower().removeprefix("page ") == str(one.page + 1) for line in one.row[1:])
