"""Texts indexed by their words, figures and days, for the privacy gate to compare."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from agent.text import (
    STOP_WORDS,
    UNSPACED,
    UNSPACED_CHARACTER,
    NumberIndex,
    find_values,
    fold,
    language_of,
    normalized,
    stem,
)

_WORD = re.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}]+")
_INNER_WORD = re.compile(r"(?:(?<=[a-z] )|(?<=[a-z], ))[^\W\d_]+")
_SPELLED_UMLAUT = re.compile("(?<=[aou])e(?=..)")
_GERMAN_NOUN = re.compile(r"\b(?:d(?:er|ie|as|e[mns])|k?eine?[mnrs]?|unsere?[mnrs]?|zu[mr]|[aiv]o?m) ([^\W\d_]+)", re.I)
GROUPED_DIGITS = re.compile(r"\d(?:[ ()./-]{0,3}\d)*")


@dataclass(frozen=True)
class Word:
    written: str
    key: str

    @property
    def is_lower(self) -> bool:
        return self.written.islower()

    @property
    def is_capital(self) -> bool:
        return self.written != self.written.lower()


class IndexedTexts:
    """Some texts, indexed for the comparisons that are made of them."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [normalized("NFKC", text) for text in dict.fromkeys(texts) if text]
        self.text = "\n;\n".join(self._texts)

    @cached_property
    def lines(self) -> list[list[Word]]:
        return [list(words_of(text)) for text in self._texts]

    @cached_property
    def keys(self) -> set[str]:
        return {word.key for line in self.lines for word in line}

    @cached_property
    def lower_keys(self) -> set[str]:
        return {word.key for line in self.lines for word in line if word.is_lower}

    @cached_property
    def inner_capitals(self) -> set[str]:
        """The words that have a capital although they open no sentence."""
        return {word.key for word in words_of(" ".join(_INNER_WORD.findall(self.text))) if word.is_capital}

    @cached_property
    def german_nouns(self) -> set[str]:
        """Every noun has a capital there, but a name seldom has an article."""
        return {word.key for word in words_of(" ".join(_GERMAN_NOUN.findall(self.text)))}

    @cached_property
    def language(self) -> str:
        return language_of(self.text)

    @cached_property
    def capital_pairs(self) -> set[tuple[str, str]]:
        return {(a.key, b.key) for line in self.lines for a, b in pairwise(line) if a.is_capital and b.is_capital}

    @cached_property
    def key_sequences(self) -> str:
        return "\n".join(joined_keys(line) for line in self.lines)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def digits(self) -> str:
        return " ".join(re.sub(r"\D", "", run) for run in GROUPED_DIGITS.findall(self.text))

    @cached_property
    def numbers(self) -> NumberIndex:
        return NumberIndex(number for text in self._texts for number in find_values(text)[1] if not number.incidental)

    @cached_property
    def decimals(self) -> set[str]:
        return decimals_in(self.text)

    @cached_property
    def days(self) -> set[tuple[int, int | None]]:
        return {meaning for text in self._texts for day in find_values(text)[0] for meaning in day.meanings}


def decimals_in(text: str) -> set[str]:
    """Figures like 8,5 are the same whichever way, and in whichever language, their millions are written."""
    return {found.replace(",", ".") for found in re.findall(r"(?<![\d.,])\d{1,3}[.,]\d\d?(?![.,]?\d)", text)}


def words_of(text: str) -> Iterator[Word]:
    """Those that carry meaning. Scripts without spaces give each pair of characters."""
    for written in _WORD.findall(text):
        if UNSPACED_CHARACTER.match(written):
            yield from (Word(written[n : n + 2], written[n : n + 2]) for n in range(len(written) - 1))
        elif len(written) > 1 and (folded := fold(written)) not in STOP_WORDS:
            yield Word(written, stem(_SPELLED_UMLAUT.sub("", folded.casefold())))


def joined_keys(words: Sequence[Word]) -> str:
    return f" {' '.join(word.key for word in words)} "
