"""Sends what a check found, and only then remembers it. Any part of this may run twice."""

from dataclasses import dataclass

from agent.digests.digest import Digest
from agent.host import StepRecord
from agent.text.messages import translate
from bot.watches.manager import WatchManager
from bot.watches.replies import DigestReplies, NotPosted
from bot.watches.watch import Watch
from storage import OPERATOR, WATCHES, Check, Ledger, Question, RunStore


@dataclass(frozen=True)
class DigestDelivery:
    manager: WatchManager
    replies: DigestReplies

    async def deliver(self, check: Check, found: Digest, trace: list[StepRecord]) -> None:
        manager, key = self.manager, f"watch:{check.id}"
        async with manager.database.write(WATCHES):
            digest, watch = await manager.store.save_digest(check.id, found), await manager.get(check.watch_id)
            if digest is None or watch is None:
                return
            if digest.stories:
                await self.replies.post_digest(key, watch, digest)
        if not digest.stories:
            await self.finish(check, digest)
            return
        posted = await self.replies.wait_for_digest(key, watch)
        if isinstance(posted, NotPosted):
            failure = translate("{reason} Its stories are kept for the next one.", reason=posted.reason)
            await self.finish(check, digest.model_copy(update={"failure": failure, "stories": []}), refused=posted)
            return
        is_corrected = digest.stories[0].kind == "correction"
        report = (is_corrected and digest.notebook.answer) or digest.as_report()
        thread_ts = watch.spec.thread_ts or posted.ts
        question = Question(
            channel=watch.channel, thread_ts=thread_ts, ts=key, user=posted.author, text=report.question
        )
        report = report.model_copy(update={"id": question.run_id})
        async with manager.database.write():
            await RunStore(manager.database).record(question, report, manager.clock(), trace)
            keys = await self.replies.post_thread(key, watch, digest, thread_ts)
        await self.finish(check, digest, posted.link, await self.replies.wait_for_thread(keys, digest))

    async def finish(
        self, check: Check, digest: Digest, link: str = "", count: int | None = None, refused: NotPosted | None = None
    ) -> None:
        """End the check, record its outcome, and send the notices that are due."""
        manager, key = self.manager, f"watch:{check.id}"
        async with manager.database.write(WATCHES):
            watch = await manager.get(check.watch_id)
            if watch is None or not await manager.store.end_check(check.id):
                return
            health = await manager.record(watch, digest, link, count)
            await Ledger(manager.database).count_run(watch.channel, digest.usage.searches, manager.clock())
            if refused and refused.channel_closed:
                await self.close_channel(check, watch.channel, refused.channel_closed)
                return
            if refused and refused.thread_gone:
                await manager.pause(watch.channel, watch.number, translate("its thread was deleted"))
                return
            watch = await manager.numbered(watch.channel, watch.number)
            if health:
                # A watched answer's thread gets only changes, so its owner is told instead.
                audience = watch.owner if watch.run_id else watch.channel
                await self.replies.post_health(f"{key}:health", audience, watch, health)
            if self._needs_notice(check, watch, digest, told=health == "failing" and not watch.run_id):
                text = " ".join([watch.result, *([] if link else [digest.sample, *digest.notes])]).strip()
                thread_ts = check.thread_ts or watch.spec.thread_ts
                await self.replies.post_notice(f"{key}:outcome", watch, text, link, thread_ts)

    async def close_channel(self, check: Check, channel: str, reason: str) -> None:
        """Pause the channel's watches. It cannot be told, so their owners are, and whoever asked for the check."""
        manager = self.manager
        async with manager.database.write(WATCHES):
            people = {watch.owner for watch in await manager.in_channel(channel) if watch.state == "active"}
            await manager.pause_channel(channel, reason)
            await manager.store.end_check(check.id)
            for user in sorted((people | {check.asked_by or OPERATOR}) - {OPERATOR}):
                await self.replies.post_closed(f"watch:{check.id}:closed:{user}", user, channel, reason)

    def _needs_notice(self, check: Check, watch: Watch, digest: Digest, told: bool) -> bool:
        """Whoever asked for a check is told its outcome where they asked, unless it was just posted there."""
        if not check.asked_by:
            return self.manager.options.watch_quiet_days and not (digest.stories or digest.failure or watch.run_id)
        return check.thread_ts not in (None, watch.spec.thread_ts) or not (digest.stories or told)
