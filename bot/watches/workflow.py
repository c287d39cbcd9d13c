"""Runs due checks on the durable engine. Every worker ticks; the watches' table and the workflow's id make it once."""

from datetime import date

import aiohttp
from pydantic import BaseModel
from slack_sdk.errors import SlackApiError

from agent.host import Host, Progress, StepRecord
from agent.request import Request
from bot.engine import metrics
from bot.engine.patience import patiently
from bot.engine.workflows import DurableSteps
from bot.service import Service
from bot.team.access import is_direct, is_open
from bot.team.policy import channel_policy
from bot.team.rights import keep_to_rights
from bot.watches import checking
from bot.watches.commands import keeper_of
from bot.watches.delivery import ARCHIVED, REMOVED, close_channel, deliver, finish
from bot.watches.watch import Watch
from storage.watches import Check

WORKFLOW = "watch_check"
MOST_ATTEMPTS = 3


class _Opening(BaseModel):
    check: Check
    watch: Watch
    request: Request
    daily_usd: float | None
    today: date


class _Trace:
    def __init__(self) -> None:
        self.steps: dict[int, StepRecord] = {}

    async def show(self, progress: Progress) -> None:
        """A digest has no progress reply."""

    async def record(self, step: StepRecord) -> None:
        self.steps[step.number] = step


class Checks:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._keeper = keeper_of(service)

    async def tick(self) -> None:
        """At nine many watches fall due at once, so only the oldest few run, besides those that people wait for."""
        checks = await self._keeper.checks_to_run(in_terminal=False)
        metrics.UNFINISHED_CHECKS.set(len(checks))
        most = self._service.settings.concurrent_digests
        for waited_for in (True, False):
            for check in [check for check in checks if bool(check.asked_by) == waited_for][:most]:
                await self._service.workflows.start(WORKFLOW, f"watch:{check.id}", check.id)

    async def run(self, check_id: str, steps: DurableSteps) -> None:
        service = self._service
        begun = await steps.one("open", lambda: patiently(lambda: self._open(check_id)))
        if not begun:
            return
        opening, trace = _Opening.model_validate_json(begun), _Trace()
        check, watch = opening.check, opening.watch
        if check.attempts > MOST_ATTEMPTS:
            digest = checking.failed(watch, opening.today, "the check was cut off again and again.")
        else:
            budget = service.budget(f"watch:{check.id}:{check.attempts}", watch.channel, opening.daily_usd)
            host = Host(steps=steps, budget=budget, observer=trace, clock=service.clock)
            digest = await checking.check(service.researcher, self._keeper, watch, opening.request, host, opening.today)

        async def send() -> str:
            await patiently(lambda: deliver(service, check, digest, list(trace.steps.values())))
            return ""

        await steps.one("deliver", send)

    async def _open(self, check_id: str) -> str:
        """Empty when there is nothing to do."""
        service, keeper = self._service, self._keeper
        check = await keeper.store.attempt(check_id)
        watch = await keeper.get(check.watch_id) if check else None
        if check is None or watch is None:
            return ""
        if held := await keeper.store.held(check_id):
            # Its checkpoints are gone, as after a restore, but what it found is not.
            if check.attempts > MOST_ATTEMPTS:
                await finish(service, check, checking.failed(watch, held.day, "its digest could not be sent."))
            else:
                await deliver(service, check, held, [])
            return ""
        if reason := await self._closed(watch.channel):
            await close_channel(service, check, watch.channel, reason)
            return ""
        policy = await channel_policy(service, watch.channel)
        # A quick channel's few steps would leave a digest short; its limits still hold.
        request = policy.request("", "standard", id=check_id)
        # Asked each time: the owner may have become a guest, or the channel been shared.
        await keep_to_rights(service, request, watch.owner, watch.channel)
        today = checking.today_for(watch, keeper)
        return _Opening(
            check=check, watch=watch, request=request, daily_usd=policy.daily_usd, today=today
        ).model_dump_json()

    async def _closed(self, channel: str) -> str | None:
        """Asked before every check, or a quiet watch would search on in a channel that is gone."""
        if not is_open(self._service.settings, channel):
            return "I am not switched on for this channel"
        if is_direct(channel):
            return None
        try:
            info = (await self._service.slack.conversations_info(channel=channel))["channel"]
        except SlackApiError as error:
            # To a bot that has left it, a private channel does not exist.
            return REMOVED if "channel_not_found" in str(error) else None
        except (aiohttp.ClientError, TimeoutError):
            return None  # posting will tell
        return ARCHIVED if info.get("is_archived") else REMOVED if info.get("is_member") is False else None
