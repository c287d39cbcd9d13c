"""A deep report that recurs, and leads with what changed since the last.

It is researched afresh, so that the last one cannot steer it. Code then tells which of its quotes are new.
"""

import asyncio
from dataclasses import dataclass, replace
from datetime import date

from pydantic import BaseModel
from rapidfuzz import fuzz

from agent.digests.article import fingerprint
from agent.digests.corrections import is_new
from agent.digests.digest import Digest, LastReport, Story, WatchMemory
from agent.digests.request import OVERLAP
from agent.digests.rereading import reread, still_stands
from agent.digests.subject import Subject
from agent.document import Page
from agent.failure import GaveUp
from agent.host import Budget, Host
from agent.llm.prompts import render
from agent.passage import QUOTABLE
from agent.report import LIMIT_ENDINGS, Evidence, Report, Section, Usage
from agent.request import Request
from agent.research.active_run import ActiveRun
from agent.research.checks.judge import Case, ask_judge, local_verdicts
from agent.research.privacy.gate import quotes_internal
from agent.researcher import Researcher
from agent.text import host_of, on_site, pieces_of, shortened, split_sentences, unmatched_values, without_markers
from agent.text.messages import translate, translate_stored

SHARE_FOR_CHANGES = 0.1
"""Of the run's time and money."""
MOST_CHANGES = 8
MOST_PAGES, MOST_SENTENCES = 100, 2000
"""That are remembered. Of a longer page only the quotes and their surroundings are."""
SAME_PASSAGE = 60
LONGEST_OLD_QUOTE = 240


class Development(BaseModel):
    text: str
    passages: list[int]
    replaces: int


class Developments(BaseModel):
    changes: list[Development]


class _Compared(BaseModel):
    sentences: dict[str, list[str]]
    new: dict[int, str] = {}
    """The rows that were not there last time, by number, each with the quote that it replaces, if any."""
    gone: list[Evidence] = []
    unchecked: int = 0
    """Pages that the last report quoted and that could not be read now."""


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
    compared = await run.step("compare", _Compared, lambda _: _compare(run, last, report))
    assert compared
    digest.notebook.last_report = LastReport(report=report, day=today, sentences=compared.sentences)
    digest.summary = translate("The first report. Later ones lead with what changed.")
    if last:
        lines, notes = await _changes(run, subject, last, report, compared)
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
        only = [
            s for s in [*sites, *map(host_of, given)] if not only or any(on_site(f"https://{s}", one) for one in only)
        ]
    question = " ".join([subject.topic, *[f"({subject.focus})"] * bool(subject.focus), *given]).strip()
    changes = {"question": question, "depth": "deep", "fresh": True, "only_domains": only}
    changes["preferred_domains"] = [*request.preferred_domains, *sites]
    return request.model_copy(update=changes | {"blocked_domains": [*request.blocked_domains, *subject.unwanted_sites]})


async def _compare(run: ActiveRun, last: LastReport | None, report: Report) -> _Compared:
    pages = await reread(run, [*(last.report.evidence if last else []), *report.evidence])
    return await asyncio.to_thread(_compared, last, report, pages)


def _compared(last: LastReport | None, report: Report, pages: dict[str, Page]) -> _Compared:
    said = {url: own for url, page in pages.items() if len(own := _fingerprints(page.text)) <= MOST_SENTENCES}
    # A sentence stays unknown until a report has had the chance to tell it.
    known = dict(last.sentences if last else {})
    for url in dict.fromkeys(row.url for row in report.evidence if row.url in said):
        known.pop(url, None)
        known[url] = said[url]
    compared = _Compared(sentences=dict(list(known.items())[-MOST_PAGES:]))
    if not last:
        return compared
    gone = [row for row in last.report.evidence if still_stands(row, pages) is False]
    for number, row in enumerate(report.evidence, 1):
        if row.kind in QUOTABLE and _is_new(row, last, pages.get(row.url)):
            alike = [
                (fuzz.token_set_ratio(old.quote, row.quote), n) for n, old in enumerate(gone) if old.url == row.url
            ]
            likeness, place = max(alike, default=(0, 0))
            compared.new[number] = gone.pop(place).quote if likeness >= SAME_PASSAGE else ""
    compared.gone = list({(row.url, row.quote): row for row in gone}.values())
    compared.unchecked = len({row.url for row in last.report.evidence if row.kind == "quote"} - set(pages))
    return compared


def _is_new(row: Evidence, last: LastReport, page: Page | None) -> bool:
    """Another passage of an unchanged page is not, and nor is an old page that the last report passed over."""
    if page and row.url in last.sentences and (start := page.text.find(row.quote)) >= 0:
        # A quote may begin or end inside a sentence, so the page's own are compared.
        first, end = page.text.rfind("\n", 0, start) + 1, page.text.find("\n", start + len(row.quote) - 1)
        around = _sentences(page.text[first : end if end >= 0 else None])
        quoted = [one for one in around if one in row.quote or fuzz.partial_ratio(one, row.quote) > 95] or around
        return not set(map(fingerprint, quoted)) <= set(last.sentences[row.url])
    is_quoted_before = any(old.url == row.url for old in last.report.evidence)
    is_old = bool(row.published and row.published < last.day - OVERLAP)
    return (is_quoted_before or not is_old) and is_new(row, last.report)


