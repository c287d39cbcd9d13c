"""The `watch` commands in Slack."""

from dataclasses import dataclass

from agent.reading.guard import INTERNAL_RULE
from agent.report import Report
from bot.erasure import Erasure
from bot.policy.channels import Policies
from bot.policy.hourly import exceeded_limit, hourly_counter
from bot.slack import blocks
from bot.slack.blocks import Message
from bot.slack.blocks.watches import about, render_choice, render_created, render_list
from bot.slack.events import Interaction, Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import INVITE_ME, reply, reply_privately, reply_to_members
from bot.slack.workspace.rights import GUESTS_CHANGE_NOTHING, Rights
from bot.slack.workspace.workspace import Workspace
from bot.watches.errors import WatchError
from bot.watches.manager import WatchManager
from bot.watches.parsing.commands import Control, Create, ListWatches, Reschedule, parse
from bot.watches.schedule import PartialSchedule
from bot.watches.watch import Watch, WatchSpec, sources_of
from storage import WATCHES, Check, Receipts

HELP = [
    "`watch EU AI Act every weekday at 8:00` posts what is new, and nothing on a quiet day",
    "`watch https://example.com/pricing daily` follows a page, a feed or a GitHub repository",
    "`watch feedback on Acme Notes weekly` groups people's opinions into themes",
    "Add `from reuters.com` or `leave out example.com` to choose sources",
    "`watch list`, then `watch run`, `pause`, `resume` or `delete` with a number",
    "`watch change 1 Mondays at 17:30` moves one",
]


@dataclass(frozen=True)
class WatchCommands:
    watches: WatchManager
    erasure: Erasure
    policies: Policies
    workspace: Workspace
    outbox: Outbox

    async def on_said(self, said: Said) -> None:
        zone = (await self.workspace.person(said.user)).timezone
        match command := parse(said.text, zone):
            case Create(sure=True):
                await self._announce(said, await self.create(said, command.spec(zone), command.requested))
            case Create():
                details = [f"{command.spec(zone).schedule}, or answer once?", *sources_of(command.subject)]
                may_be_question = said.text.lower().startswith("watch") and command.requested == PartialSchedule()
                value = " ".join([zone, *said.text.split()])
                await reply(self.outbox, said, render_choice(command.subject.title, details, value, may_be_question))
            case Control(verb="run"):
                await reply(self.outbox, said, await self.control(said, command))
            case Control():
                await self._announce(said, await self.control(said, command))
            case Reschedule():
                await self._require_right(said, await self.watches.numbered(said.channel, command.number))
                watch = await self.watches.reschedule(said.channel, command.number, command.requested)
                await self._announce(said, about(watch, f"now {watch.schedule}. {watch.next_run}"))
            case ListWatches():
                listed = render_list(await self.watches.in_channel(said.channel))
                await reply_to_members(self.outbox, self.workspace, said, listed)
            case _:
                lines = blocks.bullets(map(blocks.markup, HELP), title=blocks.bold("Watches"))
                await reply(self.outbox, said, blocks.message([lines]))

    async def create(
        self, event: Interaction, spec: WatchSpec, requested: PartialSchedule, answer: Report | None = None
    ) -> Message:
        rights = await self.workspace.rights(event.user, event.channel)
        followed = [source.name for source in spec.subject.followed]
        if any(map(self.workspace.is_internal, followed)) and not rights.reads_internal_pages:
            raise WatchError(f"I cannot watch that: {INTERNAL_RULE}.")
        same = await self.watches.same_as(event.channel, spec)
        if same and requested.applied_to(same.schedule) != same.schedule:  # Asking for it again reschedules it.
            await self._require_right(event, same)
        return render_created(*await self.watches.create(event.channel, event.user, spec, requested, answer))

    async def control(self, event: Interaction, command: Control) -> Message:
        watch = await self.watches.numbered(event.channel, command.number)
        rights = await self._require_right(event, watch)
        by: list[blocks.Inline] = [] if event.thread_ts else [" by ", blocks.user(event.user)]
        match command.verb:
            case "run":
                await self._request_check(event, watch)
                return about(watch, "checking now. I'll report what I find.")
            case "pause":
                await self.watches.pause(event.channel, command.number)
                return about(watch, "paused", *by, ". ", blocks.code(f"watch resume {watch.number}"), " restarts it.")
            case "resume":
                watch = await self.watches.resume(event.channel, command.number)
                return about(watch, "resumed", *by, f". {watch.next_run}")
        if not rights.may_end(watch.owner):
            raise WatchError(
                f"Only the person who made watch {watch.number}, or an admin, can delete it. You can pause it."
            )
        await self.erasure.delete_watch(watch)
        return about(watch, "deleted", *by, ".")

    async def _announce(self, said: Said, message: Message) -> None:
        """For the whole channel, even after a slash command."""
        if said.ts:
            await reply(self.outbox, said, message)
        elif not (await self.outbox.post_and_wait(f"reply:{said.key}", said.channel, message)).delivered:
            invitation = blocks.render_notice(INVITE_ME)
            await reply_privately(self.outbox, said, blocks.message([*message.blocks, *invitation.blocks]))

    async def _require_right(self, event: Interaction, watch: Watch) -> Rights:
        rights = await self.workspace.rights(event.user, event.channel)
        if not rights.may_change(watch.owner):
            raise WatchError(GUESTS_CHANGE_NOTHING.format(what="or run other people's watches"))
        return rights

    async def _request_check(self, event: Interaction, watch: Watch) -> None:
        """It counts against the person's runs for the hour, like a question."""
        database = self.policies.database
        key = (isinstance(event, Said) and event.ts) or event.key
        check = Check(id=f"{watch.id}:{key}", watch_id=watch.id, asked_by=event.user, thread_ts=event.thread_ts)
        async with database.write(WATCHES):
            if not await Receipts(database).first_time(f"watch:{check.id}", hourly_counter(event.channel, event.user)):
                return
            if limit := await exceeded_limit(self.policies, event.channel, event.user):
                raise WatchError(f"You have reached this channel's limit of {limit} runs an hour. Please try later.")
            if not await self.watches.request_check(check):
                raise WatchError(f"Watch {watch.number} is being checked already; the outcome will follow.")
