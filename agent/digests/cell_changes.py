"""Which cells of a watched comparison changed. A table made again is worded anew, so its pages decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from agent.digests.corrections import NO_ANSWER, differs, is_new
from agent.digests.digest import Story
from agent.digests.figures.condition import Condition
from agent.digests.figures.measures import measures_in
from agent.digests.rereading import still_stands
from agent.digests.subject import Subject
from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.evidence.wording import SAYS_NO, SAYS_YES, current
from agent.report import Cell, Evidence, Matrix, Report, question_of, rows_numbered
from agent.research.compose.evidence_table import CONTEXT_CHARACTERS
from agent.text import letters_and_digits, mentions, terms, unmatched_values
from agent.text.messages import translate

Verdict = Literal["same", "reworded", "changed", "unknown"]


class CellChanges(BaseModel):
    stories: list[Story] = []
    unknown: list[str] = []
    """The cells that had a value, and could be confirmed neither as changed nor as unchanged."""
    table: Report
    """As it now stands. A cell that is unknown or not watched keeps its last value and quotes."""


def watched_cells(matrix: Matrix, subject: Subject) -> list[Cell]:
    rows, columns = subject.rows or matrix.subjects, subject.columns or matrix.aspects
    return [cell for cell in matrix.cells if cell.subject in rows and cell.aspect in columns]


def question_for(report: Report) -> str:
    """The asker's own, unless the table has rows or columns that it does not name."""
    question, matrix = question_of(report), report.matrix
    if not matrix or all(mentions(question, name) for name in [*matrix.subjects, *matrix.aspects]):
        return question
    return f"Compare {', '.join(matrix.subjects)} on {', '.join(matrix.aspects)}. {question}"


async def cell_changes(
    finder: EvidenceFinder,
    subject: Subject,
    old: Report,
    new: Report,
    pages: dict[str, Page],
    superseded: Sequence[Evidence],
) -> CellChanges:
    """`pages` are those that the old table quoted, as they are now."""
    assert old.matrix
    stories, unknown, cells, evidence = [], [], [], list[Evidence]()
    watched, replaced = watched_cells(old.matrix, subject), {(row.url, row.quote) for row in superseded}
    for was in old.matrix.cells:
        now, cell, rows = _counterpart(was, new.matrix), was, rows_numbered(old, was.citations)
        pair = _Pair(was, rows, now, rows_numbered(new, now.citations) if now else [], replaced)
        verdict = await pair.verdict(finder, old, pages) if was in watched else "same"
        if verdict == "unknown":
            unknown.append(pair.name)
        elif now and verdict != "same":
            cell, rows = was.model_copy(update={"status": "found", "value": now.value}), pair.new_rows
            if verdict == "changed" and (not subject.condition or _meets(subject.condition, was.value, now.value)):
                stories.append(pair.story())
        evidence += [row for row in rows if row not in evidence]
        cells.append(cell.model_copy(update={"citations": [evidence.index(row) + 1 for row in rows]}))
    matrix = old.matrix.model_copy(update={"cells": cells})
    # Prose about the table would be out of date, and its citations wrong.
    kept = old.model_dump(
        include={"id", "question", "standalone_question", "private", "question_is_private", "language"}
    )
    table = Report(**kept, status="answered", answer="", matrix=matrix, evidence=evidence, stop_reason=new.stop_reason)
    table = table.model_copy(update={name: getattr(new, name) for name in ("confidence", "reasoner", "usage")})
    return CellChanges(stories=stories, unknown=unknown, table=table)


def _counterpart(cell: Cell, matrix: Matrix | None) -> Cell | None:
    """A model may write "API rate limit" for "API limits"."""

    def is_alike(one: str, other: str) -> bool:
        own, others = set(terms(one)), set(terms(other))
        return bool(own and others) and (own <= others or others <= own)

    def matching(name: str, names: list[str]) -> str | None:
        found = [one for one in names if letters_and_digits(one) == letters_and_digits(name)]
        found = found or [one for one in names if is_alike(one, name)]
        return found[0] if len(found) == 1 else None

    if matrix is None:
        return None
    place = matching(cell.subject, matrix.subjects), matching(cell.aspect, matrix.aspects)
    return next((one for one in matrix.cells if (one.subject, one.aspect) == place and one.status == "found"), None)


