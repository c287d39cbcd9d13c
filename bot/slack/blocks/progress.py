"""The reply that is updated in place while a run works.

It holds no links, since an update may unfurl them, and no rich text, which Slack may refuse to replace by other blocks.
"""

from agent.host import Progress
from agent.report import Report
from agent.text.messages import translatable, translate
from bot.presentation import describe, work
from bot.presentation.links import source_name
from bot.presentation.text import one_line
from bot.slack.blocks import actions
from bot.slack.blocks.builders import Block, button, context, controls, section
from bot.slack.blocks.fitting import Message, message

CHANGE_THE_PLAN = translatable("To change the plan, reply in this thread: “drop part 2”, “also cover Germany”.")
LONGEST_PART = 2000


def render_progress(progress: Progress | None, run_id: str, waiting: str | None = None) -> Message:
    """`waiting` is a sentence that says what the run waits for."""
    if waiting:
        sign, title = "⏳", one_line(waiting, 300)
    else:
        sign, title = (
            "🔎",
            f"{translate(work.PHASES[progress.phase])}…" if progress else translate("Looking into it…"),
        )
    blocks = [section(f"{sign} {title}"), *(_details(progress) if progress else [])]
    return message(blocks, footer=[controls(button(translate("Stop"), actions.STOP, run_id))], text=title)


def render_progress_done(report: Report) -> Message:
    """What the progress reply becomes once the outcome is posted: one quiet line."""
    if report.stop_reason == "needs_clarification":
        return message([context(translate("One question before I start."))])
    if report.stop_reason == "needs_permission":
        return message([context(translate("I sent nothing to a search engine."))])
    if report.status == "unresearched":
        return message([context(translate("No research was needed."))])
    word = (
        translate("Stopped")
        if report.stop_reason == "stopped"
        else translate("Not finished")
        if report.status == "failed"
        else translate("Done")
    )
    worked = report.usage.searches or report.usage.pages
    parts = [
        word,
        work.effort(report.usage) if worked else "",
        describe.ending(report) if word == translate("Done") else "",
    ]
    return message([context(" · ".join(filter(None, parts)))])


def _details(progress: Progress) -> list[Block]:
    blocks, lines = [], []
    if progress.parts_done is not None and progress.plan:
        # A block for each, since eight may be too long for one.
        blocks += [section(one_line(line, LONGEST_PART)) for line in [translate("Plan"), *work.plan_lines(progress)]]
        blocks.append(context(translate(CHANGE_THE_PLAN)))
    elif len(progress.plan) == 1:
        lines.append(translate("Plan: {plan}", plan=one_line(progress.plan[0], 200)))
    elif progress.plan:
        steps = [f"{number}. {one_line(part, 150)}" for number, part in enumerate(progress.plan[:6], 1)]
        more = [translate("and {count:,} more", count=len(progress.plan) - 6)] if len(progress.plan) > 6 else []
        blocks.append(section("\n".join([translate("Plan"), *steps, *more])))
    if progress.claims:
        lines.append(work.claims_checked(*progress.claims))
    if progress.searches:
        earlier = (
            " " + translate("and {count} earlier", count=len(progress.searches) - 3)
            if len(progress.searches) > 3
            else ""
        )
        queries = ", ".join(f"“{one_line(q, 100)}”" for q in progress.searches[-3:])
        lines.append(translate("Searches: {queries}", queries=queries) + earlier)
    if sites := list(dict.fromkeys(source_name(url) for url in progress.reading)):
        further = " " + translate("and {count:,} more", count=len(sites) - 5) if len(sites) > 5 else ""
        lines.append(translate("Reading: {sites}", sites=", ".join(sites[:5])) + further)
    if progress.pages_read:
        lines.append(work.pages_read(progress.pages_read))
    return blocks + ([context("\n".join(lines))] if lines else [])
