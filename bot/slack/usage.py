"""What has been used: a channel's figures for anyone, and the whole workspace for admins."""

from datetime import UTC, datetime, time

from agent.text.strings import without_addresses
from bot.presentation.text import counted, one_line
from bot.service import Service
from bot.slack import blocks
from bot.slack.blocks import Block, Inline, Message
from bot.slack.limits import change_line
from bot.team.access import Sight, is_direct
from bot.team.policy import channel_policy
from bot.team.rights import Rights
from bot.watches.home import admin_blocks
from bot.watches.watch import TERMINAL
from storage import Question
from storage.channels import ChannelStore
from storage.ledger import Spent, day_of, month_of
from storage.votes import VoteStore

TOP_CHANNELS = 8
TOP_LINES = 5


def month_start(service: Service) -> datetime:
    return datetime.combine(month_of(service.clock()), time(), UTC)


def figures(spent: Spent) -> str:
    searches = f"{spent.searches:,} search{'' if spent.searches == 1 else 'es'}"
    return f"{counted(spent.runs, 'run')}, {searches}, {dollars(spent.cost_usd)}"


def dollars(amount: float) -> str:
    return f"${amount:.3f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def question_line(service: Service, question: Question) -> list[Inline]:
    """The question, linked to its thread, and where it was asked."""
    address = f"{service.identity.url}archives/{question.channel}/p{question.thread_ts.replace('.', '')}"
    where: list[Inline] = [] if is_direct(question.channel) else [" in ", blocks.channel(question.channel)]
    return [blocks.link(address, one_line(without_addresses(question.text, "[link]"), 100)), *where]


async def channel_usage(service: Service, rights: Rights) -> Message:
    now, ledger, channel = service.clock(), service.ledger, rights.channel
    daily = (await channel_policy(service, channel)).daily_usd
    today, month = await ledger.spent(channel, day_of(now)), await ledger.spent(channel, month_of(now))
    lines = [
        f"Today: {figures(today)} of {dollars(daily)}",
        f"This month: {figures(month)}",
    ]
    if rights.sees_workspace_spend:
        lines.append(f"Whole workspace: {_budget(service, await ledger.spent(None, month_of(now)))}")
    note = "A run is one question or digest. Days and months start at midnight UTC."
    if not service.researcher.has_model:
        note += " No paid model is set up, so nothing costs money."
    return blocks.message([blocks.bullets(lines, title=blocks.bold("Usage here")), blocks.context(note)])


async def admin_view(service: Service, sight: Sight) -> list[Block]:
    """Spend, watches, votes and changes. Of a conversation that the admin cannot see, only totals are shown."""
    total = await service.ledger.spent(None, month_of(service.clock()))
    changes = [
        [blocks.channel(change.channel), " ", *change_line(change)]
        for change in await ChannelStore(service.database).changes(limit=2 * TOP_LINES)
        if await sight.sees(change.channel)
    ]
    return [
        blocks.bullets(await _spend_lines(service, sight), title=[blocks.bold("Spend: "), _budget(service, total)]),
        *await admin_blocks(service, sight.sees),
        await _votes(service, sight),
        *([blocks.bullets(changes[:TOP_LINES], title=blocks.bold("Latest changes of settings"))] if changes else []),
    ]


def _budget(service: Service, total: Spent) -> str:
    cap = service.settings.monthly_budget
    share = f" ({total.cost_usd / cap:.0%})" if cap else ""
    return f"{dollars(total.cost_usd)} of {dollars(cap)} this month{share}"


async def _spend_lines(service: Service, sight: Sight) -> list[list[Inline]]:
    lines: list[list[Inline]] = []
    rest: dict[str, Spent] = {}
    for rank, (channel, spent) in enumerate((await service.ledger.by_channel(month_of(service.clock()))).items()):
        if len(lines) < TOP_CHANNELS and rank < 3 * TOP_CHANNELS and channel != TERMINAL and await sight.sees(channel):
            lines.append([blocks.channel(channel), f": {figures(spent)}"])
            continue
        name = "Direct messages" if is_direct(channel) else "Other and private channels"
        group = rest.setdefault("Command line" if channel == TERMINAL else name, Spent())
        group.runs += spent.runs
        group.searches += spent.searches
        group.cost_usd += spent.cost_usd
    return lines + [[f"{name}: {figures(spent)}"] for name, spent in rest.items()]


async def _votes(service: Service, sight: Sight) -> Block:
    store, since = VoteStore(service.database), month_start(service)
    up, down = await store.totals(since)
    lines: list[list[Inline]] = []
    for run_id in await store.voted_down(since):
        run = await service.runs.get(run_id)
        if run and len(lines) < TOP_LINES and await sight.sees(run.question.channel):
            lines.append(["👎 ", *question_line(service, run.question)])
    return blocks.bullets(lines, title=[blocks.bold("Votes this month: "), f"{up} 👍, {down} 👎"])