def _sentences(text: str) -> list[str]:
    return [sentence for line in text.split("\n") for sentence in split_sentences(line)]


def _fingerprints(text: str) -> list[str]:
    return sorted(set(map(fingerprint, _sentences(text))))


async def _changes(
    run: ActiveRun, subject: Subject, last: LastReport, report: Report, compared: _Compared
) -> tuple[list[str], list[str]]:
    """The lines that lead, with their citations, and the notes that go with them."""
    notes = []
    written = await _written(run, subject, last, report, compared) if compared.new and run.models else None
    if isinstance(written, GaveUp):
        notes.append(
            translate(
                "The model could not compare the reports ({reason}), so the new passages are listed.",
                reason=translate_stored(written.detail),
            )
        )
    lines = (
        written if isinstance(written, list) else [_quoted(report, number, old) for number, old in compared.new.items()]
    )
    lines += [
        translate("No longer on {site}: “{quote}”", site=host_of(row.url), quote=_old(row.quote))
        for row in compared.gone
    ]
    if compared.unchecked:
        notes.append(
            translate("Pages of the last report that I could not read again: {count}.", count=compared.unchecked)
        )
    if not lines and report.stop_reason in LIMIT_ENDINGS:
        notes.append(translate("A limit ended this research early, so I may have missed a change."))
    return lines, notes


def _quoted(report: Report, number: int, old: str) -> str:
    quote = without_markers(" ".join(report.evidence[number - 1].quote.replace("\t", " | ").split()))
    if old:
        return translate(
            "Changed: “{quote}” {citation} It said: “{old}”", quote=quote, citation=f"[{number}]", old=_old(old)
        )
    return translate("New: “{quote}” {citation}", quote=quote, citation=f"[{number}]")


def _old(words: str) -> str:
    return shortened(without_markers(words.replace("\t", " | ")), LONGEST_OLD_QUOTE)


async def _written(
    run: ActiveRun, subject: Subject, last: LastReport, report: Report, compared: _Compared
) -> list[str] | GaveUp:
    """The model says which new passages are developments. A sentence that the checks doubt gives way to its quote."""
    assert run.models
    statements = _statements(last.report)
    prompt = render(
        __package__,
        "report_changes",
        subject=subject.title,
        day=last.day,
        today=run.state.today,
        most=MOST_CHANGES,
        statements=statements,
        rows=[(number, report.evidence[number - 1]) for number in compared.new],
    )
    reply = await run.ask_model("what changed", Developments, prompt, run.models.main)
    if isinstance(reply, GaveUp):
        return reply
    cited = [(one, [n for n in dict.fromkeys(one.passages) if n in compared.new]) for one in reply.changes]
    if reply.changes and not (cited := [(one, numbers) for one, numbers in cited if numbers]):
        return GaveUp(cause="malformed", detail="it cited passages that do not exist")
    cases = [
        Case(" ".join(without_markers(one.text).split()), [_in_context(report.evidence[n - 1]) for n in numbers])
        for one, numbers in cited
    ]
    judged = await ask_judge(run, "check changes", cases) if cases else {}
    local = await local_verdicts(run, cases) if cases and not run.trusts_judge else ["supported"] * len(cases)
    lines = []
    for place, ((one, numbers), case) in enumerate(zip(cited, cases, strict=True)):
        holds = (
            place + 1 in judged
            and judged[place + 1].verdict == "supported"
            and local[place : place + 1] == ["supported"]
        )
        if not holds or "://" in case.text or unmatched_values(case.text, list(case.evidence)):
            lines += [_quoted(report, number, compared.new[number]) for number in numbers]
            continue
        line = f"{case.text} {''.join(f'[{number}]' for number in numbers)}"
        if 0 < one.replaces <= len(statements):
            line = translate(
                "{change} The last report said: “{old}”", change=line, old=_old(statements[one.replaces - 1])
            )
        lines.append(line)
    return list(dict.fromkeys(lines))


def _in_context(row: Evidence) -> str:
    return " ".join(filter(None, [row.title, row.heading, f"({row.published})" if row.published else "", row.quote]))


def _statements(report: Report) -> list[str]:
    texts = [report.answer, *(section.text for section in report.sections)]
    said = [one for text in texts for piece in pieces_of(text) for one in split_sentences(without_markers(piece.text))]
    said += [" | ".join(row.values) for table in report.tables for row in table.rows]
    return said + [
        f"{cell.subject}, {cell.aspect}: {cell.value}" for cell in (report.matrix.cells if report.matrix else [])
    ]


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
