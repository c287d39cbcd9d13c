"""The header of a table without rules between its columns."""

from bisect import bisect_left

from agent.reading.formats.pdf.parts import Line, Row, Rule, drawn_together
from agent.reading.formats.pdf.table_columns import Column, columns_under, nearest
from agent.reading.grid import MOST_HEADER_ROWS, Grid, Span, is_figure


def count_header_rows(rows: list[Row], rules: list[float]) -> int:
    """Rows of text above the first rule, in bold, or above the first figures. None if the first row has figures."""
    top = rows[: MOST_HEADER_ROWS + 2]
    wordy = next((n for n, row in enumerate(top) if _has_figures(row)), len(top))
    limit = min(wordy, MOST_HEADER_ROWS + 1, len(rows) - 1)
    if limit < 2:
        return limit
    ruled = bisect_left([row[0].base for row in top], rules[0]) if rules else 0
    bold = next((n for n, row in enumerate(top) if not all(line.bold for line in row)), 0)
    marked = max([n for n in (ruled, bold) if n <= limit], default=0)
    together = len(drawn_together(top)[0])
    count = max(marked, together if together <= limit else 1)
    # Under a header that covers several columns comes one that tells them apart, or gives their unit.
    while count < limit and wordy < len(top) and _adds_to_header(rows[count - 1], rows[count], rows[wordy], marked):
        count += 1
    while count < limit and _is_rest_of_cell(rows[count], rows[count - 1], rules):
        count += 1
    while count > 1 and len(rows[count - 1]) == 1 and _is_title_of_rows(rows[count - 1][0], rows[0], rows[count]):
        count -= 1
    return count


def _has_figures(row: Row) -> bool:
    return any(is_figure(line.text) for line in row[1:])


def _adds_to_header(above: Row, row: Row, data: Row, marked: int) -> bool:
    if len(row) < 2 or any(len(line.text) > 30 for line in row):
        return False
    return row[0].left > data[0].right or (len(row) > len(above) and (not marked or len(row) > len(above) + 1))


def _is_rest_of_cell(row: Row, above: Row, rules: list[float]) -> bool:
    line = row[0]
    is_close = line.base - above[0].base < 1.45 * line.size and not (rules and rules[0] < line.base)
    return len(row) == 1 and is_close and (line.text[0].islower() or line.text[0] == "(")


def _is_title_of_rows(line: Line, first: Row, below: Row) -> bool:
    return line.left < below[0].right and not line.text[0].islower() and line.base - first[0].base > line.size


def header_of(rows: list[Row], columns: list[Column], rules: list[Rule]) -> Grid:
    """The lines of wrapped headers are joined. Those that cover several columns get a row above the others."""
    names = [""] * len(columns)
    grid = Grid([])
    for number in reversed(range(len(rows))):
        row = rows[number]
        is_lowest = sum(map(bool, names[1:])) < 2
        shares = {} if is_lowest else _shares(row, columns, names, rules)
        upper = [""] * len(columns)
        for line in row:
            if len(share := shares.get(line, range(0))) > 1:
                upper[share.start] = line.text
                grid.spans.append(Span(number, share.start, 1, len(share)))
            else:
                column = nearest(columns, line)
                names[column] = f"{line.text}\n{names[column]}".strip()
        grid.rows.insert(0, upper)
    grid.rows[-1] = names
    kept = [number for number, row in enumerate(grid.rows) if any(row)]
    spans = [span._replace(row=kept.index(span.row)) for span in grid.spans if span.row in kept]
    return Grid([grid.rows[number] for number in kept], spans, len(kept) if len(kept) > 1 else None)


def _shares(row: Row, columns: list[Column], names: list[str], rules: list[Rule]) -> dict[Line, range]:
    """The columns that each line of an upper row stands over."""
    lines = [line for line in row if line.left > columns[0].right]
    if not lines or len(lines) >= len(columns) - 1:
        return {}
    # The same names again and again, as with "Single, Return, Single, Return".
    for first in range(1, min(3, len(columns))):
        width, rest = divmod(len(columns) - first, len(lines))
        if width > 1 and not rest and len(lines) > 1 and names[first:] == names[first : first + width] * len(lines):
            return {line: range(first + n * width, first + (n + 1) * width) for n, line in enumerate(lines)}
    shares, start = {}, 1
    for number, line in enumerate(lines):
        after = lines[number + 1] if number + 1 < len(lines) else None
        end = columns_under(columns, after).start if after else len(columns)
        shares[line] = _over_its_rule(line, columns, rules) or _around(line, columns, range(start, end))
        start = max(start, shares[line].stop)
    return shares


def _over_its_rule(line: Line, columns: list[Column], rules: list[Rule]) -> range | None:
    for rule in rules:
        is_under = 0 < rule.at - line.base < line.size and rule.start < line.left + 2 and line.right - 2 < rule.end
        if is_under and rule.start > columns[0].right:
            under = [n for n, column in enumerate(columns) if rule.start < (column.left + column.right) / 2 < rule.end]
            return range(under[0], under[-1] + 1) if under else None
    return None


def _around(line: Line, columns: list[Column], free: range) -> range:
    """The most columns that it is centred over. One that ends or begins with a single column is only that one's."""
    under, middle = columns_under(columns, line), (line.left + line.right) / 2
    if len(under) == 1:
        column = columns[under.start]
        if min(abs(column.left - line.left), abs(column.right - line.right)) < 0.15 * line.size:
            return under

    for first in range(free.start, min(under.start + 1, free.stop)):
        left = columns[first].left
        last = min(range(first, free.stop), key=lambda n: abs((left + columns[n].right) / 2 - middle))
        slack = max(1.2 * line.size, 0.3 * (columns[last].right - left) / (last + 1 - first))
        if abs((left + columns[last].right) / 2 - middle) < slack and last + 1 >= under.stop:
            return range(first, last + 1)
    return under
