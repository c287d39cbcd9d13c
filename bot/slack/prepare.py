"""Gathers what a stored question needs when its run starts: the channel's settings, the thread's talk, its files."""

import asyncio

from agent.failure import Failure
from agent.page import Page
from bot.service import Prepared, Service
from bot.slack import blocks
from bot.slack.attachments import MAX_FILES, is_readable, read_file, unread_file
from bot.slack.discussion import as_context, read_thread
from bot.slack.events import Details, File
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

    problems: list[str] = []
    thread = await service.runs.thread(question.channel, question.thread_ts)
    earlier_files = [file for other in thread if other.number < run.number for file in Details.of(other.question).files]
    if details.earlier_thread:
        request.history = await service.runs.history(question.channel, details.earlier_thread)
    if details.read_thread:
        remarks = await read_thread(service, question.channel, question.thread_ts, before=question.ts)
        if remarks is None:
            problems.append("Slack did not let me read this thread, so I am going by your question alone.")
        request.discussion = as_context(remarks or [])
        earlier_files += [file for remark in remarks or [] if not remark.ours for file in remark.files]
    request.documents = await _documents(service, details.files, earlier_files, problems)
    if problems:
        notice = blocks.render_notice(["\n".join(problems)])
        await service.outbox.post(f"unread:{run.id}", question.channel, notice, question.thread_ts)
    return Prepared(request=request, daily_usd=policy.daily_usd)


async def spend_limits(service: Service, channel: str) -> tuple[float | None, float]:
    """The channel's dollars for a day and for one run."""
    policy = await channel_policy(service, channel)
    return policy.daily_usd, policy.cost_usd


async def _documents(service: Service, attached: list[File], earlier: list[File], problems: list[str]) -> list[Page]:
    """The question's own files, then the thread's latest. Only its own are worth a word when they cannot be read."""
    if len(attached) > MAX_FILES:
        problems.append(f"I read {MAX_FILES} files for a question, so I left out the last {len(attached) - MAX_FILES}.")
    candidates = [*attached, *filter(is_readable, reversed(earlier))]
    files = list({file.url_private or file.name: file for file in candidates}.values())[:MAX_FILES]
    pages = await asyncio.gather(*(read_file(service, file) for file in files))
    for file, page in zip(files, pages, strict=True):
        if isinstance(page, Failure) and file in attached:
            problems.append(unread_file(file, page))
    return [page for page in pages if isinstance(page, Page)]
