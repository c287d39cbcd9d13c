"""Gathers what a stored question needs when its run starts: the channel's settings, the thread's talk, its files."""

from agent.request import Request
from bot.service import Prepared, Service
from bot.slack import blocks
from bot.slack.attachments import Attachment, is_media, read_attachments
from bot.slack.discussion import Remark, as_context, read_thread
from bot.slack.events import Details
from bot.team.people import person
from bot.team.policy import channel_policy
from bot.team.rights import keep_to_rights
from bot.watches.watch import Watch
from storage import Run
from storage.runs import HISTORY_LENGTH
from storage.watches import WatchStore


async def prepare_run(service: Service, run: Run) -> Prepared:
    question, details = run.question, Details.of(run.question)
    policy = await channel_policy(service, question.channel)
    request = policy.request(
        question.text,
        question.depth,
        task=question.task,
        claims=question.claims,
        question_is_private=question.is_private,
        timezone=(await person(service, question.user)).timezone,
    )
    await keep_to_rights(service, request, question.user, question.channel)
    asked = await recall_thread(service, run, request)
    # A fact check gets neither talk nor files: they are the material, which must not become its own evidence.
    if question.task == "fact_check":
        return Prepared(request=request, daily_usd=policy.daily_usd)

    notes: list[str] = []
    first = next((other for other in asked if other.number == question.repeats), run)
    earlier = [attached for other in asked if other.number < first.number for attached in _kept_from(other)]
    if details.read_thread:
        thread = await read_thread(service, question.channel, question.thread_ts, before=first.question.ts)
        request.discussion, cuts = as_context(thread.remarks)
        notes += [thread.gap, *cuts] if thread.gap else cuts
        earlier += [attached for remark in thread.remarks for attached in _posted_with(remark)]
    request.documents, unread = await read_attachments(service, [*details.attachments, *reversed(earlier)])
    if notes := [*notes, *unread]:
        notice = blocks.render_notice(["\n".join(notes)])
        await service.outbox.post(f"unread:{first.id}", question.channel, notice, question.thread_ts)
    return Prepared(request=request, daily_usd=policy.daily_usd)


async def recall_thread(service: Service, run: Run, request: Request) -> list[Run]:
    """Give the request the thread's answers and what was decided there about searches. Returns the thread's runs."""
    question, runs, channel = run.question, service.runs, run.question.channel
    threads, asked = [question.thread_ts], await runs.thread(channel, question.thread_ts)
    # In a DM, a question outside any thread can carry on from the one before it, and that one likewise.
    while asked and len(threads) < HISTORY_LENGTH and (earlier := Details.of(asked[0].question).earlier_thread):
        if earlier in threads:
            break
        threads.insert(0, earlier)
        asked = await runs.thread(channel, earlier) + asked
    for thread_ts in threads:
        request.history += await runs.history(channel, thread_ts, before=question.repeats)
        request.allowed_queries += await runs.held_queries(channel, thread_ts, "allowed")
        request.declined_queries += await runs.held_queries(channel, thread_ts, "declined")
    del request.history[:-HISTORY_LENGTH]
    for watch in map(Watch.of, await WatchStore(service.database).in_channel(channel)):
        request.allowed_queries += watch.what.allowed if watch.what.thread_ts in threads else []
    return asked


async def spend_limits(service: Service, channel: str) -> tuple[float | None, float]:
    """The channel's dollars for a day and for one run."""
    policy = await channel_policy(service, channel)
    return policy.daily_usd, policy.cost_usd


def _kept_from(run: Run) -> list[Attachment]:
    """Its pictures were named as unread at the time."""
    details = Details.of(run.question)
    return [*details.shared, *(file for file in details.files if not is_media(file))]


def _posted_with(remark: Remark) -> list[Attachment]:
    """An app's card is that app's remark, and so already among the talk."""
    if remark.ours:
        return []
    return [*(part for part in remark.shared if part.kind != "card"), *remark.files]
