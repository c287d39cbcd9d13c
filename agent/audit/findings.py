"""What an audit has found so far."""

from collections.abc import Sequence

from agent.audit.checking import Outcome
from agent.audit.claim import Claim
from agent.audit.judgement import Checked
from agent.audit.later_word import with_later_word
from agent.document import Page
from agent.failure import GaveUp
from agent.report import Report, Unread
from agent.research.reuse import reusable_rows
from agent.research.state import State


class Findings:
    def __init__(self, claims: list[Claim]) -> None:
        self.claims = claims
        self.of: dict[Claim, Checked] = {}
        self.sources: dict[str, Page] = {}
        self.unread: dict[str, Unread] = {}
        self.gave_up: GaveUp | None = None

    @property
    def open(self) -> list[Claim]:
        return [claim for claim in self.claims if claim not in self.of]

    @property
    def progress(self) -> tuple[int, int]:
        return len(self.of), len(self.claims)

    def add(self, claim: Claim, checked: Checked) -> None:
        self.of[claim] = checked

    def add_outcome(self, claims: Sequence[Claim], outcome: Outcome) -> None:
        self.of |= dict(zip(claims, outcome.claims, strict=True))
        self.sources |= {page.url: page for page in outcome.sources}
        self.unread |= {one.url: one for one in outcome.unread}
        self.gave_up = self.gave_up or outcome.gave_up

    def set_against_each_other(self) -> None:
        """One source may take back what another says. It blocks."""
        pages = list(self.sources.values())
        self.of = {claim: with_later_word(claim, checked, pages) for claim, checked in self.of.items()}

    def take_over(self, earlier: Report, state: State) -> None:
        """The findings of an audit that was cut short, but for those whose sources may no longer be used."""
        known = {claim.span: claim for claim in earlier.claims if claim.finding}
        for claim in self.claims:
            old = known.get((claim.start, claim.end))
            if old and (rows := reusable_rows(earlier, old.citations, state)) is not None:
                self.add(claim, Checked(finding=old.finding, reason=old.reason, cited=old.cited, rows=rows))
        cited = {url for claim in self.of for url in claim.sources}
        self.unread |= {one.url: one for one in earlier.unread if one.url in cited}
