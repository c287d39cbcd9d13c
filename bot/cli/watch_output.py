"""A digest for the terminal."""

from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from agent.digests.digest import Digest
from agent.digests.figures.memory import Track, chart_of
from agent.report import Chart
from agent.text.messages import translate, translate_stored
from bot.cli.output import print_report
from bot.presentation import charts
from bot.presentation.text import one_line, page_text
from bot.watches.describing import figure_hint, figure_news, history_of, quotes_of
from bot.watches.watch import Watch, result_of

LONGEST_BAR = 40
MOST_BARS = 30


def digest_as_json(watch: Watch, digest: Digest) -> dict[str, Any]:
    has_news = any(story.kind not in ("figure", "lost") for story in digest.stories)
    status = "failed" if digest.failure else "news" if has_news else "incomplete" if digest.gaps else "quiet"
    hidden: Any = {"notebook": True, "stories": {"__all__": {"articles", "weight"}}}
    return {"watch": watch.number, "status": status, **digest.model_dump(mode="json", exclude=hidden)}


def print_digest(watch: Watch, digest: Digest, console: Console) -> None:
    if digest.report:
        console.print(_opening(watch))
        print_report(digest.report, console)
        return
    if watch.spec.subject.audit:
        _print_stale(watch, digest, console)
        return
    if digest.summary is not None:
        _print_figures(watch, digest, console)
        return
    result = result_of(digest, watch.run_id is not None)
    opening = translate(
        "Watch {number}, {title}, since {day}:", number=watch.number, title=watch.title, day=digest.since
    )
    console.print(Text.assemble((opening, "bold"), f" {result}"))
    for number, story in enumerate(digest.stories, 1):
        update = f"{translate('Update to {day}:', day=story.updates.day)} " if story.updates else ""
        console.print(Text(f"\n{number}. {update}{one_line(story.title)}", "bold"))
        for line in story.details or [story.line]:
            console.print(_indented(Text(one_line(line))))
        for row in story.evidence if story.kind != "page change" else []:
            if row.quote not in story.line:
                console.print(_indented(Text(f"“{one_line(row.quote)}”", "italic")))
            facts = [row.url, str(row.published or translate("undated")), row.source_type, *row.authors[:1]]
            console.print(Text("   " + one_line(" · ".join(facts)), "dim"), soft_wrap=True)
        if story.kind == "page change":
            console.print(Text("   " + one_line(story.url), "dim"), soft_wrap=True)
    unread = [
        translate("Could not read {page} ({reason}).", page=page.url, reason=translate_stored(page.reason))
        for page in digest.unread
    ]
    maker = (
        [translate("Local reasoner: it only picks sentences from pages.")]
        if digest.stories and digest.reasoner == "local"
        else []
    )
    if notes := [one_line(note) for note in (digest.sample, *digest.notes, *unread, *maker) if note]:
        console.print(Text("\n" + "\n".join(notes), "dim"))


def _print_stale(watch: Watch, digest: Digest, console: Console) -> None:
    console.print(Text.assemble(_opening(watch), " ", result_of(digest, False)))
    for story in digest.stories:
        console.print(Text(f"\n{one_line(story.line)}", "bold"), soft_wrap=True)
        for label, quote in quotes_of(story):
            console.print(_indented(Text.assemble((label, "dim"), f" {one_line(quote)}")))
        console.print(Text(f"   {one_line(story.url)}", "dim"), soft_wrap=True)
    if digest.notes:
        console.print(Text("\n" + "\n".join(map(one_line, digest.notes)), "dim"))


def _print_figures(watch: Watch, digest: Digest, console: Console) -> None:
    console.print(
        Text.assemble(_opening(watch), " ", figure_news(digest) if digest.stories else result_of(digest, False))
    )
    for story in digest.stories:
        console.print(Text(f"\n{one_line(story.line)}", "bold" if story.kind == "alert" else ""))
        for row in story.evidence:
            quote = page_text(row.quote).replace("\n", " / ")
            console.print(_indented(Text(f"“{quote}”", "italic")))
            console.print(Text(f"   {one_line(row.url)}", "dim"), soft_wrap=True)
    gaps = [gap for gap in digest.gaps if digest.stories and all(gap != story.line for story in digest.stories)]
    if notes := [*gaps, *digest.notes, *[figure_hint(watch, digest)] * bool(digest.stories)]:
        console.print(Text("\n" + "\n".join(map(one_line, notes)), "dim"))


def _opening(watch: Watch) -> Text:
    return Text.assemble((translate("Watch {number}, {title}:", number=watch.number, title=watch.title), "bold"))


def _indented(text: Text) -> Padding:
    return Padding(text, (0, 0, 0, 3), expand=False)


def history_as_json(tracks: list[Track]) -> dict[str, Any]:
    chart = chart_of(tracks) if tracks else None
    figures = [track.model_dump(mode="json", include={"name", "history", "is_lost"}) for track in tracks]
    return {"figures": figures, "charts": [chart.model_dump(mode="json")] if chart else []}


def print_history(watch: Watch, tracks: list[Track], console: Console) -> None:
    for track in tracks:
        console.print(Text(f"\n{one_line(track.name)}", "bold"))
        console.print(Text("\n".join(f"   {one_line(line)}" for line in history_of(track, watch.schedule))))
    if tracks and (chart := chart_of(tracks)):
        _print_bars(chart, console)


def _print_bars(chart: Chart, console: Console) -> None:
    """From zero, and to one scale for all series."""
    console.print(Text(f"\n{charts.caption(chart)}", "bold"))
    highest = max(abs(point.y) for series in chart.series for point in series.points) or 1
    table = Table.grid(padding=(0, 1))
    for series in chart.series:
        if len(chart.series) > 1:
            table.add_row(Text(one_line(series.name), "italic"))
        if (earlier := len(series.points) - MOST_BARS) > 0:
            table.add_row(Text(translate("Earlier points: {count}.", count=earlier), "dim"))
        for point in series.points[-MOST_BARS:]:
            bar = ("█" if point.y > 0 else "░") * round(abs(point.y) / highest * min(LONGEST_BAR, console.width // 3))
            table.add_row(Text(point.x), Text(charts.figure(point.y), justify="right"), Text(bar, "cyan"))
    console.print(table)
