"""The table of evidence. Code fills in every quote, link and date from the passage that a number stands for."""

from collections.abc import Sequence
from typing import Any

from agent.document import Declared, Page
from agent.evidence.links import link_to
from agent.evidence.reliability import in_library
from agent.evidence.timing import is_old
from agent.passage import MAX_QUOTE, QUOTABLE, SCREENSHOT, Passage
from agent.report import CONTEXT, SOURCE_FIELDS, Evidence, Stance
from agent.research.checks.figures import figure_problem, worked
from agent.research.compose.library_marks import source_marks
from agent.research.draft import Cited, Draft, Statement
from agent.research.state import State
from agent.text import shortened, terms
from agent.text.messages import translatable, translate

CONTEXT_CHARACTERS = 300


class EvidenceTable:
    def __init__(self, state: State, draft: Draft | None = None) -> None:
        self.rows: list[Evidence] = []
        self._marks = source_marks(draft, state) if draft else []
        self._state = state

    def cite(self, passages: list[int], claim: str, stance: Stance = "supports") -> list[int]:
        return [self._add(self._row(self._state.passage(number), claim, stance)) for number in passages]

    def add_context(self, passages: list[int], max_rows: int) -> None:
        """Relevant passages that no sentence cites."""
        for passage in map(self._state.passage, passages):
            is_listed = any((row.url, row.quote) == (passage.own_url, passage.text) for row in self.rows)
            if len(self.rows) < max_rows and not is_listed and passage.kind in QUOTABLE:
                row = self._row(passage, "Related to the question", "supports")
                self._add(row.model_copy(update={"labels": [*row.labels, CONTEXT]}))

    def cite_again(self, row: Evidence) -> int:
        """A row of an earlier report."""
        known = next((p for p in self._state.passages if (p.url, p.text) == (row.url, row.quote)), None)
        return self._add(row.model_copy(update={"origin": known.origin}) if known else row)

    def cite_finding(
        self, finding: Cited, claim: str, stance: Stance = "supports", grounds: Sequence[int] = ()
    ) -> tuple[list[str], list[int]]:
        """Adds a finding's rows. Gives the caveats to put after its words, and the rows to cite.

        An assessment cites nothing, so its calculations go back to the passages of its `grounds`.
        """
        rows, passages = self.cite(finding.passages, claim, stance), list(map(self._state.passage, finding.passages))
        caveats = [translate("(unverified)")] * finding.unverified
        caveats += [
            translate("(seen in a screenshot)") if p.text == SCREENSHOT else translate("(seen in a picture)")
            for p in passages
            if p.kind == "seen"
        ][:1]
        if finding.calculations and (sources := passages or list(map(self._state.passage, grounds))):
            rows += self._add_calculations(finding, claim, sources, stance)
        caveats += [translate("(calculated)")] * any(self.rows[number - 1].kind == "derived" for number in rows)
        return caveats + [mark for marked, mark in self._marks if marked is finding], rows

    def sentence(self, statement: Statement, most_marks: int, grounds: Sequence[int] = ()) -> str:
        caveats, rows = self.cite_finding(
            statement, statement.text, "contradicts" if statement.rival else "supports", grounds
        )
        marks = "".join(f"[{number}]" for number in self._rows_to_mark(statement, rows, most_marks))
        words = statement.text.rstrip()
        stop = words[-1] if words[-1] in ".。:：" and not words.endswith(("..", "U.S.", "Inc.")) else ""
        return " ".join(filter(None, [words.removesuffix(stop), *caveats, marks])) + stop

    def show_code(self, number: int, code: str) -> None:
        passage = self._state.passage(number)
        for row in self.rows:
            if (row.url, row.quote) == (passage.own_url, passage.text):
                row.code = code

    def _add_calculations(self, finding: Cited, claim: str, sources: list[Passage], stance: Stance) -> list[int]:
        sums, inputs = worked(finding.calculations), set(terms(finding.calculation))
        row = self._row(max(sources, key=lambda passage: len(inputs & set(terms(passage.text)))), claim, stance)
        derived = {"kind": "derived", "link": row.url, "before": "", "after": "", "heading": "", "rows": []}
        quotes = [joined] if len(joined := "; ".join(sums)) <= MAX_QUOTE else sums
        return [self._add(row.model_copy(update=derived | {"quote": quote})) for quote in quotes]

    def _rows_to_mark(self, statement: Statement, rows: list[int], most: int) -> list[int]:
        """A few of those that agree, one of each origin first. All, if the figures need them."""
        if statement.calculation:
            return list(dict.fromkeys(rows))
        firsts = {self.rows[n - 1].origin: n for n in reversed(rows)}.values()
        few = sorted(set(sorted(rows, key=lambda n: n not in firsts)[:most]))
        if len(rows) <= most:
            return few
        passages = [self._state.passage(n) for n, row in zip(statement.passages, rows, strict=True) if row in few]
        return sorted(set(rows)) if figure_problem(statement.text, passages, [], []) else few

    def _add(self, row: Evidence) -> int:
        for number, listed in enumerate(self.rows, 1):
            if (listed.url, listed.quote, listed.stance, listed.heading) == (
                row.url,
                row.quote,
                row.stance,
                row.heading,
            ):
                return number
        self.rows.append(row.model_copy(update={"private": row.private or self._state.is_private(row.url)}))
        return len(self.rows)

    def _row(self, passage: Passage, claim: str, stance: Stance) -> Evidence:
        state = self._state
        row = row_for(passage, state.page(passage.url), claim, stance)
        row.labels += [translatable("old")] * is_old(state.question, passage.published, state.today)
        return row


def row_for(passage: Passage, page: Page | None, claim: str, stance: Stance) -> Evidence:
    before, after = _context(passage, page.text if page else "")
    rating, declared = passage.rating, page.declared if page else Declared()
    source: dict[str, Any] = {name: getattr(passage, name) for name in SOURCE_FIELDS}
    return Evidence(
        claim=claim,
        quote=shortened(claim, MAX_QUOTE) if passage.kind == "seen" else passage.text,
        link=link_to(passage),
        source_type=rating.source_type,
        reliability=rating.reliability,
        reliability_reason=rating.reason,
        labels=list(rating.labels),
        origin=passage.origin or 1,
        stance=stance,
        before=before,
        after=after,
        private=bool(page and page.private),
        modified=declared.modified if in_library(passage) else None,
        doi=declared.doi,
        journal=declared.journal,
        **source | {"url": passage.own_url},
    )


def _context(passage: Passage, text: str) -> tuple[str, str]:
    start = passage.start if text.startswith(passage.text, passage.start) else text.find(passage.text)
    if start < 0 or passage.kind not in QUOTABLE:
        return "", ""
    end = start + len(passage.text)
    return text[max(0, start - CONTEXT_CHARACTERS) : start], text[end : end + CONTEXT_CHARACTERS]
