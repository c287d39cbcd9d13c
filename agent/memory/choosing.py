"""Chooses which of a channel's reports bear on a subject, and which of their findings."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from agent.evidence.finder import EvidenceFinder
from agent.evidence.reliability import in_library
from agent.memory.index_terms import index_terms
from agent.memory.source import Remembered
from agent.memory.subject import Subject
from agent.report import ATTACHED, Evidence, Report, question_of, rows_numbered
from agent.request import Request
from agent.research.allowed_sites import refusal_of
from agent.research.compose.findings import Finding, findings_of
from agent.research.privacy.reports import IsInternal, quotes_internal, quotes_library, with_private_marks
from agent.text import terms

MOST_OF_IT, SOME_OF_IT = 0.6, 0.25
"""Shares of a subject's weight. A report with only some of it must also convince the ranker."""
RELEVANT = 0.5


@dataclass(frozen=True)
class Chosen:
    source: Remembered
    findings: list[Finding]
    """In the report's order."""
    words: set[str]
    """Of them and of the question."""


def usable(found: list[Remembered], request: Request, is_internal: IsInternal) -> list[Remembered]:
    """Without those that this asker may not be shown, and with their private marks."""
    return [
        one.model_copy(update={"report": with_private_marks(one.report, is_internal)})
        for one in found
        if request.reads_internal_hosts or not quotes_internal(one.report, is_internal)
        if request.reads_library or not quotes_library(one.report)
    ]


def allowed_in(report: Report, request: Request) -> Callable[[Evidence], bool]:
    """The channel may have blocked a site since. The report's own attachments are on no site."""
    held_to = request.model_copy(update={"history": [report]})
    return lambda row: refusal_of(row.url, held_to) is None


async def choose(found: list[Remembered], subject: Subject, request: Request, finder: EvidenceFinder) -> list[Chosen]:
    """The best first, and of equally good ones the newest."""
    each = (_bearing_on(subject, one, request) for one in latest_of_each_question(found))
    chosen = await asyncio.to_thread(lambda: [one for one in each if one.findings])
    if subject.keys:
        # Of "Harlow Bridge", what names both words is meant, if there is any.
        named = [subject.names_in(one.words) for one in chosen]
        chosen = [one for one, names in zip(chosen, named, strict=True) if not _is_outdone(names, named, subject)]
    if set(subject.weights) <= set(terms(" ".join(subject.keys))) or not chosen:
        return chosen
    texts = [" ".join([question_of(one.source.report), *(each.text for each in one.findings)]) for one in chosen]
    scored = [
        (subject.share_in(one.words), relevance, one)
        for one, relevance in zip(chosen, await finder.relevance(subject.text, texts), strict=True)
    ]
    scored.sort(key=lambda each: -round(2 * (each[0] + each[1])))
    return [
        one
        for share, relevance, one in scored
        if subject.keys or share >= MOST_OF_IT or (share >= SOME_OF_IT and relevance >= RELEVANT)
    ]


def _is_outdone(names: set[str], others: list[set[str]], subject: Subject) -> bool:
    keys = names.intersection(subject.keys)
    return any(names < other and keys == other.intersection(subject.keys) for other in others)


def latest_of_each_question(found: list[Remembered]) -> list[Remembered]:
    """Newest first. A second look replaces the answer that it doubted, also when it withdraws it."""
    latest: dict[object, Remembered] = {}
    files_in_thread: dict[object, frozenset[str]] = {}
    newest_first = sorted(found, key=lambda one: one.at, reverse=True)
    for one in reversed(newest_first):
        report = one.report
        is_digest = one.from_watch and not (report.short_answer or report.matrix or report.claims)
        asked = tuple(terms(question_of(report))), frozenset(checked.claim for checked in report.claims)
        files = given_files(report)
        if report.purpose == "challenge" and not files:  # One that found nothing quotes no file.
            files = files_in_thread.get((one.thread, asked), files)
        files_in_thread[one.thread, asked] = files
        latest[one.run_id if is_digest else (asked, files)] = one
    standing = {one.run_id for one in latest.values() if one.report.status != "not_found"}
    return [one for one in newest_first if one.run_id in standing]


def given_files(report: Report) -> frozenset[str]:
    """The same words about another file are another question. The library is the same for all."""
    given = (row for row in report.evidence if ATTACHED in row.labels or row.url.startswith("file:"))
    return frozenset(row.url for row in given if not in_library(row))


def _bearing_on(subject: Subject, source: Remembered, request: Request) -> Chosen:
    report = source.report

    def words_of(finding: Finding) -> set[str]:
        return index_terms("\n".join([finding.text, *(row.heading for row in finding.rows)]), report.language)

    def is_about_it(words: set[str], share: float) -> bool:
        if subject.keys:
            return not subject.names_in(words).isdisjoint(subject.keys)
        return not subject.weights or subject.share_in(words) >= share

    may_use = allowed_in(report, request)
    findings = [one for one in [*findings_of(report, may_use), *_table_rows(report, may_use)] if one.rows]
    asked = index_terms(f"{question_of(report)}\n{report.title}", report.language)
    hits = [one for one in findings if is_about_it(words_of(one), SOME_OF_IT)]
    is_whole = is_about_it(asked, SOME_OF_IT) and not ((report.matrix or report.claims) and hits)
    # One side of a dispute would pass for settled.
    kept = findings if is_whole or (hits and report.status == "disputed") else hits
    return Chosen(source, kept, asked.union(*map(words_of, kept)))


def _table_rows(report: Report, may_use: Callable[[Evidence], bool]) -> list[Finding]:
    found = [
        Finding(
            " · ".join(f"{name}: {value}" for name, value in zip(table.columns, row.values, strict=False) if value),
            rows_numbered(report, row.citations),
        )
        for table in report.tables
        for row in table.rows
    ]
    return [one for one in found if all(map(may_use, one.rows))]
