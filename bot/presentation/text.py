"""Text from pages, models and people, made fit to show."""

import re
from collections.abc import Iterator

# Control characters, direction overrides (which can show an address backwards) and halves of surrogate pairs.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_CITATION = re.compile(r"\[([0-9]{1,4}(?:\s*[,，]\s*[0-9]{1,4})*)\]")


def clean(text: str) -> str:
    """Keep line breaks and tabs; drop whatever else would steer the display instead of being displayed."""
    return _UNSHOWABLE.sub("", _LINE_BREAK.sub("\n", text))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(clean(text).split())
    return line if limit is None else clip(line, limit)


def page_text(text: str) -> str:
    """A page's text with its lines kept, and with bars where tabs part the cells of a table."""
    lines = (one_line(line.strip().replace("\t", " | ")) for line in clean(text).split("\n"))
    return "\n".join(line for line in lines if line)


def split_citations(text: str, rows: int) -> Iterator[str | int]:
    """Yield the text's stretches and, as numbers, its citations. A number that is none of the `rows` stays text."""
    position = 0
    for match in _CITATION.finditer(text):
        numbers = [int(number) for number in re.findall("[0-9]+", match[1])]
        if all(1 <= number <= rows for number in numbers):
            if match.start() > position:
                yield text[position : match.start()]
            yield from numbers
            position = match.end()
    if position < len(text):
        yield text[position:]
