"""Deletes questions with all that was made from their words, for the bot and the command line alike."""

import asyncio
import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

from rapidfuzz.distance import DamerauLevenshtein

from agent.reading.cache import drop_cached_pages
from agent.report import ATTACHED, Report, question_of
from agent.research.privacy.details import private_details
from agent.research.privacy.indexed_texts import IndexedTexts
from agent.research.privacy.reports import IsInternal, generated_texts, public_quotes, with_private_marks
from agent.text import fold, terms, without_markers
from bot.engine.memory import without_earlier
from bot.engine.scrubbing import note_erasure
from bot.watches.answers import watched_part
from bot.watches.watch import Watch
from storage import QUEUE, Database, FindingIndex, Run, RunQueue, RunStore, ThreadStore, VoteStore, WatchStore

EXPIRED_AT_ONCE = 20
"""Acknowledgements wait while a batch is deleted."""
PROPOSALS_LAST = timedelta(days=1)
LONG_WORD = 8
"""Letters. It may have two slips."""


class Erasure:
    """Deleted rows linger in the files until `bot.engine.scrubbing` has run."""

    def __init__(self, database: Database, is_internal: IsInternal) -> None:
        self._database = database
        self._is_internal = is_internal
        self._runs = RunStore(database)
        self._watches = WatchStore(database)
        self._threads = ThreadStore(database)
        self._index = FindingIndex(database)

    async def delete_question(self, run_id: str) -> list[str]:
        """With its watches, which may have outlived it. Returns the ids of all runs that went."""
        async with self._database.write(QUEUE, urgent=True):
            run = await self._runs.get(run_id)
            later = await self._runs.built_on(run) if run else []
            deleted = await self._delete(run) if run else []
            gone = [each.id for each in deleted]
            for row in await self._watches.of_runs([run_id, *gone]):
                await self.delete_watch(Watch.of(row))
            await self._clear_watches([each for each in later if each.id not in gone], deleted)
            if await self._threads.drop_proposal(run_id):
                await note_erasure(self._database)
        return gone

    async def delete_steering(self, channel: str, ts: str) -> None:
        """What an asker added while a run was under way. An answer that repeats it goes too."""
        async with self._database.write(QUEUE, urgent=True):
            if not (run := await self._runs.steered_by(channel, ts)):
                return
            text = await self._runs.drop_steering(run.id, ts)
            steering = run.model_copy(
                update={"question": run.question.model_copy(update={"text": text}), "report": None}
            )
            await note_erasure(self._database)
            if run.report is None:
                if run.status == "running":
                    await RunQueue(self._database).start_over(run.id, run.attempt)
                return
            report = run.report.model_copy(update={"steered_by": [s for s in run.report.steered_by if s != text]})
            if cleared := _without(report, [steering], [run], self._is_internal):
                await self._runs.replace_report(run.id, cleared)
                await self._clear_watches([run], [steering])
            else:
                await self.delete_question(run.id)

    async def reword_question(self, run_id: str, text: str) -> None:
        """An answer keeps its question's first wording. If words were edited out, it stays within its thread."""
        async with self._database.write(QUEUE, urgent=True):
            run = await self._runs.get(run_id)
            # Such an audit's question is its document's name, which the message never held.
            if not (run and run.report) or (run.question.task == "audit" and run.question.is_private):
                return
            if not (removed := _edited_out(run.question.text, text)):
                return
            later = [(one, one.report) for one in await self._runs.built_on(run) if one.report]
            for each in [run, *(one for one, report in later if removed.intersection(terms(question_of(report))))]:
                await self._stop_recalling(each)
            await note_erasure(self._database)

    async def change_remark(self, channel: str, ts: str, text: str | None) -> None:
        """What was said after a thumbs down follows its message, when that is edited or deleted."""
        async with self._database.write():
            if await VoteStore(self._database).change_remark(channel, ts, text):
                await note_erasure(self._database)

    async def _clear_watches(self, kept: list[Run], gone: list[Run]) -> None:
        """A watch on a follow-up asks it as it was reworded, which may be in a deleted question's words."""
        words = _own_terms(gone, kept)
        for watch in map(Watch.of, await self._watches.of_runs([run.id for run in kept])):
            memory = await self._watches.memory(watch.id)
            if not words.isdisjoint(terms(watch.spec.subject.topic)):
                await self.delete_watch(watch)
            elif memory.answer:
                memory.answer = memory.answer.model_copy(update={"searched": [], "held": [], "steered_by": []})
                await self._watches.update(watch.id, notebook=memory.model_dump_json())

    async def delete_watch(self, watch: Watch) -> None:
        async with self._database.write():
            await self._watches.delete(watch.id)
            # The corrections to a watched answer repeat its question.
            thread = await self._runs.thread(watch.channel, watch.spec.thread_ts or "", limit=None)
            for run in thread:
                if run.question.watch_id == watch.id:
                    await self._stop_recalling(run)
                    await self._runs.delete(run.id)
            # Its digests stay for the questions in their own threads.
            for run in await self._runs.get_each(await self._index.of_watch(watch.channel, watch.id)):
                await self._stop_recalling(run)
            await note_erasure(self._database)

    async def forget_thread(self, channel: str, thread_ts: str) -> list[str]:
        """Watches are their owners' to delete, so they stay. Returns the ids of other threads' runs that went."""
        gone: list[Run] = []
        async with self._database.write(QUEUE, urgent=True):
            for run in reversed(await self._runs.thread(channel, thread_ts, limit=None)):
                gone += await self._delete(run)
            await self._threads.forget(channel, thread_ts)
            await note_erasure(self._database)
        return [run.id for run in gone if run.question.thread_ts != thread_ts]

    async def expire(self, days: int, cache_dir: Path) -> None:
        """Delete what is older than `days`. With 0, only proposals expire."""
        now = self._database.clock()
        before = now - timedelta(days=days) if days else None
        if await self._threads.purge(before, now - PROPOSALS_LAST):
            await note_erasure(self._database)
        if before is None:
            return
        while expired := await self._runs.finished_before(before, EXPIRED_AT_ONCE):
            async with self._database.write(QUEUE):
                for run in expired:
                    await self._delete(run, but=expired)
        for watch in map(Watch.of, await self._watches.everywhere()):
            if watch.spec.answered_at and watch.spec.answered_at < before:
                await self._drop_attachments(watch)
        await asyncio.to_thread(drop_cached_pages, cache_dir, before.timestamp())

    async def _drop_attachments(self, watch: Watch) -> None:
        """A watched answer outlives its question, but the files that came with the question do not."""
        async with self._database.write():
            memory = await self._watches.memory(watch.id)
            kept = memory.model_copy(
                update={
                    "answer": memory.answer and watched_part(memory.answer, self._is_internal),
                    "superseded": [row for row in memory.superseded if ATTACHED not in row.labels],
                }
            )
            if kept != memory:
                await self._watches.update(watch.id, notebook=kept.model_dump_json())
                await note_erasure(self._database)

    async def _delete(self, run: Run, but: Sequence[Run] = (), recalled: Sequence[Run] = ()) -> list[Run]:
        """The run, and what later ones took from it. Those in `but` are about to go anyway.

        A recall goes because of the runs in `recalled`, whose words its thread must lose too.
        """
        gone, kept, changed = [*recalled, run], list[Run](), list[Run]()
        for later in await self._runs.built_on(run):
            if any(later.id == other.id for other in but):
                continue
            # Research that a recall's button began is in the asker's own words, and owes nothing to the others.
            if _repeats(later, [one for one in gone if not (recalled and one is run)], kept):
                gone.append(later)
            elif later.report is None:
                kept.append(later)
                if later.status == "running":  # Its checkpoints hold the thread's history.
                    await RunQueue(self._database).start_over(later.id, later.attempt)
            elif report := _without(later.report, gone, [*kept, later], self._is_internal):
                kept.append(later)
                changed += [later] * (question_of(report) != question_of(later.report))
                await self._runs.replace_report(later.id, report)
            else:
                gone.append(later)
        own, elsewhere = gone[len(recalled) :], list[Run]()
        for each in own:
            await self._runs.delete(each.id)
        for each in [*own, *changed]:  # A recall gives a follow-up's question as it was reworded.
            elsewhere += await self._clear_recalls(each, gone)
        await note_erasure(self._database)
        return own + elsewhere

    async def _stop_recalling(self, run: Run) -> None:
        await self._index.remove(run.id)
        await self._clear_recalls(run, [run])

    async def _clear_recalls(self, source: Run, gone: list[Run]) -> list[Run]:
        """What other threads took from a run. Returns the runs that went with it."""
        deleted: list[Run] = []
        for run_id in await self._index.taken_from(source.id):
            if not ((run := await self._runs.get(run_id)) and run.report):
                continue
            if report := without_earlier(run.report):
                await self._runs.replace_report(run.id, report, keep_trace=True)
            else:
                deleted += await self._delete(run, recalled=gone)
        return deleted


