"""How a report describes itself, in plain text."""

import re
from collections.abc import Iterable, Iterator

from agent.host import StepRecord
from agent.report import ATTACHED, LIMIT_ENDINGS, Cell, CheckedClaim, Evidence, Matrix, Report, Unread, Usage
from agent.text import pieces_of
from agent.text.labels import VERDICTS
from agent.text.library_files import LIBRARY, library_file_name
from agent.text.messages import translatable, translate, translate_count, translate_stored
from bot.presentation.charts import figure
from bot.presentation.links import file_name, is_on_no_page, source_name
from bot.presentation.text import one_line, split_citations

# The label of a row that is about the subject but is no proof of the answer.
BACKGROUND = translatable("context")
PHASES = {
    "planning": translatable("Planning"),
    "searching": translatable("Searching"),
    "reading": translatable("Reading"),
    "thinking": translatable("Weighing the evidence"),
    "checking": translatable("Checking the answer against its quotes"),
}

_CONFIDENCE = {
    "high": translatable("High confidence"),
    "medium": translatable("Medium confidence"),
    "low": translatable("Low confidence"),
}
_DISPUTED = {
    "high": translatable("Disputed, high confidence"),
    "medium": translatable("Disputed, medium confidence"),
    "low": translatable("Disputed, low confidence"),
}
_STANCES = {"supports": translatable("supports"), "contradicts": translatable("contradicts")}
_SOURCE_TYPES = {
    "official": translatable("official"),
    "academic": translatable("academic"),
    "news": translatable("news"),
    "community": translatable("community"),
    "vendor": translatable("vendor"),
    "other": translatable("other"),
}
_KINDS = {
    "data": translatable("data, not a quote"),
    "derived": translatable("derived, not a quote"),
    "seen": translatable("seen in an image, not a quote"),
}
_ENDINGS = {
    "sources_agree": translatable("independent sources agree"),
    "primary_source": translatable("settled by the primary source"),
    "no_progress": translatable("further searches added nothing"),
    "step_limit": translatable("step limit reached"),
    "search_limit": translatable("search limit reached"),
    "time_limit": translatable("time limit reached"),
    "cost_limit": translatable("cost limit reached"),
    "budget_spent": translatable("the budget is spent"),
    "stopped": translatable("stopped on request"),
    "search_failed": translatable("search failed"),
}


def trust(report: Report) -> tuple[str, str]:
    """How far the answer can be trusted, and why. Both are empty for a clarifying question."""
    reason = one_line(report.confidence_reason, 300)
    if report.stop_reason == "needs_clarification":
        return "", ""
    if report.stop_reason == "needs_permission":
        return translate("Not researched"), translate("the search would have given private details away")
    if report.status == "unresearched":
        return translate("Not researched"), translate("answered without looking at sources")
    if report.status == "failed":
        return translate("Not finished"), ending(report)
    if report.status == "not_found" and (report.stop_reason in LIMIT_ENDINGS or report.stop_reason == "stopped"):
        return translate("No answer yet"), ending(report)
    if report.status == "not_found":
        return translate("Not found"), reason
    if report.status == "disputed":
        return translate(_DISPUTED[report.confidence]), reason
    return translate(_CONFIDENCE[report.confidence]), reason


def reasoner_label(report: Report) -> str:
    if report.status in ("unresearched", "failed") or report.stop_reason == "needs_clarification":
        return ""
    if report.stop_reason == "stopped" and not report.evidence:
        return ""
    if report.reasoner == "local":
        return translate("Local reasoner: it only picks sentences from pages, and can misread them")
    return translate("Written by {reasoner}", reasoner=one_line(report.reasoner, 60)) if report.evidence else ""


def read_on(report: Report) -> str:
    """Dates a report that is read long after it was made."""
    days = [row.retrieved_at.date() for row in report.evidence if row.retrieved_at]
    return translate("sources read {day}", day=max(days)) if days else ""


def ending(report: Report) -> str:
    return translate(_ENDINGS[report.stop_reason]) if report.stop_reason in _ENDINGS else ""


def effort(usage: Usage) -> str:
    parts = [searches_made(usage.searches)] if usage.searches else []
    parts += [pages_read(usage.pages), duration(usage.seconds)]
    if usage.cost_usd:
        parts.append(money(usage.cost_usd))
    return " · ".join(parts)


def searches_made(count: int) -> str:
    return translate_count(count, "{count:,} search", "{count:,} searches")


def pages_read(count: int) -> str:
    return translate_count(count, "{count:,} page read", "{count:,} pages read")


def pages_unread(count: int) -> str:
    return translate_count(count, "{count:,} page could not be read", "{count:,} pages could not be read")


