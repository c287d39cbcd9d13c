"""What a report says, as the parts that every display shows in the same order."""

from dataclasses import dataclass
from typing import NamedTuple

from agent.report import Chart, EarlierAnswer, Report
from agent.text import outside_code, pieces_of
from agent.text.labels import yes_or_no
from agent.text.messages import current_language
from bot.presentation import grids
from bot.presentation.describe import audit_summary, is_audit
from bot.presentation.grids import Grid
from bot.presentation.text import clean, one_line

# Stands for an empty line, which `pieces_of` would drop, and is itself dropped by `clean`.
_EMPTY_LINE = "\0"


@dataclass(frozen=True)
class Paragraph:
    text: str
    label: str = ""
    """Of an assessment, whose text follows it."""
    is_spaced: bool = False
    """An empty line stands before it."""
    earlier: EarlierAnswer | None = None
    """In a recall, the answer whose findings it heads."""


@dataclass(frozen=True)
class Listing:
    items: list[str]
    start: int | None = None
    """The number of the first step, from which the others count up. None for bullets."""

    @property
    def marks(self) -> list[str]:
        return ["•" if self.start is None else f"{self.start + index}." for index in range(len(self.items))]


@dataclass(frozen=True)
class Code:
    text: str


Prose = Paragraph | Listing | Code
Exhibit = Grid | Chart


class Part(NamedTuple):
    heading: str
    prose: list[Prose]
    exhibits: list[Exhibit]


def parts_of(report: Report) -> list[Part]:
    """The answer, which has no heading, and then each section."""
    parts = [Part("", _prose(report, report.answer), [])]
    parts += [Part(one_line(section.heading), _prose(report, section.text), []) for section in report.sections]
    named = {part.heading: part for part in reversed(parts)}
    placed: list[tuple[str, Exhibit]] = [(table.section, grids.of_table(report, table)) for table in report.tables]
    placed += [(chart.section, chart) for chart in report.charts]
    for heading, exhibit in placed:
        named.get(one_line(heading), parts[0]).exhibits.append(exhibit)
    return parts


def earlier_to_list(report: Report) -> list[EarlierAnswer]:
    """Those that head no part of the answer."""
    prose = _prose(report, report.answer) if report.earlier else []
    placed = [part.earlier for part in prose if isinstance(part, Paragraph)]
    return [earlier for earlier in report.earlier if earlier not in placed]


def grid_of(report: Report, exhibit: Exhibit) -> Grid:
    return grids.of_chart(report, exhibit) if isinstance(exhibit, Chart) else exhibit


def gist(report: Report, limit: int) -> str:
    """A line by which to know the report in a list."""
    if is_audit(report):
        return one_line(audit_summary(report), limit)
    texts = (piece.text for piece in pieces_of(report.answer) if piece.kind != "code")
    exhibits = (exhibit.title for exhibit in parts_of(report)[0].exhibits)
    # A fact check's short answer counts its verdicts, in English.
    short = "" if report.claims and current_language() != "en" else yes_or_no(report.short_answer or "")
    return one_line(short or report.title or " ".join(texts) or " ".join(exhibits), limit)


def _prose(report: Report, text: str) -> list[Prose]:
    labels = [label for assessment in report.assessments if (label := one_line(assessment.label))]
    prose: list[Prose] = []
    is_spaced, unplaced = False, list(report.earlier)
    for piece in pieces_of(outside_code(text, lambda line: line if line.strip() else _EMPTY_LINE)):
        words, last = one_line(piece.text), prose[-1] if prose else None
        if piece.kind == "code":
            prose.append(Code(clean(piece.text)))
        elif piece.kind == "paragraph":
            label = max(filter(words.startswith, labels), key=len, default="")
            if earlier := next((one for one in unplaced if one_line(one.line) == words), None):
                unplaced.remove(earlier)
            if words:
                prose.append(
                    Paragraph(words[len(label) :].strip(), label, bool(last and (is_spaced or label)), earlier)
                )
        else:
            number = piece.number if piece.kind == "step" else None
            if isinstance(last, Listing) and number == (None if last.start is None else last.start + len(last.items)):
                last.items.append(words)
            else:
                prose.append(Listing([words], number))
        is_spaced = not words
    return prose
