"""Does a watch's research, for Slack and the command line alike."""

import asyncio
from datetime import date
from zoneinfo import ZoneInfo

import structlog

from agent import Researcher
from agent.digests.assignment import Assignment, look_back
from agent.digests.check import ask_again, make_digest
from agent.digests.digest import Digest
from agent.digests.novelty import Past
from agent.evidence import ModelUnavailable
from agent.host import Host
from agent.request import Request
from bot.engine.patience import patiently
from bot.watches.keeper import Keeper
from bot.watches.watch import Watch

log = structlog.get_logger()


def today_for(watch: Watch, keeper: Keeper) -> date:
    return keeper.clock().astimezone(ZoneInfo(watch.schedule.zone)).date()


def failed(watch: Watch, today: date, reason: str) -> Digest:
    since = look_back(watch.covered_until, today)
    return Digest(title=watch.title, since=since, day=today, failure=reason, stop_reason="error")


async def check(
    researcher: Researcher, keeper: Keeper, watch: Watch, request: Request, host: Host, today: date
) -> Digest:
    """Memory is read outside any step: nothing changes it while a check is open, so a replay sees the same."""
    notebook = await patiently(lambda: keeper.store.notebook(watch.id))
    past = await asyncio.to_thread(Past, await patiently(lambda: keeper.store.told(watch.id)))
    request = request.model_copy(update={"timezone": watch.schedule.zone})
    try:
        if notebook.answer:
            return await ask_again(researcher, notebook, request, host, today)
        assignment = Assignment(watch.what.subject, watch.covered_until, past, notebook)
        return await make_digest(researcher, assignment, request, host)
    except ModelUnavailable as error:
        return failed(watch, today, str(error))
    except Exception:
        log.exception("watch_check_failed", watch=watch.id)
        return failed(watch, today, "something went wrong on my side. The log has the details.")
