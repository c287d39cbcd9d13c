"""Takes out of an outline what is no part of the page's substance: adverts, timers and lines that rotate."""

import re
from collections.abc import Iterator

from agent.digests.pages.outline import SHORT, Line, Record, Section, Sheet
from agent.digests.pages.time_words import time_words
from agent.digests.pages.wording import gist
from agent.text import fold

_ADVERT = re.compile(
    r"\W{0,9}(?:advert(?:isement)?|ads?|sponsored(?: content| link)?|promoted|promo|anzeige|werbung|publicite"
    r"|publicidade?|pubblicita|advertentie|reklama?|реклама|广告|広告)\s?(?:[:：|\])–—]|-(?!\w)|$)"
    r"|\W{0,9}(?:sponsored|brought to you) by\b|(?:trending|most read|related|you may also like)(?: now)?:"
)
_TIMER_PARTS = 3


def drop_adverts_and_timers(root: Section) -> None:
    for section in root.walk():
        section.children = [child for child in section.children if not _is_advert_card(child)]
        lines = _without_timers(section.lines)
        # A label on a line of its own marks the next line as the advert.
        labels = {n for n, line in enumerate([section.heading, *lines]) if line and _is_label(line)}
        section.lines = [line for n, line in enumerate(lines) if n not in labels and not _is_advert(line)]
    for section in root.walk():
        section.children = [one for one in section.children if not _ADVERT.match(fold(one.title)) or _is_filled(one)]


def _is_filled(section: Section) -> bool:
    return bool(section.lines or section.tables or section.children)


def _is_advert(line: Line) -> bool:
    # In a list, "Ads" alone is more likely a feature.
    opening = fold(line.text[:SHORT])
    return bool(_ADVERT.match(opening)) and not (line.kind == "item" and _ADVERT.fullmatch(opening))


def _is_label(line: Line) -> bool:
    return line.kind != "item" and len(line.text) <= SHORT and bool(_ADVERT.fullmatch(fold(line.text)))


def _is_advert_card(section: Section) -> bool:
    return section.is_card and not section.children and any(map(_is_label, section.lines[:3]))


def _without_timers(lines: list[Line]) -> list[Line]:
    """A countdown's figures and units often stand in boxes of their own."""
    marks = "".join(
        "9" if line.text.isdecimal() else "u" if len(line.text) < 12 and fold(line.text) in time_words().units else " "
        for line in lines
    )
    timers = {n for run in re.finditer(rf"(?:9u){{{_TIMER_PARTS},}}", marks) for n in range(*run.span())}
    return [line for n, line in enumerate(lines) if n not in timers]


def rotating(first: Section, second: Section) -> list[str]:
    """The lines, titles and cells that only one of two reads has."""
    one, other = dict.fromkeys(_texts(first)), dict.fromkeys(_texts(second))
    if not (lone := [text for text in (*one, *other) if text not in one or text not in other]):
        return []
    steady = set(map(gist, one)) & set(map(gist, other))
    return [text for text in lone if gist(text) not in steady]


def _texts(root: Section) -> Iterator[str]:
    for section in root.walk():
        yield section.title
        yield from (line.text for line in section.lines)
        for table in section.tables:
            for row in table.rows:
                yield _row_name(table, row)
                yield from (_cell_name(table, row, column) for column in range(table.naming, len(row.values)))


def _row_name(table: Sheet, row: Record) -> str:
    return "\t".join(row.values[: max(table.naming, 1)])


def _cell_name(table: Sheet, row: Record, column: int) -> str:
    name = table.header.values[column : column + 1] if table.header else [str(column)]
    return "\t".join([_row_name(table, row), *name, row.values[column]])


def drop_rotating(root: Section, passing: list[str]) -> None:
    known = set(map(gist, passing)) - {""}
    # A cell that differs between two reads may have a new value at each, so it is known by its place.
    places = {text.rpartition("\t")[0] for text in passing if text.count("\t") > 1}
    for section in root.walk() if known else ():
        section.children = [one for one in section.children if not (one.is_card and gist(one.title) in known)]
        section.lines = [line for line in section.lines if gist(line.text) not in known]
        for table in section.tables:
            table.rows = [row for row in table.rows if gist(_row_name(table, row)) not in known]
            for row in table.rows:
                for column in range(table.naming, len(row.values)):
                    if _cell_name(table, row, column).rpartition("\t")[0] in places:
                        row.values[column] = ""
    for section in reversed(list(root.walk())) if known else ():
        _dissolve(section, {child for child in section.children if gist(child.title) in known})


def _dissolve(section: Section, untitled: set[Section]) -> None:
    """What stood under these headings now stands under the section's own."""
    for child in section.children:
        if child in untitled:
            section.lines += child.lines
            section.tables += child.tables
    section.children = [one for child in section.children for one in (child.children if child in untitled else [child])]
    for child in section.children:
        child.parent = section
