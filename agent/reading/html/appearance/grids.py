"""Finds tables that are made of other elements, and gives their parts the roles of a table's."""

import re
from collections import Counter
from itertools import islice

from agent.reading.grid import is_figure
from agent.reading.html.appearance.styles import StyleSheet, style_of
from agent.reading.html.index import ElementIndex
from agent.reading.html.tree import Element, is_hidden, short_text
from agent.table import NO, YES

_NAMED = re.compile(r"(?<![a-z])(?:table|compar\w+|matrix|specs?|tr|td|cell)(?![a-z])", re.IGNORECASE)
_COLUMNS_CLASS = re.compile(r"(?:(?:sm|md|lg|xl):)?grid-cols-(\d\d?|\[.*\])")
_NO_CELL = frozenset({"h1", "h2", "table", "ul", "ol", "pre", "form", "input", "label", "picture", "time", "article"})
_LONGEST_CELL = 200
_WIDEST = 24
_MOST_SECTIONS = 12


def mark_grids(root: Element, index: ElementIndex, styles: StyleSheet) -> None:
    for container, width in _flat_grids(index, styles).items():
        _wrap_rows(container, width)
    marked: dict[str, int] = {}
    for parent in list(root.iter("div", "ul", "section")):
        could_be = len(parent) > 1 and (_may_be_row(parent[-1]) or _may_be_row(parent[len(parent) // 2 - 1]))
        if could_be and parent.get("role") in (None, "list"):
            marked |= _mark_rows(parent)
    # A section may have a single row, which is known by its looks.
    for classes, width in marked.items():
        for row in index.by_class.get(classes.split()[0], ()):
            cells = _parts(row) if row.get("class") == classes and not _is_within_table(row) else []
            if len(cells) == width and any(_is_value(short_text(cell, _LONGEST_CELL) or "") for cell in cells[1:]):
                _mark_row(row, cells)
                row.getparent().set("role", "table")


def _may_be_row(element: Element) -> bool:
    """A quick look, since most elements are not."""
    while len(element) == 1:
        element = element[0]
    return 2 <= len(element) <= _WIDEST and element.tag in ("div", "li") and element[0].tag not in _NO_CELL


def _is_within_table(element: Element) -> bool:
    return any(x.get("role") in ("row", "table", "grid") or x.tag in ("nav", "a") for x in element.iterancestors())


def _flat_grids(index: ElementIndex, styles: StyleSheet) -> dict[Element, int]:
    """Elements whose children the style sets in columns, with the number of those."""
    tracks: dict[Element, str] = {}
    for name in sorted(filter(_COLUMNS_CLASS.fullmatch, index.by_class), key=lambda name: ":" in name):
        columns = name.rpartition("grid-cols-")[2]
        written = f"repeat({columns},1fr)" if columns.isdecimal() else columns.strip("[]").replace("_", " ")
        tracks |= dict.fromkeys(index.by_class[name], written)
    for element in [*styles.grid_containers, *(x for x in index.having("style") if "grid-t" in x.get("style", ""))]:
        if len(element) >= 6:
            tracks[element] = styles.layout(element, "grid-template-columns")
    return {element: _count_tracks(written) for element, written in tracks.items() if len(element) >= 6}


def _count_tracks(written: str) -> int:
    written = re.sub(r"(?<!repeat)\([^()]*\)|\[[^\[\]]*\]", "", written[:300])
    return len(re.sub(r"repeat\(\s*(\d\d?)\s*,([^()]*)\)", lambda m: f" {m[2]} " * int(m[1]), written).split())


def _wrap_rows(container: Element, width: int) -> None:
    cells = [child for child in container if not is_hidden(child)]
    if not 2 <= width <= _WIDEST or len(cells) % width or len(cells) < 2 * width:
        return
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    if _is_table(rows, is_named=False, in_columns=True):
        for row in rows:
            container.append(wrapper := container.makeelement("div"))
            wrapper.extend(row)
            _mark_row(wrapper, row)
        container.set("role", "table")


def _mark_rows(parent: Element) -> dict[str, int]:
    """Children with equally many short parts are rows. Gives the class that they have, with their width."""
    children = [child for child in parent if not is_hidden(child) and child.tag not in ("script", "style", "hr")]
    parts = {child: _parts(child) for child in children}
    widths = Counter(len(cells) for cells in parts.values() if 2 <= len(cells) <= _WIDEST)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    if count < 2:
        return {}
    rows = {child: cells for child, cells in parts.items() if len(cells) == width}
    last = next(reversed(rows))
    if not _has_cells(rows[last]):
        return {}
    names = " ".join(x.get("class", "") for x in (parent, *children[:2], *rows[last][:2]))
    is_named = bool(_NAMED.search(names)) or style_of(parent, "display") == "table"
    first = next(iter(rows.values()))
    lacks_header = width > 2 and any(_is_value(short_text(cell, _LONGEST_CELL) or "") for cell in first[1:])
    header = _header_above(parent, width) if lacks_header else None
    if not _is_table([*([_parts(header)] if header is not None else []), *rows.values()], is_named):
        return {}
    if _is_within_table(parent):
        return {}
    for child, cells in rows.items():
        _mark_row(child, cells)
    parent.set("role", "table")
    if header is not None:
        _mark_row(header, _parts(header), "columnheader")
    return {last.get("class"): width} if last.get("class", "").strip() and width > 2 else {}


def _header_above(body: Element, width: int) -> Element | None:
    """The names of the columns often stay at the top of the screen, apart from the rows."""
    for box in (body, *islice(body.iterancestors(), 3)):
        for earlier in islice(box.itersiblings(preceding=True), _MOST_SECTIONS):
            cells = _parts(earlier)
            if len(cells) == width and earlier.get("role") != "table" and not earlier.xpath(".//*[@role='row']"):
                texts = [short_text(cell, _LONGEST_CELL) for cell in cells]
                if texts[0] is not None and all(text and text.strip() and not _is_value(text) for text in texts[1:]):
                    return earlier
    return None


def _parts(row: Element) -> list[Element]:
    """Its cells, within any wrappers, and also where all the values share one."""
    while len(row) == 1 and not (row.text or "").strip():
        row = row[0]
    if (row.text or "").strip() or len(row) > 2 * _WIDEST or any((child.tail or "").strip() for child in row):
        return []
    cells = [child for child in row if not is_hidden(child) and child.tag not in ("script", "style", "br", "hr")]
    if len(cells) == 2 and len(cells[1]) > 1 and len({(x.tag, x.get("class", "")[:8]) for x in cells[1]}) == 1:
        return [cells[0], *cells[1]] if cells[1][0].tag == "div" else cells
    return cells


def _is_table(rows: list[list[Element]], is_named: bool, in_columns: bool = False) -> bool:
    """Short cells under a name each, with a column of figures or ticks unless the markup calls it a table."""
    texts: list[list[str]] = []
    for row in rows:
        if not _has_cells(row):
            return False
        cells = [short_text(cell, _LONGEST_CELL) for cell in row]
        if None in cells:
            return False
        texts.append([cell.strip() for cell in cells if cell is not None])
    names = [row[0] for row in texts[1:]]
    if not all(names) or any(name[:1] in (YES, NO) for name in names) or len(set(names)) < len(names) / 2:
        return False
    values = [cell for row in texts[1:] for cell in row[1:]]
    # A tick before words of its own is a bullet or a check box.
    signs = Counter(cell for cell in values if cell[:1] in (YES, NO))
    if sum(count for cell, count in signs.items() if count > 1 or len(cell) == 1) * 3 >= len(values):
        return True
    if sum(next(cell.iter("a", "img"), None) is not None for row in rows[1:] for cell in row) > len(rows) - 1:
        return False
    columns = list(zip(*texts[1:], strict=True))[1:]
    has_figures = any(sum(map(_is_value, column)) >= len(column) * 0.6 for column in columns)
    has_header = len(texts[0]) > 2 and all(texts[0][1:]) and not any(map(_is_value, texts[0]))
    if in_columns:
        return has_figures and not any(map(is_figure, names)) and (has_header or len(texts[0]) == 2)
    return len(rows) > 2 and ((has_figures and has_header) or (is_named and sum(map(bool, values)) * 2 > len(values)))


def _has_cells(row: list[Element]) -> bool:
    return all(
        cell.tag not in ("h3", "h4") and _NO_CELL.isdisjoint([x.tag for x in islice(cell.iter(), 30)]) for cell in row
    )


def _is_value(text: str) -> bool:
    text = text.strip()
    return text in (YES, NO) or is_figure(text) or (len(text) < 30 and bool(re.match(r"\W{0,2}\d", text)))


def _mark_row(row: Element, cells: list[Element], role: str = "cell") -> None:
    row.set("role", "row")
    for cell in cells:
        if cell.get("role") not in ("columnheader", "rowheader"):
            cell.set("role", role)
