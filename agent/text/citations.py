"""Citation markers, such as [1] and [2, 3]."""

import re

_CITED_NUMBERS = re.compile(r"\d+(?:\s*[,–-]\s*\d+)*")
MARKER = re.compile(rf"\[{_CITED_NUMBERS.pattern}\]")
CITATION = re.compile(r"\[(\d{1,4})\]")
"""One row's number, as code writes it into a report."""


def without_markers(text: str) -> str:
    """Removing one can join another, as in [[1]2], so open brackets are kept track of."""
    kept: list[str] = []
    opened: list[int] = []
    for piece in re.findall(r"[\[\]]|[^\[\]]+", text):
        if piece == "]" and opened and _CITED_NUMBERS.fullmatch("".join(kept[opened[-1] + 1 :])):
            del kept[opened.pop() :]
            while kept and not kept[-1].rstrip():
                kept.pop()
            kept[-1:] = [last.rstrip() for last in kept[-1:]]
            continue
        if piece == "[":
            opened.append(len(kept))
        elif piece == "]":
            opened.clear()
        kept.append(piece)
    return "".join(kept)
