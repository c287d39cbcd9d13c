"""The `watch` commands in Slack."""

from dataclasses import dataclass, replace

from agent.digests.subject import Followed
from agent.reading.guard import INTERNAL_RULE
from agent.report import Report
from agent.text.messages import current_language, translatable, translate
from bot.erasure import Erasure
from bot.policy.channels import Policies
from bot.policy.hourly import exceeded_limit, hourly_counter
from bot.slack import blocks
from bot.slack.blocks import Message
from bot.slack.blocks.figures import history_blocks
from bot.slack.blocks.inline import MENTION, with_mention
from bot.slack.blocks.watches import about, describe, render_choice, render_list, render_saved
from bot.slack.context.file_links import without_file_links
from bot.slack.events import Interaction, Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import INVITE_ME, reply, reply_privately, reply_to_members
from bot.slack.workspace.rights import Rights
from bot.slack.workspace.workspace import Workspace
from bot.watches.errors import WatchError
from bot.watches.manager import WatchManager
from bot.watches.parsing.commands import (
    Change,
    Control,
    Create,
    Help,
    ListWatches,
    Reschedule,
    Show,
    WatchCommand,
    parse,
)
from bot.watches.schedule import PartialSchedule
from bot.watches.watch import Watch, WatchSpec
from storage import WATCHES, Check, Receipts

