"""The outcome of research. Every text in it is plain: whoever displays it must escape it."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from agent.passage import EvidenceKind, SourceType

MAX_SHORT_ANSWER = 80
ATTACHED = "attached file"
"""The label of evidence from an attachment."""
SOURCE_FIELDS = {"url", "title", "kind", "authors", "published", "page_number", "place", "retrieved_at"}
"""What a `Passage` and its row of `Evidence` have in common."""

Status = Literal["answered", "disputed", "not_found", "unresearched", "failed"]
Confidence = Literal["high", "medium", "low"]
RISING_CONFIDENCE = ("low", "medium", "high")
Stance = Literal["supports", "contradicts"]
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


class Section(BaseModel):
    heading: str
    text: str


class HeldSearch(BaseModel):
    query: str
    details: list[str]
    """Its names and figures that are known only from private text."""


class Report(BaseModel):
    """Citations, as `[n]` in a text or as a number in a list, count from 1 in `evidence`."""

    id: str = ""
    question: str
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
    """The verdicts of a fact check."""
    sections: list[Section] = []
    """The body of a deep report; `answer` is then its summary."""
    open_questions: list[str] = []
    held: list[HeldSearch] = []
    """Searches that were not sent, and that the asker may allow."""
    private: bool = False
    """The run saw private text, so the report's own words may hold some."""
    question_is_private: bool = False
