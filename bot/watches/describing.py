"""What a watch does, in the same words for offers, confirmations, lists and both displays."""

from zoneinfo import ZoneInfo

from agent.digests.digest import Digest, Story
from agent.digests.figures.memory import Reading, Track
from agent.digests.figures.wording import promise_of
from agent.digests.subject import Subject
from agent.report import Evidence
from agent.text import host_of
from agent.text.messages import translate
from bot.presentation.evidence_rows import heading_needed
from bot.presentation.grids import context_lines, quoted_rows, row_line
from bot.presentation.text import one_line, page_text
from bot.watches.schedule import Schedule
from bot.watches.watch import Saved, Watch, WatchSpec

HEADLINES_SHOWN = 3
CHANGES_SHOWN = 12


def details_of(subject: Subject) -> list[str]:
    """How it is narrowed."""
    return [line for line in _details(subject).values() if line]


def promise(spec: WatchSpec) -> str:
    """When people will hear from it."""
    subject = spec.subject
    if subject.audit:
        return translate("I speak only when a claim stops holding, with what its source said and what it says now.")
    if spec.is_comparison:
        return translate("I'll reply here only if a cell changes, with its old and new value.")
    if subject.condition:
        return translate(
            "The first check says which figure I found. After that I speak only to alert you, or if I lose it."
        )
    if spec.thread_ts:
        return translate("I'll reply here only if a fact changes.")
    if subject.deep:
        return translate("Each time I post a deep report, which leads with what changed since the last.")
    return translate("I post only what is new, and nothing on a quiet day.")


def in_full(spec: WatchSpec) -> list[str]:
    """All but its title and schedule."""
    is_cut = one_line(spec.subject.title) not in spec.title
    return [*[translate("In full: {subject}", subject=spec.subject.title)] * is_cut, *details_of(spec.subject)]


def confirmation(saved: Saved) -> list[str]:
    """Its first line has the watch's title. What a request changed is marked."""
    watch, before = saved
    spec, facts = watch.spec, {"title": watch.title, "schedule": watch.schedule.spoken, "number": watch.number}
    lines = in_full(spec)
    if before is None:
        heading = translate("I'll watch {title} {schedule}, as watch {number}.", **facts)
    elif before.subject != spec.subject:
        heading = translate("Changed: I now watch {title} {schedule}, as watch {number}.", **facts)
        was, now = _details(before.subject), _details(spec.subject)
        new = [line for part, line in now.items() if line and line != was[part]]
        lines = [translate("New: {detail}", detail=line) if line in new else line for line in lines]
        lines += [translate("No longer: {detail}", detail=was[part]) for part in was if _is_gone(part, was, now)]
    elif before.schedule != spec.schedule:
        heading = translate("Schedule changed: I now watch {title} {schedule}, as watch {number}.", **facts)
    else:
        heading = translate("I already watch {title} {schedule}, as watch {number}.", **facts)
    return [heading, *lines, f"{watch.next_run} {promise(spec)}"]


def overview(watch: Watch) -> list[str]:
    """Its first line has the watch's title."""
    heading = translate(
        "Watch {number}: {title}, {schedule}.", number=watch.number, title=watch.title, schedule=watch.schedule.spoken
    )
    return [heading, *in_full(watch.spec), watch.next_run, watch.last_check]


def figure_news(digest: Digest) -> str:
    kinds = {story.kind for story in digest.stories}
    if "alert" in kinds:
        return translate("Alert")
    return translate("Figure not found") if "lost" in kinds else translate("What I found")


def quotes_of(story: Story) -> list[tuple[str, str]]:
    """For a stale claim: the document's words, and its source's then and now, each with a label."""

    def quoted(row: Evidence) -> tuple[str, str]:
        day = row.retrieved_at.date() if row.retrieved_at else translate("undated")
        label, cells = translate("The page on {day}:", day=day), quoted_rows(row)
        if cells and cells.grids:
            values = " / ".join(row_line(each) for grid in cells.grids for each in grid.rows)
            return label, f"“{values}” ({'; '.join(context_lines(cells.grids[0])[-1:]) or row.title})"
        above = f" ({heading})" if (heading := heading_needed(row)) else ""
        return label, f"“{' / '.join(page_text(row.quote).splitlines())}”{above}"

    rows = [*filter(None, [story.was]), *story.evidence]
    return [(translate("Your document:"), f"“{story.title}”"), *map(quoted, rows)]


def figure_hint(watch: Watch, digest: Digest) -> str:
    if all(story.kind == "alert" for story in digest.stories):
        return translate("`watch show {number}` has the history.", number=watch.number)
    return translate(
        "For another figure, name it as the page does: `watch change {number} tell me if the Pro price changes`.",
        number=watch.number,
    )


def history_of(track: Track, schedule: Schedule) -> list[str]:
    """When it changed, newest first."""

    def when(reading: Reading) -> str:
        return f"{reading.at.astimezone(ZoneInfo(schedule.zone)):%Y-%m-%d %H:%M}"

    changes, last = track.changes, track.history[-1]
    lines = [f"{when(one)}: {one.written} ({host_of(one.url)})" for one in reversed(changes[-CHANGES_SHOWN:])]
    if len(changes) > CHANGES_SHOWN:
        lines.append(translate("Earlier changes: {count}.", count=len(changes) - CHANGES_SHOWN))
    if track.is_lost:
        return [translate("Not found any more. It was last seen on {moment}.", moment=when(last)), *lines]
    return [
        *[translate("Still {value} on {moment}.", value=last.written, moment=when(last))] * (last != changes[-1]),
        *lines,
    ]


def _is_gone(part: str, was: dict[str, str], now: dict[str, str]) -> bool:
    """A list that only grew has lost nothing."""
    has_grown = part == "unlike" or now[part].startswith(was[part].rstrip("."))
    return bool(was[part]) and not (now[part] and has_grown)


def _details(subject: Subject) -> dict[str, str]:
    names = ", ".join(source.name for source in subject.followed if subject.topic and not subject.audit)
    unwanted = ", ".join([*(source.name for source in subject.left_out), *subject.left_out_words])
    headlines = ", ".join(f"“{one_line(headline, 80)}”" for headline in subject.unlike[-HEADLINES_SHOWN:])
    figure = subject.condition.figure if subject.condition else ""
    older = len(subject.unlike) - HEADLINES_SHOWN
    return {
        "figure": figure and translate("The figure: {words}.", words=figure),
        "condition": promise_of(subject.condition) if subject.condition else "",
        "rows": translate("Only these rows: {names}.", names=", ".join(subject.rows)) if subject.rows else "",
        "columns": (subject.columns and translate("Only these columns: {names}.", names=", ".join(subject.columns)))
        or "",
        "papers": translate("Only papers.") if subject.papers_only else "",
        "focus": subject.focus and translate("Only what is about {focus}.", focus=subject.focus),
        "followed": names
        and (
            translate("Only following: {names}.", names=names)
            if subject.only_followed
            else translate("Besides the web, following: {names}.", names=names)
        ),
        "left out": unwanted and translate("Leaving out: {names}.", names=unwanted),
        "unlike": headlines
        and (
            translate("Leaving out stories like {headlines} and {count} more.", headlines=headlines, count=older)
            if older > 0
            else translate("Leaving out stories like {headlines}.", headlines=headlines)
        ),
    }
