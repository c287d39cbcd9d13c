"""Gathers what a stored question needs when its run starts: the channel's settings, the thread's talk, its files."""

from bot.service import Prepared, Service
from bot.slack import blocks
from bot.slack.attachments import Attachment, is_media, read_attachments
from bot.slack.discussion import Remark, as_context, read_thread
from bot.slack.events import Details
from bot.team.people import person
from bot.team.policy import channel_policy
from storage import Run


async def prepare_run(service: Service, run: Run) -> Prepared:
    question, details = run.question, Details.of(run.question)
    policy = await channel_policy(service, question.channel)
    request = policy.request(
        question.text,
        question.depth,
        task=question.task,
        claims=question.claims,
        timezone=(await person(service, question.user)).timezone,
    )
    # A fact check gets neither talk nor files: they are the material, which must not become its own evidence.
    if question.task == "fact_check":
        return Prepared(request=request, daily_usd=policy.daily_usd)

    notes: list[str] = []
    asked = await service.runs.thread(question.channel, question.thread_ts)
    if details.earlier_thread:
        request.history = await service.runs.history(question.channel, details.earlier_thread)
        asked = [*await service.runs.thread(question.channel, details.earlier_thread), *asked]
    earlier = [attached for other in asked if other.number < run.number for attached in _kept_from(other)]
    if details.read_thread:
        thread = await read_thread(service, question.channel, question.thread_ts, before=question.ts)
        request.discussion, cuts = as_context(thread.remarks)
        notes += [thread.gap, *cuts] if thread.gap else cuts
        earlier += [attached for remark in thread.remarks for attached in _posted_with(remark)]
    request.documents, unread = await read_attachments(service, [*details.attachments, *reversed(earlier)])
    if notes := [*notes, *unread]:
        notice = blocks.render_notice(["\n".join(notes)])
        await service.outbox.post(f"unread:{run.id}", question.channel, notice, question.thread_ts)
    return Prepared(request=request, daily_usd=policy.daily_usd)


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
