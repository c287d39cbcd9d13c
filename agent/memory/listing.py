"""Shows recalled findings under their questions, in the words and with the quotes that they had."""

from dataclasses import replace
from datetime import date, datetime

from pydantic import BaseModel

from agent.memory.ages import age, day_in
from agent.memory.choosing import Chosen
from agent.memory.index_terms import index_terms
from agent.memory.subject import Subject
from agent.report import EarlierAnswer, Evidence, Report, question_of
from agent.research.compose.findings import Finding, findings_of, with_citations
from agent.research.privacy.reports import is_kept_from_model
from agent.text import domain_of, mentions, one_line, shortened, without_markers
from agent.text.labels import yes_or_no
from agent.text.messages import in_language, translate

FINDINGS_SHOWN, FINDINGS_KEPT = 3, 12
"""Of each report. A model is given those that are kept, and so is a reader if there are few reports."""
LONGEST_QUESTION = 150
_CARRIED = {"status", "confidence", "stop_reason", "private", "from_internal_document", "language", "reasoner"}


class Excerpt(BaseModel):
    """Of one earlier report."""

    earlier: EarlierAnswer
    at: datetime
    report: Report
    """With only the findings on the subject, as a list."""
    shown: list[int]
    """The places in it of those that matter most."""
    left_out: int


def excerpt_of(chosen: Chosen, subject: Subject, today: date, zone: str, reports: int) -> Excerpt:
    source, findings = chosen.source, chosen.findings
    whole, day = source.report, day_in(zone, source.at)
    is_ordered = any(finding.is_step for finding in findings)

    def rank(place: int) -> tuple[bool, bool, float]:
        finding = findings[place]
        is_the_answer = place == 0 and not (source.from_watch or whole.matrix or whole.claims)
        is_rival = whole.status == "disputed" and finding.rows[0].stance == "contradicts"
        return not is_the_answer, not is_rival, -subject.share_in(index_terms(finding.text, whole.language))

    best = (list(range(len(findings))) if is_ordered else sorted(range(len(findings)), key=rank))[:FINDINGS_KEPT]
    room = FINDINGS_KEPT if is_ordered else max(FINDINGS_SHOWN, FINDINGS_KEPT // reports)
    evidence: list[Evidence] = []
    kept = [_with_short_answer(_without_warning(findings[place], whole), whole) for place in sorted(best)]
    lines = [f"- {with_citations(finding, evidence)}" for finding in kept]
    question = shortened(without_markers(one_line(whole.title or question_of(whole))), LONGEST_QUESTION)
    carried = whole.model_dump(include=_CARRIED)
    carried |= {
        "kept_from_model": is_kept_from_model(whole),
        "from_audits": "all" if whole.purpose == "audit" else "none",
    }
    return Excerpt(
        earlier=EarlierAnswer(run_id=source.run_id, link=source.link, day=day, line=f"{question} · {age(day, today)}"),
        at=source.at,
        report=Report(
            **carried, question=question, answer="\n".join([*_warning(whole), *lines]), evidence=evidence, posted_on=day
        ),
        shown=[number for number, place in enumerate(sorted(best)) if place in best[:room]],
        left_out=len(findings) - len(best[:room]),
    )


def _with_short_answer(finding: Finding, report: Report) -> Finding:
    """A quoted sentence may leave the "yes" to the headline."""
    short = report.short_answer if report.status == "answered" and not (report.claims or report.matrix) else None
    is_first = finding == next((one for one in findings_of(report, lambda _: True) if one.rows), None)
    if not (short and is_first) or mentions(finding.text, short):
        return finding
    return Finding(f"{yes_or_no(short)}: {finding.text}", finding.rows)


def _without_warning(finding: Finding, report: Report) -> Finding:
    """A disputed answer opens with what `_warning` says again."""
    with in_language(report.language):
        opening = translate("Sources disagree.") if report.status == "disputed" else ""
    return replace(finding, text=finding.text.removeprefix(opening).lstrip())


def _warning(report: Report) -> list[str]:
    """Code opens an answer with one, such as that sources disagree, or that a paper was retracted."""
    if report.status == "disputed":
        return [translate("Sources disagree.")]
    opening = findings_of(report, lambda _: True)[:1] if report.reasoner == "local" and not report.claims else []
    return [finding.text for finding in opening if not finding.rows]


def listed(excerpts: list[Excerpt]) -> tuple[str, list[Evidence]]:
    evidence: list[Evidence] = []
    parts = []
    for excerpt in excerpts:
        findings = findings_of(excerpt.report, lambda _: True)
        cited = [finding for finding in findings if finding.rows]
        lines = [excerpt.earlier.line, *(finding.text for finding in findings if not finding.rows)]
        for finding in (cited[place] for place in excerpt.shown):
            rows = [next((known for known in evidence if _same(known, row)), row) for row in finding.rows]
            lines.append(f"- {with_citations(Finding(finding.text, rows), evidence)}")
        lines += [f"- {translate('{count} more are not shown.', count=excerpt.left_out)}"] * bool(excerpt.left_out)
        parts.append("\n".join(lines))
    return "\n\n".join(parts), evidence


def _same(row: Evidence, other: Evidence) -> bool:
    return all(getattr(row, name) == getattr(other, name) for name in ("url", "quote", "heading", "stance"))


def with_origins(evidence: list[Evidence], excerpts: list[Excerpt]) -> list[Evidence]:
    """Each report numbered its own. One site is one source, and so are pages that any report took for copies."""

    def site(row: Evidence) -> str:
        return domain_of(row.url) or row.url

    groups = [{site(row)} for row in evidence]
    for rows in (excerpt.report.evidence for excerpt in excerpts):
        for origin in {row.origin for row in rows}:
            copies = {site(row) for row in rows if row.origin == origin}
            joined = copies.union(*(group for group in groups if group & copies))
            groups = [*(group for group in groups if not group & copies), joined]
    numbers: dict[int, int] = {}
    places = [next(place for place, group in enumerate(groups) if site(row) in group) for row in evidence]
    return [
        row.model_copy(update={"origin": numbers.setdefault(place, len(numbers) + 1)})
        for row, place in zip(evidence, places, strict=True)
    ]
