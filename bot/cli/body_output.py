"""A report's text, tables and charts in a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from agent.report import Chart, EarlierAnswer, Report
from agent.text import fenced
from bot.presentation import citing, describe
from bot.presentation.body import Code, Exhibit, Listing, Paragraph, Prose, grid_of
from bot.presentation.charts import is_tabled
from bot.presentation.grids import Grid, Value
from bot.presentation.links import quote_address
from bot.presentation.text import clean, one_line, split_citations

# A column of longer values can be wrapped to this width and still be read.
NARROWEST_COLUMN = 14


def print_prose(
    report: Report, prose: Sequence[Prose], console: Console, *, is_answer: bool = False, soft_wrap: bool = False
) -> None:
    def line(words: str) -> Text:
        return emboldened(report, cited(report, words)) if is_answer else cited(report, words)

    for part in prose:
        match part:
            case Paragraph(earlier=EarlierAnswer() as earlier):
                console.line(int(part.is_spaced))
                console.print(earlier_answer(earlier, "bold"), soft_wrap=True)
            case Paragraph():
                console.line(int(part.is_spaced))
                label = Text.assemble((part.label, "bold magenta"), " ") if part.label else Text()
                console.print(label + line(part.text), soft_wrap=soft_wrap)
            case Listing():
                table = columns()
                for mark, item in zip(part.marks, part.items, strict=True):
                    if soft_wrap:
                        console.print(Text(f"{mark} ") + line(item), soft_wrap=True)
                    else:
                        table.add_row(mark, line(item))
                console.print(table)
            case Code():
                # As segments, which rich neither wraps nor pads, so that the code can be copied.
                fence = Segment(fenced(part.text).partition("\n")[0] + "\n", Style(dim=True))
                console.print(Segments([fence, Segment(part.text + "\n"), fence]), crop=False)


def print_exhibits(report: Report, exhibits: Sequence[Exhibit], console: Console) -> None:
    for exhibit in exhibits:
        if isinstance(exhibit, Chart) and is_tabled(report, exhibit):
            continue
        grid = grid_of(report, exhibit)
        console.line()
        if grid.title:
            console.print(heading(grid.title))
        console.print(_grid(report, grid, console.width))


def earlier_answer(earlier: EarlierAnswer, style: str = "") -> Text:
    place = earlier.link or f"footnote export {earlier.run_id}"
    return Text.assemble((one_line(earlier.line), style), (f" · {one_line(place)}", "dim"))


def citation(report: Report, number: int) -> Text:
    return Text(f"[{number}]", Style(color="cyan", link=quote_address(report.evidence[number - 1])))


def cited(report: Report, text: str, numbers: Sequence[int] = ()) -> Text:
    parts = [*split_citations(clean(text).strip(), len(report.evidence))]
    parts += [part for number in citing.resolved(report, numbers) for part in (" ", number)]
    return Text.assemble(*(citation(report, part) if isinstance(part, int) else part for part in parts))


def emboldened(report: Report, text: Text) -> Text:
    if pattern := describe.short_answer_pattern(report):
        text.highlight_regex(pattern, "bold")
    return text


def heading(text: str, style: str = "bold") -> Text:
    return Text(one_line(text), style)


def columns() -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    return table


def listed(title: str, items: Iterable[Text]) -> RenderableType:
    table = columns()
    for item in items:
        table.add_row("•", item)
    return Group(heading(title), table)


def ruled(*headings: str) -> Table:
    table = Table(box=box.HORIZONTALS, show_lines=True, pad_edge=False, border_style="dim", collapse_padding=True)
    for name in headings:
        table.add_column(Text(one_line(name)), overflow="fold")
    return table


def _grid(report: Report, grid: Grid, width: int) -> RenderableType:
    """A table, or a list for each row if the screen is too narrow for one."""

    def cell(value: Value) -> Text:
        marks = (citation(report, number) for number in value.citations)
        parts = [Text(value.text, "dim italic" if value.is_missing else ""), *marks]
        return Text(" ").join(part for part in parts if part)

    rows = [[heading(name.text), *map(cell, values)] for name, *values in grid.rows]
    widths = [max([cell_len(name), *(row[at].cell_len for row in rows)]) for at, name in enumerate(grid.columns)]
    if width < sum(min(each, NARROWEST_COLUMN) + 2 for each in widths) + 2:
        names = [Text(f"{name}: ") for name in grid.columns[1:]]
        return Group(*(listed(name.plain, map(Text.__add__, names, values)) for name, *values in rows))
    table = ruled(*grid.columns)
    # Lines between the rows help only where these wrap.
    table.show_lines = width < sum(widths) + 2 * len(widths) + 2
    for row in rows:
        table.add_row(*row)
    return table
