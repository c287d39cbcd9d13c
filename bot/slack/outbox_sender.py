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
from bot.slack.outbox import CHANNEL_CLOSED, Content
from bot.slack.outbox_calls import SlackCalls, Undeliverable
from bot.slack.outbox_pacing import Turn, after_refusal, plan_turn
from storage.outbox import OUTBOX, Envelope, Letter, Priority

if TYPE_CHECKING:
    from bot.service import Service

log = structlog.get_logger()

TOKEN_REFUSED = frozenset({"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"})
PASSING = frozenset({"internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org"})
NO_PLACE = (*CHANNEL_CLOSED, "thread_not_found", "cannot_reply_to_message", "message_not_found", "user_not_in_channel")
"""After any other refusal the blocks may be at fault, and plain text is worth a try."""
PLAIN_TEXT_LIMIT = 3900
AT_ONCE = 16
UPDATE_EVERY = 1.0
GIVE_UP_AFTER = 3 * 24 * 3600


def error_code(error: SlackApiError) -> str:
    """Slack's own code; a gateway's error page has none, and counts as a passing fault."""
    status = getattr(error.response, "status_code", None) or getattr(error.response, "status", 500)
    data = getattr(error.response, "data", None)
    if status == 429:
        return "ratelimited"
    if status >= 500 or not isinstance(data, dict) or not data.get("error"):
        return "service_unavailable"
    return str(data["error"])


