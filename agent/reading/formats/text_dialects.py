"""What reStructuredText and AsciiDoc add to plain text."""

import re
from typing import Literal

from agent.reading.formats.sniff import suffix_of
from agent.reading.grid import Grid

Dialect = Literal["", "rst", "asciidoc"]

_SUFFIXES: dict[str, Dialect] = {"rst": "rst", "rest": "rst", "adoc": "asciidoc", "asciidoc": "asciidoc"}
_SIGNS: dict[Dialect, re.Pattern[str]] = {
    "rst": re.compile(r"\n\.\. (?:[\w-]+::|_[\w -]+:)"),
    "asciidoc": re.compile(r"\n(?:\|===|\[source[,\]])"),
}
_STRESSED = r"(?<![\w*])\*\*?([^\s*](?:[^*]{0,300}?[^\s*])?)\*\*?(?![\w*])"
_INLINE = {
    "rst": re.compile(
        rf"``(.{{1,300}}?)``|(?::[\w:-]{{1,30}}:)?`~?([^`<]{{1,300}}?)(?: ?<[^`<>]{{1,300}}>)?`_{{0,2}}"
        rf"|{_STRESSED}|(:):$"
    ),
    "asciidoc": re.compile(
        rf"`([^`]{{1,300}})`|(?:https?://|link:|xref:)[^\s\[]{{1,300}}\[([^\]]{{1,300}})\]|{_STRESSED}|^\.(?=[A-Z])"
    ),
}


def dialect_of(text: str, url: str) -> Dialect:
    shown = (dialect for dialect, sign in _SIGNS.items() if sign.search(text, 0, 50_000))
    return _SUFFIXES.get(suffix_of(url)) or next(shown, "")


def without_inline_markup(text: str, dialect: Dialect) -> str:
    return _INLINE[dialect].sub(lambda found: found[found.lastindex] if found.lastindex else "", text)


def asciidoc_table(lines: list[str], settings: str) -> Grid:
    """Cells may stand one to a line, so only their number says where a row ends."""
    text = "\n".join(lines).strip()
    cells = [
        without_inline_markup(cell.replace("\\|", "|").strip(), "asciidoc") for cell in re.split(r"(?<!\\)\|", text)
    ]
    width = text.partition("\n")[0].count("|")
    if columns := re.search(r'cols=(?:"?(\d{1,3})\*|"([^"]*)")', settings):
        width = int(columns[1]) if columns[1] else columns[2].count(",") + 1
    elif width == 1:
        width = text.partition("\n\n")[0].count("|")
    width = max(width, 1)
    rows = [cells[start : start + width] for start in range(1, len(cells), width)]
    has_header = "header" in settings.replace("noheader", "") or (len(lines) > 1 and bool(lines[0]) and not lines[1])
    return Grid(rows, header_rows=1 if has_header else None, caption=cells[0])
