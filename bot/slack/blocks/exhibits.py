"""An answer's tables and charts, each value with its citations."""

from collections.abc import Sequence

from agent.report import Chart, Report
from agent.text.messages import translate
from bot.presentation import charts, grids
from bot.presentation.body import Exhibit
from bot.presentation.grids import Grid, Value
from bot.presentation.text import one_line
from bot.slack.blocks.builders import Block, Line, bullets, paragraph, table
from bot.slack.blocks.evidence import citations
from bot.slack.blocks.fitting import MAX_BLOCK_BYTES, ChartBlock, size
from bot.slack.blocks.inline import Inline, bold, italic, literal

NATIVE_CHART = "data_visualization"
# Further columns go into another table, and so another message.
COLUMNS = 10
MAX_SERIES, MAX_POINTS, MAX_LABEL, MAX_TITLE = 12, 20, 20, 50


def exhibit_blocks(report: Report, exhibits: Sequence[Exhibit]) -> list[Block | ChartBlock]:
    blocks: list[Block | ChartBlock] = []
    for exhibit in exhibits:
        if isinstance(exhibit, Grid):
            blocks += grid_blocks(report, exhibit)
        else:
            blocks.append(chart_block(exhibit))
            blocks += [] if charts.is_tabled(report, exhibit) else [_values(report, exhibit)]
    return blocks


def grid_blocks(report: Report, grid: Grid, columns: int = COLUMNS) -> list[Block]:
    blocks = []
    for part in grid.slices(columns):
        blocks += [paragraph(bold(part.title))] if part.title else []
        rows = [[[bold(name.text)], *(_cell(report, value) for value in values)] for name, *values in part.rows]
        blocks.append(table(part.columns, rows))
    return blocks


def chart_block(chart: Chart) -> ChartBlock:
    return ChartBlock(chart, _native(chart) or chart_title(chart))


def chart_title(chart: Chart) -> Block:
    """Stands in the place of a chart that Slack does not draw."""
    return paragraph("📊 ", bold(one_line(chart.title) or translate("Chart")))


def _cell(report: Report, value: Value) -> Line:
    if value.is_missing:
        return [italic(value.text)]
    if not value.citations:
        return value.text
    return [value.text, *citations(report, value.citations)] if value.text else citations(report, value.citations)[1:]


def _native(chart: Chart) -> Block | None:
    """None if Slack could show it only with a point left out or made up, or with a label shortened."""
    lined_up = charts.lined_up(chart)
    labels, names = list(map(literal, lined_up.labels)), list(map(literal, lined_up.names))
    title, unit = literal(one_line(chart.title)) or translate("Chart"), literal(one_line(chart.unit))
    for texts, most in ((labels, MAX_POINTS), (names, MAX_SERIES)):
        if not 1 <= len(texts) <= most or len(set(texts)) < len(texts) or max(map(len, texts)) > MAX_LABEL:
            return None
    if max(len(title), len(unit)) > MAX_TITLE or not all(map(all, lined_up.points)):
        return None
    series = [
        {"name": name, "data": [{"label": x, "value": point.y} for x, point in zip(labels, row, strict=True) if point]}
        for name, row in zip(names, lined_up.points, strict=True)
    ]
    axes = {"categories": labels, **({"y_label": unit} if unit else {})}
    block = {"type": NATIVE_CHART, "title": title, "chart": {"type": chart.kind, "series": series, "axis_config": axes}}
    return block if size(block) <= MAX_BLOCK_BYTES else None


def _values(report: Report, chart: Chart) -> Block:
    """A line for each series. Neighbours with the same source are cited once, after the last of them."""
    grid, lines = grids.of_chart(report, chart), []
    for column, name in enumerate(grid.columns[1:], 1):
        points = [(row[0].text, row[column]) for row in grid.rows if not row[column].is_missing]
        line: list[Inline] = [bold(name)]
        for index, (label, value) in enumerate(points, 1):
            is_shared = index < len(points) and points[index][1].citations == value.citations
            line += [f" · {label}: {value.text}", *([] if is_shared else citations(report, value.citations))]
        lines.append(line)
    title = " ".join([translate("Values"), f"({unit})" if (unit := one_line(chart.unit)) else "", chart.caveat])
    return bullets(lines, title=italic(one_line(title)))