def _edited_out(old: str, new: str) -> set[str]:
    """The terms that are gone, without those of a word whose spelling was only put right. A figure has no spelling."""
    before, after = (re.findall(r"\w+", fold(text)) for text in (old, new))
    added_words, parted = set(after) - set(before), set(map("".join, pairwise(after)))
    joined = {word for pair in pairwise(before) if "".join(pair) in added_words for word in pair}

    def is_respelt(word: str) -> bool:
        slips = 0 if len(word) < 3 else 2 if len(word) >= LONG_WORD and word.isascii() else 1
        is_near = any(DamerauLevenshtein.distance(word, other, score_cutoff=slips) <= slips for other in added_words)
        return word.isalpha() and (is_near or word in joined or word in parted)

    respelt = filter(is_respelt, set(before) - set(after))
    return set(terms(old)) - set(terms(new)) - set(terms(" ".join(respelt)))


def _repeats(later: Run, gone: list[Run], kept: list[Run]) -> bool:
    """Whether `later` was made by a click from a deleted run's question or answer, and so must go too."""
    question = later.question
    answers = [without_markers(run.report.answer) for run in gone if run.report]
    if question.task == "fact_check" and any(question.text.partition("\n")[0] in answer for answer in answers):
        return True
    # A click such as Dig deeper asks again, in the words of a reasoner, under a key that names the first run.
    is_reworded = any(run.id in question.ts for run in kept)
    return any(run.id in question.ts for run in gone) or (
        is_reworded and not _own_terms(gone, kept).isdisjoint(terms(question.text))
    )