def more_quotes(count: int) -> str:
    return translate_count(count, "{count:,} more quote", "{count:,} more quotes")


def why_unread(page: Unread) -> str:
    return translate_stored(one_line(page.reason))


def verdict(claim: CheckedClaim) -> str:
    return translate(VERDICTS[claim.verdict])


def source_type(row: Evidence) -> str:
    return translate(_SOURCE_TYPES[row.source_type])


def stance(row: Evidence) -> str:
    return translate(_STANCES[row.stance])


def making(report: Report) -> str:
    """The last line of a file."""
    return " · ".join(filter(None, ["Footnote", read_on(report), effort(report.usage), reasoner_label(report)]))


def step_effort(step: StepRecord) -> str:
    return duration(step.seconds) + (f" · {money(step.cost_usd)}" if step.cost_usd else "")


def duration(seconds: float) -> str:
    if seconds < 10:
        return translate("{seconds:.1f} s", seconds=seconds)
    return (
        translate("{seconds:.0f} s", seconds=seconds)
        if seconds < 120
        else translate("{minutes:.0f} min", minutes=seconds / 60)
    )


def money(usd: float) -> str:
    return f"${usd:,.2f}" if usd >= 0.01 else translate("under $0.01")


def title(report: Report) -> str:
    """The report's own, or the question, worded for someone who has not seen its thread."""
    if own := one_line(report.title):
        return own
    question = one_line(report.standalone_question or report.question, 300)
    return translate("Fact check: {question}", question=question) if report.claims else question or translate("Report")


def long_question(report: Report) -> str:
    """The question, if the title has no room for all of it. A brief is passed on without the words that ordered it."""
    question = one_line(report.standalone_question or report.question)
    return "" if report.title or question in title(report) else question


def headline(report: Report) -> str:
    """The short answer, when the answer does not already spell it out."""
    short = "" if report.claims or report.matrix else one_line(report.short_answer or "", 200)
    pattern = short_answer_pattern(report)
    return yes_or_no(short) if pattern and not pattern.search(one_line(report.answer)) else ""


def yes_or_no(value: str) -> str:
    """Code compares these two in English. Any other value is a page's or a model's, and stays as it is."""
    return {"Yes": translate("Yes"), "No": translate("No")}.get(value, value)


def short_answer_pattern(report: Report) -> re.Pattern[str] | None:
    """Finds the short answer where it stands as words of its own, to emphasise it."""
    if report.status != "answered" or not report.short_answer:
        return None
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(one_line(report.short_answer))}(?![A-Za-z0-9])", re.IGNORECASE)


def evidence_heading(report: Report) -> str:
    return (
        translate("Closest passages, not an answer")
        if report.status == "not_found" and not report.claims
        else translate("Evidence")
    )


def row_source(row: Evidence) -> str:
    if is_on_no_page(row):
        return translate("calculation")
    if LIBRARY in row.labels:
        return translate("team library: {name}", name=one_line(library_file_name(row.url), 120))
    if ATTACHED in row.labels:
        return one_line(row.title, 60) if "/archives/" in row.url else translate("file {name}", name=file_name(row.url))
    return source_name(row.url) or one_line(row.title, 60) or translate("unnamed source")


def row_title(row: Evidence, limit: int = 200) -> str:
    return "" if is_on_no_page(row) else one_line(row.title, limit)


def row_facts(row: Evidence) -> list[str]:
    """When, of which type and by whom."""
    if is_on_no_page(row):
        return [translate("from the quotes cited with it")]
    if row.kind == "data" and row.retrieved_at:
        when = translate("retrieved {moment}", moment=f"{row.retrieved_at:%Y-%m-%d %H:%M %Z}".strip())
    elif row.modified and not row.published:
        when = translate("file last changed {day}", day=row.modified.isoformat())
    else:
        when = row.published.isoformat() if row.published else translate("undated")
    is_own_file = ATTACHED in row.labels or (row.source_type == "other" and not row.url.startswith("http"))
    facts = [when] if is_own_file else [when, source_type(row)]
    if place := place_in_source(row):
        facts.append(place)
    if names := [name for author in row.authors if (name := one_line(author, 40))]:
        authors = translate("{first} and {last}", first=names[0], last=names[1]) if len(names) == 2 else names[0]
        facts.append(
            translate("by {authors}", authors=authors)
            if len(names) <= 2
            else translate("by {authors} et al.", authors=authors)
        )
    return facts


def place_in_source(row: Evidence) -> str:
    return (
        translate("page {page_number}", page_number=row.page_number) if row.page_number else translate_stored(row.place)
    )


