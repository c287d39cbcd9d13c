"""What a passage says, for those who cannot see its page: each cell with its headers, and nothing struck out."""

import re

from agent.document import STRUCK_OUT
from agent.passage import MAX_QUOTE, Passage
from agent.table import NO, YES, Cell, Row

EMPTY = "(empty)"
_SENTENCE_END = re.compile(r"[.!](?:\W|$)|[。！]")
SAYS_YES = re.compile(rf"[{YES}✔✅☑●]\ufe0f?(?: yes)?|(?:yes|included|true)\b", re.IGNORECASE)
SAYS_NO = re.compile(
    rf"[{NO}✘❌✕○](?: no)?|(?:[-–—×x]|no|none|false|n/a)$|not (?:included|available|supported)", re.IGNORECASE
)


def labelled(passage: Passage) -> str:
    """Its text, or a line for each of its rows: "Route: Gull Point; Fare Single: $18; Fare Return: $31"."""
    return "\n".join(map(row_line, passage.rows)) or passage.text


def row_line(row: Row) -> str:
    return "; ".join(filter(None, [row.band, *_labelled_cells(row)]))


def _labelled_cells(row: Row) -> list[str]:
    if not any(cell.column for cell in row.cells):
        return [": ".join(filter(None, [row.name.rstrip(":："), ", ".join(c.value for c in row.cells if c.value)]))]
    cells = [*(cell for cell in row.headers if cell.value), *(c for c in row.cells if c.value or c.column)]
    return [f"{cell.column}: {cell.value or EMPTY}" if cell.column else cell.value for cell in cells]


def cell_line(row: Row, cell: Cell) -> str:
    """One cell, as an answer shows it: "Gull Point, Adult, Fare Return: $31"."""
    names = ", ".join(filter(None, [row.name.rstrip(":："), cell.column]))
    return f"{names}: {current(cell.value) or EMPTY}" if names else current(cell.value)


def ticks_line(row: Row) -> str:
    """ "Audit log: Business only (not Starter, Team)", or nothing if it is no row of ticks and crosses."""
    cells = [(cell.column, current(cell.value)) for cell in row.cells if cell.column]
    has = [name for name, value in cells if value and not SAYS_NO.match(value)]
    lacks = [name for name, _ in cells if name not in has]
    signs = sum(bool(SAYS_YES.fullmatch(value) or SAYS_NO.fullmatch(value)) for _, value in cells)
    if len(cells) < 2 or not signs or sum(any(map(str.isdigit, value)) for _, value in cells) >= signs:
        return ""
    named = ", ".join(
        name if SAYS_YES.fullmatch(value) else f"{name} ({value})" for name, value in cells if name in has
    )
    without = f"not {', '.join(lacks)}"
    return f"{row.name}: " + (
        f"{named}{' only' * (len(has) == 1)} ({without})" if has and lacks else named or f"no ({', '.join(lacks)})"
    )


def tick_in_words(row: str, column: str, value: str) -> str:
    """Empty for any value but a yes or a no."""
    if SAYS_YES.fullmatch(value) or SAYS_NO.fullmatch(value):
        return f"{column} {'does not have' if SAYS_NO.fullmatch(value) else 'has'} {row}."
    return ""


def cell_lines(passage: Passage) -> list[str]:
    return [cell_line(row, cell) for row in passage.rows for cell in row.cells if current(cell.value)]


def plain_wording(passage: Passage) -> str:
    """For the local models, which know only prose: "The Price of Pro is $20"."""
    sentences = []
    for row in passage.rows:
        values = [(cell.column, value) for cell in row.cells if (value := current(cell.value))]
        name = current(row.name).rstrip(":：")
        for column, value in values if name else ():
            if column and (tick := tick_in_words(name, column, value)) and ticks_line(row):
                sentences.append(tick)
                continue
            if value.endswith(".") and " " in value:
                sentences.append(f"{name}: {value}")
                continue
            said = {YES: "included", NO: "not included"}.get(value, value)
            sentences.append(f"The {column} of {name} is {said}." if column else f"The {name} is {said}.")
        if not (name and values):
            sentences.append(", ".join(filter(None, [name, *(value for _, value in values)])))
    return " ".join(sentences) or current(passage.text)


def says_something(passage: Passage) -> bool:
    """A title with its byline is relevant to anything on its page, and says none of it."""
    rest = passage.text.replace(passage.title, "") if passage.title else passage.text
    return bool(passage.rows or passage.heading or passage.start > MAX_QUOTE or _SENTENCE_END.search(rest))


def named_on(url: str) -> str:
    """The words of an address. A manual's page may name its product nowhere else."""
    return re.sub(r"[\W_]+", " ", url.partition("//")[2])


def current(text: str) -> str:
    """Without what is struck out."""
    return STRUCK_OUT.sub("", text).replace("  ", " ").strip() if "[struck" in text else text
