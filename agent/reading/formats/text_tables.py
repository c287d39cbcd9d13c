"""Tables in plain text: parted by tabs, drawn with lines, or aligned with spaces.

Each finder takes the lines and the place to start, and gives the table, if there is one, and where it stopped looking.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import groupby, pairwise

from agent.reading.formats.headers import Rows, grid_of, names_columns
from agent.reading.grid import Grid, is_figure
from agent.text import is_log_line

Found = tuple[Grid | None, int]

_RULE = re.compile(r"[\s:|+]*+[-=_~*─-╿]{2}[-=_~*─-╿\s:|+]*+$")
_BAR = re.compile(r"(?<!\\)[|│┃║]")
# Typists put two spaces after a sentence.
_GAP = re.compile(r"\S(?:(?<![.?!])  | {3}) *+\S")
_CELL = re.compile(r"\S++(?: \S++)*+")
_WIDE = re.compile("[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60]")
_WORD = re.compile(r"\w")
_LONGEST_LONE_CELL, _MOST_RULED_COLUMNS, _WIDEST_HEADER = 40, 100, 500


def is_rule(line: str) -> bool:
    return bool(_RULE.match(line))


def may_be_row(line: str) -> bool:
    """Of a stripped line. A quick test, which most lines of prose fail."""
    if "\t" in line or "|" in line or ("  " in line and _GAP.search(line)):
        return True
    return not line.isascii() and bool(_BAR.search(line))


def find_table(lines: list[str], start: int) -> Found:
    first = next((line for line in lines[start : start + 2] if not is_rule(line)), "")
    if "\t" in first.strip():
        return _tabbed(lines, start)
    if _BAR.search(first):
        return _drawn(lines, start)
    return _aligned(lines, start) if _GAP.search(first) and not is_log_line(first) else (None, start)


def _run_end(lines: list[str], start: int, is_row: Callable[[str], object]) -> int:
    """A short line between two rows is a row with only its name, and an empty one may only set rows apart."""
    end = start
    while end < len(lines):
        line = lines[end]
        if not (is_row(line) or is_rule(line)):
            is_between = end + 1 < len(lines) and is_row(lines[end + 1])
            if not is_between or len(line.strip()) > _LONGEST_LONE_CELL:
                break
            if not line.strip() and not _goes_on(lines[start], lines[end + 1 : end + 4]):
                break
        end += 1
    return end


def _goes_on(header: str, after: list[str]) -> bool:
    """Whether the lines after an empty one have the same columns, and no header of their own."""
    if "\t" in after[0]:
        return header[:_WIDEST_HEADER].count("\t") == after[0].count("\t") and not names_columns(
            [line.split("\t") for line in after]
        )
    edges = {edge for cell in _CELL.finditer(header[:_WIDEST_HEADER]) for edge in cell.span()}
    lined_up = all(not edges.isdisjoint(cell.span()) for cell in _CELL.finditer(after[0]))
    return lined_up and not names_columns([_CELL.findall(line) for line in after])


def _tabbed(lines: list[str], start: int) -> Found:
    end = _run_end(lines, start, lambda line: "\t" in line.lstrip() or (line.strip() and line.count("\t") > 1))
    rows = [line.split("\t") for line in lines[start:end] if line.strip() and not is_rule(line)]
    # Some people press the key until the columns line up.
    if len(set(map(len, rows))) > 1:
        filled = [list(filter(str.strip, row)) for row in rows]
        rows = filled if len(set(map(len, filled))) == 1 else rows
    return grid_of(rows) if len(rows) > 1 else None, end


def _drawn(lines: list[str], start: int) -> Found:
    end = start
    while end < len(lines) and (_BAR.search(lines[end]) or is_rule(lines[end])):
        end += 1
    runs = groupby(lines[start:end], lambda line: is_rule(line) and not _is_dashes(line))
    boxes = [[_BAR.split(line.strip()) for line in run] for ruled, run in runs if not ruled]
    rows = [row for box in boxes for row in box]
    is_ruled = len(rows) < end - start
    if len(rows) < 2 or (not is_ruled and (len(set(map(len, rows))) > 1 or is_log_line(lines[start]))):
        return None, end
    if len(boxes) > 2:
        rows = [row for box in boxes for row in _with_wrapped_cells_joined(box)]
    grid = grid_of([[cell.replace("\\|", "|") for cell in row] for row in rows])
    if len(boxes) > 1 and len(boxes[0]) == 1 and not grid.rows[0][0].rstrip().endswith(":"):
        grid.header_rows = grid.header_rows or 1
    return grid if len(grid.rows[0]) > 1 else None, end


def _is_dashes(line: str) -> bool:
    """A row whose cells all say that there is nothing."""
    return "---" not in line and "| -- " in line


def _with_wrapped_cells_joined(box: Rows) -> Rows:
    """Where rules part the rows, lines with gaps in them go on from the line above."""
    if len(set(map(len, box))) > 1 or any(all(map(str.strip, row[1:-1] or row)) for row in box[1:]):
        return box
    return [[" ".join(parts) for parts in zip(*box, strict=True)]]


def _aligned(lines: list[str], start: int) -> Found:
    end = _run_end(lines, start, _GAP.search)
    # A wide character takes two places.
    texts = [
        _WIDE.sub("\\g<0>\0", line.expandtabs()) for line in lines[start:end] if line.strip() and not is_rule(line)
    ]
    cells = [list(_CELL.finditer(text)) for text in texts]
    # The border of a box around some text is no column.
    if len(cells) < 2 or not any(sum(bool(_WORD.search(cell[0])) for cell in row) > 1 for row in cells):
        return None, end
    if rows := _under_rules(texts, next(filter(is_rule, lines[start:end]), "")):
        return grid_of(rows), end
    starts = _column_starts(cells)
    if len(set(map(len, cells))) == 1 and len(starts) != len(cells[0]):
        rows = [[cell[0] for cell in row] for row in cells]
        # Justified prose has wide gaps as well, but they do not line up, and no figures stand alone between them.
        is_table = len(starts) > 1 or any(is_figure(cell) for cell in rows[-1])
    else:
        rows = [_placed(row, starts) for row in cells] if len(starts) <= 4 * max(map(len, cells)) else []
        is_table = len(starts) > 1 and bool(rows)
    return grid_of([[cell.replace("\0", "") for cell in row] for row in rows]) if is_table else None, end


def _under_rules(texts: list[str], rule: str) -> Rows:
    """A rule with a piece for each column says where they are, unless it would cut through a word."""
    starts = [0, *(gap.end() - 1 for gap in re.finditer(r"(?<=\S) ++(?=\S)", rule))]
    if not 1 < len(starts) <= _MOST_RULED_COLUMNS or any(
        text[at : at + 1].strip() for text in texts for at in starts[1:]
    ):
        return []
    return [[text[start:end].replace("\0", "") for start, end in pairwise([*starts, None])] for text in texts]


def _column_starts(cells: list[list[re.Match[str]]]) -> list[int]:
    """Columns are what is left between the gaps that all rows share."""
    spans = sorted({cell.span() for row in cells if len(row) > 1 for cell in row})
    starts, reached = [], -1
    for start, end in spans:
        if start > reached:
            starts.append(start)
        reached = max(reached, end)
    # A header may be set to the left, and its figures so far to the right that they are not under it.
    head, body = (
        {bisect_right(starts, cell.start()) - 1 for row in part for cell in row} for part in (cells[:1], cells[1:])
    )
    return [start for n, start in enumerate(starts) if n in head or n - 1 not in head or n - 1 in body]


def _placed(row: list[re.Match[str]], starts: list[int]) -> list[str]:
    placed = [""] * len(starts)
    for cell in row:
        placed[max(0, bisect_right(starts, cell.start()) - 1)] += f" {cell[0]}"
    return placed
