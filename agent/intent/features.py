"""What the local classifier sees of a message: words, pairs, pieces of words, and where the names stand."""

import re
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

from agent.text import STOP_WORDS, UNSPACED, addresses_in, fold, stem, usual_case

MOST_TOKENS = 80
"""Of a longer message, its two ends tell what it asks for."""
NAME = "X"

_TOKEN = re.compile(
    rf"(?P<emoji>(?<!\w):[a-z0-9_+-]{{1,40}}:)|(?P<link>\ue000+)|(?P<site>(?:[a-z0-9-]{{1,63}}+\.){{1,4}}[a-z]{{2,12}}\b)"
    rf"|(?P<number>\d+(?:[.,:]\d+)*+)|[{UNSPACED}]|[^\W\d_{UNSPACED}]+(?:['’][a-z]{{1,2}}\b)?|(?P<mark>[^\w\s])",
    re.IGNORECASE,
)


class Token(NamedTuple):
    word: str
    shape: str
    """The word, or `NAME` for one that is no ordinary English word."""
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    for address in sorted(addresses_in(text), key=len, reverse=True):
        text = text.replace(address, "\ue000" * len(address))
    found = list(_TOKEN.finditer(text))
    half = MOST_TOKENS // 2
    return [_token(match) for match in (found if len(found) <= MOST_TOKENS else found[:half] + found[-half:])]


def _token(match: re.Match[str]) -> Token:
    word = fold(re.sub("['’]", "", match[0][:40]))
    if match.lastgroup in ("link", "site", "emoji"):
        word = f"<{match.lastgroup}>"
    elif match.lastgroup == "number":
        word = "<year>" if re.fullmatch(r"(?:19|20)\d\d", word) else "<number>"
    is_name = word.isascii() and word.isalpha() and len(word) > 2 and word not in STOP_WORDS
    return Token(word, NAME if is_name and usual_case(word) != "lower" else word, match.start(), match.end())


def message_features(text: str) -> list[list[str]]:
    """In groups, each of which counts alike however many features it has."""
    tokens = [token for token in tokens_of(text) if token.word not in ".!*_`\"“”'"]
    words, shapes = (["^", *(stem(token[n]) for token in tokens), "$"] for n in (0, 1))
    whole = [*words, *map(" ".join, [*pairwise(words), *pairwise(shapes)])]
    whole += [" ".join(shapes[:3]), " ".join(shapes[-3:]), f"length {len(tokens).bit_length()}"]
    padded = [f" {token.word} " for token in tokens if len(token.word) > 2 and token.word.isalpha()]
    pieces = [f"~{word[at : at + size]}" for word in padded for size in (3, 4) for at in range(len(word) - size + 1)]
    return [list(dict.fromkeys(group)) for group in (whole, pieces)]


def token_features(tokens: list[Token], kind: str, action: str, asking: Container[str]) -> list[list[str]]:
    """For each token, what tells whether the words that a message is about begin there, go on, or end.

    Only the words that people ask with are told apart, so that one subject is as good as another.
    """
    words = ["^", "^", *(stem(token.word) if stem(token.word) in asking else "_" for token in tokens), "$", "$"]
    classes = ["^", "^", *map(_class_of, tokens), "$", "$"]
    rows = []
    for at in range(2, len(words) - 2):
        seen = [f"{n}:{words[at + n]}" for n in range(-2, 3)]
        seen += [f"{n}:{words[at + n]} {words[at + n + 1]}" for n in range(-2, 2)]
        seen += [f"{n}/{classes[at + n]} {classes[at + n + 1]}" for n in range(-2, 2)]
        seen += [f"/{classes[at]}", f"from start {min(at, 9)}", f"from end {min(len(words) - at, 9)}"]
        seen += [f"<{word}" for word in words[max(0, at - 6) : at]] + [f">{word}" for word in words[at + 1 : at + 5]]
        seen += [f"ends {tokens[at - 2].word[-2:]}", " ".join(words[at - 1 : at + 2])]
        rows.append(list(dict.fromkeys([*seen, *(f"{kind} {one}" for one in seen), f"{kind}.{action}"])))
    return rows


def _class_of(token: Token) -> str:
    if token.shape == NAME or token.word in STOP_WORDS or not token.word.isalpha():
        return token.shape
    return "word" if token.word.isascii() else "character" if len(token.word) == 1 else NAME