def row_caveats(report: Report, number: int) -> list[str]:
    """What a reader should know before counting this row as one more witness."""
    row = report.evidence[number - 1]
    caveats: list[str] = []
    # Where nothing contradicts, "supports" on every row would only be noise.
    if BACKGROUND not in row.labels and any(other.stance == "contradicts" for other in report.evidence):
        caveats.append(stance(row))
    if row.kind in _KINDS:
        caveats.append(translate(_KINDS[row.kind]))
    for earlier, other in enumerate(report.evidence[: number - 1], 1):
        if other.origin == row.origin and "derived" not in (row.kind, other.kind):
            if other.url != row.url:
                caveats.append(translate("same origin as [{earlier}]", earlier=earlier))
            else:
                caveats.append(
                    translate("same file as [{earlier}]", earlier=earlier)
                    if row.page_number
                    else translate("same page as [{earlier}]", earlier=earlier)
                )
            break
    labels = [label for label in dict.fromkeys(row.labels) if label != LIBRARY]  # `row_source` says that
    return caveats + [label for raw in labels[:5] if (label := one_line(translate_stored(raw), 40))]


def row_reliability(row: Evidence) -> str:
    if is_on_no_page(row):
        return ""
    reason = one_line(translate_stored(row.reliability_reason), 120)
    return translate("reliability {reliability:.1f}", reliability=row.reliability) + (f": {reason}" if reason else "")


def searches_tried(report: Report) -> list[str]:
    """For a search that found nothing, the queries that the answer does not already name."""
    if report.status != "not_found" or report.claims or report.matrix:
        return []
    return [one_line(query, 120) for query in report.searched if f"“{query}”" not in report.answer]


def best_rows(report: Report, limit: int | None = None) -> list[int]:
    """Numbers of the rows to show first: both sides of a dispute, then those cited, then the best of the rest."""
    rows = len(report.evidence)
    proof = [number for number, row in enumerate(report.evidence, 1) if BACKGROUND not in row.labels]
    sides = {report.evidence[number - 1].stance: number for number in reversed(proof)}
    cited = _cited_in(report, words_of(report.answer))
    cited += resolved(report, [number for _, numbers in exhibited(report, section="") for number in numbers])
    cited += [number for claim in report.claims for number in resolved(report, claim.citations)[:1]]
    wanted = [*(sides.values() if len(sides) > 1 else []), *cited, *(proof or range(1, rows + 1))[:3]]
    return sorted(list(dict.fromkeys(wanted))[:limit])


def cited_rows(report: Report) -> set[int]:
    """Every row that some part of the report points to."""
    texts = [*all_words(report), *report.open_questions]
    texts += [row.quote for row in report.evidence if row.kind == "derived"]
    listed = [number for claim in report.claims for number in claim.citations]
    listed += [number for cell in (report.matrix.cells if report.matrix else []) for number in cell.citations]
    listed += [number for _, numbers in exhibited(report) for number in numbers]
    return {*_cited_in(report, texts), *resolved(report, listed)}


def words_of(text: str) -> list[str]:
    """Its paragraphs and items, without its code."""
    return [piece.text for piece in pieces_of(text) if piece.kind != "code"]


def all_words(report: Report) -> list[str]:
    return [words for text in (report.answer, *(part.text for part in report.sections)) for words in words_of(text)]


def exhibited(report: Report, section: str | None = None) -> Iterator[tuple[str, list[int]]]:
    """What each row of a table and each point of a chart says, with its citations; of one section, or of all."""
    for table in report.tables:
        if section in (None, table.section):
            yield from ((" ".join(row.values), row.citations) for row in table.rows)
    for chart in report.charts:
        for series in chart.series if section in (None, chart.section) else []:
            yield from ((f"{series.name} {point.x} {figure(point.y)}", point.citations) for point in series.points)


def _cited_in(report: Report, texts: list[str]) -> list[int]:
    return [part for text in texts for part in split_citations(text, len(report.evidence)) if isinstance(part, int)]


def resolved(report: Report, citations: Iterable[int]) -> list[int]:
    return [number for number in dict.fromkeys(citations) if 1 <= number <= len(report.evidence)]


def marks(numbers: Iterable[int]) -> str:
    return "".join(f"[{number}]" for number in numbers)


def verdict_line(report: Report, claim: CheckedClaim) -> str:
    return f"{verdict(claim)}: {one_line(claim.claim)} {marks(resolved(report, claim.citations))}".strip()


def grid(matrix: Matrix) -> list[list[Cell]]:
    """A row for each subject, a column for each aspect."""
    cells = {(cell.subject, cell.aspect): cell for cell in matrix.cells}
    return [
        [
            cells.get((subject, aspect)) or Cell(subject=subject, aspect=aspect, status="not found")
            for aspect in matrix.aspects
        ]
        for subject in matrix.subjects
    ]
