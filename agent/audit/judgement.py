"""What a judge makes of one claim."""

from pydantic import BaseModel

from agent.passage import Passage
from agent.report import AuditFinding, Evidence


class Judgement(BaseModel):
    finding: AuditFinding | None
    """None if the statement turned out to claim nothing."""
    passages: list[Passage] = []
    """The one that decides it comes first."""
    reason: str = ""
    claimed: str = ""
    found: str = ""
    """With `claimed`: the figure or name in which the source and the document differ."""
    is_taken_back: bool = False
    """Its first passage is a later word against it, though the others bear it out."""
    is_final: bool = False
    """Its other sources could not change it, as when the one that bore it out has dropped it."""


class Checked(Judgement):
    rows: list[Evidence] = []
    """One for each passage."""
    cited: str | None = None
