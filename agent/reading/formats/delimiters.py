"""Finds what parts the cells of a CSV file, and cuts the file into rows."""

import csv
import io
import re
import sys
from collections import Counter

from agent.text import is_log_line

_DELIMITERS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^,;|\t\n]) *+"(?:[^"]++|"")*+"(?= *+(?![^,;|\t\r\n]))')
# A cell has been cut at the wrong character if it holds another. Prose and numbers have their own commas.
_MISCUT = re.compile(r"[\t|]|;(?! )|,(?! )(?<!\d,)|,(?![ \d])")
_SAMPLED_CHARACTERS, _SAMPLED_LINES = 200_000, 120
_LONGEST_NAME = 40


def delimiter_of(text: str) -> str | None:
    """The character that cuts most of the opening lines into equally many clean cells."""
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = _sample(text)
    if len(lines) > 2 and "," not in lines[0] and all(re.fullmatch(r"-?[\d.]+(?:,\d+)?", line) for line in lines[1:]):
        return None  # one column, with decimal commas
    scores = {delimiter: _score(_usual_rows(lines, delimiter)) for delimiter in _DELIMITERS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else _rare_delimiter(lines)


def _rare_delimiter(lines: list[str]) -> str | None:
    """Colons and spaces also stand within values, so every line must have as many, and several."""
    for delimiter in ": ":
        counts = {line.strip().count(delimiter) for line in lines}
        if len(lines) > 2 and len(counts) == 1 and counts.pop() > 1 and not re.search(r"\d|  ", lines[0]):
            return delimiter
    return None


def is_delimited(text: str) -> bool:
    """For a file that no name or label calls a table."""
    if _DECLARED.match(text):
        return True
    if (delimiter := delimiter_of(text)) in (None, "|", ":", " "):
        return False
    lines = [line for line in _sample(text) if not line.startswith("#")]
    rows = _usual_rows(lines, delimiter or "")
    if len(rows) < max(3, len(lines) * 0.7) or is_log_line(rows[0][0]):
        return False
    # Prose puts a space after its commas, and code ends its lines with them or with semicolons.
    return all(len(name) < _LONGEST_NAME and name[:1] != " " for name in rows[0]) and all(rows[0][1:2])


def _sample(text: str) -> list[str]:
    lines = _QUOTED.sub("q", text[:_SAMPLED_CHARACTERS].replace("\r", "\n")).split("\n")
    return [line for line in lines if line.strip(f"{_DELIMITERS} ")][:_SAMPLED_LINES]


def _usual_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    rows = [line.split(delimiter) for line in lines if delimiter in line and not line.startswith("# ")]
    usual = Counter(map(len, rows)).most_common(1)
    return [row for row in rows if len(row) == usual[0][0]]


def _score(rows: list[list[str]]) -> float:
    return sum(1 - 0.9 * sum(map(bool, map(_MISCUT.search, row))) / len(row) for row in rows)


def rows_of(text: str, delimiter: str) -> list[list[str]]:
    """A quote that nothing closes is a character like any other, and takes no later rows with it."""
    csv.field_size_limit(sys.maxsize)  # the file's own size is limited
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    if "“" in text or '="' in text or f"{delimiter}'" in text:
        text = _with_plain_quotes(text, delimiter)
    spaced = '"' in text and (f'{delimiter} "' in text or '  "' in text)
    file = io.StringIO(text, newline=None)
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    try:
        rows = list(reader)
        if len(rows) == reader.line_num:
            return rows
    except csv.Error:
        rows = _loosely_quoted_rows(file.getvalue(), delimiter)
    return [line for row in rows for line in _swallowed_rows(row, delimiter) or [row]]


def _with_plain_quotes(text: str, delimiter: str) -> str:
    """Word processors curl them, databases write single ones, and ="007" keeps Excel from dropping the zeros."""
    mark = re.escape(delimiter)
    others = r"""|“([^"“”\n]*+)”|'([^'"\n]*+)'""" if '"' not in text else ""
    cell = re.compile(rf'(?<![^{mark}\r\n]) *+(?:="([^"\n]*+)"{others})(?![^{mark}\r\n])')
    return cell.sub(lambda found: f'"{found[found.lastindex or 0]}"', text)


def _loosely_quoted_rows(text: str, delimiter: str) -> list[list[str]]:
    mark = re.escape(delimiter)
    ends = rf" *+(?![^{mark}\n])"
    sound = rf'"((?:[^"]++|"")*+)"{ends}'
    inner_quotes = rf'"((?:\\"(?! *\n)|[^"\n{mark}]|{mark}(?! *+"(?!{ends}))|"(?!{ends}))*+)"{ends}'
    cell = re.compile(rf"(?: *+(?:{sound}|{inner_quotes})|([^{mark}\n]*+))({mark}|\n|\Z)")
    rows: list[list[str]] = [[]]
    for quoted, loose, bare, end in cell.findall(text):
        rows[-1].append(bare or quoted.replace('""', '"') or loose.replace('\\"', '"'))
        if end != delimiter:
            rows.append([])
    return rows


def _swallowed_rows(row: list[str], delimiter: str) -> list[list[str]]:
    """Two stray quotes in a column look like one cell with line breaks, but each of its lines is a whole row."""
    joined = delimiter.join(row)
    if "\n" not in joined or len(row) < 2 or f"{delimiter} " in joined:
        return []
    rows = [line.split(delimiter) for line in joined.split("\n")]
    return rows if all(len(line) == len(row) for line in rows) else []
