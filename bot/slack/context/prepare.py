"""Gathers what a stored question needs when its run starts: the channel's settings, the thread's talk, its files."""

from dataclasses import dataclass, replace

from pydantic import JsonValue

from agent.request import Request
from bot.engine.answering import Prepared
from bot.policy.channels import Policies
from bot.slack import blocks
from bot.slack.context.attachments import SUMMARISE, Attachment, Attachments
from bot.slack.context.digests import with_digests
from bot.slack.context.discussion import ThreadMessage, as_context, read_thread
from bot.slack.context.file_links import linked_files, without_file_links
from bot.slack.events import Details
from bot.slack.outbox.outbox import Outbox
from bot.slack.workspace.workspace import Workspace
from bot.watches.watch import Watch
from storage import HISTORY_LENGTH, Database, Run, RunStore, WatchStore


@dataclass(frozen=True)
class Preparer:
    database: Database
    workspace: Workspace
    attachments: Attachments
    policies: Policies
    outbox: Outbox

    async def prepare(self, run: Run) -> Prepared:
        question, details = run.question, Details.of(run.question)
        policy = await self.policies.of(question.channel)
        request = policy.request(
            question.text if question.task == "fact_check" else without_file_links(question.text) or SUMMARISE,
            question.depth,
            task=question.task,
            intent=question.intent,
            language=question.language,
            claims=question.claims,
            question_is_private=question.is_private,
            timezone=(await self.workspace.person(question.user)).timezone,
        )
        await self.workspace.restrict_request(request, question.user, question.channel)
        request.reads_library = await self.workspace.reads_library(question.user, question.channel)
        if question.task == "audit":
            request.documents, unread = await replace(self.attachments, whole=True).read(details.attachments)
            return Prepared(request=request, daily_usd=policy.daily_usd, problem=" ".join(unread))
        asked = await recall_thread(self.database, run, request)
        # A fact check gets neither talk nor files: they are the material, which must not become its own evidence.
        if question.task == "fact_check":
            return Prepared(request=request, daily_usd=policy.daily_usd)

        notes: list[str] = []
        attachments = self.attachments.without_pictures() if request.local_only else self.attachments
        first = next((other for other in asked if other.number == question.repeats), run)
        earlier = [each for other in asked if other.number < first.number for each in _kept_from(other, attachments)]
        said = [other.question.text for other in asked if other.number < first.number]
        if details.read_thread:
            thread = await read_thread(self.workspace, question.channel, question.thread_ts, before=first.question.ts)
            request.discussion, cuts = as_context(thread.messages)
            notes += [thread.gap, *cuts] if thread.gap else cuts
            earlier += [attached for message in thread.messages for attached in _posted_with(message)]
            said += [message.words for message in thread.messages if not message.ours]
        texts, attached = "\n".join([question.text, *reversed(said)]), [*details.attachments, *earlier]
        linked, refused = await linked_files(self.workspace, texts, question.user, question.channel, attached)
        gathered = await attachments.gather([*details.attachments, *linked, *reversed(earlier)])
        request.documents, request.pictures = gathered.pages, gathered.pictures
        if notes := [*notes, *refused, *gathered.notes]:
            notice = blocks.render_notice(["\n".join(notes)])
            await self.outbox.post(f"unread:{first.id}", question.channel, notice, question.thread_ts)
        files: dict[str, JsonValue] = {url: file.model_dump() for url, file in gathered.files.items()}
        return Prepared(request=request, daily_usd=policy.daily_usd, files=files)


async def recall_thread(database: Database, run: Run, request: Request) -> list[Run]:
    """Give the request the thread's answers and what was decided there about searches. Returns the thread's runs."""
    question, runs, channel = run.question, RunStore(database), run.question.channel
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
    request.history = await with_digests(database, channel, threads[0], request.history[-HISTORY_LENGTH:])
    for watch in map(Watch.of, await WatchStore(database).in_channel(channel)):
        request.allowed_queries += watch.spec.allowed if watch.spec.thread_ts in threads else []
    return asked


def _kept_from(run: Run, attachments: Attachments) -> list[Attachment]:
    """Without the media that its own answer already named as unread."""
    details = Details.of(run.question)
    return [*details.shared, *filter(attachments.is_material, details.files)]


def _posted_with(message: ThreadMessage) -> list[Attachment]:
    """An app's card is that app's own text, and so already part of the thread's discussion."""
    if message.ours:
        return []
    return [*(part for part in message.shared if part.kind != "card"), *message.files]
