"""Confidence in the whole of an answer, from the sources of each of its findings and from what it builds on."""

from collections import Counter
from dataclasses import replace
from statistics import median_low

from agent.evidence.confidence import ONLY_LINKED, Backing, assess, count_origins
from agent.report import RISING_CONFIDENCE, Confidence, Report, cited_evidence, least_confidence
from agent.research.draft import Cited, Draft
from agent.research.state import State
from agent.text import canonical_address, mentions
from agent.text.messages import translatable, translate, translate_count

_BACKING: dict[Confidence, str] = {
    "high": translatable("{count} well backed"),
    "medium": translatable("{count} fairly backed"),
    "low": translatable("{count} weakly backed"),
}


def assess_answer(draft: Draft, question: str, state: State) -> Backing:
    """No surer than the findings that carry it, nor than half of all its findings."""
    findings = [finding for finding in _findings(draft) if not getattr(finding, "rival", False)] or _findings(draft)
    rivals = [n for s in draft.statements if s.rival and s is not findings[0] for n in s.passages]
    grounds = [statement for statement in draft.statements if statement.form == "ground"]
    given = set(map(canonical_address, state.user_addresses))
    is_given = all(canonical_address(state.passage(n).url) in given for one in _findings(draft) for n in one.passages)
    is_against_key = draft.status == "disputed" or draft.is_plain
    key = _assess(findings[0], question, state, rivals if is_against_key else [], is_given)
    each = [key, *(_assess(finding, question, state, [], is_given) for finding in findings[1:])]
    ranks = [RISING_CONFIDENCE.index(one.confidence) for one in each]
    carrying = [rank for finding, rank in zip(findings, ranks, strict=True) if any(finding is g for g in grounds)]
    rank = min([median_low(ranks), *(carrying or ranks[:1] * draft.is_plain)])
    if 0 in ranks or rivals or draft.left_out or draft.status == "disputed":
        rank = min(rank, 1)
    origins = count_origins([state.passage(number) for finding in findings for number in finding.passages])
    reason = key.reason
    if len(set(ranks)) > 1 or origins != key.origins or (origins > 1 and not draft.is_plain and len(findings) > 1):
        counts = Counter(one.confidence for one in each)
        shares = ", ".join(translate(words, count=counts[level]) for level, words in _BACKING.items() if counts[level])
        sources = translate_count(origins, "{count} source", "{count} independent sources")
        reason = translate(
            "{count} findings from {sources}: {shares}", count=len(findings), sources=sources, shares=shares
        ) + ("; " + translate("some are disputed")) * bool(rivals)
    reason += ("; " + translate("{count} left out", count=draft.left_out)) * bool(draft.left_out)
    settled = key.settled if draft.status != "disputed" and rank == ranks[0] else None
    return Backing(RISING_CONFIDENCE[rank], reason, origins, settled)


def hold_to_its_base(report: Report, state: State) -> None:
    """A follow-up is no surer than an earlier answer that it takes for granted."""
    bases = [earlier for earlier in state.request.history if _builds_on(report, earlier, state)]
    level = least_confidence([report, *bases])
    if level and level != report.confidence:
        report.confidence = level
        report.confidence_reason += "; " + (
            translate("it builds on an earlier answer of low confidence")
            if level == "low"
            else translate("it builds on an earlier answer of medium confidence")
        )


def _builds_on(report: Report, earlier: Report, state: State) -> bool:
    if earlier.status not in ("answered", "disputed") or state.request.task == "continue" or state.challenged:
        return False
    cited = {(row.url, row.quote) for row in cited_evidence(report)}
    theirs = {(row.url, row.quote) for row in cited_evidence(earlier)}
    if cited and cited <= theirs and not state.results:
        return True
    name = earlier.short_answer or ""
    is_taken_over = any(mentions(text, name) for text in [report.standalone_question, *report.searched])
    said = [state.question, *(one.question for one in state.request.history)]
    return is_taken_over and len(name) > 3 and not any(mentions(text, name) for text in said)


def _findings(draft: Draft) -> list[Cited]:
    """A chart's series counts once, or its points would outvote the text."""
    rows = [row for table in draft.tables for row in table.rows if row.passages]
    series = [
        Cited(
            passages=[number for point in one.points for number in point.passages],
            unverified=any(point.unverified for point in one.points),
        )
        for chart in draft.charts
        for one in chart.series
    ]
    return [*draft.cited_statements, *rows, *series]


def _assess(finding: Cited, question: str, state: State, rivals: list[int], is_given: bool) -> Backing:
    passages = list(map(state.passage, finding.passages))
    found = assess(question, passages, state.today, list(map(state.passage, rivals)))
    if finding.unverified or state.any_picture(finding.passages):
        return replace(
            found,
            confidence="low",
            reason=f"{found.reason}; " + translate("the main claim is unverified"),
            settled=None,
        )
    if is_given and found.confidence == "low" and found.origins and not rivals:
        return replace(found, confidence="medium", reason=translate(ONLY_LINKED))
    return found
