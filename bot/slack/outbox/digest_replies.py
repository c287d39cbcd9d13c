"""What watches post in Slack."""

from dataclasses import dataclass

from agent.digests.digest import Digest
from agent.text.messages import translate
from bot.slack import blocks
from bot.slack.blocks import digests, figures, watches
from bot.slack.outbox.outbox import Outbox
from bot.slack.workspace.channels import ARCHIVED, REMOVED
from bot.slack.workspace.identity import Identity
from bot.watches.replies import NotPosted, Posted
from bot.watches.watch import Health, Watch
from storage import Priority, run_id_for

THREAD_GONE = ("thread_not_found", "cannot_reply_to_message")


@dataclass(frozen=True)
class SlackDigestReplies:
    outbox: Outbox
    identity: Identity
    most_stories: int

    async def post_digest(self, key: str, watch: Watch, digest: Digest) -> None:
        if digest.report:
            message = digests.render_report(watch, digest)
        elif watch.spec.subject.audit:
            message = digests.render_stale(watch, digest)[0]
        elif digest.is_about_figures:
            message = figures.render_figures(watch, digest)
        elif watch.run_id:
            message = digests.render_correction(watch, digest)
        else:
            message = digests.render_digest(watch, digest, self.most_stories)
        await self.outbox.post(key, watch.channel, message, watch.spec.thread_ts, Priority.DIGEST)

    async def wait_for_digest(self, key: str, watch: Watch) -> Posted | NotPosted:
        delivery = await self.outbox.wait(key)
        if delivery.delivered and delivery.ts:
            return Posted(delivery.ts, self.identity.link(watch.channel, delivery.ts), self.identity.user_id)
        closed = ARCHIVED if delivery.error == "is_archived" else REMOVED if delivery.channel_closed else None
        return NotPosted(
            translate("Slack did not accept the digest ({error}).", error=delivery.error),
            closed,
            delivery.error in THREAD_GONE,
        )

    async def post_thread(self, key: str, watch: Watch, digest: Digest, thread_ts: str) -> list[str]:
        if digest.report:
            messages = blocks.render_outcome(digest.report, run_id_for(watch.channel, key))
        elif watch.spec.subject.audit:
            messages = digests.render_stale(watch, digest)[1:]
        elif digest.is_about_figures:
            messages = figures.render_charts(digest.charts)
        else:
            messages = [] if watch.run_id else digests.render_thread(digest, self.most_stories)
        keys = [f"{key}:{number}" for number in range(len(messages))]
        for part, message in zip(keys, messages, strict=True):
            await self.outbox.post(part, watch.channel, message, thread_ts, Priority.DIGEST)
        return keys

    async def wait_for_thread(self, keys: list[str], digest: Digest) -> int:
        is_whole = all([(await self.outbox.wait(key)).delivered for key in keys])
        return len(digest.stories) if is_whole else digests.in_channel(digest, self.most_stories)

    async def post_notice(self, key: str, watch: Watch, text: str, link: str, thread_ts: str | None) -> None:
        pointer: list[blocks.Inline] = [" ", blocks.link(link, translate("See the message"))] if link else []
        await self.outbox.post(key, watch.channel, watches.about(watch, text, *pointer), thread_ts)

    async def post_health(self, key: str, audience: str, watch: Watch, health: Health) -> None:
        await self.outbox.post(key, audience, watches.render_health(watch, health))

    async def post_closed(self, key: str, user: str, channel: str, reason: str) -> None:
        await self.outbox.post(key, user, watches.render_closed(channel, reason))
