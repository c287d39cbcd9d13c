"""Makes markup that is nested thousands deep, as by a `<font>` that is never closed, shallow enough for a tree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape

from lxml import etree

KEPT_LEVELS = 40
"""The outermost levels are the page's layout, and the innermost its paragraphs and tables. Those between go."""
_RAW_TEXT = frozenset({"script", "style", "xmp", "iframe", "noembed", "noframes", "plaintext"})


@dataclass(slots=True)
class _Tag:
    name: str
    opening: str
    hidden: bool
    height: int = 0
    """How many levels lie inside it."""


class _Recorder:
    """A parser's target, for which libxml2 has no limit on depth. A tag is noted where it opens and where it closes."""

    def __init__(self, is_hidden: Callable[[Mapping[str, str]], bool]) -> None:
        self._is_hidden = is_hidden
        self._open: list[_Tag] = []
        self._events: list[_Tag | str] = []

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
        self._open.append(_Tag(name, f"<{name}{written}>", self._is_hidden(attributes)))
        self._events.append(self._open[-1])

    def end(self, _: str) -> None:
        self._events.append(tag := self._open.pop())
        if self._open:
            self._open[-1].height = max(self._open[-1].height, tag.height + 1)

    def data(self, text: str) -> None:
        self._events.append(text if self._open and self._open[-1].name in _RAW_TEXT else escape(text))

    def close(self) -> list[_Tag | str]:
        return self._events


def flattened(data: bytes, is_hidden: Callable[[Mapping[str, str]], bool]) -> bytes:
    """The same text in the same order. An element that goes leaves an empty one at each end, to part the lines."""
    parser = etree.HTMLParser(target=_Recorder(is_hidden), encoding="utf-8", huge_tree=True)
    pieces: list[str] = []
    open_tags: list[tuple[_Tag, bool]] = []
    hiding: _Tag | None = None
    for event in etree.fromstring(data, parser):
        if isinstance(event, str):
            pieces.append(event)
        elif open_tags and open_tags[-1][0] is event:
            pieces.append(f"</{event.name}>" if open_tags.pop()[1] else f"<{event.name}></{event.name}>")
            hiding = None if hiding is event else hiding
        else:
            hiding = hiding or (event if event.hidden else None)
            is_kept = len(open_tags) < KEPT_LEVELS or event.height < KEPT_LEVELS or event is hiding
            open_tags.append((event, is_kept))
            pieces.append(event.opening if is_kept else f"<{event.name}></{event.name}>")
    return "".join(pieces).encode()
