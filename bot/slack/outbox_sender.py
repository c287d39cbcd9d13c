"""Empties the outbox. Every worker runs one sender; they share letters and allowances through the database."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError

from bot.engine import metrics
from bot.engine.patience import patiently
from bot.slack import outbox_refusals as refusals
from bot.slack.blocks import render_refused_file
from bot.slack.outbox import Content
from bot.slack.outbox_calls import SlackCalls, Undeliverable
from bot.slack.outbox_layout import simpler_layout
from bot.slack.outbox_lookup import LookLater
from bot.slack.outbox_pacing import Turn, after_refusal, plan_turn
from bot.slack.outbox_refusals import BAD_LAYOUT, BLOCKED, NO_PLACE, PASSING, THROTTLED, TOKEN_REFUSED, error_code
from storage.outbox import OUTBOX, Envelope, Letter, Priority

if TYPE_CHECKING:
    from bot.service import Service

log = structlog.get_logger()

AT_ONCE = 16
UPDATE_EVERY = 1.0
LONGEST_PAUSE = 60
# Three days' worth. Counted, so that a clock that jumps gives nothing up.
MOST_ATTEMPTS = 3 * 24 * 3600 // LONGEST_PAUSE
# After a refusal that we do not know: the attempt from which the blocks are suspected, and the last one.
SIMPLIFY_FROM, UNKNOWN_ATTEMPTS = 3, 10
MOST_UPLOADS = 3


class Sender:
    def __init__(self, service: "Service", calls: SlackCalls, worker: str, on_token_refused: Callable[[str], None]):
        self._service = service
        self._outbox = service.outbox
        self._store = service.outbox.store
        self._calls = calls
        self._worker = worker
        self._on_token_refused = on_token_refused
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._alarm: asyncio.TimerHandle | None = None

    async def turn(self) -> None:
        """Start sending whatever may go now."""
        await self._outbox.clock.keep_in_step(self._calls.time)
        await self._outbox.resume()
        sending = set(self._sending)
        unsent = await self._store.unsent()
        metrics.UNSENT.set(len(unsent))
        mine = {letter.key for letter in unsent if letter.status == "sending" and letter.worker == self._worker}
        if interrupted := mine - sending:
            await self._store.abandon(interrupted)
            self._outbox.changed.set()
        if self._service.halted or not any(letter.status == "pending" for letter in unsent):
            return
        if seconds := await self._store.follow_clock_back():
            log.warning("clock_set_back", seconds=round(seconds), effect="The outbox's deadlines were moved with it.")
            unsent = await self._store.unsent()
        turn, wait = await self._plan(unsent)
        if turn.keys:
            async with self._service.database.write(OUTBOX):
                # Another worker may have been quicker; with SQLite there is none.
                if not self._service.database.path:
                    turn, wait = await self._plan(await self._store.unsent())
                letters = await self._store.claim(turn.keys, self._worker)
                await self._store.save_allowances(turn.allowances)
            for letter in letters:
                self._sending[letter.key] = asyncio.create_task(self._deliver(letter, time.monotonic()))
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(wait, self._outbox.changed.set)

    async def finish(self, seconds: float) -> None:
        """Let the calls under way end, so that nobody has to look for them afterwards."""
        if tasks := list(self._sending.values()):
            await asyncio.wait(tasks, timeout=seconds)
        for task in tasks:
            task.cancel()

    async def _plan(self, unsent: list[Envelope]) -> tuple[Turn, float]:
        """With the seconds until the next letter can go."""
        now = await self._store.clock.now()
        allowances = await self._store.allowances(now)
        # A letter whose result is stored but whose task has not ended yet waits for the next turn.
        unsent = [each._replace(status="sending") if each.key in self._sending else each for each in unsent]
        turn = plan_turn(unsent, allowances, now, AT_ONCE - len(self._sending), self._service.settings.slack_pace)
        return turn, min(turn.next_at - now, LONGEST_PAUSE)

    async def _deliver(self, letter: Letter, claimed_at: float) -> None:
        try:
            await self._send(letter, claimed_at)
        except LookLater as later:
            await self._retry(letter, "ratelimited", later.seconds, counts=False)
        except SlackApiError as error:
            await self._refused(letter, error)
        except (aiohttp.ClientError, OSError) as error:
            letter.uncertain |= not isinstance(error, aiohttp.ClientConnectorError)
            await self._try_later(letter, type(error).__name__)
        except Undeliverable as error:
            await self._give_up(letter, str(error))
        except Exception as error:
            log.exception("send_failed", key=letter.key)
            letter.uncertain = True
            await self._try_later(letter, type(error).__name__)
        finally:
            del self._sending[letter.key]
            self._outbox.changed.set()

    async def _send(self, letter: Letter, claimed_at: float) -> None:
        content = _content(letter)
        ts, found = letter.ts, None
        # Only a post tells which conversation is the one with a person, so there the look comes afterwards.
        to_person = letter.channel.startswith(("U", "W"))
        if letter.uncertain and not ts and letter.kind != "ephemeral" and not to_person:
            found = await self._look_for(letter, content)
            if found and content.second_copy:
                await self._calls.delete(letter.channel, content.second_copy)
            found = found or content.second_copy
            if not found and letter.priority == Priority.PROGRESS and letter.final:
                raise Undeliverable("superseded")
            letter.uncertain = False
        if found:
            ts = found
        elif self._is_too_late(claimed_at):
            raise TimeoutError("so late that another worker may have taken the letter over")
        elif ts:
            await self._calls.update(letter, ts, content)
        elif letter.kind == "post":
            letter.channel, ts = await self._calls.post(letter, content)
            if letter.uncertain:  # To a person.
                await self._rewrite(letter, content.model_copy(update={"second_copy": ts}))
                await self._retry(letter, "sent_again", 0)
                return
        elif letter.kind == "ephemeral":
            await self._calls.ephemeral(letter, content)
        else:
            await self._upload(letter, content)
        stale = bool(found) and letter.priority == Priority.PROGRESS
        await patiently(lambda: self._store.delivered(letter, ts, UPDATE_EVERY, stale))
        metrics.SLACK_SENDS.labels("found" if found else "delivered").inc()

    def _is_too_late(self, claimed_at: float) -> bool:
        service = self._service
        return not service.database.path and time.monotonic() - claimed_at > service.settings.takeover_seconds

    async def _upload(self, letter: Letter, content: Content) -> None:
        """Somebody is waiting, and some of Slack's passing errors never pass for a file, so few attempts are made."""
        if len(content.upload_errors) >= MOST_UPLOADS:
            raise Undeliverable(content.upload_errors[-1])
        try:
            content.file_id = await self._calls.upload(content)
            await self._rewrite(letter, content)
            await self._calls.share(letter, content)
        except (SlackApiError, aiohttp.ClientError, OSError) as error:
            code = error_code(error) if isinstance(error, SlackApiError) else type(error).__name__
            if code not in THROTTLED | TOKEN_REFUSED:
                content.upload_errors.append(code)
                await self._rewrite(letter, content)
            raise

    async def _look_for(self, letter: Letter, content: Content) -> str | None:
        restored = await self._outbox.sent_unknown_since(letter)
        since = letter.created_at if restored is None else min(letter.created_at, restored)
        try:
            found = await self._calls.lookup.find(letter, content, since, max(self._outbox.clock.now(), time.time()))
        except SlackApiError as error:
            code = error_code(error)
            if code in PASSING | TOKEN_REFUSED or code.startswith(NO_PLACE):
                raise
            # An answer that may come twice is better than one that never comes.
            self._log("cannot_check_for_duplicate", letter, code, **refusals.particulars(error))
            found = None
        self._calls.lookup.forget(letter)
        return found

    async def _refused(self, letter: Letter, error: SlackApiError) -> None:
        code, particulars, content = error_code(error), refusals.particulars(error), _content(letter)
        if code in THROTTLED:
            await patiently(lambda: self._pause(letter, code, refusals.retry_after(error)))
            metrics.SLACK_SENDS.labels("rate_limited").inc()
        elif code in TOKEN_REFUSED:
            self._on_token_refused(code)
            await self._retry(letter, code, 1, counts=False)
        elif code in PASSING:
            letter.uncertain = True
            await self._try_later(letter, code)
        elif code.startswith(NO_PLACE) or letter.kind == "upload":
            await self._give_up(letter, code, **particulars)
        elif code in BLOCKED or (code not in BAD_LAYOUT and letter.attempts < SIMPLIFY_FROM):
            await self._try_later(letter, code, **particulars)
        elif layout := simpler_layout(content, code):
            self._log("blocks_rejected", letter, code, next_layout=layout, **particulars)
            metrics.SLACK_SENDS.labels("blocks_rejected").inc()
            await self._rewrite(letter, content.model_copy(update={"layout": layout}))
            await self._retry(letter, code, 0)
        elif code not in BAD_LAYOUT and letter.attempts < UNKNOWN_ATTEMPTS:
            # The blocks were not at fault after all.
            await self._rewrite(letter, content.model_copy(update={"layout": "original"}))
            await self._try_later(letter, code, **particulars)
        else:
            await self._give_up(letter, code, **particulars)

    async def _pause(self, letter: Letter, code: str, seconds: int) -> None:
        """Hold back all workers' use of the method for as long as Slack asks."""
        log.info("rate_limited", key=letter.key, error=code, seconds=seconds, remedy=refusals.remedy(code))
        async with self._service.database.write(OUTBOX):
            await self._store.retry(letter, code, seconds, uncertain=letter.uncertain, counts=False)
            now, pace = await self._store.clock.now(), self._service.settings.slack_pace
            allowances = await self._store.allowances(now)
            await self._store.save_allowances(after_refusal(letter, allowances, now + seconds, pace))

    async def _try_later(self, letter: Letter, code: str, **particulars: str) -> None:
        if letter.attempts >= MOST_ATTEMPTS:
            await self._give_up(letter, code, **particulars)
            return
        delay = min(2**letter.attempts, LONGEST_PAUSE)
        self._log("send_postponed", letter, code, seconds=delay, **particulars)
        metrics.SLACK_SENDS.labels("postponed").inc()
        await self._retry(letter, code, delay)

    async def _give_up(self, letter: Letter, code: str, **particulars: str) -> None:
        if code != "superseded":
            self._log("not_delivered", letter, code, **particulars)
            metrics.SLACK_SENDS.labels("failed").inc()
        self._calls.lookup.forget(letter)
        await patiently(lambda: self._fail(letter, code))

    async def _fail(self, letter: Letter, code: str) -> None:
        async with self._service.database.write():
            # A thread that was forgotten meanwhile has had its letters emptied, and gets nothing more.
            stored = await self._store.get(letter.key)
            await self._store.failed(letter, code)
            if letter.kind == "upload" and stored and stored.content:
                content = _content(stored)
                instead = render_refused_file(content.filename, refusals.why_no_file(code), content.file_text)
                await self._outbox.post(f"{letter.key}:instead", letter.channel, instead, letter.thread_ts)

    async def _retry(self, letter: Letter, code: str, delay: float, *, counts: bool = True) -> None:
        await patiently(lambda: self._store.retry(letter, code, delay, uncertain=letter.uncertain, counts=counts))

    async def _rewrite(self, letter: Letter, content: Content) -> None:
        await patiently(lambda: self._store.rewrite(letter, content.model_dump_json()))

    def _log(self, event: str, letter: Letter, code: str, **more: object) -> None:
        log.warning(event, key=letter.key, channel=letter.channel, error=code, remedy=refusals.remedy(code), **more)


def _content(letter: Letter) -> Content:
    return Content.model_validate_json(letter.content or "{}")
