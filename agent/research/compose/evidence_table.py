"""The table of evidence. Code fills in every quote, link and date from the passage that a number stands for."""

from agent.evidence.links import link_to
from agent.evidence.timing import is_old
from agent.passage import MAX_QUOTE, Passage
from agent.report import SOURCE_FIELDS, Evidence, Stance
from agent.research.draft import DraftCell, Statement
from agent.research.messages import translate
from agent.research.state import State
from agent.text import evaluate, format_number, shortened

CONTEXT_CHARACTERS = 300
MARKERS_PER_SENTENCE = 3


class EvidenceTable:
    def __init__(self, state: State) -> None:
        self.rows: list[Evidence] = []
        self._state = state

    def cite(self, passages: list[int], claim: str, stance: Stance = "supports") -> list[int]:
        return [self._add(self._row(self._state.passage(number), claim, stance)) for number in passages]

    def add_context(self, passages: list[int], max_rows: int) -> None:
        """Relevant passages that no sentence cites."""
        for passage in map(self._state.passage, passages):
            is_listed = any(
                (row.url, row.quote) == (passage.found_at or passage.url, passage.text) for row in self.rows
            )
            if len(self.rows) < max_rows and not is_listed and passage.kind != "seen":
                row = self._row(passage, "Related to the question", "supports")
                self._add(row.model_copy(update={"labels": [*row.labels, "context"]}))

    def cite_again(self, row: Evidence) -> int:
        """A row of an earlier report."""
        known = next((p for p in self._state.passages if (p.url, p.text) == (row.url, row.quote)), None)
        return self._add(row.model_copy(update={"origin": known.origin}) if known else row)

    def cite_finding(
        self, finding: Statement | DraftCell, claim: str, stance: Stance = "supports"
    ) -> tuple[str, list[int]]:
        """Adds a finding's rows. Gives the caveats to put after its words, and the rows to cite."""
        rows = self.cite(finding.passages, claim, stance)
        caveats = ["unverified"] * finding.unverified + ["seen"] * any(self.rows[n - 1].kind == "seen" for n in rows)
        if finding.calculation:
            worked = f"{finding.calculation} = {format_number(evaluate(finding.calculation))}"
            first = self.rows[rows[0] - 1]
            derived = {"kind": "derived", "quote": worked, "claim": claim, "link": first.url, "before": "", "after": ""}
            rows.append(self._add(first.model_copy(update=derived)))
            caveats.append("derived")
        return "".join(f" {translate(caveat, self._state.question)}" for caveat in caveats), rows

    def sentence(self, statement: Statement) -> str:
        caveats, rows = self.cite_finding(statement, statement.text, "contradicts" if statement.rival else "supports")
        shown = rows if statement.calculation else self._rows_to_mark(rows)
        words = statement.text.rstrip()
        stop = words[-1] if words[-1] in ".。" and not words.endswith(("..", "U.S.", "Inc.")) else ""
        return f"{words.removesuffix(stop)}{caveats} {''.join(f'[{n}]' for n in shown)}{stop}"

    def _rows_to_mark(self, rows: list[int]) -> list[int]:
        """The few to mark in the text: one of each origin first."""
        firsts = {self.rows[n - 1].origin: n for n in reversed(rows)}.values()
        return sorted(sorted(rows, key=lambda n: n not in firsts)[:MARKERS_PER_SENTENCE])

    def _add(self, row: Evidence) -> int:
        for number, listed in enumerate(self.rows, 1):
            if (listed.url, listed.quote, listed.stance) == (row.url, row.quote, row.stance):
                return number
        self.rows.append(row.model_copy(update={"private": row.private or self._state.is_private(row.url)}))
        return len(self.rows)

    def _row(self, passage: Passage, claim: str, stance: Stance) -> Evidence:
        state, rating, is_seen = self._state, passage.rating, passage.kind == "seen"
        before, after = self._context(passage)
        return Evidence(
            claim=claim,
            quote=shortened(claim, MAX_QUOTE) if is_seen else passage.text,
            link=passage.url if is_seen else link_to(passage),
            source_type=rating.source_type,
            reliability=rating.reliability,
            reliability_reason=rating.reason,
            labels=rating.labels + ["old"] * is_old(state.question, passage.published, state.today),
            origin=passage.origin or 1,
            stance=stance,
            before=before,
            after=after,
            private=state.is_private(passage.url),
            **passage.model_dump(include=SOURCE_FIELDS) | {"url": passage.found_at or passage.url},
        )

    def _context(self, passage: Passage) -> tuple[str, str]:
        page = self._state.page(passage.url)
        text = page.text if page else ""
        start = passage.start if text.startswith(passage.text, passage.start) else text.find(passage.text)
        if start < 0:
            return "", ""
        end = start + len(passage.text)
        return text[max(0, start - CONTEXT_CHARACTERS) : start], text[end : end + CONTEXT_CHARACTERS]
