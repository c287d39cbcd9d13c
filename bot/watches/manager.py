"""Changes watches and records their checks, for Slack and the command line alike. Each change is one transaction."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from agent.digests.audit_memory import memory_of
from agent.digests.digest import Digest, WatchMemory
from agent.digests.request import OVERLAP
from agent.host import Clock
from agent.report import Report
from agent.text.messages import translate
from bot.watches.amendment import Amendment, refuse_misfits
from bot.watches.cells import cells_named
from bot.watches.errors import WatchError
from bot.watches.options import WatchOptions
from bot.watches.parsing.conditions import is_about_a_figure
from bot.watches.parsing.subjects import no_figure
from bot.watches.schedule import PartialSchedule
from bot.watches.watch import Health, Saved, Watch, WatchSpec, result_of
from storage import TERMINAL, WATCHES, Check, Database, WatchStore

RETRIES = 2


@dataclass(frozen=True)
class WatchManager:
    database: Database
    options: WatchOptions
    clock: Clock

    @cached_property
    def store(self) -> WatchStore:
        return WatchStore(self.database)

    async def get(self, watch_id: str) -> Watch | None:
        row = await self.store.get(watch_id)
        return Watch.of(row) if row else None

    async def numbered(self, channel: str, number: int) -> Watch:
        if watch := await self.get(f"{channel}:{number}"):
            return watch
        numbers = ", ".join(str(row.number) for row in await self.store.in_channel(channel))
        raise WatchError(
            translate("There is no watch {number} here. The numbers in use: {numbers}.", number=number, numbers=numbers)
            if numbers
            else translate("There is no watch {number} here. There are none yet.", number=number)
        )

    async def in_channel(self, channel: str) -> list[Watch]:
        return [Watch.of(row) for row in await self.store.in_channel(channel)]

    async def same_as(self, channel: str, spec: WatchSpec) -> Watch | None:
        """Earlier versions made a watch for each narrowing of a subject, so one that needs no change comes first."""
        watches = [w for w in await self.in_channel(channel) if w.spec.thread_ts == spec.thread_ts]
        same = [watch for watch in watches if watch.spec.subject.is_same(spec.subject)]
        narrowing = {"followed", "only_followed", "left_out", "left_out_words"}
        wanted = spec.subject.model_dump(include=narrowing)
        return min(same, key=lambda watch: watch.spec.subject.model_dump(include=narrowing) != wanted, default=None)

    async def create(
        self, channel: str, owner: str, spec: WatchSpec, requested: PartialSchedule, answer: Report | None = None
    ) -> Saved:
        """A subject that the channel already watches gets no second watch, only what this request changes in it."""
        refuse_misfits(spec.subject, is_answer=answer is not None)
        memory = WatchMemory(answer=answer)
        if answer and spec.subject.audit:
            memory = WatchMemory(audit=await asyncio.to_thread(memory_of, answer))
        async with self.database.write(WATCHES):
            if watch := await self.same_as(channel, spec):
                if spec.allowed:
                    watch.spec.allowed = spec.allowed
                    await self.store.update(watch.id, plan=watch.spec.model_dump_json())
                return await self.change(channel, watch.number, Amendment.to(spec.subject), requested)
            if len(await self.store.in_channel(channel)) >= self.options.watches_per_channel:
                raise WatchError(
                    translate(
                        'The limit of {most} watches here is reached. Delete one first; "watch list" shows them.',
                        most=self.options.watches_per_channel,
                    )
                )
            spec = spec.model_copy(update={"schedule": spec.schedule.starting(self.clock())})
            due = spec.schedule.next_after(self.clock())
            row = await self.store.add(channel, owner, spec.model_dump_json(), due, answer.id if answer else None)
            if answer:
                await self.store.remember(row.id, [], memory)
        return Saved(Watch.of(row), None)

    async def changed(self, watch: Watch, amendment: Amendment, requested: PartialSchedule) -> WatchSpec:
        """What the watch would be. It saves nothing."""
        spec, condition = watch.spec, amendment.condition
        answer = (await self.store.memory(watch.id)).answer if watch.run_id else None
        if answer and answer.matrix and (words := f"{amendment.focus} {condition.figure if condition else ''}".strip()):
            rows, columns = cells_named(answer.matrix, words)
            condition = condition and condition.model_copy(update={"figure": ""})
            amendment = amendment.model_copy(
                update={"rows": rows, "columns": columns, "focus": "", "condition": condition}
            )
        is_for_a_figure = condition and (spec.subject.condition or is_about_a_figure(condition, spec.subject.topic))
        if condition and answer and condition.is_any_change:
            amendment = amendment.model_copy(update={"condition": None, "undone": frozenset({"condition"})})
        elif condition and not is_for_a_figure:
            if condition.figure:
                raise no_figure(condition.figure)
            amendment = amendment.model_copy(update={"condition": None})
        subject = amendment.applied_to(spec.subject)
        refuse_misfits(subject, is_answer=watch.run_id is not None)
        return spec.model_copy(update={"subject": subject, "schedule": requested.applied_to(spec.schedule)})

    async def outcome_of(self, channel: str, spec: WatchSpec, requested: PartialSchedule) -> WatchSpec:
        """What `create` would leave the channel watching."""
        refuse_misfits(spec.subject, is_answer=spec.thread_ts is not None)
        same = await self.same_as(channel, spec)
        return await self.changed(same, Amendment.to(spec.subject), requested) if same else spec

    async def change(self, channel: str, number: int, amendment: Amendment, requested: PartialSchedule) -> Saved:
        async with self.database.write(WATCHES):
            watch = await self.numbered(channel, number)
            spec = await self.changed(watch, amendment, requested)
            if spec.schedule != watch.schedule:
                spec.schedule = spec.schedule.starting(self.clock())
                await self.store.update(watch.id, next_due=spec.schedule.next_after(self.clock()))
            await self.store.update(watch.id, plan=spec.model_dump_json())
            return Saved(await self.numbered(channel, number), watch.spec)

    async def reschedule(self, channel: str, number: int, requested: PartialSchedule) -> Watch:
        return (await self.change(channel, number, Amendment(), requested)).watch

    async def pause(self, channel: str, number: int, reason: str = "") -> Watch:
        async with self.database.write(WATCHES):
            watch = await self.numbered(channel, number)
            await self.store.update(watch.id, state="paused", pause_reason=reason)
            await self.store.drop_scheduled_checks(watch.id)
            return await self.numbered(channel, number)

    async def pause_channel(self, channel: str, reason: str) -> None:
        async with self.database.write(WATCHES):
            for row in await self.store.in_channel(channel):
                if row.state == "active":
                    await self.pause(channel, row.number, reason)

    async def resume(self, channel: str, number: int) -> Watch:
        async with self.database.write(WATCHES):
            watch = await self.numbered(channel, number)
            if watch.state == "paused":
                due = watch.schedule.next_after(self.clock())
                await self.store.update(watch.id, state="active", pause_reason="", next_due=due)
            return await self.numbered(channel, number)

    async def request_check(self, check: Check) -> bool:
        """False when somebody's request is already waiting or under way."""
        async with self.database.write(WATCHES):
            if await self.store.get(check.watch_id) is None:
                raise WatchError(translate("That watch was deleted."))
            if any(other.asked_by and other.id != check.id for other in await self.store.checks(check.watch_id)):
                return False
            await self.store.add_check(check)
        return True

    async def checks_to_run(self, in_terminal: bool) -> list[Check]:
        """Turn due times into checks, and give each watch's oldest. However many times were missed, they make one."""
        now = self.clock()
        if any((row.channel == TERMINAL) == in_terminal for row in await self.store.due(now)):
            async with self.database.write(WATCHES):
                for watch in map(Watch.of, await self.store.due(now)):
                    if (watch.channel == TERMINAL) != in_terminal or watch.next_due is None:
                        continue
                    if all(check.asked_by for check in await self.store.checks(watch.id)):
                        await self.store.add_check(
                            Check(id=f"{watch.id}:{watch.next_due.timestamp():.0f}", watch_id=watch.id)
                        )
                    await self.store.update(watch.id, next_due=watch.schedule.next_after(now))
        oldest: dict[str, Check] = {}
        for check in await self.store.checks():
            if check.watch_id.startswith(f"{TERMINAL}:") == in_terminal:
                oldest.setdefault(check.watch_id, check)
        return list(oldest.values())

    async def record(self, watch: Watch, digest: Digest, link: str = "", delivered: int | None = None) -> Health | None:
        """Note a check's outcome, once its stories (or the first `delivered`) have reached people at `link`.

        Returns what the channel must now be told of the watch's health, if anything.
        """
        now, troubled = self.clock(), bool(digest.failure or digest.gaps)
        # A dead source among working ones is counted apart, so that it cannot hide a later outage.
        failures = watch.failures + 1 if digest.failure else 0
        gap_lasts = bool(digest.gaps) and (watch.failures > 0 or (await self.store.memory(watch.id)).had_gaps)
        is_told = any(story.kind == "lost" for story in digest.stories)
        enough = self.options.watch_failures_to_tell
        async with self.database.write(WATCHES):
            await self.store.update(
                watch.id,
                checked_at=now,
                result=result_of(digest, watch.run_id is not None),
                failures=failures,
                failure_told=watch.failure_told if digest.failure else gap_lasts or is_told,
                covered_until=watch.covered_until if troubled else digest.day,
            )
            if not digest.failure:
                await self.store.remember(watch.id, *digest.delivered(link, delivered))
            if troubled and watch.covered_until is None:
                # Otherwise the first week would slide on while the checks fail.
                await self.store.update(watch.id, covered_until=digest.since + OVERLAP)
            if digest.failure and failures <= RETRIES and watch.next_due:
                retry = now + timedelta(minutes=self.options.watch_retry_minutes)
                await self.store.update(watch.id, next_due=min(watch.next_due, retry))
        if digest.failure:
            return "failing" if failures == enough else None
        # A figure's own message says that it is lost, or found again.
        if digest.is_about_figures:
            return None
        if watch.failures >= enough or (watch.failure_told and not troubled):
            return "recovered"
        return "incomplete" if gap_lasts and not watch.failure_told else None
