"""Whether two texts say the same: they may differ in punctuation, clocks, counters and mended spelling."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from agent.digests.pages import clocks
from agent.digests.pages.counters import counts_differ, states_quota, without_counters
from agent.text import RARE, UNSPACED, fold, language_of, pieces, zipf_frequency

_PIECE = 2000
_TOKEN = re.compile(rf"(?<![^\s(:=$€£])-(?=[$€£]?\d)|\d+(?:[.,:]\d+)*|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|[^\w\s]")
_ORNAMENTS = frozenset("|~^`©®→←›»►▶■●")
_NO_CENTS = re.compile(r"([$€£]\d{1,9})\.00(?!\d)")
_LOSS = re.compile(r"\([$€£]?\d{1,9}\.\d{1,3}\)")
"""As accounts write one."""
_CASED_UNIT = re.compile(r"\d ?([KMGT][bB]|[mM](?:W|Hz))")
"""Units that their capitals tell apart: bits and bytes, milli and mega."""
_LIST_MARK = re.compile(r"[,、，] ?|: ")


@dataclass(frozen=True)
class Setting:
    """Where a text stands."""

    label: str = ""
    """The heading, line or column that names it."""
    among_prices: bool = False
    days_read: tuple[date | None, date | None] = (None, None)


def tokens(folded: str) -> list[str]:
    """Words, figures and the signs that carry meaning."""
    found = _TOKEN.finditer(_NO_CENTS.sub(r"\1", folded).replace("−", "-").replace(" –", " -"))
    return [token[0] for token in found if token[0][0].isalnum() or _is_sign(token)]


def _is_sign(token: re.Match[str]) -> bool:
    if token[0] == "(":
        return bool(_LOSS.match(token.string, token.start()))
    if token[0] == "-":
        before, after = token.string[max(0, token.start() - 2) : token.start()], token.string[token.end() :][:2]
        return bool(re.match(r"[$€£]?\d", after) and not re.search(r"(?:\d ?|[^\s(:=$€£])$", before))
    return token[0] == "%" or (unicodedata.category(token[0])[0] in "SM" and token[0] not in _ORNAMENTS)


def gist(text: str) -> str:
    """Equal for texts that may say the same. Empty for one that is only an age or a counter."""
    return _short_gist(text) if len(text) < 300 else " ".join(filter(None, map(_gist, pieces(text, _PIECE))))


def _gist(text: str) -> str:
    return " ".join(tokens(_steady(fold(text))))


_short_gist = lru_cache(maxsize=20_000)(_gist)


def _steady(folded: str) -> str:
    return without_counters(clocks.without_clocks(folded))


def says_something(text: str) -> bool:
    return bool(gist(text)) or (len(text) < _PIECE and states_quota(fold(text)))


def says_the_same(old: str, new: str, setting: Setting) -> bool:
    if old == new:
        return True
    units = [sorted(_CASED_UNIT.findall(text)) for text in (old, new)]
    if all(units) and units[0] != units[1]:
        return False
    if max(len(old), len(new)) > _PIECE:
        return gist(old) == gist(new)
    label = fold(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", setting.label[-100:])).rstrip(": ")
    was, now = fold(old), fold(new)
    # A label may be what makes a figure a counter, or a date a clock.
    for one, other in ((was, now), (f"{label}: {was}", f"{label}: {now}"))[: 1 + bool(label)]:
        if (gist(old) == gist(new)) if one is was else tokens(_steady(one)) == tokens(_steady(other)):
            return not counts_differ(one, other, setting.among_prices)
    return _time_has_passed(was, now, label, setting) or _is_reordered(was, now) or _is_respelled(old, new)


def _time_has_passed(old: str, new: str, label: str, setting: Setting) -> bool:
    # An age gives way to the date after some days.
    if clocks.has_age(old) or clocks.has_age(new):
        one, other = (text if clocks.has_age(text) else clocks.without_moments(text) for text in (old, new))
        if tokens(_steady(one)) == tokens(_steady(other)):
            return True
    if clocks.counts_down(old, new, label):
        return tokens(_steady(clocks.without_countdown(old))) == tokens(_steady(clocks.without_countdown(new)))
    return clocks.is_running_clock(old, new, setting.days_read, bool(label))


def _is_reordered(old: str, new: str) -> bool:
    """A list within a line. Figures are left alone, since their order may say what each is for."""
    before, after = (_LIST_MARK.split(text.rstrip(".")) for text in (old, new))
    return sorted(before) == sorted(after) and old.count(":") < 2 and not any(part[:1].isdigit() for part in before)


def _is_respelled(old: str, new: str) -> bool:
    before, after = gist(old).split(), gist(new).split()
    if len(before) != len(after):
        return False
    differing = [(was, now) for was, now in zip(before, after, strict=True) if was != now]
    # A name with another letter may be another name.
    if not all(_is_slip(was, now) and f" {now.title()}" not in new for was, now in differing):
        return False
    return all(_is_mended(was, now, {"en", language_of(new)}) for was, now in differing)


def _is_slip(old: str, new: str) -> bool:
    are_words = all(4 < len(word) < 40 and word.isalpha() and word.isascii() for word in (old, new))
    return are_words and old[0] == new[0] and DamerauLevenshtein.distance(old, new) == 1


def _is_mended(old: str, new: str, languages: set[str]) -> bool:
    """Two common words are different words, such as "sever" and "seven"."""
    return min(zipf_frequency(word, languages) for word in (old, new)) < RARE
