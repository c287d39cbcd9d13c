"""Words as they are compared: folded, stemmed, and in pairs of characters for scripts without spaces."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from Stemmer import Stemmer

from agent.text.language import SCRIPTS

UNSPACED = "".join(SCRIPTS[language].strip("[]") for language in ("ja", "zh", "th"))
_TOKEN = re.compile(rf"[{UNSPACED}]+|\d+(?:\.\d+)*|[^\W\d_{UNSPACED}]+")
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_PIECE = re.compile(r".{1,200}[^\x00-\x7f]{0,50}", re.DOTALL)
_STOP = """a an the of and or to in on at by for from with as is are was were be been being it its this that these those
which what who whom whose when where why how does do did has have had will would can could may might should s t he she
they his her their them we you i our your my not no but if than then so such there into about after before over up out
also just many much some any following"""
_RAISED_AFTER_DIGIT = re.compile("(?:(?<=[0-9])|(?<=[0-9][.,]))(?=[⁰¹²³⁴-⁹⁻₀-₉])")

STOP_WORDS = frozenset(_STOP.split())


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """In pieces, as `unicodedata` is quadratic on a run of accents and no other thread runs meanwhile."""
    if text.isascii():
        return text
    if form != "NFC":  # these forms lower raised digits, which would make 104 of 10⁴, and 5.1 of 5.¹
        text = _RAISED_AFTER_DIGIT.sub("^", text)
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))


def fold(text: str) -> str:
    """Lower case without accents, possessives, thousands separators or the dots of "U.S."."""
    if not text.isascii():
        text = re.sub(r"[\u0300-\u036f]", "", normalized("NFKD", text))
        text = normalized("NFC", text)
    text = re.sub(r",(?<=\d,)(?=\d{3})|['’]s\b", "", text.lower())
    return re.sub(r"\.(?<=\b[a-z]\.)([a-z])\b\.?", r"\1", text)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """By Snowball's English rules. A Stemmer is not thread-safe, and takes a microsecond to make."""
    return Stemmer("english", 0).stemWord(word) if word.isascii() else word


def terms(text: str) -> list[str]:
    """The words that carry meaning."""
    return list(_cached_terms(text)) if len(text) < 1000 else uncached_terms(text)


@lru_cache(maxsize=4096)
def _cached_terms(text: str) -> tuple[str, ...]:
    return tuple(uncached_terms(text))


def uncached_terms(text: str) -> list[str]:
    """For text that is met once."""
    found: list[str] = []
    for token in _TOKEN.findall(fold(text)):
        if not token.isascii() and UNSPACED_CHARACTER.match(token):
            found += [token[n : n + 2] for n in range(max(1, len(token) - 1))]
        elif token not in STOP_WORDS:
            found.append(stem(token))
    return found


def mentions(text: str, name: str) -> bool:
    """As a whole word, in any case. Scripts without spaces have no word edges to ask for."""
    pattern = r"[\s-]*+".join(map(re.escape, name.replace("-", " ").split()))
    return bool(pattern) and bool(re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", text, re.IGNORECASE))


def spells(label: str, short: str) -> bool:
    """ "Single sign-on" for SSO. In the middle of a long label, any three letters would turn up."""
    initials = "".join(word[0] for word in re.findall(r"[a-z]+", label[:200].lower()))
    is_at_an_end = initials.startswith(short.lower()) or (len(initials) <= 5 and initials.endswith(short.lower()))
    return 2 < len(short) < 6 and is_at_an_end


def letters_and_digits(name: str) -> str:
    """Equal for a name however it is capitalised, spaced or hyphenated."""
    return "".join(filter(str.isalnum, name.lower()))
