"""Sends what a check found, and only then remembers it. Any part of this may run twice."""

from agent.digests.digest import Digest
from agent.host import StepRecord
from bot.service import Service
from bot.slack import blocks
from bot.slack.outbox import Delivery, Priority
from bot.watches import rendering
from bot.watches.commands import keeper_of
from bot.watches.watch import OPERATOR, Watch
from storage import Question
from storage.watches import WATCHES, Check

ARCHIVED, REMOVED = "the channel was archived", "I can no longer post in the channel"
THREAD_GONE = ("thread_not_found", "cannot_reply_to_message")


async def deliver(service: Service, check: Check, found: Digest, trace: list[StepRecord]) -> None:
    keeper, key, most = keeper_of(service), f"watch:{check.id}", service.settings.digest_stories
    async with service.database.write(WATCHES):
        digest, watch = await keeper.store.hold(check.id, found), await keeper.get(check.watch_id)
        if digest is None or watch is None:
            return
        if digest.stories:
            message = (
                rendering.render_correction(watch, digest)
                if watch.run_id
                else rendering.render_digest(watch, digest, most)
            )
            await service.outbox.post(key, watch.channel, message, watch.what.thread_ts, Priority.DIGEST)
    if not digest.stories:
        await finish(service, check, digest)
        return
    delivery = await service.outbox.wait(key)
    if not delivery.delivered or delivery.ts is None:
        failure = f"Slack did not accept the digest ({delivery.error}). Its stories are kept for the next one."
        await finish(service, check, digest.model_copy(update={"failure": failure, "stories": []}), refused=delivery)
        return
    report = digest.notebook.answer or digest.as_report()
    thread_ts = watch.what.thread_ts or delivery.ts
    question = Question(
        channel=watch.channel, thread_ts=thread_ts, ts=key, user=service.identity.user_id, text=report.question
    )
    replies = [] if watch.run_id else rendering.render_thread(digest, most)
    async with service.database.write():
        await service.runs.record(question, report.model_copy(update={"id": question.run_id}), service.clock(), trace)
        for number, reply in enumerate(replies):
            await service.outbox.post(f"{key}:{number}", watch.channel, reply, thread_ts, Priority.DIGEST)
    whole = all([(await service.outbox.wait(f"{key}:{number}")).delivered for number in range(len(replies))])
    link = f"{service.identity.url}archives/{watch.channel}/p{delivery.ts.replace('.', '')}"
    await finish(service, check, digest, link, None if whole else rendering.in_channel(digest, most))


async def finish(
    service: Service,
    check: Check,
    digest: Digest,
    link: str = "",
    count: int | None = None,
    refused: Delivery | None = None,
) -> None:
    """End the check, record its outcome, and send the notices that are owed."""
    keeper, key = keeper_of(service), f"watch:{check.id}"
    async with service.database.write(WATCHES):
        watch = await keeper.get(check.watch_id)
        if watch is None or not await keeper.store.end_check(check.id):
            return
        health = await keeper.record(watch, digest, link, count)
        await service.ledger.count_run(watch.channel, digest.usage.searches, service.clock())
        if refused and refused.channel_closed:
            await close_channel(service, check, watch.channel, ARCHIVED if refused.error == "is_archived" else REMOVED)
            return
        if refused and refused.error in THREAD_GONE:
            await keeper.pause(watch.channel, watch.number, "its thread was deleted")
            return
        watch = await keeper.numbered(watch.channel, watch.number)
        if health:
            # A watched answer's thread hears of changes only, so its owner is told instead.
            audience = watch.owner if watch.run_id else watch.channel
            await service.outbox.post(f"{key}:health", audience, rendering.render_health(watch, health))
        if _owes_outcome(service, check, watch, digest, told=health == "failing" and not watch.run_id):
            said = " ".join([watch.result, *([] if link else [digest.sample, *digest.notes])]).strip()
            pointer: list[blocks.Inline] = [" ", blocks.link(link, "See the message")] if link else []
            outcome = rendering.about(watch, said, *pointer)
            await service.outbox.post(f"{key}:outcome", watch.channel, outcome, check.thread_ts or watch.what.thread_ts)


async def close_channel(service: Service, check: Check, channel: str, reason: str) -> None:
    """Pause the channel's watches. It cannot be told, so their owners are, and whoever asked for the check."""
    keeper = keeper_of(service)
    async with service.database.write(WATCHES):
        people = {watch.owner for watch in await keeper.in_channel(channel) if watch.state == "active"}
        await keeper.pause_channel(channel, reason)
        await keeper.store.end_check(check.id)
        for user in sorted((people | {check.asked_by or OPERATOR}) - {OPERATOR}):
            await service.outbox.post(f"watch:{check.id}:closed:{user}", user, rendering.render_closed(channel, reason))


def _owes_outcome(service: Service, check: Check, watch: Watch, digest: Digest, told: bool) -> bool:
    """Whoever asks for a check hears how it went where they asked, unless that place has just heard."""
    if not check.asked_by:
        return service.settings.watch_quiet_days and not (digest.stories or digest.failure or watch.run_id)
    return check.thread_ts not in (None, watch.what.thread_ts) or not (digest.stories or told)
