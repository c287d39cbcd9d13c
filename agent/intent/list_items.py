"""Finds what "the third one" is: a story of a digest, an item of a list, or a subject of a comparison."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from agent.report import Report, rows_numbered
from agent.text import CITATION, pieces_of, split_sentences, without_markers

T = TypeVar("T")

LONGEST_NAME = 20
"""Words."""

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMERALS = "一二三四五六七八九十"
_ITEM = "one|story|item|point|bullet|step|headline|article|link|option"
_PLACE = re.compile(
    rf"\b(?:the )?(?P<word>{'|'.join(_ORDINALS)}|last|\d\d?(?:st|nd|rd|th)) (?:{_ITEM})\b(?! (?:of|to|in) )"
    rf"|(?:(?<=about )|(?<=on )|(?<=and )|^)the (?P<bare>{'|'.join(_ORDINALS)}|\d\d?(?:st|nd|rd|th))(?=[?.! ]*$)"
    rf"|(?:(?<!\S)#|\b(?:number|no\.|story|item|point|bullet|step) #?)(?P<digits>\d\d?)(?=[?.! ]*$| about| mean)"
    rf"|第(?P<numeral>[{_NUMERALS}]|\d\d?)[个条点项篇](?![\u4e00-\u9fff]{{2}}的)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Item:
    name: str
    urls: tuple[str, ...] = ()
    """The pages that it cites."""
    stands_alone: bool = True
    """A headline does. A step needs its list's subject."""


@dataclass(frozen=True)
class Place:
    number: int
    """From 1. The last is -1."""
    start: int
    end: int

    def among(self, items: Mapping[int, T]) -> T | None:
        """None if it is past their end."""
        return items.get(max(items, default=0) if self.number == -1 else self.number)


def place_in(text: str) -> Place | None:
    if not (found := _PLACE.search(text)):
        return None
    said = next(filter(None, found.groups())).lower()
    if said in _ORDINALS or said in _NUMERALS:
        return Place((_ORDINALS.index(said) if said in _ORDINALS else _NUMERALS.index(said)) + 1, *found.span())
    return Place(-1 if said == "last" else int(said.rstrip("stndrh")), *found.span())


def latest_items(history: Sequence[Report]) -> dict[int, Item]:
    """Of the newest report that lists any, by their numbers. A digest's thread never reaches the digests before it."""
    for report in reversed(history):
        if (items := _items(report)) or report.posted_on:
            return items
    return {}


def _items(report: Report) -> dict[int, Item]:
    if report.matrix:
        return dict(enumerate(map(Item, report.matrix.subjects), 1))
    if report.posted_on:
        lines = report.answer.splitlines() if report.status == "answered" else []
        return {number: _story(line, report) for number, line in enumerate(lines, 1)}
    listed = [piece for piece in pieces_of(report.answer) if piece.kind in ("bullet", "step")]
    steps = [piece for piece in listed if piece.number]
    return {
        piece.number or number: Item(_name(piece.text), _cited(piece.text, report), stands_alone=False)
        for number, piece in enumerate(steps or listed, 1)
    }


def _story(line: str, report: Report) -> Item:
    titles = [row.title for row in report.evidence if row.title and line.startswith(f"{row.title}: ")]
    return Item(_name(titles[0] if titles else line.partition(": ")[0]), _cited(line, report))


def _name(text: str) -> str:
    first = next(iter(split_sentences(without_markers(text))), "")
    return " ".join(first.split()[:LONGEST_NAME]).strip(" .…“”*?")


def _cited(text: str, report: Report) -> tuple[str, ...]:
    return tuple(dict.fromkeys(row.url for row in rows_numbered(report, map(int, CITATION.findall(text)))))
