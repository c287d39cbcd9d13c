"""How a message in a thread builds on it, judged by the examples in followups.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal, cast

from agent.intent.classifier import Classifier
from agent.text import UNSPACED, fold, keywords

Turn = Literal["amends", "more", "leans", "whole", "aside"]

LEAST_SCORE = 0.45
LEAST_FRAME = 0.55
"""How much the words around what is new must be like an amendment's."""
LONGEST_AMENDMENT, MOST_CLAUSES = 6, 12
PREPOSITIONS = ("in", "for", "on", "at", "with", "without", "per", "from", "during")

_CLAUSE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])(?=\w)")
_OPENING = re.compile(r"([^,，:]{1,30})[,，:]\s*(?=\S)|(\w+) (?=(?:wh|how)\w* \w)", re.IGNORECASE)
_CLAUSE_WORD = re.compile(r"\b(?:wh(?:o|at|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|it|they)\b|[.?!] ")
_CONTRAST = re.compile(
    r"^(?:no,? )?(?:not|that['’]?s) [^,]{1,40}(?:,| but) (?P<after>\w.*)"
    r"|^(?P<before>\w[^,]{0,60}), not [^,]{1,30}$",
    re.I,
)
_TOKEN = re.compile(r"[^\s,，:?？!！。]+")


def turn_of(message: str) -> Turn | None:
    """None if it is like no kind's examples."""
    scores = _classifier().scores(_spaced(message))
    best = max(scores, key=scores.__getitem__)
    return cast(Turn, best) if scores[best] >= LEAST_SCORE else None


def without_asides(message: str) -> str:
    """ "Got it. Thanks, and who runs it?" asks "who runs it?"."""
    sentences = _CLAUSE_END.split(message, MOST_CLAUSES)
    text = " ".join(sentence for sentence in sentences if not _is_aside(sentence)) or message
    for _ in range(3):
        if (opening := _OPENING.match(text)) and _is_aside(opening[1] or opening[2]):
            text = text[opening.end() :]
    return text


def without_conjunction(message: str) -> str:
    """ "And" tells an amendment from a fragment, so it is kept until that is known."""
    first, _, rest = message.partition(" ")
    return rest if rest.strip() and first.lower() in ("and", "but", "so", "also", "then") else message


def amendment_in(message: str) -> str:
    """If it asks the last question again with a change: what is new, with its article and preposition."""
    before, after = _frames()
    words = _TOKEN.findall(_spaced(_CONTRAST.sub(_what_is_meant, message)).rstrip(". "))
    start, end = 0, len(words)
    while start < end - 1 and _plain(words[start]) in before and not (start and _is_name(words[start])):
        start += 1
    while start < end - 1 and _plain(words[end - 1]) in after:
        end -= 1
    new, scores = " ".join(words[start:end]), _classifier().scores(" ".join([*words[:start], "X", *words[end:]]))
    is_phrase = 0 < end - start <= LONGEST_AMENDMENT and keywords(words[start]) and not _CLAUSE_WORD.search(new)
    if not is_phrase or scores["amends"] < max(LEAST_FRAME, *scores.values()):
        return ""
    for kept in (("the",), PREPOSITIONS):
        start -= start > 0 and words[start - 1].lower() in kept
    return re.sub(rf"(?<=[{UNSPACED}]) (?=[{UNSPACED}])", "", " ".join(words[start:end]))


@cache
def examples() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("followups.toml").read_text(encoding="utf-8"))


def _what_is_meant(contrast: re.Match[str]) -> str:
    """ "Not Jira, Linear" and "Linear, not Jira" both say "I meant Linear"."""
    meant = contrast["after"] or contrast["before"]
    return meant if _plain(meant.split()[0]) in ("i", "no") else f"i meant {meant}"


def _is_aside(clause: str) -> bool:
    """Nothing is dropped that has a word of its own, as that may be the subject."""
    words = keywords(_spaced(clause))
    return turn_of(clause) == "aside" and all(_classifier().is_used_by("aside", word) for word in words)


def _is_name(word: str) -> bool:
    return len(word) > 1 and word[0].isupper()


def _plain(word: str) -> str:
    return re.sub(r"['’]", "", fold(word.replace("'", "")))


def _spaced(text: str) -> str:
    """Sets the examples' words apart in a script without spaces."""
    return text if text.isascii() else _unspaced_words().sub(r" \g<0> ", text)


@cache
def _unspaced_words() -> re.Pattern[str]:
    words = set(re.findall(f"[{UNSPACED}]+", " ".join(examples()["turns"].values())))
    return re.compile("|".join(sorted(words, key=lambda word: (-len(word), word))))


@cache
def _frames() -> tuple[set[str], set[str]]:
    """The words that come before what is new, and those that come after."""
    parts = [line.partition("X") for line in examples()["turns"]["amends"].splitlines()]
    before, after = ({_plain(word) for part in parts for word in _TOKEN.findall(part[side])} for side in (0, 2))
    return before, after


@cache
def _classifier() -> Classifier:
    return Classifier(examples()["turns"])
