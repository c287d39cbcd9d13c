"""What has been used: a channel's figures for anyone, and the whole workspace for admins."""

from dataclasses import dataclass
from datetime import UTC, datetime, time

from agent.text import without_addresses
from agent.text.messages import translatable, translate, translate_count
from bot.policy.channels import Policies
from bot.presentation.text import one_line
from bot.presentation.work import searches_made
from bot.slack import blocks
from bot.slack.blocks import Block, Inline
from bot.slack.blocks.inline import MENTION, with_mention
from bot.slack.events import Said
from bot.slack.handlers.channel_settings import change_line
from bot.slack.handlers.watch_overview import admin_blocks
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply, reply_privately, reply_to_members
from bot.slack.workspace.channels import is_direct
from bot.slack.workspace.identity import Identity
from bot.slack.workspace.workspace import IsVisible, Workspace
from storage import TERMINAL, ChannelStore, Database, Ledger, Question, RunStore, Spent, VoteStore, day_of, month_of

TOP_CHANNELS = 8
TOP_LINES = 5
FOR_ADMINS = translatable("That view is for admins. `usage` shows this channel's runs, searches and cost.")


@dataclass(frozen=True)
class UsageReports:
    database: Database
    policies: Policies
    workspace: Workspace
    outbox: Outbox
    is_free: bool
    """There is no language model, and no search that is billed."""

    async def on_usage(self, said: Said) -> None:
        now, ledger, channel = self.database.clock(), Ledger(self.database), said.channel
        daily = (await self.policies.of(channel)).daily_usd
        today, month = await ledger.spent(channel, day_of(now)), await ledger.spent(channel, month_of(now))
        lines = [
            translate("Today: {today} of {daily}", today=figures(today), daily=dollars(daily)),
            translate("This month: {month}", month=figures(month)),
        ]
        if (await self.workspace.rights(said.user, channel)).sees_workspace_spend:
            lines.append(translate("Whole workspace: {spend}", spend=await self._monthly_spend()))
        note = translate("A run is one question or digest. Days and months start at midnight UTC.")
        if self.is_free:
            note += " " + translate("No paid model is set up, so nothing costs money.")
        message = blocks.message(
            [blocks.bullets(lines, title=blocks.bold(translate("Usage here"))), blocks.context(note)]
        )
        await reply_to_members(self.outbox, self.workspace, said, message)

    async def on_admin(self, said: Said) -> None:
        if (await self.workspace.person(said.user)).is_admin:
            view = await self.admin_view(await self.workspace.visibility(said.user))
            await reply_privately(self.outbox, said, blocks.message(view))
        else:
            await reply(self.outbox, said, translate(FOR_ADMINS))

    async def admin_view(self, is_visible: IsVisible) -> list[Block]:
        """Spend, watches, votes and changes. Of a conversation that the admin cannot see, only totals are shown."""
        changes = [
            [blocks.channel(change.channel), " ", *change_line(change)]
            for change in await ChannelStore(self.database).changes(limit=2 * TOP_LINES)
            if await is_visible(change.channel)
        ][:TOP_LINES]
        spend: list[Inline] = [blocks.bold(translate("Spend:") + " "), await self._monthly_spend()]
        return [
            blocks.bullets(await self._spend_lines(is_visible), title=spend),
            *await admin_blocks(self.database, is_visible),
            await self._votes(is_visible),
            *([blocks.bullets(changes, title=blocks.bold(translate("Latest changes of settings")))] if changes else []),
        ]

    async def _monthly_spend(self) -> str:
        spent = (await Ledger(self.database).spent(None, month_of(self.database.clock()))).cost_usd
        cap = self.workspace.options.monthly_budget
        return translate("{spent} of {cap} this month", spent=dollars(spent), cap=dollars(cap)) + (
            f" ({spent / cap:.0%})" if cap else ""
        )

    async def _spend_lines(self, is_visible: IsVisible) -> list[list[Inline]]:
        lines: list[list[Inline]] = []
        rest: dict[str, Spent] = {}
        by_channel = await Ledger(self.database).by_channel(month_of(self.database.clock()))
        for rank, (channel, spent) in enumerate(by_channel.items()):
            has_room = len(lines) < TOP_CHANNELS and rank < 3 * TOP_CHANNELS
            if has_room and channel != TERMINAL and await is_visible(channel):
                lines.append([blocks.channel(channel), f": {figures(spent)}"])
                continue
            name = translate("Direct messages") if is_direct(channel) else translate("Other and private channels")
            group = rest.setdefault(translate("Command line") if channel == TERMINAL else name, Spent())
            group.runs += spent.runs
            group.searches += spent.searches
            group.cost_usd += spent.cost_usd
        return lines + [[f"{name}: {figures(spent)}"] for name, spent in rest.items()]

    async def _votes(self, is_visible: IsVisible) -> Block:
        store, since = VoteStore(self.database), month_start(self.database.clock())
        up, down = await store.totals(since)
        lines: list[list[Inline]] = []
        for run_id in await store.voted_down(since):
            run = await RunStore(self.database).get(run_id)
            if run and len(lines) < TOP_LINES and await is_visible(run.question.channel):
                said = [f"\n“{one_line(remark, 300)}”" for remark in (await store.remarks(run_id))[:TOP_LINES]]
                lines.append(["👎 ", *question_line(self.workspace.identity, run.question), *said])
        return blocks.bullets(lines, title=[blocks.bold(translate("Votes this month:") + " "), f"{up} 👍, {down} 👎"])


def month_start(now: datetime) -> datetime:
    return datetime.combine(month_of(now), time(), UTC)


def question_line(me: Identity, question: Question) -> list[Inline]:
    """The question, linked to its thread, and where it was asked."""
    where: list[Inline] = (
        []
        if is_direct(question.channel)
        else [" ", *with_mention(translate("in {place}", place=MENTION), blocks.channel(question.channel))]
    )
    text = one_line(without_addresses(question.text, "[link]"), 100)
    return [blocks.link(me.link(question.channel, question.thread_ts), text), *where]


def figures(spent: Spent) -> str:
    runs = translate_count(spent.runs, "{count:,} run", "{count:,} runs")
    return f"{runs}, {searches_made(spent.searches)}, {dollars(spent.cost_usd)}"


def dollars(amount: float) -> str:
    return f"${amount:.3f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