@dataclass(frozen=True)
class _Pair:
    """One cell, then and now."""

    old: Cell
    old_rows: list[Evidence]
    new: Cell | None
    new_rows: list[Evidence]
    replaced: set[tuple[str, str]]
    """Quotes that an earlier change overtook. Two undated pages would otherwise take turns."""

    @property
    def name(self) -> str:
        return f"{self.old.subject}: {self.old.aspect}"

    async def verdict(self, finder: EvidenceFinder, report: Report, pages: dict[str, Page]) -> Verdict:
        if self.old.status != "found":
            return "changed" if self.new and any(is_new(row, report) for row in self.new_rows) else "same"
        standing = [still_stands(row, pages) for row in self.old_rows if row.kind == "quote"]
        stands = bool(standing) and all(standing)
        if self.new is None:
            return "same" if stands else "unknown"
        if stands:
            is_overtaken = any(map(self._is_later, self.new_rows)) and await self._conflicts(finder)
            return "changed" if is_overtaken or self._has_grown() else "same"
        is_edited = False in standing and bool({row.url for row in self.old_rows} & {row.url for row in self.new_rows})
        if is_edited:
            return "changed" if await self._differs(finder) else "reworded"
        if not await differs(finder, self.name, self.old.value, self.new.value):
            return "reworded" if False in standing else "same"
        own = report.model_copy(update={"evidence": self.old_rows})
        is_fresh = any(is_new(row, own) and (row.url, row.quote) not in self.replaced for row in self.new_rows)
        # While its own page cannot be read, another page's other value proves nothing unless it is the later word.
        return (
            "changed"
            if is_fresh and (False in standing or not standing or any(map(self._is_later, self.new_rows)))
            else "unknown"
        )

    def story(self) -> Story:
        assert self.new
        known = {(row.url, row.quote) for row in self.old_rows}
        rows = [row for row in self.new_rows if (row.url, row.quote) not in known] or self.new_rows
        before = self.old.value or translate(NO_ANSWER)
        url = rows[0].url if rows else ""
        return Story(kind="correction", url=url, title=self.name, line=self.new.value, before=before, evidence=rows[:4])

    def _is_later(self, row: Evidence) -> bool:
        days = [one.published for one in self.old_rows if one.published]
        is_elsewhere = all(one.url != row.url for one in self.old_rows)
        return is_elsewhere and bool(row.published and days and row.published > max(days))

    async def _conflicts(self, finder: EvidenceFinder) -> bool:
        assert self.new
        was, now = self.old.value, self.new.value
        if unmatched_values(was, [now]) and unmatched_values(now, [was]):
            return True
        return await finder.check(f"{self.name}: {was}.", f"{self.name}: {now}.") == "refuted"

    def _has_grown(self) -> bool:
        """By a quote that was not there before, and stands so near an old one that it would have been seen."""
        assert self.new
        if set(terms(self.new.value)) <= set(terms(self.old.value)):
            return False
        return any(
            row.url == old.url and row.quote not in _context(self.old_rows) and _is_beside(row, old)
            for row in self.new_rows
            for old in self.old_rows
        )

    async def _differs(self, finder: EvidenceFinder) -> bool:
        """Its page was edited. A figure that only one wording has counts if the other's page lacked it too."""
        assert self.new
        was, now = _marks(self.old_rows), _marks(self.new_rows)
        if any(was[place] != now[place] for place in was.keys() & now.keys()):
            return True
        old, new = _figures(self.old.value), _figures(self.new.value)
        gone, come = old - new, new - old
        if (gone and come) or gone - _figures(_context(self.new_rows)) or come - _figures(_context(self.old_rows)):
            return True
        if old and new:
            periods = [
                {one.dimension.period for one in measures_in(cell.value)} - {""} for cell in (self.old, self.new)
            ]
            return all(periods) and periods[0].isdisjoint(periods[1])
        return await differs(finder, self.name, self.old.value, self.new.value)


def _is_beside(row: Evidence, old: Evidence) -> bool:
    """It holds the old quote, or lies within the surroundings that were kept with that."""
    text = f"{row.before}{row.quote}{row.after}"
    at, start = text.find(old.quote), len(row.before)
    return at >= 0 and max(at - start, start + len(row.quote) - at - len(old.quote)) <= CONTEXT_CHARACTERS


def _context(rows: list[Evidence]) -> str:
    return "\n".join(current(f"{row.before}{row.quote}{row.after}") for row in rows)


def _figures(text: str) -> set[tuple[Decimal, str]]:
    return {
        (one.value, "USD" if one.dimension.currency == "$" else one.dimension.currency) for one in measures_in(text)
    }


def _marks(rows: list[Evidence]) -> dict[tuple[str, str, str], object]:
    """What each quoted cell of a page's table says: yes, no, or its figures."""
    marks: dict[tuple[str, str, str], object] = {}
    for url, row in ((one.url, row) for one in rows for row in one.rows):
        for cell in row.cells:
            value = current(cell.value)
            is_no = not value or bool(SAYS_NO.match(value))
            marks[url, row.name, cell.column] = (
                "yes" if SAYS_YES.match(value) else "no" if is_no else _figures(value) or "yes"
            )
    return marks


def _meets(condition: Condition, old: str, new: str) -> bool:
    """Whether one of the cell's figures has now crossed the threshold, or moved by enough."""
    was, now = ([m.value for m in measures_in(text) if condition.sought.admits(m.dimension)] for text in (old, new))
    if len(was) != len(now):
        was, now = [value for value in was if value not in now], [value for value in now if value not in was]
    if condition.is_threshold and any(condition.is_met(value, value) for value in now[len(was) :]):
        return True
    return any(
        condition.is_met(value, before) and not condition.is_met(before, before)
        for before, value in zip(was, now, strict=False)
    )
