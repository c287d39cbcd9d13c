"""Excel workbooks."""

import re
from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path

from agent.document import Page
from agent.reading.anchors import Link
from agent.reading.builder import LONGEST_TITLE, PageBuilder
from agent.reading.formats.office.excel_cells import Sheet, Workbook, read_sheet, span_of, stream
from agent.reading.formats.office.excel_layout import Layout
from agent.reading.formats.office.excel_styles import read_string, read_styles
from agent.reading.formats.office.graphics import text_of
from agent.reading.formats.office.labels import listed
from agent.reading.formats.office.markup import A, R, S, attribute, choose_alternatives, is_true
from agent.reading.formats.xml_tree import parse
from agent.reading.grid import Grid, unit_in
from agent.text import shortened

_REMARK = re.compile(r"\D{1,20}: ")
"""Such as "Prepared by: Ann"."""
_UNCALCULATED = "formulas have no saved result (open and save the file in a spreadsheet program)"


def read_excel(file: IO[bytes], url: str) -> Page:
    archive, builder = ZipFile(file), PageBuilder()
    [main] = _targets(archive, "", "officeDocument")
    root, parts = parse(archive.read(main)), {rel.id: rel.target for rel in _relationships(archive, main)}
    workbook = _shared(archive, main, root)
    hidden, left_out, uncalculated, links = [], [], [], []
    captions: dict[int, str] = {}
    for entry in root.iterfind(f"{S}sheets/{S}sheet"):
        name, part = entry.get("name", ""), parts.get(entry.get(f"{R}id"))
        if entry.get("state", "visible") != "visible":
            hidden.append(name)
        elif part:
            sheet = read_sheet(archive.read(part), workbook)
            tables = (parse(archive.read(table)) for table in _targets(archive, part, "table"))
            sheet.header_rows |= {span_of(t.get("ref")).row for t in tables if t.get("headerRowCount") != "0"}
            if content := [*Layout(sheet).parts(), *_text_boxes(archive, part)]:
                start = builder.offset
                with builder.group("sheet", name):
                    builder.heading(name, 1)
                    captions |= _add(content, builder)
                builder.place_links(start, [*_links(sheet, _relationships(archive, part))])
            left_out += [f"{' and '.join(sheet.left_out)} of {name}"] * bool(sheet.left_out)
            uncalculated += [f"{name}!{address}" for address in sheet.uncalculated]
            links += _targets(archive, part, "hyperlink")
    labels = listed("hidden sheets were left out", hidden) + listed("left out", left_out)
    page = builder.page(url, kind="spreadsheet", links=links, labels=labels + listed(_UNCALCULATED, uncalculated))
    for table in page.tables:
        table.caption = captions.get(table.start, "")
    return page


def _shared(archive: ZipFile, main: str, root: Any) -> Workbook:
    from_1904 = is_true(attribute(root, f"{S}workbookPr", "date1904"))
    strings = (
        item for part in _targets(archive, main, "sharedStrings") for item in stream(archive.open(part), f"{S}si")
    )
    styles = [read_styles(parse(archive.read(part)), from_1904) for part in _targets(archive, main, "styles")]
    awaits_calculation = is_true(attribute(root, f"{S}calcPr", "fullCalcOnLoad"))
    return Workbook(list(map(read_string, strings)), styles[0] if styles else {}, awaits_calculation)


def _add(content: list[str | Grid], builder: PageBuilder) -> dict[int, str]:
    """Returns the title of each table by its start. It is one of the lines above, and not always the last."""
    captions = {}
    lines: list[str] = []
    for part in content:
        if isinstance(part, str):
            builder.paragraph(part)
            lines.append(part)
            continue
        titles = [line for line in lines[-2:] if len(unit_in(line)) * 2 < len(line) and not _REMARK.match(line)]
        captions[builder.offset] = shortened(" ".join((titles or lines)[-1:]), LONGEST_TITLE)
        builder.table(part)
        lines = []
    return captions


def _links(sheet: Sheet, relationships: list[Any]) -> Iterator[Link]:
    targets = {rel.id: rel.target for rel in relationships}
    rows = {row.number: row.cells for row in sheet.rows} if sheet.links else {}
    for place, name in sorted(sheet.links):
        if name in targets and place.column in (cells := rows.get(place.row, {})):
            before = " ".join([*(text for column, text in cells.items() if column < place.column), ""])
            yield Link(targets[name], cells[place.column], before)


def _text_boxes(archive: ZipFile, sheet: str) -> Iterator[str]:
    for part in _targets(archive, sheet, "drawing"):
        choose_alternatives(drawing := parse(archive.read(part)))
        yield from filter(str.strip, map(text_of, drawing.iter(f"{A}p")))


def _relationships(archive: ZipFile, part: str) -> list[Any]:
    path = get_rels_path(part)
    return list(get_dependents(archive, path)) if path in archive.NameToInfo else []


def _targets(archive: ZipFile, part: str, kind: str) -> list[str]:
    return [rel.target for rel in _relationships(archive, part) if rel.Type.endswith(f"/{kind}")]
