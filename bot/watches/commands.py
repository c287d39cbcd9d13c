"""What the rest of the bot calls when somebody speaks about watches in Slack."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from agent.reading.guard import INTERNAL_RULE
from agent.report import Report
from bot.slack import blocks
from bot.slack.blocks import Message
from bot.team.people import person
from bot.team.policy import channel_policy
from bot.team.rights import GUESTS_CHANGE_NOTHING, Rights, rights_of
from bot.watches import rendering
from bot.watches.errors import WatchError
from bot.watches.keeper import Keeper
from bot.watches.schedule import Schedule, Wish
from bot.watches.watch import Plan, Watch, sources_of
from bot.watches.wording import Change, Control, Create, Listing, is_about_watches, parse
from storage.watches import WATCHES, Check

if TYPE_CHECKING:
    from bot.service import Service

__all__ = ["Reply", "Said", "control", "create", "handle", "is_about_watches", "keeper_of"]

HELP = [
    "`watch EU AI Act every weekday at 8:00` posts what is new, and nothing on a quiet day",
    "`watch https://example.com/pricing daily` follows a page, a feed or a GitHub repository",
    "`watch feedback on Acme Notes weekly` groups people's opinions into themes",
    "Add `from reuters.com` or `leave out example.com` to choose sources",
    "`watch list`, then `watch run`, `pause`, `resume` or `delete` with a number",
    "`watch change 1 Mondays at 17:30` moves one",
]


@dataclass(frozen=True)
class Said:
    channel: str
    user: str
    text: str
    key: str
    """The same for every delivery of the request."""
    thread_ts: str | None = None


@dataclass(frozen=True)
class Reply:
    message: Message
    public: bool = False
    """The channel should see it, even after a slash command."""
    inside: bool = False
    """It is not for people of another organisation."""


def keeper_of(service: Service) -> Keeper:
    return Keeper(service.database, service.settings, service.clock)


async def handle(service: Service, said: Said) -> Reply:
    keeper, zone = keeper_of(service), (await person(service, said.user)).timezone
    try:
        match order := parse(said.text, zone):
            case Create(sure=True):
                plan = Plan(subject=order.subject, schedule=order.wish.over(Schedule(zone=zone)))
                return Reply(await create(service, said, plan, order.wish), public=True)
            case Create():
                details = [f"{order.wish.over(Schedule(zone=zone))}, or answer once?", *sources_of(order.subject)]
                may_be_question = said.text.lower().startswith("watch") and order.wish == Wish()
                return Reply(
                    rendering.render_choice(
                        order.subject.title, details, " ".join([zone, *said.text.split()]), may_be_question
                    )
                )
            case Control():
                return Reply(await control(service, said, order), public=order.verb != "run")
            case Change():
                await _require_right(service, said, await keeper.numbered(said.channel, order.number))
                watch = await keeper.reschedule(said.channel, order.number, order.wish)
                return Reply(rendering.about(watch, f"now {watch.schedule}. {watch.next_run}"), public=True)
            case Listing():
                return Reply(rendering.render_list(await keeper.in_channel(said.channel)), inside=True)
        return Reply(blocks.message([blocks.bullets(map(blocks.markup, HELP), title=blocks.bold("Watches"))]))
    except WatchError as error:
        return Reply(blocks.render_notice([str(error)]))


async def create(service: Service, said: Said, plan: Plan, wish: Wish, answer: Report | None = None) -> Message:
    keeper, rights = keeper_of(service), await rights_of(service, said.user, said.channel)
    followed = [source.name for source in plan.subject.followed]
    if any(map(service.researcher.reader.is_internal, followed)) and not rights.reads_internal_pages:
        raise WatchError(f"I cannot watch that: {INTERNAL_RULE}.")
    # Asking for a watch that exists moves it.
    if (same := await keeper.same_as(said.channel, plan)) and wish.over(same.schedule) != same.schedule:
        await _require_right(service, said, same)
    watch, opening = await keeper.create(said.channel, said.user, plan, wish, answer)
    return rendering.render_created(watch, opening)


async def control(service: Service, said: Said, order: Control) -> Message:
    keeper = keeper_of(service)
    watch = await keeper.numbered(said.channel, order.number)
    rights = await _require_right(service, said, watch)
    by: list[blocks.Inline] = [] if said.thread_ts else [" by ", blocks.user(said.user)]
    match order.verb:
        case "run":
            return rendering.about(watch, await _run(service, said, watch))
        case "pause":
            await keeper.pause(said.channel, order.number)
            return rendering.about(
                watch, "paused", *by, ". ", blocks.code(f"watch resume {watch.number}"), " restarts it."
            )
        case "resume":
            watch = await keeper.resume(said.channel, order.number)
            return rendering.about(watch, "resumed", *by, f". {watch.next_run}")
    if not rights.ends(watch.owner):
        raise WatchError(
            f"Only the person who made watch {watch.number}, or an admin, can delete it. You can pause it."
        )
    await service.erasure.delete_watch(watch)
    return rendering.about(watch, "deleted", *by, ".")


async def _require_right(service: Service, said: Said, watch: Watch) -> Rights:
    rights = await rights_of(service, said.user, said.channel)
    if not rights.changes(watch.owner):
        raise WatchError(GUESTS_CHANGE_NOTHING.format(what="or run other people's watches"))
    return rights


async def _run(service: Service, said: Said, watch: Watch) -> str:
    """A check on request counts against the person's runs for the hour, like a question."""
    limit, now = (await channel_policy(service, said.channel)).hourly_runs, service.clock()
    check = Check(id=f"{watch.id}:{said.key}", watch_id=watch.id, asked_by=said.user, thread_ts=said.thread_ts)
    asker = f"{said.channel}:{said.user}"
    async with service.database.write(WATCHES):
        if await service.receipts.first_time(f"watch:{check.id}", now, asker):
            if await service.receipts.count(asker, now - timedelta(hours=1)) > limit:
                raise WatchError(f"You have reached this channel's limit of {limit} runs an hour. Please try later.")
            if not await keeper_of(service).request_check(check):
                raise WatchError(f"Watch {watch.number} is being checked already; the outcome will follow.")
    return "checking now. I'll report what I find."
