"""The Home tab. It is built for one person, from what that person may see now."""

from dataclasses import dataclass
from typing import cast

from agent.sources.library import Library
from agent.text.messages import translatable, translate
from bot.presentation.body import gist
from bot.presentation.library import library_summary
from bot.slack import blocks
from bot.slack.blocks import Block, Inline
from bot.slack.events import Clicked, Interaction
from bot.slack.handlers.channel_settings import OPEN_CHOSEN
from bot.slack.handlers.usage import UsageReports, figures, month_start, question_line
from bot.slack.handlers.watch_commands import WatchCommands
from bot.slack.handlers.watch_overview import home_blocks
from bot.slack.outbox.outbox import Outbox
from bot.slack.workspace.api import reply_or_none
from bot.slack.workspace.channels import is_direct
from bot.slack.workspace.workspace import IsVisible, Workspace
from bot.watches.errors import WatchError
from bot.watches.parsing.commands import Control, Verb
from storage import ChannelStore, Database, Run, RunStore, Spent

RECENT = 5
CHANNELS_NAMED = 20
_OUTCOMES = {
    "not_found": translatable("Nothing found"),
    "disputed": translatable("Sources disagree"),
    "failed": translatable("Not finished"),
}


@dataclass(frozen=True)
class Home:
    database: Database
    workspace: Workspace
    usage: UsageReports
    commands: WatchCommands
    outbox: Outbox
    library: Library | None

    async def publish(self, user: str) -> None:
        who, is_visible = await self.workspace.person(user), await self.workspace.visibility(user)
        runs, searches, cost = await RunStore(self.database).usage_of(user, month_start(self.database.clock()))
        body = [
            *_how_to_start(),
            blocks.header(translate("Your recent questions")),
            await self._recent(user, is_visible),
            blocks.context(
                translate(
                    "Your usage this month: {used}", used=figures(Spent(runs=runs, searches=searches, cost_usd=cost))
                )
            ),
            *await home_blocks(self.database, user, is_visible),
            blocks.header(translate("Settings")),
            blocks.section(
                translate("Limits, usual depth, sites and standing context are set for each channel."),
                accessory={
                    "type": "conversations_select",
                    "action_id": OPEN_CHOSEN,
                    "placeholder": blocks.plain(translate("Choose a channel"), 150),
                    "filter": {"include": ["public", "private"]},
                },
            ),
        ]
        if self.library and not who.is_guest:
            body += await self._library(self.library, is_visible)
        if who.is_admin:
            body += [blocks.header(translate("For admins")), *await self.usage.admin_view(is_visible)]
        await reply_or_none(self.workspace.client.views_publish(user_id=user, view={"type": "home", "blocks": body}))

    async def on_watch_menu(self, click: Clicked) -> None:
        verb, _, watch_id = click.value.partition(":")
        watch = await self.commands.watches.get(watch_id)
        is_visible = await self.workspace.visibility(click.user)
        if watch and watch.owner == click.user and (is_direct(watch.channel) or await is_visible(watch.channel)):
            starts = verb in ("run", "resume")
            if starts and (reason := await self.workspace.why_not_allowed(click.user, watch.channel, click.team)):
                raise WatchError(reason)
            event = Interaction(key=click.key, user=click.user, channel=watch.channel)
            notice = await self.commands.control(event, Control(cast(Verb, verb), watch.number))
            if verb != "run":
                await self.outbox.post(f"reply:{click.key}", watch.channel, notice, watch.spec.thread_ts)
        await self.publish(click.user)

    async def _library(self, library: Library, is_visible: IsVisible) -> list[Block]:
        opened = await ChannelStore(self.database).channels_with("library", True)
        shown = [channel for channel in opened if not is_direct(channel) and await is_visible(channel)][:CHANNELS_NAMED]
        lines: list[list[Inline]] = [[blocks.channel(channel)] for channel in shown]
        if others := len(opened) - len(shown):
            lines.append([translate("Other conversations: {count:,}", count=others)])
        where = (
            blocks.bullets(lines, title=translate("It is open in:"))
            if lines
            else blocks.paragraph(
                *blocks.markup(translate("It is open nowhere yet. An admin can type `limits library=on` in a channel."))
            )
        )
        return [blocks.section(library_summary(library.status)), where]

    async def _recent(self, user: str, is_visible: IsVisible) -> Block:
        lines: list[list[Inline]] = []
        for run in await RunStore(self.database).recent(user, limit=4 * RECENT):
            channel = run.question.channel
            if len(lines) < RECENT and (is_direct(channel) or await is_visible(channel)):
                lines.append([*question_line(self.workspace.identity, run.question), "\n", _outcome(run)])
        return blocks.bullets(lines) if lines else blocks.paragraph(translate("None yet."))


def _how_to_start() -> list[Block]:
    ways = [
        translate("In a channel: `/invite @Footnote`, then `@Footnote your question`"),
        translate("In private: write to me in the *Messages* tab"),
        translate("To fact-check a message: pick *Fact-check this* from its ⋮ menu"),
        translate("For everything else: `/footnote help`"),
    ]
    title = translate("Ask me a question. I search the web and answer with quotes that you can check.")
    return [blocks.header(translate("Get started")), blocks.bullets([blocks.markup(way) for way in ways], title=title)]


def _outcome(run: Run) -> str:
    if run.report is None:
        return translate("Under way") if run.status == "running" else translate("Waiting")
    return translate(_OUTCOMES[run.report.status]) if run.report.status in _OUTCOMES else gist(run.report, 100)