HELP = [
    translatable("`watch EU AI Act every weekday at 8:00` posts what is new, and nothing on a quiet day"),
    translatable("`watch https://example.com/pricing daily` follows a page, a feed or a GitHub repository"),
    translatable("Add `tell me if the price falls below $60` to hear only when a figure crosses"),
    translatable("`watch feedback on Acme Notes weekly` groups people's opinions into themes"),
    translatable("`watch papers on solid electrolytes weekly` keeps to papers"),
    translatable("`watch deep: battery regulation monthly` writes a report that leads with what changed"),
    translatable("`watch audit https://example.com/battlecard weekly` says when a claim stops holding"),
    translatable("Add `from reuters.com` or `leave out example.com` to choose sources"),
    translatable("`watch list`, then `watch show`, `run`, `pause`, `resume` or `delete` with a number"),
    translatable("`watch change 1 Mondays at 17:30` moves one, and `watch change 1 only funding news` narrows it"),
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
        await self.carry_out(said, parse(said.text, zone) or Help())

    async def carry_out(self, said: Said, command: WatchCommand) -> None:
        """A `Create` that is not sure is offered, and its buttons read `said.text` again."""
        zone = (await self.workspace.person(said.user)).timezone
        match command:
            case Create(sure=True):
                await self._announce(said, await self.create(said, command.spec(zone), command.requested))
            case Create():
                spec = await self.watches.outcome_of(said.channel, command.spec(zone), command.requested)
                is_bare = command.requested == PartialSchedule() and not command.subject.condition
                value = " ".join([f"{zone}@{current_language()}".removesuffix("@en"), *said.text.split()])
                offer = render_choice(spec, value, may_be_question=is_bare and said.text.lower().startswith("watch"))
                await reply(self.outbox, said, offer)
            case Control(verb="run"):
                await reply(self.outbox, said, await self.control(said, command))
            case Control():
                await self._announce(said, await self.control(said, command))
            case Reschedule():
                await self._require_right(said, await self.watches.numbered(said.channel, command.number))
                watch = await self.watches.reschedule(said.channel, command.number, command.requested)
                now = translate("now {schedule}.", schedule=watch.schedule.spoken)
                await self._announce(said, about(watch, f"{now} {watch.next_run}"))
            case Change():
                await self._require_right(said, await self.watches.numbered(said.channel, command.number))
                await self._refuse_internal(said, command.amendment.followed)
                saved = await self.watches.change(said.channel, command.number, command.amendment, command.requested)
                await self._announce(said, render_saved(saved))
            case Show():
                await self._show(said, await self.watches.numbered(said.channel, command.number))
            case ListWatches():
                listed = render_list(await self.watches.in_channel(said.channel))
                await reply_to_members(self.outbox, self.workspace, said, listed)
            case Help():
                lines = [blocks.markup(translate(line)) for line in HELP]
                await reply(
                    self.outbox, said, blocks.message([blocks.bullets(lines, title=blocks.bold(translate("Watches")))])
                )

    async def create(
        self, event: Interaction, spec: WatchSpec, requested: PartialSchedule, answer: Report | None = None
    ) -> Message:
        await self._refuse_internal(event, spec.subject.followed)
        if spec.subject.audit and any(without_file_links(url) != url for url in spec.subject.addresses):
            raise WatchError(translate("Have me audit the document first, and then press “Watch this document”."))
        same = await self.watches.same_as(event.channel, spec)
        if same and await self.watches.outcome_of(event.channel, spec, requested) != same.spec:
            await self._require_right(event, same)  # Asking for it again changes it.
        spec = spec.model_copy(update={"asked_in": event.thread_ts})
        return render_saved(await self.watches.create(event.channel, event.user, spec, requested, answer))

    async def _show(self, said: Said, watch: Watch) -> None:
        tracks = (await self.watches.store.memory(watch.id)).figures.tracks
        rights = await self.workspace.rights(said.user, said.channel)
        if not rights.reads_internal_pages:
            tracks = [one for one in tracks if not any(self.workspace.is_internal(at.url) for at in one.history)]
        # A chart may have to be uploaded as a picture, which a private reply cannot have.
        is_public = bool(tracks) and not rights.outsiders_read
        first, *rest = blocks.paginate([describe(watch), *history_blocks(watch, tracks, with_chart=is_public)])
        message = replace(first, rest=tuple(rest))
        await (
            self._announce(said, message) if is_public else reply_to_members(self.outbox, self.workspace, said, message)
        )

    async def _refuse_internal(self, event: Interaction, followed: list[Followed]) -> None:
        rights = await self.workspace.rights(event.user, event.channel)
        if any(self.workspace.is_internal(source.name) for source in followed) and not rights.reads_internal_pages:
            raise WatchError(translate("I cannot watch that: {rule}.", rule=translate(INTERNAL_RULE)))

    async def control(self, event: Interaction, command: Control) -> Message:
        watch = await self.watches.numbered(event.channel, command.number)
        rights = await self._require_right(event, watch)

        def told(in_thread: str, to_all: str) -> list[blocks.Inline]:
            """Outside a thread, nobody saw who asked."""
            return [in_thread] if event.thread_ts else with_mention(to_all, blocks.user(event.user))

        match command.verb:
            case "run":
                await self._request_check(event, watch)
                return about(watch, translate("checking now. I'll report what I find."))
            case "pause":
                await self.watches.pause(event.channel, command.number)
                paused = told(translate("paused."), translate("paused by {person}.", person=MENTION))
                hint = translate("`watch resume {number}` restarts it.", number=watch.number)
                return about(watch, *paused, " ", *blocks.markup(hint))
            case "resume":
                watch = await self.watches.resume(event.channel, command.number)
                resumed = told(translate("resumed."), translate("resumed by {person}.", person=MENTION))
                return about(watch, *resumed, f" {watch.next_run}")
        if not rights.may_end(watch.owner):
            raise WatchError(
                translate(
                    "Only the person who made watch {number}, or an admin, can delete it. You can pause it.",
                    number=watch.number,
                )
            )
        await self.erasure.delete_watch(watch)
        return about(watch, *told(translate("deleted."), translate("deleted by {person}.", person=MENTION)))

    async def _announce(self, said: Said, message: Message) -> None:
        """For the whole channel, even after a slash command."""
        if said.ts:
            await reply(self.outbox, said, message)
        elif not (await self.outbox.post_and_wait(f"reply:{said.key}", said.channel, message)).delivered:
            invitation = blocks.render_notice(translate(INVITE_ME))
            await reply_privately(self.outbox, said, blocks.message([*message.blocks, *invitation.blocks]))

    async def _require_right(self, event: Interaction, watch: Watch) -> Rights:
        rights = await self.workspace.rights(event.user, event.channel)
        if not rights.may_change(watch.owner):
            raise WatchError(
                translate("Guests cannot change or run other people's watches. A full member of the workspace can.")
            )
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
                raise WatchError(
                    translate(
                        "You have reached this channel's limit of {limit} runs an hour. Please try later.", limit=limit
                    )
                )
            if not await self.watches.request_check(check):
                raise WatchError(
                    translate("Watch {number} is being checked already; the outcome will follow.", number=watch.number)
                )
