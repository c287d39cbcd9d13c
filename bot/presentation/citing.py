"""Which rows of evidence a report cites, and where."""

from collections.abc import Iterable, Iterator

from agent.report import Report
from agent.text import pieces_of
from bot.presentation.charts import figure
from bot.presentation.evidence_rows import BACKGROUND
from bot.presentation.text import split_citations


def best_rows(report: Report, limit: int | None = None) -> list[int]:
    """Numbers of the rows to show first: both sides of a dispute, then those cited, then the best of the rest."""
    rows = len(report.evidence)
    proof = [number for number, row in enumerate(report.evidence, 1) if BACKGROUND not in row.labels]
    sides = {report.evidence[number - 1].stance: number for number in reversed(proof)}
    cited = _cited_in(report, _words_in(report.answer))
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


def all_words(report: Report) -> list[str]:
    return [words for text in (report.answer, *(part.text for part in report.sections)) for words in _words_in(text)]


def exhibited(report: Report, section: str | None = None) -> Iterator[tuple[str, list[int]]]:
    """What each row of a table and each point of a chart says, with its citations; of one section, or of all."""
    for table in report.tables:
        if section in (None, table.section):
            yield from ((" ".join(row.values), row.citations) for row in table.rows)
    for chart in report.charts:
        for series in chart.series if section in (None, chart.section) else []:
            yield from ((f"{series.name} {point.x} {figure(point.y)}", point.citations) for point in series.points)


def resolved(report: Report, citations: Iterable[int]) -> list[int]:
    return [number for number in dict.fromkeys(citations) if 1 <= number <= len(report.evidence)]


def marks(numbers: Iterable[int]) -> str:
    return "".join(f"[{number}]" for number in numbers)


def _words_in(text: str) -> list[str]:
    """Its paragraphs and items, without its code."""
    return [piece.text for piece in pieces_of(text) if piece.kind != "code"]


def _cited_in(report: Report, texts: list[str]) -> list[int]:
    return [part for text in texts for part in split_citations(text, len(report.evidence)) if isinstance(part, int)]
