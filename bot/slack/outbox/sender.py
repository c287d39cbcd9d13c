"""Empties the outbox. Every worker runs one sender; they share items and rate limits through the database."""

import asyncio
import time

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError

from agent.text.messages import in_language
from bot.engine import metrics
from bot.engine.options import EngineOptions
from bot.engine.retry import retry_database
from bot.export.picture import CannotDraw
from bot.slack import errors
from bot.slack.blocks import render_refused_file
from bot.slack.connection import TokenCheck
from bot.slack.errors import BAD_LAYOUT, BLOCKED, NO_PLACE, THROTTLED, TOKEN_REFUSED, TRANSIENT, error_code
from bot.slack.outbox.calls import SlackCalls, Undeliverable
from bot.slack.outbox.layout import OutboxContent, simplified
from bot.slack.outbox.lookup import LookUpLater
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.pacing import Turn, after_refusal, plan_turn
from bot.slack.outbox.pictures import why_no_picture, with_picture
from storage import OUTBOX, ItemSummary, OutboxItem, Priority

log = structlog.get_logger()

AT_ONCE = 16
UPDATE_EVERY = 1.0
LONGEST_PAUSE = 60
# Three days' worth. Counted, so that a clock that jumps gives nothing up.
MAX_ATTEMPTS = 3 * 24 * 3600 // LONGEST_PAUSE
# After a refusal that we do not know: the attempt from which the blocks are suspected, and the last one.
SIMPLIFY_FROM, UNKNOWN_ATTEMPTS = 3, 10
MAX_UPLOADS = 3


