"""A deep report that recurs, and leads with what changed since the last.

It is researched afresh, so that the last one cannot steer it. Code then tells which of its quotes are new.
"""

from dataclasses import dataclass, replace
from datetime import date

from agent.digests.digest import Digest, LastReport, Story, WatchMemory
from agent.digests.report_changes import changes_since
from agent.digests.report_quotes import ComparedQuotes, compare_quotes
from agent.digests.subject import Subject
from agent.host import Budget, Host
from agent.report import Report, Section, Usage
from agent.request import Request
from agent.research.privacy.reports import quotes_internal
from agent.researcher import Researcher
from agent.text import host_of, on_site
from agent.text.messages import translate

SHARE_FOR_CHANGES = 0.1
"""Of the run's time and money."""


@dataclass(frozen=True)
class _LaterBudget:
    """A second run numbers its calls from 1 again, and a budget's keys must differ."""

    budget: Budget

    async def reserve(self, key: str, usd: float) -> bool:
        return await self.budget.reserve(f"changes.{key}", usd)

    async def settle(self, key: str, usd: float) -> None:
        await self.budget.settle(f"changes.{key}", usd)


async def report_again(
    researcher: Researcher, subject: Subject, memory: WatchMemory, request: Request, host: Host, today: date
) -> Digest:
    """`request` brings the channel's limits for deep research."""
    last, limits = memory.last_report, request.limits
    if last and not request.reads_internal_hosts and quotes_internal(last.report, researcher.reader.is_internal):
        last = None
    digest = Digest(title=subject.title, since=last.day if last else today, day=today, notebook=memory.model_copy())
    asked = _request(subject, request)
    if subject.only_followed and not asked.only_domains:
        return digest.model_copy(
            update={"failure": translate("its sites are not among those that this channel allows.")}
        )
    share = 1 - SHARE_FOR_CHANGES * bool(last)
    first_part = limits.model_copy(update={"cost_usd": limits.cost_usd * share, "seconds": limits.seconds * share})
    report = await researcher.research(asked.model_copy(update={"limits": first_part}), host)
    digest = digest.model_copy(update={name: getattr(report, name) for name in ("reasoner", "stop_reason", "usage")})
    if report.status not in ("answered", "disputed") or not report.evidence:
        digest.failure = report.answer if report.status == "failed" else translate("I found no source on it this time.")
        return digest

    left = {"cost_usd": max(0.0, limits.cost_usd - report.usage.cost_usd)}
    left["seconds"] = max(limits.seconds - report.usage.seconds, limits.seconds * SHARE_FOR_CHANGES)
    second = asked.model_copy(update={"limits": limits.model_copy(update=left)})
    run = await researcher.start_run(second, replace(host, budget=_LaterBudget(host.budget)))
    compared = await run.step("compare", ComparedQuotes, lambda _: compare_quotes(run, last, report))
    assert compared
    digest.notebook.last_report = LastReport(report=report, day=today, sentences=compared.sentences)
    digest.summary = translate("The first report. Later ones lead with what changed.")
    if last:
        lines, notes = await changes_since(run, subject, last, report, compared)
        digest.summary = (
            translate("What changed since {day}:", day=last.day)
            if lines
            else translate("I found nothing that has changed since the report of {day}.", day=last.day)
        )
        report = _led_by("\n".join([digest.summary, *(f"- {line}" for line in lines)]), report, notes)
        digest.summary = (
            translate("Changes since the last report: {count}.", count=len(lines)) if lines else digest.summary
        )
        digest.notes = notes
    digest.usage = Usage(**{name: value + getattr(run.state.usage, name) for name, value in report.usage})
    digest.report = report.model_copy(update={"usage": digest.usage})
    digest.stories = [Story(kind="report", url="", title=subject.title, line=digest.summary, evidence=[])]
    return digest


def _request(subject: Subject, request: Request) -> Request:
    sites = subject.sites
    given = [f"https://github.com/{one.name}" for one in subject.followed if one.kind == "repository"]
    given += subject.addresses
    only = request.only_domains
    if subject.only_followed:
        repositories = [f"github.com/{one.name}" for one in subject.followed if one.kind == "repository"]
        followed = [*sites, *repositories, *map(host_of, subject.addresses)]
        only = [s for s in followed if not only or any(on_site(f"https://{s}", one) for one in only)]
    question = " ".join([subject.topic, *[f"({subject.focus})"] * bool(subject.focus), *given]).strip()
    changes = {"question": question, "depth": "deep", "fresh": True, "only_domains": only}
    changes["preferred_domains"] = [*request.preferred_domains, *sites]
    return request.model_copy(update=changes | {"blocked_domains": [*request.blocked_domains, *subject.unwanted_sites]})


def _led_by(lead: str, report: Report, notes: list[str]) -> Report:
    """Its own opening becomes its first section, and takes its tables and charts along."""
    heading = translate("Where things stand")
    return report.model_copy(
        update={
            "answer": lead,
            "short_answer": None,
            "sections": [Section(heading=heading, text=report.answer), *report.sections],
            "tables": [table.model_copy(update={"section": table.section or heading}) for table in report.tables],
            "charts": [chart.model_copy(update={"section": chart.section or heading}) for chart in report.charts],
            "notes": [*notes, *report.notes],
        }
    )
