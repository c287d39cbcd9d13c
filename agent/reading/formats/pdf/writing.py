"""Hands the parts to the builder, and notes where each page begins."""

from dataclasses import replace
from itertools import accumulate

from agent.reading.builder import PageBuilder
from agent.reading.formats.pdf.hyphens import Joiner
from agent.reading.formats.pdf.parts import Paragraph, Part, Tabular
from agent.reading.formats.pdf.wording import CAPTION
from agent.reading.grid import unit_in
from agent.text import one_line

_LONGEST_CAPTION = 300


class Writer:
    def __init__(self, joiner: Joiner) -> None:
        self.builder = PageBuilder()
        self._joiner = joiner
        self._starts: list[int] = []
        self._indents: list[float] = []

    def write(self, parts: list[Part]) -> None:
        captions = _captions(parts)
        taken = {paragraph for paragraphs in captions.values() for paragraph in paragraphs}
        for part in parts:
            if isinstance(part, Tabular):
                self._table(part, captions.get(part, []))
            elif part not in taken:
                self._paragraph(part)

    def page_starts(self, pages: int) -> list[int]:
        """A page without text begins where the next does."""
        end = max(self.builder.offset - 1, 0)
        return [min(start, end) for start in self._starts] + [end] * (pages - len(self._starts))

    def _begin(self, page: int, offset: int) -> None:
        self._starts += [offset] * (page + 1 - len(self._starts))

    def _paragraph(self, paragraph: Paragraph) -> None:
        builder, start = self.builder, self.builder.offset
        self._begin(paragraph.page, start)
        lines = [line.text for line in paragraph.lines]
        if paragraph.marker is None and not paragraph.level and _is_code(paragraph):
            left = min(line.left for line in paragraph.lines)
            pieces = [f"{' ' * min(round((x.left - left) / (0.6 * x.size)), 80)}{x.text}\n" for x in paragraph.lines]
            builder.code("".join(pieces))
        else:
            pieces = self._joiner.pieces(lines)
            if paragraph.marker is not None:
                builder.item("".join(pieces), paragraph.marker, self._level(paragraph))
            elif paragraph.level:
                builder.heading("".join(pieces), paragraph.level)
            else:
                builder.paragraph("".join(pieces))
        if paragraph.marker is None:
            self._indents = [indent for indent in self._indents if indent < paragraph.lines[0].left - 2]
        if paragraph.page_turns:
            # The builder tidies white space, so each page's share is measured as it will stand.
            cuts = [0, *(line for _, line in paragraph.page_turns)]
            at = start + (len(paragraph.marker) + 1 if paragraph.marker else 0)
            for (page, end), begun in zip(paragraph.page_turns, cuts, strict=False):
                at += len(one_line("".join(pieces[begun:end]) + ".")) - 1
                self._begin(page, min(at, builder.offset))

    def _level(self, item: Paragraph) -> int:
        """Numbers that are set flush right begin at slightly different places."""
        left, slack = item.lines[0].left, 0.9 * item.size
        outer = [indent for indent in self._indents if slack < left - indent < 12 * item.size]
        self._indents = [*outer, left]
        return len(self._indents)

    def _table(self, table: Tabular, above: list[Paragraph]) -> None:
        builder = self.builder
        self._begin(min([table.page, *(paragraph.page for paragraph in above)]), builder.offset)
        rows = [[self._joined(cell.split("\n")) if "\n" in cell else cell for cell in row] for row in table.grid.rows]
        if not table.columns:
            builder.fields([(name, value) for name, value in rows])
            return
        caption = " ".join(self._joined([line.text for line in paragraph.lines]) for paragraph in above)
        self._begin(table.page, builder.offset + (len(one_line(caption)) + 1 if caption else 0))
        builder.table(replace(table.grid, rows=rows, caption=caption))
        if table.page_turns:
            tidy = [[one_line(cell) for cell in row] for row in rows]
            ends = list(accumulate((len("\t".join(row)) + 1 if any(row) else 0 for row in tidy), initial=0))
            for page, row in table.page_turns:
                self._begin(page, builder.offset - ends[-1] + ends[row])

    def _joined(self, lines: list[str]) -> str:
        return "".join(self._joiner.pieces(lines))


def _is_code(paragraph: Paragraph) -> bool:
    return all(line.fixed_width for line in paragraph.lines)


def _captions(parts: list[Part]) -> dict[Tabular, list[Paragraph]]:
    """A numbered caption above a table, with the line for its unit if there is one, or else below it."""
    captions: dict[Tabular, list[Paragraph]] = {}
    taken: set[Part] = set()
    for at, table in enumerate(parts):
        if not isinstance(table, Tabular) or not table.columns:
            continue
        for near in (parts[max(at - 1, 0) : at], parts[max(at - 2, 0) : at], parts[at + 1 : at + 2]):
            found = [p for p in near if isinstance(p, Paragraph) and p not in taken and not p.page_turns]
            if found and found == near and _is_caption(found[0]) and all(unit_in(p.rough_text) for p in found[1:]):
                is_below = near[0] in parts[at + 1 : at + 2]
                is_next_ones = any(isinstance(part, Tabular) for part in parts[at + 2 : at + 3]) and not captions
                if not is_below or (found[0].page == table.page and not is_next_ones):
                    captions[table] = found
                    taken.update(found)
                break
    return captions


def _is_caption(paragraph: Paragraph) -> bool:
    text = paragraph.rough_text
    found = CAPTION.match(text)
    return bool(found and not found["figure"] and len(text) < _LONGEST_CAPTION and not paragraph.level)
