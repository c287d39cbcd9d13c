"""Does a watch's research, for Slack and the command line alike."""

import asyncio
from datetime import date
from zoneinfo import ZoneInfo

import structlog

from agent import Researcher
from agent.digests.answer_check import ask_again
from agent.digests.audit_check import check_audit
from agent.digests.check import make_digest
from agent.digests.digest import Digest
from agent.digests.figure_check import check_figure
from agent.digests.novelty import SentStories
from agent.digests.recurring_report import report_again
from agent.digests.request import CheckRequest, look_back
from agent.host import Host
from agent.inference.downloads import ModelUnavailable
from agent.request import Request
from agent.text.messages import in_language, translatable, translate
from bot.engine.retry import retry_database
from bot.watches.answers import asked_again
from bot.watches.manager import WatchManager
from bot.watches.watch import Watch

log = structlog.get_logger()

NOT_ALLOWED = translatable(
    "its question holds details that I know only from private text. "
    "To allow them, press “Watch this answer” again, or ask in your own words and watch that answer."
)


def today_for(watch: Watch, manager: WatchManager) -> date:
    return manager.clock().astimezone(ZoneInfo(watch.schedule.zone)).date()


def failed(watch: Watch, today: date, reason: str) -> Digest:
    since = look_back(watch.covered_until, today)
    return Digest(title=watch.title, since=since, day=today, failure=reason, stop_reason="error")


async def check(
    researcher: Researcher, manager: WatchManager, watch: Watch, request: Request, host: Host, today: date
) -> Digest:
    with in_language(language := watch.spec.language):
        return await _check(researcher, manager, watch, request.model_copy(update={"language": language}), host, today)


async def _check(
    researcher: Researcher, manager: WatchManager, watch: Watch, request: Request, host: Host, today: date
) -> Digest:
    """Memory is read outside any step: nothing changes it while a check is open, so a replay sees the same."""
    memory = await retry_database(lambda: manager.store.memory(watch.id))
    past = await asyncio.to_thread(SentStories, await retry_database(lambda: manager.store.sent_stories(watch.id)))
    request = request.model_copy(update={"timezone": watch.schedule.zone, "allowed_queries": watch.spec.allowed})
    subject = watch.spec.subject
    try:
        if subject.audit:
            return await check_audit(researcher, subject, memory, request, host, today)
        if memory.answer:
            known = request.model_copy(update={"history": [memory.answer]})
            if await asyncio.to_thread(researcher.withheld_from, "\n".join(asked_again(memory.answer)), known):
                return failed(watch, today, translate(NOT_ALLOWED))
            if memory.answer.matrix or not subject.condition:
                return await ask_again(researcher, subject, memory, request, host, today)
        if subject.condition:
            return await check_figure(researcher, subject, memory, request, host)
        if subject.deep:
            return await report_again(researcher, subject, memory, request, host, today)
        assignment = CheckRequest(subject, watch.covered_until, past, memory)
        return await make_digest(researcher, assignment, request, host)
    except ModelUnavailable as error:
        return failed(watch, today, str(error))
    except Exception:
        log.exception("watch_check_failed", watch=watch.id)
        return failed(watch, today, translate("something went wrong on my side. The log has the details."))
