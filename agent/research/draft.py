"""An answer as a reasoner proposes it: words and passage numbers, with no quotes and no addresses."""

from typing import Literal

from pydantic import BaseModel

from agent.report import Confidence


class Statement(BaseModel):
    text: str
    passages: list[int] = []
    rival: bool = False
    """The other side of a dispute."""
    calculation: str = ""
    section: str = ""
    unverified: bool = False
    """Set by the checks when no judge could confirm it."""


class DraftCell(BaseModel):
    subject: str
    aspect: str
    value: str
    passages: list[int] = []
    calculation: str = ""
    unverified: bool = False


class DraftVerdict(BaseModel):
    claim: str
    supporting: list[int] = []
    contradicting: list[int] = []


class Draft(BaseModel):
    status: Literal["answered", "disputed", "not_found", "unresearched", "clarify"]
    short_answer: str | None = None
    statements: list[Statement] = []
    cells: list[DraftCell] = []
    verdicts: list[DraftVerdict] = []
    remark: str = ""
    """Words that are not findings: small talk, a clarifying question, an assumption, what was not found."""
    open_questions: list[str] = []
    notes: list[str] = []
    """Added by code, for the reader."""
    standalone_question: str = ""
    related: list[int] = []
    """Further passages to list after the cited ones."""
    extractive: bool = False
    """Its words were cut from the passages by code, so no judge is needed."""
    confidence: Confidence | None = None
    """With the reason and `settled`, given by code only; otherwise they are worked out from the citations."""
    confidence_reason: str = ""
    settled: Literal["sources_agree", "primary_source"] | None = None

    @property
    def is_researched(self) -> bool:
        return self.status not in ("unresearched", "clarify")