class Sender:
    def __init__(self, outbox: Outbox, calls: SlackCalls, token: TokenCheck, options: EngineOptions, worker: str):
        self._outbox, self._calls, self._token, self._options, self._worker = outbox, calls, token, options, worker
        self._store, self._database = outbox.store, outbox.database
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._alarm: asyncio.TimerHandle | None = None

    async def turn(self) -> None:
        """Start sending whatever may go now."""
        await self._outbox.clock.keep_in_step(self._calls.time)
        await self._outbox.resume()
        sending = set(self._sending)
        unsent = await self._store.unsent()
        metrics.UNSENT.set(len(unsent))
        mine = {item.key for item in unsent if item.status == "sending" and item.worker == self._worker}
        if interrupted := mine - sending:
            await self._store.abandon(interrupted)
            self._outbox.changed.set()
        if self._token.halted or not any(item.status == "pending" for item in unsent):
            return
        if seconds := await self._store.follow_clock_back():
            log.warning("clock_set_back", seconds=round(seconds), effect="The outbox's deadlines were moved with it.")
            unsent = await self._store.unsent()
        turn, wait = await self._plan(unsent)
        if turn.keys:
            async with self._database.write(OUTBOX):
                # Another worker may have been quicker; with SQLite there is none.
                if not self._database.is_sqlite:
                    turn, wait = await self._plan(await self._store.unsent())
                items = await self._store.claim(turn.keys, self._worker)
                await self._store.save_rate_states(turn.rate_states)
            for item in items:
                self._sending[item.key] = asyncio.create_task(self._deliver(item, time.monotonic()))
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(wait, self._outbox.changed.set)

    async def finish(self, seconds: float) -> None:
        """Let the calls under way end, so that nobody has to look for them afterwards."""
        if tasks := list(self._sending.values()):
            await asyncio.wait(tasks, timeout=seconds)
        for task in tasks:
            task.cancel()

    async def _plan(self, unsent: list[ItemSummary]) -> tuple[Turn, float]:
        """With the seconds until the next item can go."""
        now = await self._store.clock.now()
        rate_states = await self._store.rate_states(now)
        # An item whose result is stored but whose task has not ended yet waits for the next turn.
        unsent = [each._replace(status="sending") if each.key in self._sending else each for each in unsent]
        turn = plan_turn(unsent, rate_states, now, AT_ONCE - len(self._sending), self._options.slack_pace)
        return turn, min(turn.next_at - now, LONGEST_PAUSE)

    async def _deliver(self, item: OutboxItem, claimed_at: float) -> None:
        with in_language(_content(item).language):
            try:
                await self._send(item, claimed_at)
            except LookUpLater as later:
                await self._retry(item, "ratelimited", later.seconds, counts=False)
            except SlackApiError as error:
                await self._refused(item, error)
            except (aiohttp.ClientError, OSError) as error:
                item.uncertain |= not isinstance(error, aiohttp.ClientConnectorError)
                await self._try_later(item, type(error).__name__)
            except CannotDraw as error:
                log.warning("chart_not_drawn", key=item.key, reason=(reason := str(error)))
                await retry_database(lambda: self._fail(item, "not_drawn", reason))
            except Undeliverable as error:
                await self._give_up(item, str(error))
            except Exception as error:
                log.exception("send_failed", key=item.key)
                item.uncertain = True
                await self._try_later(item, type(error).__name__)
            finally:
                del self._sending[item.key]
                self._outbox.changed.set()

    async def _send(self, item: OutboxItem, claimed_at: float) -> None:
        content = await with_picture(_content(item))
        ts, found = item.ts, None
        # Only a post tells which conversation is the one with a person, so there a duplicate is looked for afterwards.
        to_person = item.channel.startswith(("U", "W"))
        if item.uncertain and not ts and item.kind != "ephemeral" and not to_person:
            found = await self._look_for(item, content)
            if found and content.second_copy:
                await self._calls.delete(item.channel, content.second_copy)
            found = found or content.second_copy
            if not found and item.priority == Priority.PROGRESS and item.final:
                raise Undeliverable("superseded")
            item.uncertain = False
        if found:
            ts = found
        elif self._is_too_late(claimed_at):
            raise TimeoutError("so late that another worker may have taken the item over")
        elif ts:
            await self._calls.update(item, ts, content)
        elif item.kind == "post" and not content.picture_after:
            item.channel, ts = await self._calls.post(item, content)
            if item.uncertain:  # To a person.
                await self._rewrite(item, content.model_copy(update={"second_copy": ts}))
                await self._retry(item, "sent_again", 0)
                return
        elif item.kind == "ephemeral":
            await self._calls.ephemeral(item, content)
        else:
            await self._upload(item, content)
        if content.owes_picture:
            # The same item goes on as the upload, so the picture keeps its place among the answer's messages.
            item.uncertain = bool(found)
            await self._rewrite(item, OutboxContent(chart=content.chart, picture_after=ts))
            await self._retry(item, "picture_follows", 0, counts=False)
            return
        ts = content.picture_after or ts
        stale = bool(found) and item.priority == Priority.PROGRESS
        await retry_database(lambda: self._store.delivered(item, ts, UPDATE_EVERY, stale))
        metrics.SLACK_SENDS.labels("found" if found else "delivered").inc()

    def _is_too_late(self, claimed_at: float) -> bool:
        return not self._database.is_sqlite and time.monotonic() - claimed_at > self._options.takeover_seconds

    async def _upload(self, item: OutboxItem, content: OutboxContent) -> None:
        """Few attempts are made: somebody is waiting, and some transient errors are permanent for a file."""
        if len(content.upload_errors) >= MAX_UPLOADS:
            raise Undeliverable(content.upload_errors[-1])
        try:
            content.file_id = await self._calls.upload(content)
            await self._rewrite(item, content)
            await self._calls.share(item, content)
        except (SlackApiError, aiohttp.ClientError, OSError) as error:
            code = error_code(error) if isinstance(error, SlackApiError) else type(error).__name__
            if code not in THROTTLED | TOKEN_REFUSED:
                content.upload_errors.append(code)
                await self._rewrite(item, content)
            raise

    async def _look_for(self, item: OutboxItem, content: OutboxContent) -> str | None:
        restored = await self._outbox.sent_unknown_since(item)
        since = item.created_at if restored is None else min(item.created_at, restored)
        try:
            found = await self._calls.lookup.find(item, content, since, max(self._outbox.clock.now(), time.time()))
        except SlackApiError as error:
            code = error_code(error)
            if code in TRANSIENT | TOKEN_REFUSED or code.startswith(NO_PLACE):
                raise
            # An answer that may come twice is better than one that never comes.
            self._log("cannot_check_for_duplicate", item, code, **errors.details(error))
            found = None
        self._calls.lookup.forget(item)
        return found

    async def _refused(self, item: OutboxItem, error: SlackApiError) -> None:
        code, details, content = error_code(error), errors.details(error), _content(item)
        if code in THROTTLED:
            await retry_database(lambda: self._pause(item, code, errors.retry_after(error)))
            metrics.SLACK_SENDS.labels("rate_limited").inc()
        elif code in TOKEN_REFUSED:
            self._token.refused(code)
            await self._retry(item, code, 1, counts=False)
        elif code in TRANSIENT:
            item.uncertain = True
            await self._try_later(item, code)
        elif code.startswith(NO_PLACE) or item.kind == "upload" or content.picture_after:
            await self._give_up(item, code, **details)
        elif code in BLOCKED or (code not in BAD_LAYOUT and item.attempts < SIMPLIFY_FROM):
            await self._try_later(item, code, **details)
        elif simpler := simplified(content, code):
            layout = "picture" if content.has_native_chart else simpler.layout
            self._log("blocks_rejected", item, code, next_layout=layout, **details)
            metrics.SLACK_SENDS.labels("blocks_rejected").inc()
            await self._rewrite(item, simpler)
            await self._retry(item, code, 0)
        elif code not in BAD_LAYOUT and item.attempts < UNKNOWN_ATTEMPTS:
            # The blocks were not at fault after all.
            await self._rewrite(item, content.model_copy(update={"layout": "original"}))
            await self._try_later(item, code, **details)
        else:
            await self._give_up(item, code, **details)

    async def _pause(self, item: OutboxItem, code: str, seconds: int) -> None:
        """Hold back all workers' use of the method for as long as Slack asks."""
        log.info("rate_limited", key=item.key, error=code, seconds=seconds, remedy=errors.remedy(code))
        async with self._database.write(OUTBOX):
            await self._store.retry(item, code, seconds, uncertain=item.uncertain, counts=False)
            now, pace = await self._store.clock.now(), self._options.slack_pace
            rate_states = await self._store.rate_states(now)
            await self._store.save_rate_states(after_refusal(item, rate_states, now + seconds, pace))

    async def _try_later(self, item: OutboxItem, code: str, **details: str) -> None:
        if item.attempts >= MAX_ATTEMPTS:
            await self._give_up(item, code, **details)
            return
        delay = min(2**item.attempts, LONGEST_PAUSE)
        self._log("send_postponed", item, code, seconds=delay, **details)
        metrics.SLACK_SENDS.labels("postponed").inc()
        await self._retry(item, code, delay)

    async def _give_up(self, item: OutboxItem, code: str, **details: str) -> None:
        if code != "superseded":
            self._log("not_delivered", item, code, **details)
            metrics.SLACK_SENDS.labels("failed").inc()
        self._calls.lookup.forget(item)
        await retry_database(lambda: self._fail(item, code))

    async def _fail(self, item: OutboxItem, code: str, reason: str = "") -> None:
        async with self._database.write():
            # A thread that was forgotten meanwhile has had its items emptied, and gets nothing more.
            stored = await self._store.get(item.key)
            content = _content(stored) if stored else OutboxContent()
            if content.chart and content.picture_after:
                # The message itself has arrived, with the chart's values.
                await self._store.delivered(item, content.picture_after)
                instead = why_no_picture(content.chart, code, reason)
                await self._outbox.post(f"{item.key}:instead", item.channel, instead, item.thread_ts)
                return
            await self._store.failed(item, code)
            if item.kind == "upload" and content.filename:
                instead = render_refused_file(content.filename, errors.why_no_file(code), content.file_text)
                await self._outbox.post(f"{item.key}:instead", item.channel, instead, item.thread_ts)

    async def _retry(self, item: OutboxItem, code: str, delay: float, *, counts: bool = True) -> None:
        await retry_database(lambda: self._store.retry(item, code, delay, uncertain=item.uncertain, counts=counts))

    async def _rewrite(self, item: OutboxItem, content: OutboxContent) -> None:
        await retry_database(lambda: self._store.rewrite(item, content.model_dump_json()))

    def _log(self, event: str, item: OutboxItem, code: str, **more: object) -> None:
        log.warning(event, key=item.key, channel=item.channel, error=code, remedy=errors.remedy(code), **more)


def _content(item: OutboxItem) -> OutboxContent:
    return OutboxContent.model_validate_json(item.content or "{}")
