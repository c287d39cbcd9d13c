"""A page's machine-readable data: meta tags, JSON-LD, microdata and embedded application state."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agent.reading.html.tree import Element
from agent.text import one_line

Thing = dict[str, Any]
"""A JSON-LD object, whose shape is the publisher's choice."""

ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Recipe|^Review$|^Question$|HowTo")
_PROSE_KEYS = re.compile(r"body|content|text|html|markdown|paragraphs?|blocks", re.IGNORECASE)
_ELSEWHERE_KEYS = re.compile(r"related|recommend|nav|menu|footer|i18n|messages|translation|locale|comment", re.I)
_SHORTEST_BODY = 200
_DEEPEST = 30


class StructuredData:
    def __init__(self, root: Element) -> None:
        self.meta: dict[str, list[str]] = {}
        self.things: list[Thing] = []
        self._state = ""
        for tag in root.iter("meta"):
            name = tag.get("property") or tag.get("name") or tag.get("itemprop") or tag.get("http-equiv")
            if name and (content := one_line(tag.get("content", ""))):
                self.meta.setdefault(name.lower(), []).append(content)
        for script in root.iter("script"):
            if "ld+json" in script.get("type", ""):
                self.things.extend(_things(_load(script.text or "")))
            elif script.get("id") == "__NEXT_DATA__":
                self._state = script.text or ""
        microdata = {address.rpartition("/")[2] for address in root.xpath("//@itemtype")}
        self.types = microdata | {name for thing in self.things for name in types_of(thing)}

    def first(self, *names: str) -> str:
        return next((self.meta[name][0] for name in names if name in self.meta), "")

    def articles(self) -> list[Thing]:
        return [thing for thing in self.things if any(map(ARTICLE_TYPE.search, types_of(thing)))]

    def embedded_article(self) -> tuple[str, Thing]:
        """The markup of an article that scripts would display, and the object that holds it."""
        for thing in self.articles():
            body = thing.get("articleBody") or thing.get("text")
            if isinstance(body, str) and len(body) >= _SHORTEST_BODY:
                return body, thing
        state = _load(self._state)
        bodies = list(_bodies(state.get("props") if isinstance(state, dict) else None))
        bodies.sort(key=lambda found: len(found[0]), reverse=True)
        # Several texts of like size are a list of teasers, or parts that only the page's code can put in order.
        if bodies and (len(bodies) == 1 or len(bodies[0][0]) > 2 * len(bodies[1][0])):
            return bodies[0]
        return "", {}


def types_of(thing: Thing) -> list[str]:
    return [name for name in as_list(thing.get("@type")) if isinstance(name, str)]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _load(text: str) -> Any:
    """None for broken JSON, which is common and leaves the visible page to go by."""
    text = re.sub(r"^(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?", "", text.lstrip()).strip()
    try:
        return json.JSONDecoder(strict=False).raw_decode(text)[0]
    except (ValueError, RecursionError):
        return None


def _things(value: Any, depth: int = 0) -> Iterator[Thing]:
    """The page's own objects. Those nested otherwise describe other pages."""
    for thing in as_list(value):
        if isinstance(thing, dict) and depth < 3:
            yield thing
            yield from _things(thing.get("@graph"), depth + 1)
            yield from _things(thing.get("mainEntity"), depth + 1)


def _bodies(value: Any, depth: int = 0) -> Iterator[tuple[str, Thing]]:
    for holder in as_list(value) if depth < _DEEPEST else ():
        for key, item in holder.items() if isinstance(holder, dict) else ():
            if _ELSEWHERE_KEYS.search(key):
                continue
            parts = [part.get("text", part) if isinstance(part, dict) else part for part in as_list(item)]
            if parts and all(isinstance(part, str) for part in parts):
                text = "\n".join(parts)
                if len(text) >= _SHORTEST_BODY and _PROSE_KEYS.search(key) and _is_prose(text):
                    yield text, holder
            else:
                yield from _bodies(item, depth + 1)


def _is_prose(text: str) -> bool:
    return not text.lstrip().startswith(("{", "[")) and len(re.findall(r"[.!?](?:\s|<|$)|。", text)) >= 2
