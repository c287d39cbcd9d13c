"""What changed between two tables. Cells are known by their row and column, wherever those stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from agent.digests.pages.change import Change, Span
from agent.digests.pages.outline import SHORT, Record, Sheet
from agent.digests.pages.pairing import Pairing
from agent.digests.pages.wording import Setting, gist, says_something, says_the_same
from agent.passage import MAX_QUOTE
from agent.table import NO, YES
from agent.text.money import find_amounts

_SHOWN_CELLS = 12


class _Column(NamedTuple):
    table: Sheet
    number: int

    @property
    def name(self) -> str:
        return self.value(self.table.header) if self.table.header else ""

    def value(self, row: Record) -> str:
        return row.values[self.number] if self.number < len(row.values) else ""

    def cells(self) -> Iterator[tuple[str, str]]:
        return ((row.values[0] if self.number else "", self.value(row)) for row in self.table.rows)

    def is_rank(self) -> bool:
        rows = self.table.rows
        return len(rows) > 1 and all(self.value(row).strip("#.") == str(n) for n, row in enumerate(rows, 1))


def table_changes(old: Sheet, new: Sheet, where: tuple[str, ...], setting: Setting) -> Iterator[Change]:
    if bool(old.header) != bool(new.header):  # whether a first row is a header is judged by the rows below it
        old, new = (replace(one, header=None, rows=[*filter(None, [one.header]), *one.rows]) for one in (old, new))
    if [row.values for row in (old.header, *old.rows) if row] != [row.values for row in (new.header, *new.rows) if row]:
        yield from _Comparison(old, new, where, setting).changes()


def whole_table(table: Sheet, where: tuple[str, ...], is_new: bool) -> Change:
    first = table.header or table.rows[0]
    name, content = " | ".join(filter(None, first.values)), _listed([row.values[0] for row in table.rows])
    return Change(
        "table", where, "" if is_new else name, name if is_new else "", first.span if is_new else None, content
    )


def _listed(parts: list[str]) -> str:
    return "; ".join(parts[:_SHOWN_CELLS]) + "; …" * (len(parts) > _SHOWN_CELLS)


@dataclass
class _Comparison:
    old: Sheet
    new: Sheet
    where: tuple[str, ...]
    setting: Setting

    def changes(self) -> Iterator[Change]:
        columns = self._pair_columns()
        self._shared = sorted(columns.pairs, key=lambda pair: pair[1].number)
        self._naming = [(a, b) for a, b in self._shared if a.number < self.old.naming and b.number < self.new.naming]
        self._leave_out_rank()
        self._naming = self._naming or self._shared[: bool(self.new.naming)]
        self._new_rows = set(self.new.rows)
        rows = self._pair_rows()
        yield from self._column_changes(columns, rows)
        opening = " ".join(value[:SHORT] for row in self.new.rows[:_SHOWN_CELLS] for value in row.values)
        has_marks = YES in opening or bool(find_amounts(opening))
        setting = replace(self.setting, among_prices=self.setting.among_prices or has_marks)
        for before, after in rows.pairs:
            yield from self._cell_changes(before, after, setting)
        for row in rows.gone:
            yield from self._whole_row(self.old, row)
        for row in rows.came:
            yield from self._whole_row(self.new, row)

    def _pair_columns(self) -> Pairing[_Column]:
        old, new = (
            [_Column(table, n) for n in range(max(len(row.values) for row in (table.header, *table.rows) if row))]
            for table in (self.old, self.new)
        )
        columns = Pairing(old, new)
        if self.new.header:
            columns.by_key(lambda column: column.name)
            columns.by_key(lambda column: gist(column.name))
            columns.by_likeness(lambda column: gist(column.name).split(), 0.6)
        if self.new.header or len(old) != len(new):
            columns.by_likeness(_Column.cells, 0.7)
        columns.by_place(lambda a, b: not self.new.header or not b.number or gist(a.name)[:4] == gist(b.name)[:4])
        return columns

    def _leave_out_rank(self) -> None:
        """A column that only numbers the rows says their order, if the next one names them."""
        if len(self._shared) > 1 and all(column.is_rank() for column in self._shared[0]):
            names = [self._shared[1][1].value(row) for row in self.new.rows]
            if len(set(names)) == len(names) and all(name[:1].isalpha() for name in names):
                self._shared, self._naming = self._shared[1:], self._shared[1:2]

    def _values(self, row: Record, columns: list[tuple[_Column, _Column]]) -> tuple[str, ...]:
        side = row in self._new_rows
        return tuple(pair[side].value(row) for pair in columns)

    def _name(self, row: Record) -> str:
        return ", ".join(dict.fromkeys(filter(None, self._values(row, self._naming))))

    def _pair_rows(self) -> Pairing[Record]:
        def cells(row: Record) -> list[tuple[int, str]]:
            return [cell for cell in enumerate(self._values(row, self._shared)) if cell[1]]

        def is_named_alike(old: Record, new: Record) -> bool:
            return self._name(old) == self._name(new)

        def is_renamed(old: Record, new: Record) -> bool:
            """Rows of ticks are alike by chance, and so are one release's and the next's."""
            one, other = (set(gist(self._name(row)).split()) for row in (old, new))
            same = {value for _, value in set(cells(old)) & set(cells(new))} - {YES, NO}
            only_name = set(cells(old)[len(self._naming) :]) == set(cells(new)[len(self._naming) :])
            return not self._naming or any(map(str.isalpha, one & other)) or (only_name and bool(same)) or len(same) > 1

        rows = Pairing(self.old.rows, self.new.rows)
        rows.by_key(lambda row: (row.band, self._values(row, self._shared)))
        rows.by_likeness(lambda row: [row.band, *cells(row)], 0.6, is_named_alike)
        rows.by_key(lambda row: (row.band, self._name(row)) if self._name(row) else None)
        rows.by_key(lambda row: self._values(row, self._shared))
        rows.by_key(lambda row: gist(self._name(row)) or None)
        rows.by_key(lambda row: re.sub(r"\d+", "0", name) if find_amounts(name := self._name(row)) else None)
        rows.by_place(is_renamed)
        rows.by_likeness(cells, 0.7, is_renamed)
        return rows

    def _column_changes(self, columns: Pairing[_Column], rows: Pairing[Record]) -> Iterator[Change]:
        header = self.new.header
        for old, new in self._shared:
            if header and not says_the_same(old.name, new.name, self.setting):
                yield Change("title", self.where, old.name, new.name, _quoted(header, new.number))
        for side, lone in enumerate((columns.gone, columns.came)):
            for column in lone:
                filled = [row for row in column.table.rows if column.value(row)]
                content = _listed([f"{self._name(row)}: {column.value(row)}" for row in filled[: _SHOWN_CELLS + 1]])
                name = column.name or f"number {column.number + 1}"
                # A field of data that only a new or removed record has is told with that record.
                if any(column.value(pair[side]) for pair in rows.pairs):
                    span = _quoted(header or filled[0], column.number) if side else None
                    yield Change("column", self.where, "" if side else name, name if side else "", span, content)

    def _cell_changes(self, before: Record, after: Record, setting: Setting) -> Iterator[Change]:
        for old, new in self._shared:
            if (was := old.value(before)) == (now := new.value(after)):
                continue
            is_name, name = (old, new) in self._naming, self._name(after)
            labels = [new.name] if is_name else [label for label in (new.name, name) if label]
            if not any(says_the_same(was, now, replace(setting, label=label)) for label in labels or [""]):
                column = new.name or (f"column {new.number + 1}" if len(self._shared) > 2 and not is_name else "")
                cell = ", ".join(filter(None, ["" if is_name else name, column]))
                where = (*self.where, *filter(None, [after.band, cell]))
                yield Change("cell", where, was, now, _quoted(after, new.number))

    def _whole_row(self, table: Sheet, row: Record) -> Iterator[Change]:
        is_new, name = table is self.new, self._name(row) or " | ".join(filter(None, row.values))
        named = {pair[is_new].number for pair in self._naming} if self._name(row) else range(len(row.values))
        columns = [_Column(table, n) for n, value in enumerate(row.values) if value and n not in named]
        content = _listed([": ".join(filter(None, [column.name, column.value(row)])) for column in columns])
        if says_something(" ".join(row.values)):
            span = _quoted(row, 0) if is_new else None
            yield Change("row", self.where, "" if is_new else name, name if is_new else "", span, content)


def _quoted(row: Record, column: int) -> Span:
    """The whole row if a quote can hold it, and it holds the cell: a merged one may stand above."""
    start, end = row.span
    if column >= len(row.starts) or not row.values[column]:
        return row.span
    cell = row.starts[column]
    return row.span if end - start <= MAX_QUOTE and start <= cell else (cell, cell + len(row.values[column]))
