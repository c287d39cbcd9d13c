"""What came of one part of a question: its finding, and the pages' own words that show it."""

from dataclasses import dataclass, field

from agent.evidence.extractive.finding import Finding
from agent.research.actions import Action
from agent.research.draft import Statement


@dataclass
class Answered:
    finding: Finding
    statements: list[Statement] = field(default_factory=list)
    opening: str = ""
    notes: list[str] = field(default_factory=list)
    wanted: list[Action] = field(default_factory=list)
    """What to do first, if the run may go on. Otherwise the rest stands."""

    @property
    def is_found(self) -> bool:
        return self.finding.status != "not_found"
