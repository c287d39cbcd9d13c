"""Lines of text: cleaning their white space, joining wrapped ones, and shortening them."""

import re
from itertools import pairwise

_COLOURS = re.compile("\x1b\\[[\\d;]{0,30}m")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_NO_SPACES = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_ENDS_SENTENCE = re.compile(r"""[.!?:。！？][)"'”’]?$""")
_UNFINISHED = re.compile(r"(?:[,，、(]|\b(?:the|an|of|to|and|or|by|for|with|from|at|than|that))$")
_NAMED_VALUE = re.compile(r"[\w.()/'’-]{1,40}(?: [\w.()/'’-]{1,30}){0,3}(?: ?:\s|：| ?= ?\S)|\d{4}-\d\d-\d\d\b")
_LOG_LINE = re.compile(
    r"[\[(]?(?:(?:\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|(?:[A-Z][a-z]{2} {1,2}){1,2}\d\d?)[ T,:]{1,2}\d\d?:\d\d"
    r"|\d\d:\d\d:\d\d|\d{1,3}(?:\.\d{1,3}){3} |(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b)|\[ *\d+\.\d+\]"
)
NARROWEST_WRAP, WIDEST_WRAP = 28, 160


def without_controls(text: str) -> str:
    """Nor invisible characters, nor the codes that colour a terminal's text."""
    return _CONTROLS.sub("", _COLOURS.sub("", text) if "\x1b" in text else text)


def one_line(text: str | None) -> str:
    """With single spaces, and no control or invisible characters."""
    if text and text.isprintable() and "  " not in text:  # as nearly all is, and a sheet may have millions of cells
        return text.strip()
    return " ".join(without_controls(text or "").split())


def shortened(text: str, limit: int) -> str:
    """On one line of at most `limit` characters, cut between words unless that would lose half."""
    text = one_line(text)
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1].rstrip(",;:") + "…"


def clean_code(text: str) -> str:
    """Keeps lines and indentation. Tabs become spaces, since a tab parts table cells."""
    return "\n".join(line.rstrip() for line in without_controls(text).expandtabs(4).splitlines() if line.strip())


def pieces(text: str, size: int) -> list[str]:
    """Of about `size` characters, cut between words. No other thread runs while a pattern works on a long text."""
    return re.findall(rf"(?s).{{1,{size}}}\S{{0,100}}", text)


def ends_sentence(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line[-2:]))


def is_log_line(line: str) -> bool:
    return bool(_LOG_LINE.match(line))


def is_record(line: str) -> bool:
    """A line of a log, or `name: value`."""
    return bool(_LOG_LINE.match(line) or _NAMED_VALUE.match(line))


def paragraphs_of(lines: list[str], widths: list[int] | None = None) -> list[str]:
    """Of stripped lines with no empty one between them. Wrapped lines are joined, and separate facts stay apart.

    `widths` are the lines' lengths in the file, if markup or indentation has been taken from them.
    """
    if len(lines) < 2:
        return lines
    paragraphs = [[lines[0]]]
    for (previous, line), wrapped in zip(
        pairwise(lines), _wrapped(lines, widths or list(map(len, lines))), strict=True
    ):
        if not wrapped:
            paragraphs.append([line])
        else:
            paragraphs[-1].append(line if _NO_SPACES.match(line) and _NO_SPACES.match(previous[-1]) else f" {line}")
    return ["".join(paragraph) for paragraph in paragraphs]


def _wrapped(lines: list[str], widths: list[int]) -> list[bool]:
    """For each line after the first, whether it goes on from the one before."""
    width = sorted(widths)[int(len(widths) * 0.8)]
    narrowest = NARROWEST_WRAP // 2 if _NO_SPACES.search(lines[0]) else NARROWEST_WRAP
    # Facts of like length look like full lines too, but they have no full stop and start alike.
    is_prose = any(map(ends_sentence, lines)) or len({line[0].islower() for line in lines}) > 1
    breaks: list[bool | None] = []
    in_record = is_record(lines[0])
    for previous, line, length in zip(lines, lines[1:], widths, strict=False):
        room = length + len(line.partition(" ")[0]) >= width * 0.75
        full = room and narrowest <= length <= WIDEST_WRAP
        record = is_record(line)
        if record and (in_record or not full or is_log_line(line)):
            wrapped: bool | None = bool(_UNFINISHED.search(previous[-6:])) and not is_log_line(line)
        elif in_record and (not full or is_log_line(previous)):
            wrapped = False
        elif ends_sentence(previous):
            wrapped = None if full and not record else False
        elif line[0].islower():
            wrapped = (is_prose and (full or previous.count(" ") > 2)) or (full and length > 2 * narrowest)
        else:
            wrapped = (full and is_prose and not (record and line[0].isupper())) or bool(
                _UNFINISHED.search(previous[-6:])
            )
        breaks.append(wrapped)
        in_record = in_record if wrapped else record
    # A sentence may end just where a line is full. That is a wrap only among others.
    some = any(breaks)
    return [some if wrapped is None else wrapped for wrapped in breaks]
