"""An audited document in its own shape, with each claim marked and each finding at the line where its claim ends."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import urldefrag

from agent.document import Block, BlockKind, Page
from bot.presentation.findings import Finding
from bot.presentation.links import web_address
from bot.presentation.text import clean

Value = TypeVar("Value")


class Run(NamedTuple):
    text: str
    address: str | None = None
    finding: Finding | None = None
    """Of the claim that the text is part of."""
    ends: Finding | None = None
    """The same, if the claim ends here."""


class Line(NamedTuple):
    """A table's row. Any other block is one line with one cell."""

    cells: list[list[Run]]
    is_header: bool = False

    @property
    def findings(self) -> list[Finding]:
        return [run.ends for cell in self.cells for run in cell if run.ends]


class MarkedBlock(NamedTuple):
    kind: BlockKind
    lines: list[Line]
    level: int = 0
    marker: str = ""
    """An item's number, which is not in its cell."""

    @property
    def runs(self) -> list[Run]:
        return [run for line in self.lines for cell in line.cells for run in cell]

    @property
    def findings(self) -> list[Finding]:
        return [finding for line in self.lines for finding in line.findings]


class Annotated(NamedTuple):
    blocks: list[MarkedBlock]
    unplaced: list[Finding]
    """Those whose claims are not found in the document. They are listed after it."""


def annotated(document: Page | None, findings: list[Finding]) -> Annotated:
    blocks = list(_Marker(document, findings).blocks()) if document else []
    placed = {finding.number for block in blocks for finding in block.findings}
    return Annotated(blocks, [finding for finding in findings if finding.number not in placed])


def words_of(runs: list[Run]) -> str:
    return "".join(run.text for run in runs)


class _Spans(Generic[Value]):
    """Stretches of a text that do not overlap. Of two that do, the first stays."""

    def __init__(self, spans: list[tuple[int, int, Value]]) -> None:
        self.spans: list[tuple[int, int, Value]] = []
        for start, end, value in sorted(spans, key=lambda span: span[0]):
            if (self.spans[-1][1] if self.spans else 0) <= start < end:
                self.spans.append((start, end, value))

    def at(self, offset: int) -> Value | None:
        index = bisect_right(self.spans, offset, key=lambda span: span[0]) - 1
        return self.spans[index][2] if index >= 0 and offset < self.spans[index][1] else None


class _Marker:
    def __init__(self, document: Page, findings: list[Finding]) -> None:
        self._document, text = document, document.text
        # A claim must end on a character that is shown, not on the tab or line break after it.
        spans = [(one.span[0], text[one.span[0] : one.span[1]], one) for one in findings if one.span]
        self._claims = _Spans([(start, start + len(words.rstrip()), one) for start, words, one in spans])
        # A link within the document would give away its own address, which may be Slack's.
        own = {urldefrag(address).url for url in document.addresses if (address := web_address(url))}
        links = [(anchor.start, anchor.end, web_address(anchor.url)) for anchor in document.anchors]
        self._links = _Spans([link for link in links if link[2] and urldefrag(link[2]).url not in own])
        self._cuts = sorted({at for span in (*self._claims.spans, *self._links.spans) for at in span[:2]})

    def blocks(self) -> Iterator[MarkedBlock]:
        text, bodies = self._document.text, {table.start: table.body for table in self._document.tables}
        for block in self._document.blocks:
            if block.kind == "table":
                yield MarkedBlock("table", self._rows(block, bodies.get(block.start, block.start)))
                continue
            marker = block.marker if text.startswith(block.marker, block.start) else ""
            start = block.start + len(marker)
            if block.kind != "code":
                start = block.end - len(text[start : block.end].lstrip())
            runs = self._runs(start, block.end, keeps_lines=block.kind == "code")
            yield MarkedBlock(block.kind, [Line([runs])], max(block.level, 1), clean(marker))

    def _rows(self, block: Block, body: int) -> list[Line]:
        """All are as wide as the widest."""
        rows, start = [], block.start
        for row in self._document.text[block.start : block.end].split("\n"):
            rows.append(Line([], is_header=start < body))
            for cell in row.split("\t"):
                rows[-1].cells.append(self._runs(start, start + len(cell)))
                start += len(cell) + 1
        width = max(len(line.cells) for line in rows)
        return [line._replace(cells=line.cells + [[]] * (width - len(line.cells))) for line in rows]

    def _runs(self, start: int, end: int, *, keeps_lines: bool = False) -> list[Run]:
        inner = self._cuts[bisect_right(self._cuts, start) : bisect_right(self._cuts, end - 1)]
        runs = []
        for first, last in pairwise([start, *inner, end]) if start < end else ():
            words, finding = clean(self._document.text[first:last]), self._claims.at(first)
            ends = finding if self._claims.at(last) is not finding else None
            runs.append(
                Run(words if keeps_lines else re.sub("[\n\t]", " ", words), self._links.at(first), finding, ends)
            )
        return runs
