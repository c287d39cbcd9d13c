"""The outcome of research. Every text in it is plain: whoever displays it must escape it.

`answer` and the sections may hold lists, numbered steps and fenced code, as `agent.text.layout` reads them.
"""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from agent.document import Page
from agent.passage import EvidenceKind, SourceType
from agent.table import Row

MAX_SHORT_ANSWER = 80
ATTACHED = "attached file"
"""The label of evidence from an attachment."""
CONTEXT = "context"
"""The label of a row that bears on the question, but that nothing in the report cites."""
SOURCE_FIELDS = {"url", "title", "kind", "authors", "published", "page_number", "place", "retrieved_at"}
SOURCE_FIELDS |= {"heading", "rows"}
"""What a `Passage` and its row of `Evidence` have in common."""

Status = Literal["answered", "disputed", "not_found", "unresearched", "failed"]
Confidence = Literal["high", "medium", "low"]
RISING_CONFIDENCE: tuple[Confidence, ...] = ("low", "medium", "high")
Stance = Literal["supports", "contradicts"]
Purpose = Literal["research", "challenge", "rewrite", "recap", "recall", "audit"]
AuditFinding = Literal["holds", "partly", "contradicted", "not_on_page", "unreadable", "uncited"]
FAULTS: tuple[AuditFinding, ...] = ("contradicted", "not_on_page", "partly")
"""The findings that count against a document, worst first."""
StopReason = Literal[
    "sources_agree",
    "primary_source",
    "no_progress",
    "reasoner_finished",
    "no_research_needed",
    "needs_clarification",
    "needs_permission",
    "step_limit",
    "search_limit",
    "time_limit",
    "cost_limit",
    "budget_spent",
    "stopped",
    "search_failed",
    "error",
]
LIMIT_ENDINGS: frozenset[StopReason] = frozenset({"step_limit", "search_limit", "time_limit", "cost_limit"})
"""Endings after which a run can be continued."""


class Evidence(BaseModel):
    claim: str
    quote: str
    """One unbroken span of the page. For `derived` it is the calculation, for `seen` what the model saw."""
    url: str
    title: str = ""
    kind: EvidenceKind = "quote"
    authors: list[str] = []
    published: date | None = None
    modified: date | None = None
    """The day on which a file of the team's library was last changed. It may say nothing of its content's age."""
    source_type: SourceType = "other"
    reliability: float = 0.5
    origin: int = 1
    stance: Stance = "supports"
    link: str = ""
    """Opens the page at the quote."""
    reliability_reason: str = ""
    labels: list[str] = []
    """Caveats such as "preprint", "abstract only", "satire", "old"."""
    page_number: int | None = None
    place: str = ""
    """The sheet or slide that the quote is on."""
    heading: str = ""
    """The section, card, caption and unit that the quote stands under."""
    rows: list[Row] = []
    """If the quote is from a table, its cells with their headers."""
    code: str = ""
    """The whole block of code that the quote is part of, if the answer shows it."""
    doi: str = ""
    journal: str = ""
    retrieved_at: datetime | None = None
    before: str = ""
    after: str = ""
    """With `before`, the page's text around the quote."""
    private: bool = False
    """It is from an attachment, a forwarded message, an internal page or the team's documents."""


class Unread(BaseModel):
    url: str
    reason: str


class Usage(BaseModel):
    searches: int = 0
    steps: int = 0
    pages: int = 0
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
    model_calls: int = 0


CellStatus = Literal["found", "not found", "could not read", "not checked: limit reached"]


class Cell(BaseModel):
    subject: str
    aspect: str
    status: CellStatus
    value: str = ""
    citations: list[int] = []


class Matrix(BaseModel):
    subjects: list[str]
    aspects: list[str]
    cells: list[Cell]
    """One for each subject and aspect."""


class CheckedClaim(BaseModel):
    claim: str
    verdict: Literal["supported", "refuted", "disputed", "unsupported", "not checked"]
    citations: list[int] = []
    cited: str | None = None
    """In an audit, the address that the document gives for it."""
    finding: AuditFinding | None = None
    """In an audit, unless it ended before this claim. The first of `citations` is the quote that decides it."""
    reason: str = ""
    """For the finding, in a sentence."""
    span: tuple[int, int] | None = None
    """Where it stands in the text of the report's `document`."""


class Section(BaseModel):
    heading: str
    text: str


class AnswerRow(BaseModel):
    values: list[str]
    """One for each column, empty where nothing was found."""
    citations: list[int] = []


