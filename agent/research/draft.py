"""An answer as a reasoner proposes it: words and passage numbers, with no quotes and no addresses."""

from typing import Literal

from pydantic import BaseModel

from agent.report import Confidence

Form = Literal["sentence", "paragraph", "bullet", "step", "heading", "assessment", "ground"]


class Cited(BaseModel):
    """Whatever cites passages."""

    passages: list[int] = []
    calculation: str = ""
    unverified: bool = False
    """Set by the checks when no judge could confirm it."""

    @property
    def calculations(self) -> list[str]:
        return [one.strip() for one in self.calculation.split(";") if one.strip()]


class Statement(Cited):
    """With no passages it only connects, heads or judges findings."""

    text: str
    form: Form = "sentence"
    """A `paragraph` begins one. An `assessment` rests on the `ground` statements that follow it."""
    step: int = 0
    """A step keeps its number when an earlier one is left out."""
    code: int = 0
    """The passage whose code is shown beneath it."""
    rival: bool = False
    """The other side of a dispute."""


class DraftCell(Cited):
    subject: str
    aspect: str
    value: str


class DraftRow(Cited):
    values: list[str]


class DraftTable(BaseModel):
    title: str = ""
    section: str = ""
    columns: list[str]
    rows: list[DraftRow]


class DraftPoint(Cited):
    x: str
    y: float


class DraftSeries(BaseModel):
    name: str
    points: list[DraftPoint]


class DraftChart(BaseModel):
    title: str
    section: str = ""
    kind: Literal["line", "bar"] = "line"
    unit: str = ""
    series: list[DraftSeries]


class DraftVerdict(BaseModel):
    claim: str
    supporting: list[int] = []
    contradicting: list[int] = []


class Draft(BaseModel):
    status: Literal["answered", "disputed", "not_found", "unresearched", "clarify"]
    title: str = ""
    short_answer: str | None = None
    statements: list[Statement] = []
    tables: list[DraftTable] = []
    charts: list[DraftChart] = []
    cells: list[DraftCell] = []
    verdicts: list[DraftVerdict] = []
    opening: str = ""
    """Code's own sentence before the findings: that one was retracted, or that the request needs a model."""
    remark: str = ""
    """Words that are not findings: small talk, a clarifying question, an assumption, what was not found."""
    open_questions: list[str] = []
    notes: list[str] = []
    """Added by code, for the reader."""
    left_out: int = 0
    """How many findings the checks took out."""
    standalone_question: str = ""
    related: list[int] = []
    """Further passages to list after the cited ones."""
    retold: bool = False
    """Code is to retell the thread's earlier reports, as `State.intent` asks."""
    earlier_answer: Literal["", "stands", "corrected"] = ""
    """After a challenge, a model's word on the answer that was doubted."""
    extractive: bool = False
    """Its words were cut from the passages by code, so no judge is needed."""
    confidence: Confidence | None = None
    """With the reason and `settled`, given by code only; otherwise they are worked out from the citations."""
    confidence_reason: str = ""
    settled: Literal["sources_agree", "primary_source"] | None = None
    signals: dict[str, float] = {}
    """What the confidence of a keyless answer was worked out from."""

    @property
    def is_researched(self) -> bool:
        return self.status not in ("unresearched", "clarify")

    @property
    def cited_statements(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.passages]

    @property
    def findings(self) -> list[Cited]:
        rows = [row for table in self.tables for row in table.rows]
        points = [point for chart in self.charts for series in chart.series for point in series.points]
        return [finding for finding in [*self.statements, *self.cells, *rows, *points] if finding.passages]

    @property
    def exhibits(self) -> list[DraftTable | DraftChart]:
        return [*self.tables, *self.charts]

    @property
    def is_plain(self) -> bool:
        """A few sentences, of which the first is the answer and the others only add to it."""
        shaped = self.title or self.exhibits or self.cells or self.verdicts
        forms = {statement.form for statement in self.statements[1:]} - {"sentence"}
        return not (shaped or forms) and all(statement.passages for statement in self.statements[:1])

    def grounds_of(self, assessment: Statement) -> list[Statement]:
        start = end = next(n for n, statement in enumerate(self.statements, 1) if statement is assessment)
        while end < len(self.statements) and self.statements[end].form == "ground":
            end += 1
        return self.statements[start:end]
