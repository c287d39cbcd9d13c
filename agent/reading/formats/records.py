"""Nested data, from JSON, XML or front matter, as fields and tables.

Page watches compare cells by the names of their row and column, so no name may depend on the order of keys or records.
"""

import heapq
import re
from collections import Counter
from itertools import chain
from typing import Any

from agent.reading.builder import PageBuilder
from agent.reading.formats.headers import grid_of
from agent.reading.grid import Grid

Fields = dict[str, str]
Lists = dict[str, list[Any]]

LONGEST_PATH = 200
_MOST_JOINED, _LONGEST_JOINED = 30, 80
"""A list of more or longer values than this is no longer one field."""
_MOST_NAMING_COLUMNS, _LONGEST_NAME, _SAMPLED_VALUES = 3, 80, 50
_WORDS = {True: "true", False: "false", None: "null"}
_NAMES = ("name", "title", "label", "key")
_IDENTIFIERS = frozenset({"id", "uuid", "guid", "sku", "isbn", "code", "slug", "number", "version", "year", "date"})
_NOT_NAMES = frozenset(
    """status state availability stock health description summary note notes comment message text body value price
    updated modified at url link href hash""".split()  # noqa: SIM905
)
_NAME, _WORDED, _IDENTIFIER, _OTHER = range(4)


def add_data(builder: PageBuilder, data: Any) -> None:
    """Values come before lists, so that none stands under a heading that is not its own."""
    fields: Fields = {}
    lists: Lists = {}
    _flatten(data, "", fields, lists)
    if "" in fields and len(fields) == 1:
        builder.paragraph(fields[""])
    else:
        builder.fields(sorted(fields.items()))
    _add_lists(builder, lists, "", 1)


def _add_lists(builder: PageBuilder, lists: Lists, path: str, level: int) -> None:
    for name in sorted(lists):
        title = _joined(path, name, " › ")
        builder.heading(title, level)
        _add_list(builder, lists[name], title, level + bool(title))


def _flatten(value: Any, path: str, fields: Fields, lists: Lists) -> None:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            name = _joined(path, key, ".") if path else key
            if type(inner) is str and name not in fields:
                fields[name] = inner
            else:
                _flatten(inner, name, fields, lists)
    elif isinstance(value, list) and not (_is_short(value) and (path or not value)):
        lists[path] = lists.get(path, []) + value
    else:
        # {"a.b": 1} and {"a": {"b": 2}} have one path.
        fields[path] = ", ".join(sorted([fields[path], _text(value)])) if path in fields else _text(value)


def _is_short(values: list[Any]) -> bool:
    return len(values) <= _MOST_JOINED and all(_is_plain(one) and len(str(one)) <= _LONGEST_JOINED for one in values)


def _is_plain(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return ", ".join(map(_text, value))
    return _WORDS[value] if value is None or isinstance(value, bool) else str(value)


def _joined(path: str, name: str, mark: str) -> str:
    """A path is repeated for all that lies under it, so only the end of a very long one is kept."""
    path = path if len(path) <= LONGEST_PATH else f"…{path[-LONGEST_PATH:]}"
    return f"{path}{mark}{name}" if path and name else path or name


def _add_list(builder: PageBuilder, values: list[Any], path: str, level: int) -> None:
    for value in filter(_is_plain, values):
        builder.item(_text(value))
    inner = [value for value in values if isinstance(value, list) and value]
    if inner and all(all(map(_is_plain, row)) for row in inner) and _is_dense(inner, max(map(len, inner))):
        builder.table(grid_of([list(map(_text, row)) for row in inner]))
    else:
        for row in inner:
            _add_list(builder, row, path, level)
    if records := [value for value in values if isinstance(value, dict) and value]:
        _add_records(builder, records, path, level)


def _is_dense(rows: list[Any], width: int) -> bool:
    return len(rows) * width <= 8 * sum(map(len, rows))


def _add_records(builder: PageBuilder, records: list[dict[str, Any]], path: str, level: int) -> None:
    rows: list[Fields] = []
    nested: dict[int, Lists] = {}
    for number, record in enumerate(records):
        fields: Fields = {}
        lists: Lists = {}
        _flatten(record, "", fields, lists)
        rows.append(fields)
        if lists:
            nested[number] = lists
    columns = sorted(set().union(*rows))
    naming = _naming_columns(rows, columns)

    def name(number: int) -> str:
        return ", ".join(filter(None, (rows[number].get(column) for column in naming))) or str(number + 1)

    if not _is_dense(rows, len(columns)):  # records with little in common
        named = ((name(number), row) for number, row in enumerate(rows))
        builder.fields([(_joined(title, key, "."), row[key]) for title, row in named for key in sorted(row)])
    elif columns:
        columns = [*naming, *(column for column in columns if column not in naming)]
        cells = [[row.get(column, "") for column in columns] for row in rows]
        header = [column or "value" for column in columns]
        builder.table(Grid([header, *cells], header_rows=1, header_columns=len(naming)))
    for number, lists in nested.items():
        _add_lists(builder, lists, _joined(path, name(number), " › "), level)


def _naming_columns(rows: list[Fields], columns: list[str]) -> list[str]:
    """The column that best says what each record is about, and as many more as it takes to tell them apart."""
    counts = Counter(chain.from_iterable(rows))
    ranked = []
    for column in columns:
        if counts[column] * 2 > len(rows):
            values = {row.get(column, "") for row in rows}
            if (rank := _rank(column, values)) is not None:
                # A name comes first even if two records share it. Other columns must earn the place.
                ranked.append((rank[0] != _NAME, rank[0] == _OTHER, len(values) < len(rows), rank, column))
    chosen: list[str] = []
    told_apart = 0
    for *_, rank, column in sorted(ranked)[: 3 * _MOST_NAMING_COLUMNS]:
        if told_apart == len(rows) or len(chosen) == _MOST_NAMING_COLUMNS or (chosen and rank[0] == _OTHER):
            break
        if (
            count := len(set(zip(*([row.get(key) for row in rows] for key in [*chosen, column]), strict=True)))
        ) > told_apart:
            chosen, told_apart = [*chosen, column], count
    return chosen


def _rank(column: str, values: set[str]) -> tuple[int, int, int] | None:
    """Lower is better. None for figures and the like, which name nothing."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", column[-LONGEST_PATH:])
    last, depth = words[-1].lower() if words else "", column.count(".")
    if last in _NAMES and not depth and any(values):
        return _NAME, len(words), _NAMES.index(last)
    sample = [value for value in heapq.nsmallest(_SAMPLED_VALUES, values) if value not in ("", *_WORDS.values())]
    if not sample or sum(map(len, sample)) > _LONGEST_NAME * len(sample):
        return None
    text = "".join(sample)
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    if last in _IDENTIFIERS and (depth or letters <= digits):
        return _IDENTIFIER, depth, last != "id"
    if letters <= digits or all(value[0].isdigit() for value in sample):
        return (_IDENTIFIER, depth, 2) if re.match(r"\d{4}-\d\d", sample[0]) and last not in _NOT_NAMES else None
    return _OTHER if last in _NOT_NAMES or not column else _WORDED, depth, last not in _NAMES
