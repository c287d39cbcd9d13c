"""Has a language model judge claims against their sources. It cites numbers, and code checks what it can."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from agent.audit.claim import Claim
from agent.audit.details import details_in
from agent.audit.judgement import Judgement
from agent.audit.statements import Matches, statements_on
from agent.document import Page
from agent.evidence.cutting import cut_for_reading
from agent.evidence.finder import EvidenceFinder
from agent.evidence.wording import labelled
from agent.llm.chat import Chat
from agent.llm.metering import Meter
from agent.llm.prompts import render
from agent.llm.structured import ask_for
from agent.passage import Passage
from agent.research.checks.figures import evidence_text, figure_problem
from agent.text import normalized, one_line, shortened, unmatched_values, without_addresses, without_markers
from agent.text.messages import current_language, translate

MOST_QUOTED, RANKED = 4, 6
LONGEST_REASON = 300
CONVERSIONS = "7, 12, 24, 52, 60, 100, 365, 1000"
"""Figures that a calculation may bring in."""
OPENING = 2
"""Passages, which say what a page is and whether it has been withdrawn."""


class _Entry(BaseModel):
    id: int
    passages: list[int] = Field(description="The few that decide it, the most telling first. None for not_on_page.")
    calculation: str = Field(
        description="Only for a figure of the claim that follows from the sources' figures without standing there, "
        "with ; between several: 21/7; 45/120*100. Otherwise empty."
    )
    reason: str = Field(
        description="For partly and contradicted, one short sentence for the document's reader on what is missing or "
        "what the source says instead, with no passage numbers. Otherwise empty."
    )
    finding: Literal["holds", "partly", "contradicted", "not_on_page", "no_claim"]


class Entries(BaseModel):
    entries: list[_Entry]


class Facts(BaseModel):
    facts: list[int] = Field(description="The id of each statement of fact.")


class _Shown(NamedTuple):
    page: Page
    is_whole: bool
    passages: list[tuple[int, str]]


@dataclass(frozen=True)
class ModelJudge:
    chat: Chat
    finder: EvidenceFinder
    today: date
    room: int
    """How many bytes of its sources one request may hold."""

    async def judge(self, claims: Sequence[Claim], pages: Sequence[Page], meter: Meter) -> list[Judgement | None]:
        """None for a claim that it gave no usable entry. Raises ModelError."""
        passages: list[Passage] = []
        shown = []
        for page in pages:
            is_whole = len(page.text.encode()) <= self.room // len(pages)
            own = await (
                asyncio.to_thread(cut_for_reading, page, 0, len(page.text))
                if is_whole
                else self._closest(claims, page, self.room // len(pages))
            )
            lines = [f"({one.heading}) {labelled(one)}" if one.heading else labelled(one) for one in own]
            shown.append(_Shown(page, is_whole, list(enumerate(lines, len(passages) + 1))))
            passages += own
        prompt = render(
            __package__, "claims", sources=shown, claims=claims, today=self.today, language=current_language()
        )
        entries = {entry.id: entry for entry in (await ask_for(Entries, prompt, self.chat, meter)).entries}
        return [
            _checked(entries[number], claim, passages) if number in entries else None
            for number, claim in enumerate(claims, 1)
        ]

    async def _closest(self, claims: Sequence[Claim], page: Page, room: int) -> list[Passage]:
        """Each claim's best in turn, by meaning and by words, with those that follow, as far as there is room."""
        statements = await asyncio.to_thread(statements_on, page, claims)
        lists = [[one.passage for one in statements[:OPENING]]]
        for claim in claims:
            goal = " ".join([*claim.place[-1:], claim.text])
            lists.append(await self.finder.best_passages(goal, [page], self.today, RANKED))
            matches = await asyncio.to_thread(Matches, claim, statements)
            covering = matches.covering(matches.best[:1], MOST_QUOTED) if statements else []
            lists.append([one.passage for best in [*covering, *matches.best[:40]] for one in (best, *best.beside)])
        kept: list[Passage] = []
        for passage in (each[n] for n in range(max(map(len, lists))) for each in lists if n < len(each)):
            if not any(one.start <= passage.start and passage.end <= one.end for one in kept):
                room -= len(f"{passage.heading} {labelled(passage)}".encode())
                if room < 0 and len(kept) >= len(lists):
                    break
                kept.append(passage)
        return sorted(kept, key=lambda passage: passage.start)


def _checked(entry: _Entry, claim: Claim, shown: list[Passage]) -> Judgement | None:
    if entry.finding in ("no_claim", "not_on_page"):
        return Judgement(finding=None if entry.finding == "no_claim" else "not_on_page")
    passages = [shown[number - 1] for number in dict.fromkeys(entry.passages) if 1 <= number <= len(shown)]
    if not passages:
        return None
    reason = shortened(one_line(without_markers(without_addresses(entry.reason))), LONGEST_REASON)
    given = [claim.text, *claim.place, *map(evidence_text, passages)]
    reason = "" if entry.finding == "holds" or unmatched_values(reason, given) else reason
    calculations = [one.strip() for one in entry.calculation.split(";") if one.strip()]
    if entry.finding == "holds" and figure_problem(claim.text, passages, calculations, [CONVERSIONS]):
        if not unmatched_values(claim.text, list(map(evidence_text, passages))):
            return None  # Its figures are there, but in another row or with another sign.
        # A year or a version often stands elsewhere on the page.
        everything, details = "\n".join(map(evidence_text, shown)), details_in(normalized("NFKC", claim.text))
        if missing := [one.text for one in details if one.value and not one.is_among(everything)]:
            reason = translate("I did not find {details} on the page.", details=", ".join(missing))
            return Judgement(finding="partly", passages=passages[:MOST_QUOTED], reason=reason)
    return Judgement(finding=entry.finding, passages=passages[:MOST_QUOTED], reason=reason)


def facts_prompt(claims: Sequence[Claim]) -> str:
    return render(__package__, "facts", claims=claims)