def _own_terms(gone: list[Run], kept: list[Run]) -> set[str]:
    deleted, typed = ("\n".join(run.question.text for run in runs) for runs in (gone, kept))
    return set(terms(deleted)) - set(terms(typed))


def _without(report: Report, gone: list[Run], kept: list[Run], is_internal: IsInternal) -> Report | None:
    """A follow-up's report without the deleted questions' words. None if the answer itself holds them."""
    given = " ".join(run.question.model_dump_json() for run in gone)
    report = with_private_marks(report, is_internal)
    reports = [with_private_marks(run.report, is_internal) for run in gone if run.report]
    quoted = {row.url for earlier in reports for row in earlier.evidence if row.private}
    if any(row.url in quoted or (row.private and row.url in given) for row in report.evidence):
        return None
    deleted = [run.question.text for run in gone]
    deleted += [text for earlier in reports if earlier.private for text in generated_texts(earlier)]
    typed, public = [run.question.text for run in kept], public_quotes(report)
    own = set(terms("\n".join(deleted))) - set(terms("\n".join([*typed, *public])))
    report = report.model_copy(
        update={
            "standalone_question": report.question,
            "searched": [],
            "held": [],
            "unread": [],
            "notes": [note for note in report.notes if own.isdisjoint(terms(note))],
            "open_questions": [question for question in report.open_questions if own.isdisjoint(terms(question))],
        }
    )
    texts = IndexedTexts(deleted), IndexedTexts(typed), IndexedTexts(public)
    return None if any(private_details(text, *texts) for text in generated_texts(report)) else report
