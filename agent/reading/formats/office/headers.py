"""Adds what a file's formatting says of a table's header to what its cells say."""

from dataclasses import replace

from agent.reading.grid import Grid, Span


def with_header(grid: Grid, marked_rows: int) -> Grid:
    """`marked_rows` are the first rows that are set apart. A first row of one cell over all columns is a title."""
    width = max(map(len, grid.rows), default=0)
    if width > 1 and len(grid.rows) > 2 and Span(0, 0, 1, width) in grid.spans and not grid.caption:
        spans = [span._replace(row=span.row - 1) for span in grid.spans if span.row]
        grid, marked_rows = Grid(grid.rows[1:], spans, caption=grid.rows[0][0], links=grid.links), marked_rows - 1
    if not 0 < marked_rows < len(grid.rows):
        return grid
    return replace(grid, header_rows=max(marked_rows, grid.count_header_rows()))
