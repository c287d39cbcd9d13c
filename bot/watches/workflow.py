"""Runs due checks on the durable engine. Every worker ticks; the watches' table and the workflow's id make it once."""

from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel

from agent import Researcher
from agent.host import Host
from agent.request import Request
from agent.text.messages import in_language, translate
from bot.engine import metrics
from bot.engine.durable import DurableSteps, Workflows
from bot.engine.host import LedgerBudget, StepRecorder
from bot.engine.retry import retry_database
from bot.policy.channels import Policies
from bot.watches import checking
from bot.watches.delivery import DigestDelivery
from bot.watches.replies import Channels
from bot.watches.watch import Watch
from storage import Check, Ledger

WORKFLOW = "watch_check"
MAX_ATTEMPTS = 3


class _Prepared(BaseModel):
    check: Check
    watch: Watch
    request: Request
    daily_usd: float | None
    today: date


@dataclass(frozen=True)
class CheckWorkflow:
    delivery: DigestDelivery
    workflows: Workflows
    researcher: Researcher
    policies: Policies
    channels: Channels

    async def tick(self) -> None:
        """At nine many watches fall due at once, so only the oldest few run, besides those that people wait for."""
        manager = self.delivery.manager
        checks = await manager.checks_to_run(in_terminal=False)
        metrics.UNFINISHED_CHECKS.set(len(checks))
        most = manager.options.concurrent_digests
        for waited_for in (True, False):
            for check in [check for check in checks if bool(check.asked_by) == waited_for][:most]:
                await self.workflows.start(WORKFLOW, f"watch:{check.id}", check.id)

    async def run(self, check_id: str, steps: DurableSteps) -> None:
        saved = await steps.one("open", lambda: retry_database(lambda: self._prepare(check_id)))
        if not saved:
            return
        prepared = _Prepared.model_validate_json(saved)
        with in_language(prepared.watch.spec.language):
            await self._check(prepared, steps)

    async def _check(self, prepared: _Prepared, steps: DurableSteps) -> None:
        manager, trace = self.delivery.manager, StepRecorder()
        check, watch = prepared.check, prepared.watch
        if check.attempts > MAX_ATTEMPTS:
            digest = checking.failed(watch, prepared.today, translate("the check was cut off again and again."))
        else:
            scope, caps = f"watch:{check.id}:{check.attempts}", self.policies.caps(prepared.daily_usd)
            budget = LedgerBudget(Ledger(manager.database), scope, watch.channel, caps, manager.clock)
            host = Host(steps=steps, budget=budget, observer=trace, clock=manager.clock)
            digest = await checking.check(self.researcher, manager, watch, prepared.request, host, prepared.today)

        async def send() -> str:
            await retry_database(lambda: self.delivery.deliver(check, digest, list(trace.steps.values())))
            return ""

        await steps.one("deliver", send)

    async def _prepare(self, check_id: str) -> str:
        """Empty when there is nothing to do."""
        manager = self.delivery.manager
        check = await manager.store.count_attempt(check_id)
        watch = await manager.get(check.watch_id) if check else None
        if check is None or watch is None:
            return ""
        with in_language(watch.spec.language):
            return await self._open(check, watch)

    async def _open(self, check: Check, watch: Watch) -> str:
        manager = self.delivery.manager
        if digest := await manager.store.saved_digest(check.id):
            # Its checkpoints are gone, as after a restore, but what it found is not.
            if check.attempts > MAX_ATTEMPTS:
                await self.delivery.finish(
                    check, checking.failed(watch, digest.day, translate("its digest could not be sent."))
                )
            else:
                await self.delivery.deliver(check, digest, [])
            return ""
        # Asked before every check, or a quiet watch would search on in a channel that is gone.
        if reason := await self.channels.why_closed(watch.channel):
            await self.delivery.close_channel(check, watch.channel, reason)
            return ""
        policy = await self.policies.of(watch.channel)
        request = policy.request("", watch.spec.depth, id=check.id)
        # Asked each time: the owner may have become a guest, or the channel been shared.
        await self.channels.restrict_request(request, watch.owner, watch.channel)
        today = checking.today_for(watch, manager)
        return _Prepared(
            check=check, watch=watch, request=request, daily_usd=policy.daily_usd, today=today
        ).model_dump_json()
