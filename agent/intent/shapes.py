"""The shape of answer that a message asks for: steps, a series, a table, or something that only a model can write."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, cast

from agent.intent.classifier import Classifier
from agent.text import keywords

Shape = Literal["plain", "steps", "pros_and_cons", "newest", "series", "timeline", "comparison", "extreme", "writing"]

LEAST_SCORE = 0.38
"""Below it a message is taken as a plain question, which is the reading that does least harm."""

_OPENING = re.compile(
    r"(?:(?:hi|hey|hello|yo|hiya|(?:good )?morning|ok|okay|so|um|hmm|pls|plz|please|quick (?:q|one|question)|sorry)"
    r"(?: (?:there|team|all|folks|footnote))?(?:[,!:.]+\s*|\s+[—–-]\s+|\s+(?-i:(?=[a-z]|I\b))))*+",
    re.IGNORECASE,
)
"""Without a comma, one before a capital may begin a name: "Hello Kitty"."""
_CLOSING = re.compile(  # bounded
    r"(?:[,;.?!]\s*|\s(?-i:(?=[a-z])))"
    r"(?:(?:many )?thanks(?: a lot| in advance)?|thank you|thx|ty|tia|cheers|pls|plz|please)$|\s*:[a-z_+-]+:$",
    re.I,
)


@lru_cache(maxsize=256)
def shape_of(message: str) -> Shape:
    scores = _classifier().scores(without_pleasantries(message))
    best = max(scores, key=scores.__getitem__)
    return cast(Shape, best) if scores[best] >= LEAST_SCORE else "plain"


def subject_of(message: str, shape: Shape) -> str:
    """What it is about, without the words that ask for the shape."""
    words = keywords(without_pleasantries(message))
    is_name = {word: n > 0 and word != word.lower() for n, word in enumerate(words)}
    return " ".join([w for w in words if is_name[w] or not asks_for(shape, w)] or words)


def asks_for(shape: Shape, word: str) -> bool:
    """Whether it is one of the words that this shape is asked for with."""
    return _classifier().is_used_by(shape, word)


def without_pleasantries(message: str) -> str:
    text = message.strip()
    text = text[opening.end() :] if (opening := _OPENING.match(text)) else text
    end = len(text)
    while closing := _CLOSING.search(text, max(0, end - 40), len(text[:end].rstrip(".!? "))):
        end = closing.start()
    asks = "?" in text[end:] and not text[:end].endswith("?")
    return text[:end] + "?" * asks if text[:end].strip(".!? ") else message


@cache
def _classifier() -> Classifier:
    return Classifier(tomllib.loads(files(__package__).joinpath("shapes.toml").read_text(encoding="utf-8")))
