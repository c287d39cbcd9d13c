"""Matches the plain CSS selectors: tags, classes and ids, joined in any way.

cssselect would search the whole tree once for each rule, and a page may have thousands.
"""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Self

from agent.reading.html.tree import Element

_NAME = r"(?:[\w-]|\\.)++"
_STEP = re.compile(
    rf"\s*+([>+~]?)\s*+(\*|[a-zA-Z][\w-]*+)?((?:[.#]{_NAME})*+)(:first-child|:last-child|:not\(:(?:first|last)-child\))?"
)
_MOST_STEPS = 5
_MOST_TRIED = 25
"""Ancestors or earlier siblings, for one step."""


@dataclass(slots=True)
class _Step:
    joint: str
    tag: str
    classes: list[str]
    id: str
    place: str

    def fits(self, element: Element) -> bool:
        if (self.tag and element.tag != self.tag) or (self.id and element.get("id") != self.id):
            return False
        if self.place:
            neighbour = element.getprevious() if "first" in self.place else element.getnext()
            if (neighbour is None) == ("not" in self.place):
                return False
        return not self.classes or set(element.get("class", "").split()).issuperset(self.classes)


@dataclass(slots=True)
class Selector:
    steps: list[_Step]

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """None for one that depends on attributes or on what the visitor does."""
        steps: list[_Step] = []
        at, text = 0, text.strip()
        while at < len(text):
            step = _STEP.match(text, at)
            if not step or not any(step.groups()[1:]) or len(steps) == _MOST_STEPS:
                return None
            names = [(mark, name.replace("\\", "")) for mark, name in re.findall(rf"([.#])({_NAME})", step[3])]
            classes, ids = ([name for mark, name in names if mark == wanted] for wanted in ".#")
            steps.append(_Step(step[1], (step[2] or "").strip("*").lower(), classes, "".join(ids[:1]), step[4] or ""))
            at = step.end()
        return cls(steps) if steps else None

    @property
    def key(self) -> str:
        """What an element must have to match: "#id", ".class" or a tag."""
        last = self.steps[-1]
        return f"#{last.id}" if last.id else f".{last.classes[-1]}" if last.classes else last.tag

    @property
    def specificity(self) -> int:
        return sum(10_000 * bool(step.id) + 100 * len(step.classes) + bool(step.tag) for step in self.steps)

    def matches(self, element: Element) -> bool:
        reached = [element] if self.steps[-1].fits(element) else []
        for step, earlier in zip(self.steps[:0:-1], self.steps[-2::-1], strict=True):
            nearest = 1 if step.joint in (">", "+") else _MOST_TRIED
            ways = (x.itersiblings(preceding=True) if step.joint in ("+", "~") else x.iterancestors() for x in reached)
            reached = list(dict.fromkeys(x for way in ways for x in islice(way, nearest) if earlier.fits(x)))
        return bool(reached)
