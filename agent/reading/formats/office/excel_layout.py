"""Finds the tables on a sheet, and the titles and notes around them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from agent.reading.errors import ReadError
from agent.reading.formats.office.excel_cells import Row, Sheet
from agent.reading.grid import MOST_HEADER_ROWS, Grid, Span, is_figure, unit_in

MOST_CELLS = 20_000_000
"""Of one table, empty ones included."""
_SAMPLE = 30
_YEAR = re.compile(r"(?:19|20)\d\d")


class Layout:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._merges: dict[int, dict[int, Span]] = defaultdict(dict)
        for span in sheet.merges:
            self._merges[span.row][span.column] = span

    def parts(self) -> Iterator[str | Grid]:
        """Lines of text and tables, in reading order."""
        return self._parts(self._sheet.rows)

    def _parts(self, rows: list[Row]) -> Iterator[str | Grid]:
        for region in self._regions(rows):
            sides = self._side_by_side(region)
            if len(sides) == 1:
                yield from self._table_and_notes(region)
                continue
            for side in sides:
                cut = (replace(row, cells={c: v for c, v in row.cells.items() if c in side}) for row in region)
                yield from self._parts([row for row in cut if row.cells])

    def _regions(self, rows: list[Row]) -> list[list[Row]]:
        """An empty row ends a table, unless what follows carries it on."""
        blocks: list[list[Row]] = []
        reach = 0
        for place, row in enumerate(rows):
            if not blocks or self._is_gap(reach, row.number) or self._is_declared_start(rows[place - 1], row):
                blocks.append([])
            elif row.bold and _is_new_header(row, blocks[-1]):
                blocks.append([blocks[-1].pop()] if len(blocks[-1][-1].cells) == 1 else [])
            blocks[-1].append(row)
            reach = max([reach, row.number, *(row.number + span.rows - 1 for span in self._merged_in(row))])
        regions: list[list[Row]] = []
        lines: list[Row] = []
        for block in blocks:
            if all(len(row.cells) == 1 for row in block) and not (regions and _is_data(block[0], regions[-1])):
                lines += block
                continue
            if regions and len(lines) < 2 and self._carries_on(regions[-1], block, is_titled=bool(lines)):
                regions[-1] += [*(replace(line, bold=-1) for line in lines), *block]
            else:
                regions += [lines, block] if lines else [block]
            lines = []
        return [*regions, lines] if lines else regions

    def _is_gap(self, above: int, below: int) -> bool:
        hidden = self._sheet.hidden_rows
        return below - above - 1 > max(0, bisect_left(hidden, below) - bisect_right(hidden, above))

    def _is_declared_start(self, above: Row, row: Row) -> bool:
        """A declared table may begin right under another, or under notes."""
        if row.number not in self._sheet.header_rows:
            return False
        is_upper_header = len(self._merged_in(above)) >= min(2, len(above.cells)) or _heads_a_group(above, row)
        return _has_figures(above) or (len(above.cells) < len(row.cells) - 1 and not is_upper_header)

    def _carries_on(self, table: list[Row], block: list[Row], is_titled: bool) -> bool:
        filled = [row for row in table[:_SAMPLE] + table[_SAMPLE:][-_SAMPLE:] if len(row.cells) > 1]
        first = next((row for row in block if len(row.cells) > 1), block[0])
        if not filled or first.number in self._sheet.header_rows:
            return False
        last, is_titled = filled[-1], is_titled or first is not block[0]
        old, new = self._columns(filled), self._columns([row for row in block[:_SAMPLE] if len(row.cells) > 1] or block)
        if len(filled) <= 2 and not any(map(_has_figures, filled)) and _has_figures(first):  # only a header so far
            return max(new) <= max(old) and len(new - old) <= 2 and not _value_after_name(last)
        if not new <= old or (max(new) < max(old) and len(block) > 1 and (is_titled or len(new) == 2)):
            return False
        if _has_figures(first):
            return True
        is_in_other_terms = any(_kind(first, c) != _kind(last, c) != "text" for c in first.cells.keys() & last.cells)
        is_header = is_in_other_terms or first.cells == filled[0].cells or (_is_bold(first) and not _is_bold(last))
        # A title among rows of words begins a new table, unless this one has had such titles since its header.
        has_sections = any(len(a.cells) > 1 == len(b.cells) for a, b in pairwise(table[:_SAMPLE]))
        is_header |= not has_sections and (is_titled or self._is_gap(table[-1].number + 1, first.number))
        return not (is_header and len(block) > 1) and (new == old or len(block) > 1 or _is_bold(first))

    def _side_by_side(self, rows: list[Row]) -> list[range]:
        """An empty column parts two tables if the one on its right names its own rows. Otherwise it is a spacer."""
        filled = [row for row in rows if len(row.cells) > 1]
        columns = sorted(self._columns(filled))
        edges = [b for a, b in pairwise(columns) if not self._sheet.hidden_columns.issuperset(range(a + 1, b))]
        cuts = [0]
        for start, end in pairwise([*edges, columns[-1] + 1] if edges else []):
            own = [c for c in columns if start <= c < end]
            right = [row for row in filled if not row.cells.keys().isdisjoint(own)]
            left = [row for row in filled if any(cuts[-1] <= c < start for c in row.cells)]
            before = [c for c in columns if cuts[-1] <= c < start]
            if len(before) > 1 and len(own) > 1 and _stands_alone(right, own, left, before):
                cuts.append(start)
        return [range(a, b) for a, b in pairwise([*cuts, 1 << 20])]

    def _table_and_notes(self, rows: list[Row]) -> Iterator[str | Grid]:
        first, last = 0, len(rows)
        left = min((min(row.cells) for row in rows if len(row.cells) > 1), default=None)
        while first < last and (left is None or self._is_above_header(rows[first : first + _SAMPLE], left)):
            first += 1
        covered = max((span.row + span.rows for row in rows[first:] for span in self._merged_in(row)), default=0)
        while first < last - 1 and rows[last - 1].number >= covered and _is_note(rows[last - 1], left or 0):
            last -= 1
        yield from map(_line, rows[:first])
        if last - first == 1:
            yield _line(rows[first]) if _value_after_name(rows[first]) else self._grid(rows[first:last])
        elif first < last:
            yield self._grid(rows[first:last])
        yield from map(_line, rows[last:])

    def _is_above_header(self, rows: list[Row], left: int) -> bool:
        """Whether the first of these is a title, a unit or a remark, and no part of the table."""
        row, spans = rows[0], self._merged_in(rows[0])
        if len(rows) < 2 or any(span.row + span.rows > rows[1].number for span in spans):
            return False
        texts = list(row.cells.values())
        if len(texts) == 1:
            return min(row.cells) <= left or bool(unit_in(texts[0])) or not (spans or _heads_a_group(row, rows[1]))
        if min(row.cells) > left or any(span.columns > 1 and span.column > left for span in spans):
            return False
        header = next((other for other in rows[1:-1] if len(other.cells) > 2), None)
        is_remark = _value_after_name(row) or any(map(unit_in, texts[1:])) or not _heads_a_group(row, rows[1])
        if not header or len(texts) > 2 or not is_remark or row.number in self._sheet.header_rows:
            return False
        # Otherwise these may be two columns, with a remark beside one of their rows.
        below = rows[rows.index(header) + 1]
        return not _has_figures(header) and len(below.cells) > 2

    def _grid(self, rows: list[Row]) -> Grid:
        columns = sorted({column for row in rows for column in row.cells})
        if len(columns) * len(rows) > MOST_CELLS:
            raise ReadError("too_large", f"a table in it has more than {MOST_CELLS:,} cells")
        numbers, spans = [row.number for row in rows], []
        for place, row in enumerate(rows):
            for span in self._merged_in(row):
                column = bisect_left(columns, span.column)
                height = bisect_left(numbers, span.row + span.rows) - place
                spans.append(Span(place, column, height, bisect_left(columns, span.column + span.columns) - column))
        lines = [[row.cells.get(column, "") for column in columns] for row in rows]
        grid = Grid(lines, [span for span in spans if span.rows * span.columns > 1])
        grid.header_rows = self._header_rows(rows, grid)
        for place in range(grid.header_rows - 1):
            if not any(span.row == place and span.columns > 1 for span in spans) and _heads_a_group(
                *rows[place : place + 2]
            ):
                grid.spans += _implied_spans(place, lines[place])
        for place in range(grid.header_rows, len(rows) - 1):
            row, follows_gap = rows[place], place and self._is_gap(numbers[place - 1], numbers[place])
            if _is_note(row, columns[0]) and (_is_bold(row) or follows_gap) and not self._merged_in(row):
                del lines[place][1:]  # so that it titles the rows below
        return grid

    def _header_rows(self, rows: list[Row], grid: Grid) -> int:
        count = grid.count_header_rows()
        declared = [n + 1 for n, row in enumerate(rows[:MOST_HEADER_ROWS]) if row.number in self._sheet.header_rows]
        if declared or len(rows) < 2:
            return max([count, *declared])
        first = rows[0]
        is_set_apart = _is_bold(first) and not all(map(_is_bold, rows[1:3]))
        if not count and (is_set_apart or _names_values(first, rows[1:_SAMPLE])):
            count = 1
        elif _holds_figures([first], list(first.cells)) or (len(grid.rows[0]) == 2 and _value_after_name(first)):
            return count if is_set_apart or not grid.rows[0][0] else 0
        # A row of units or of finer names, above the figures.
        while 0 < count < min(MOST_HEADER_ROWS, len(rows) - 1) and len(rows[count].cells) > 1:
            above, row, below = rows[count - 1 : count + 2]
            is_finer = not (grid.rows[count][0] and grid.rows[count - 1][0]) or _heads_a_group(above, row)
            if _has_figures(row) or not is_finer or not any(map(_has_figures, [below, *rows[count + 2 : count + 3]])):
                break
            count += 1
        return count

    def _merged_in(self, row: Row) -> list[Span]:
        merges = self._merges.get(row.number)
        return [span for column, span in merges.items() if column in row.cells] if merges else []

    def _columns(self, rows: list[Row]) -> set[int]:
        """With those that merged cells cover."""
        spans = {(span.column, span.columns) for row in rows for span in self._merged_in(row)}
        return set().union(*(row.cells for row in rows), *(range(left, left + width) for left, width in spans))


def _kind(row: Row, column: int) -> str:
    text = row.cells[column]
    if row.dates >> column & 1 or _YEAR.fullmatch(text):
        return "date"
    return "figure" if row.numbers >> column & 1 or (is_figure(text) and not text[-1].isalpha()) else "text"


def _has_figures(row: Row) -> bool:
    """So it is no header. A number that could be a year is one if there are several, or it is bold."""
    kinds = [_kind(row, column) for column in row.cells]
    years = [column for column in row.cells if row.numbers >> column & 1]
    return "figure" in kinds or (len(years) == 1 and not _is_bold(row))


def _is_new_header(row: Row, above: list[Row]) -> bool:
    """Bold words in all the columns where the rows just above have figures."""
    data = next((other for other in reversed(above[-2:]) if len(other.cells) > 1), None)
    if not data or len(row.cells) < 2 or not _is_bold(row) or _has_figures(row) or not _has_figures(data):
        return False
    return len(above) > 2 and data.cells.keys() <= row.cells.keys() | {min(data.cells)}


def _names_values(row: Row, below: list[Row]) -> bool:
    """Dates above figures, or a word above nothing but numbers or dates, whatever their formats make of them."""
    if row.dates.bit_count() > 1:
        return _has_figures(below[0]) and below[0].dates != row.dates
    column = max(row.cells)
    is_word = _kind(row, column) == "text" and len(row.cells) > 1 and not _value_after_name(row)
    typed = [(other.numbers | other.dates) >> column & 1 for other in below if column in other.cells]
    return is_word and bool(typed) and all(typed)


def _stands_alone(rows: list[Row], columns: list[int], left_rows: list[Row], left_columns: list[int]) -> bool:
    """Remarks beside each row of figures belong to those rows."""
    names = [_kind(row, columns[0]) for row in rows[1:_SAMPLE] if columns[0] in row.cells]
    if names.count("figure") * 2 > len(names):
        return False
    is_aligned = [row.number for row in rows] == [row.number for row in left_rows]
    return not is_aligned or _holds_figures(rows, columns[1:]) or not _holds_figures(left_rows, left_columns[1:])


def _holds_figures(rows: list[Row], columns: list[int]) -> bool:
    return any(_kind(row, column) == "figure" for row in rows[:_SAMPLE] for column in row.cells.keys() & columns)


def _is_bold(row: Row) -> bool:
    return all(row.bold >> column & 1 for column in row.cells)


def _is_data(row: Row, table: list[Row]) -> bool:
    """A total that stands alone under its column."""
    return _kind(row, column := min(row.cells)) == "figure" and column in table[-1].cells


def _is_note(row: Row, left: int) -> bool:
    return len(row.cells) == 1 and min(row.cells) <= left and _kind(row, min(row.cells)) == "text"


def _value_after_name(row: Row) -> bool:
    return len(row.cells) == 2 and row.cells[min(row.cells)].endswith((":", "："))


def _heads_a_group(row: Row, below: Row) -> bool:
    """Without merging, a name over several columns stands in the first of them, and the names below it repeat."""
    names = list(below.cells.values())
    has_gaps = len(row.cells) < len(names) and row.cells.keys() - {min(row.cells)} <= below.cells.keys()
    return has_gaps and len(set(names)) < len(names) and not _has_figures(below)


def _implied_spans(place: int, line: list[str]) -> list[Span]:
    starts = [column for column, text in enumerate(line) if text and column]
    return [Span(place, start, 1, end - start) for start, end in pairwise([*starts, len(line)])]


def _line(row: Row) -> str:
    return " ".join(row.cells[column] for column in sorted(row.cells))