class AnswerTable(BaseModel):
    title: str = ""
    columns: list[str]
    rows: list[AnswerRow]
    section: str = ""
    """The heading of the section whose text it follows; empty for the answer's."""


class Point(BaseModel):
    x: str
    y: float
    citations: list[int] = []


class Series(BaseModel):
    name: str
    points: list[Point]
    """It may lack one for an x that other series have."""


class Chart(BaseModel):
    title: str
    unit: str = ""
    kind: Literal["line", "bar"] = "line"
    series: list[Series]
    section: str = ""
    """As a table's."""
    caveat: str = ""
    """To show with it, such as "(calculated)"."""


class Assessment(BaseModel):
    """The model's own judgement. In the text it is a paragraph that begins with `label`, and then its grounds."""

    label: str
    text: str
    rests_on: list[str]
    """The checked findings, with their citations."""


class HeldSearch(BaseModel):
    query: str
    details: list[str]
    """Its names and figures that are known only from private text."""


class EarlierAnswer(BaseModel):
    """A report of the same channel that this one recalls, or whose question it answers again."""

    run_id: str
    link: str = ""
    """To its thread in Slack."""
    day: date
    line: str
    """For the reader: its question and age, or what has changed since. A recall's answer may have it as a heading."""


class Report(BaseModel):
    """Citations, as `[n]` in a text or as a number in a list, count from 1 in `evidence`."""

    id: str = ""
    question: str
    title: str = ""
    """Of a brief or an email. Otherwise the question serves."""
    status: Status
    short_answer: str | None = None
    answer: str
    confidence: Confidence = "low"
    evidence: list[Evidence] = []
    """Best first."""
    unread: list[Unread] = []
    stop_reason: StopReason
    usage: Usage = Usage()
    confidence_reason: str = ""
    """One line, such as "3 independent sources, newest 2 days old"."""
    standalone_question: str = ""
    """A follow-up reworded so that it can be asked again without its thread."""
    reasoner: str = "local"
    """The model's name, or "local"."""
    notes: list[str] = []
    """Sentences the reader must see: a limit that was hit, an assumption, a fallback."""
    searched: list[str] = []
    steered_by: list[str] = []
    """What the asker added during the run, as far as the reasoner saw it."""
    matrix: Matrix | None = None
    claims: list[CheckedClaim] = []
    """The verdicts of a fact check, or the findings of an audit."""
    document: Page | None = None
    """What an audit examined."""
    sections: list[Section] = []
    """The body of a long report; `answer` is then its summary."""
    tables: list[AnswerTable] = []
    charts: list[Chart] = []
    assessments: list[Assessment] = []
    open_questions: list[str] = []
    held: list[HeldSearch] = []
    """Searches that were not sent, and that the asker may allow."""
    private: bool = False
    """The run saw private text, so the report's own words may hold some."""
    question_is_private: bool = False
    kept_from_model: bool = False
    """Its words, or those that it was made from, were not to be shown to a language model."""
    from_internal_document: bool = False
    """It audits a document on an internal host, or retells such an audit. No row of evidence need show that."""
    from_audits: Literal["none", "some", "all"] = "none"
    """How many of the reports that it recalls or retells are audits."""
    purpose: Purpose = "research"
    """A challenge researched an earlier question again. A rewrite and a recap only retell what the thread holds."""
    earlier: list[EarlierAnswer] = []
    """Never evidence. A recall, and a retelling of one, is made from these; research only points to one."""
    language: str = "en"
    """The asker's, in which the report is labelled wherever it is shown."""
    posted_on: date | None = None
    """The day of a digest, when it is part of a request's history."""


def question_of(report: Report) -> str:
    """In words that can be asked again without the thread."""
    return report.standalone_question or report.question


def rows_numbered(report: Report, citations: Iterable[int]) -> list[Evidence]:
    """A number that no row has is passed over."""
    return [report.evidence[number - 1] for number in citations if 1 <= number <= len(report.evidence)]


def cited_evidence(report: Report) -> list[Evidence]:
    return [row for row in report.evidence if CONTEXT not in row.labels]


def has_confidence(report: Report) -> bool:
    """An audit has a finding for each claim instead, so its `confidence` means nothing."""
    return report.purpose != "audit" and report.from_audits != "all"


def least_confidence(reports: Iterable[Report]) -> Confidence | None:
    """None if none of them has one."""
    return min((one.confidence for one in reports if has_confidence(one)), key=RISING_CONFIDENCE.index, default=None)