class Sender:
    def __init__(self, service: "Service", calls: SlackCalls, worker: str, on_token_refused: Callable[[str], None]):
        self._service = service
        self._store = service.outbox.store
        self._calls = calls
        self._worker = worker
        self._on_token_refused = on_token_refused
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._alarm: asyncio.TimerHandle | None = None

    async def turn(self) -> None:
        """Start sending whatever may go now."""
        sending = set(self._sending)
        unsent = await self._store.unsent()
        metrics.UNSENT.set(len(unsent))
        mine = {letter.key for letter in unsent if letter.status == "sending" and letter.worker == self._worker}
        if interrupted := mine - sending:
            await self._store.abandon(interrupted)
            self._service.outbox.changed.set()
        if self._service.halted or not any(letter.status == "pending" for letter in unsent):
            return
        turn = await self._plan(unsent)
        if turn.keys:
            async with self._service.database.write(OUTBOX):
                # Another worker may have been quicker; with SQLite there is none.
                if not self._service.database.path:
                    turn = await self._plan(await self._store.unsent())
                letters = await self._store.claim(turn.keys, self._worker)
                await self._store.save_allowances(turn.allowances)
            for letter in letters:
                self._sending[letter.key] = asyncio.create_task(self._deliver(letter, time.time()))
        if self._alarm:
            self._alarm.cancel()
        wait = min(turn.next_at - time.time(), 60)
        self._alarm = asyncio.get_running_loop().call_later(wait, self._service.outbox.changed.set)

    async def finish(self, seconds: float) -> None:
        """Let the calls under way end, so that nobody has to look for them afterwards."""
        if tasks := list(self._sending.values()):
            await asyncio.wait(tasks, timeout=seconds)
        for task in tasks:
            task.cancel()

    async def _plan(self, unsent: list[Envelope]) -> Turn:
        allowances = await self._store.allowances(time.time())
        # A letter whose result is stored but whose task has not ended yet waits for the next turn.
        unsent = [each._replace(status="sending") if each.key in self._sending else each for each in unsent]
        return plan_turn(
            unsent, allowances, time.time(), AT_ONCE - len(self._sending), self._service.settings.slack_pace
        )

    async def _deliver(self, letter: Letter, claimed_at: float) -> None:
        try:
            await self._send(letter, claimed_at)
        except SlackApiError as error:
            await self._refused(letter, error)
        except (aiohttp.ClientError, OSError) as error:
            unsent = isinstance(error, aiohttp.ClientConnectorError)
            await self._try_later(letter, type(error).__name__, uncertain=letter.uncertain or not unsent)
        except Undeliverable as error:
            await self._give_up(letter, str(error))
        except Exception as error:
            log.exception("send_failed", key=letter.key)
            await self._try_later(letter, type(error).__name__, uncertain=True)
        finally:
            del self._sending[letter.key]
            self._service.outbox.changed.set()

    async def _send(self, letter: Letter, claimed_at: float) -> None:
        content = Content.model_validate_json(letter.content or "{}")
        ts, found = letter.ts, None
        if letter.uncertain and not ts and letter.kind != "ephemeral":
            found = await self._look_for(letter, content)
            if not found and letter.priority == Priority.PROGRESS and letter.final:
                raise Undeliverable("superseded")
        if found:
            ts = found
        elif time.time() - claimed_at > self._service.settings.takeover_seconds and not self._service.database.path:
            raise TimeoutError("so late that another worker may have taken the letter over")
        elif ts:
            await self._calls.update(letter, ts, content)
        elif letter.kind == "post":
            letter.channel, ts = await self._calls.post(letter, content)
        elif letter.kind == "ephemeral":
            await self._calls.ephemeral(letter, content)
        else:
            content.file_id = await self._calls.upload(content)
            await patiently(lambda: self._store.rewrite(letter, content.model_dump_json()))
            await self._calls.share(letter, content)
        stale = bool(found) and letter.priority == Priority.PROGRESS
        await patiently(lambda: self._store.delivered(letter, ts, UPDATE_EVERY, stale))
        metrics.SLACK_SENDS.labels("found" if found else "delivered").inc()

    async def _look_for(self, letter: Letter, content: Content) -> str | None:
        try:
            return await self._calls.find(letter, content)
        except SlackApiError as error:
            code = error_code(error)
            if code == "ratelimited" or code in PASSING | TOKEN_REFUSED or code.startswith(NO_PLACE):
                raise
            # An answer that may come twice is better than one that never comes.
            log.warning("cannot_check_for_duplicate", key=letter.key, channel=letter.channel, error=code)
            return None

    async def _refused(self, letter: Letter, error: SlackApiError) -> None:
        code = error_code(error)
        if code == "ratelimited":
            await patiently(lambda: self._pause(letter, error))
            metrics.SLACK_SENDS.labels("rate_limited").inc()
        elif code in TOKEN_REFUSED:
            self._on_token_refused(code)
            await patiently(lambda: self._store.retry(letter, code, 1, uncertain=letter.uncertain, counts=False))
        elif code in PASSING:
            await self._try_later(letter, code, uncertain=True)
        elif not code.startswith(NO_PLACE) and (plain := _plainer(letter)):
            log.warning("blocks_rejected", key=letter.key, error=code)
            metrics.SLACK_SENDS.labels("blocks_rejected").inc()
            await patiently(lambda: self._store.rewrite(letter, plain))
            await patiently(lambda: self._store.retry(letter, code, 0, uncertain=letter.uncertain))
        else:
            await self._give_up(letter, code)

    async def _pause(self, letter: Letter, error: SlackApiError) -> None:
        """Hold back all workers' use of the method for as long as Slack asks."""
        headers = {name.lower(): value for name, value in error.response.headers.items()}
        seconds = int(asked) if (asked := str(headers.get("retry-after", ""))).isdigit() else 5
        log.info("rate_limited", key=letter.key, seconds=seconds)
        async with self._service.database.write(OUTBOX):
            await self._store.retry(letter, "ratelimited", seconds, uncertain=letter.uncertain, counts=False)
            if "conversations." not in str(getattr(error.response, "api_url", "")):
                now, pace = time.time(), self._service.settings.slack_pace
                allowances = await self._store.allowances(now)
                await self._store.save_allowances(after_refusal(letter, allowances, now + seconds, pace))

    async def _try_later(self, letter: Letter, reason: str, *, uncertain: bool) -> None:
        if letter.attempts >= 20 and time.time() - letter.created_at > GIVE_UP_AFTER:
            await self._give_up(letter, reason)
            return
        delay = min(2**letter.attempts, 60)
        log.warning("send_postponed", key=letter.key, reason=reason, seconds=delay)
        metrics.SLACK_SENDS.labels("postponed").inc()
        await patiently(lambda: self._store.retry(letter, reason, delay, uncertain=uncertain))

    async def _give_up(self, letter: Letter, code: str) -> None:
        if code != "superseded":
            log.warning("not_delivered", key=letter.key, channel=letter.channel, error=code)
            metrics.SLACK_SENDS.labels("failed").inc()
        await patiently(lambda: self._store.failed(letter, code))


def _plainer(letter: Letter) -> str | None:
    """The letter's text without its blocks, unless that is what was just rejected."""
    content = Content.model_validate_json(letter.content or "{}")
    if not content.blocks and len(content.text) <= PLAIN_TEXT_LIMIT:
        return None
    return content.model_copy(update={"blocks": [], "text": content.text[:PLAIN_TEXT_LIMIT]}).model_dump_json()
