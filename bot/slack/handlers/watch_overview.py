"""Watches on the Home tab and in the admins' view."""

from agent.text.messages import translate
from bot.presentation.text import one_line
from bot.slack import blocks
from bot.slack.blocks import Block, Inline
from bot.slack.blocks.inline import MENTION, with_mention
from bot.slack.blocks.watches import watch_lines, watch_menu
from bot.slack.workspace.channels import is_direct
from bot.slack.workspace.workspace import IsVisible
from bot.watches.watch import Watch
from storage import TERMINAL, Database, WatchStore

MAX_ON_HOME, MAX_FOR_ADMINS = 25, 10


async def home_blocks(database: Database, user: str, is_visible: IsVisible) -> list[Block]:
    body = [blocks.header(translate("Your watches"))]
    rows = await WatchStore(database).owned_by(user)
    watches = [Watch.of(row) for row in rows if is_direct(row.channel) or await is_visible(row.channel)]
    for watch in watches[:MAX_ON_HOME]:
        place: Inline = translate("our direct messages") if is_direct(watch.channel) else blocks.channel(watch.channel)
        name, *details = watch_lines(watch)
        body.append(
            blocks.section(
                name,
                " ",
                *with_mention(translate("in {place}", place=MENTION), place),
                *details,
                accessory=watch_menu(watch),
            )
        )
    if len(watches) > MAX_ON_HOME:
        body.append(
            blocks.context(
                translate("And {count} more: say “watch list” in their channels.", count=len(watches) - MAX_ON_HOME)
            )
        )
    if not watches:
        body.append(
            blocks.paragraph(
                *blocks.markup(translate("None yet. Try `@Footnote watch EU AI Act every weekday at 8:00`"))
            )
        )
    return body


async def admin_blocks(database: Database, is_visible: IsVisible) -> list[Block]:
    """Those in trouble first. Of watches in conversations that the admin cannot see, only the count is shown."""
    watches = [Watch.of(row) for row in await WatchStore(database).everywhere() if row.channel != TERMINAL]
    watches.sort(key=lambda watch: (not watch.failures, watch.state != "paused"))
    paused, failing = sum(watch.state == "paused" for watch in watches), sum(watch.failures > 0 for watch in watches)
    lines: list[list[Inline]] = []
    for watch in watches[: 3 * MAX_FOR_ADMINS]:
        if len(lines) < MAX_FOR_ADMINS and await is_visible(watch.channel):
            state = watch.next_run if watch.state == "paused" else watch.last_check
            lines.append(
                [blocks.channel(watch.channel), f" {watch.number}. {one_line(watch.title, 60)}. {one_line(state, 100)}"]
            )
    if lines and len(watches) > len(lines):
        lines.append(
            [
                translate("1 other")
                if (more := len(watches) - len(lines)) == 1
                else translate("{count} others", count=more)
            ]
        )
    totals = (
        translate(
            "{active} active, {paused} paused, {failing} failing",
            active=len(watches) - paused,
            paused=paused,
            failing=failing,
        )
        if watches
        else translate("none")
    )
    return [blocks.bullets(lines, title=[blocks.bold(f"{translate('Watches:')} "), totals])]
