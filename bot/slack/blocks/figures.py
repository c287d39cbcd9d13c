"""Slack messages about a watched figure."""

from agent.digests.digest import Digest
from agent.digests.figures.memory import Track, chart_of
from agent.report import Chart
from agent.text.messages import translate
from bot.presentation.text import one_line
from bot.slack import blocks
from bot.slack.blocks import Block, Message
from bot.slack.blocks.exhibits import chart_block
from bot.slack.blocks.fitting import ChartBlock
from bot.watches.describing import details_of, figure_hint, figure_news, history_of
from bot.watches.watch import Watch


def render_figures(watch: Watch, digest: Digest) -> Message:
    """The quote is in the message itself, so that a wrong pick is seen at once."""
    sign = "🔔 " if any(story.kind == "alert" for story in digest.stories) else ""
    heading: list[blocks.Inline] = [sign, blocks.bold(figure_news(digest)), f" · {watch.title}"]
    body = [blocks.bullets([one_line(story.line) for story in digest.stories], title=heading)]
    report = digest.as_report()
    if report.evidence:
        once = {(row.url, row.quote): number for number, row in reversed(list(enumerate(report.evidence, 1)))}
        body.append(blocks.evidence_table(report, sorted(once.values())))
    gaps = [gap for gap in digest.gaps if all(gap != story.line for story in digest.stories)]
    small_print = one_line(" ".join([*gaps, *digest.notes, *details_of(watch.spec.subject)]))
    hint = blocks.markup(figure_hint(watch, digest))
    return blocks.message(body, footer=[blocks.context(small_print, " ", *hint)])


def render_charts(charts: list[Chart]) -> list[Message]:
    return [message for chart in charts for message in blocks.paginate([chart_block(chart)])]


def history_blocks(watch: Watch, tracks: list[Track], with_chart: bool) -> list[Block | ChartBlock]:
    body: list[Block | ChartBlock] = [
        blocks.bullets(map(one_line, lines), title=blocks.bold(one_line(track.name)))
        for track in tracks
        for lines in [history_of(track, watch.schedule)]
    ]
    chart = chart_of(tracks) if tracks else None
    if chart and with_chart:
        body += [chart_block(chart), *[blocks.context(chart.caveat)] * bool(chart.caveat)]
    elif tracks and not chart:
        body.append(blocks.context(translate("A chart follows once there are two checks.")))
    return body
