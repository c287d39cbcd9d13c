"""Joins lines. A hyphen at a line's end stays in a range or a compound, and goes where it only broke a word."""

import re
from functools import cached_property
from itertools import pairwise

from agent.text import FAMILIAR, RARE, UNSPACED, language_of, usual_case, zipf_frequency

_LETTERS = re.compile(r"[^\W\d_]+")
_NO_SPACES = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
_ADDRESS = re.compile(r"://|^www\.|^(?:doi:)?10\.\d{4,}/")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_AFTER_OPEN_COMPOUND = {"and", "or", "und", "oder", "bzw", "en", "och"}
"""As in "pre- and post-war"."""
_CLOSED_COMPOUNDS = {"de", "nl", "sv"}
"""Languages that write a compound as one word."""
_LONGEST_WORD = 80


class Joiner:
    def __init__(self, lines: list[str]) -> None:
        """All the document's lines, since how it writes a word elsewhere is the best guide."""
        self._lines = lines

    def pieces(self, lines: list[str]) -> list[str]:
        """Each line with what it needs at its end to be followed by the next."""
        return [*map(self._before, lines, lines[1:]), lines[-1]]

    def _before(self, line: str, below: str) -> str:
        end = line[-1:]
        if end.isalpha() and end.isascii():
            return f"{line} "
        if end == "\xad":
            return line[:-1]
        word = line[-_LONGEST_WORD:].rpartition(" ")[2]
        if end in "-‐" and len(word) > 1:
            return line[:-1] + self._hyphen(word[:-1], below[:_LONGEST_WORD].partition(" ")[0])
        is_tight = (end in "–—/_" and len(word) > 1) or (_NO_SPACES.match(end) and _NO_SPACES.match(below))
        is_address = end in "._=?&" and below[:1].islower() | below[:1].isdigit() and _ADDRESS.search(word)
        return line if is_tight or is_address else f"{line} "

    def _hyphen(self, before: str, after: str) -> str:
        halves = _halves(before, after)
        if not halves or len(halves[0]) == 1 or _ADDRESS.search(before):
            return "-"
        head, tail = halves
        if f"{head}-{tail}" in self._words:
            return "-"
        if head + tail in self._words:
            return ""
        if tail in _AFTER_OPEN_COMPOUND and not self._is_word(head + tail):
            return "- "
        if self._language in _CLOSED_COMPOUNDS:
            return ""
        if "-" in before or "-" in after.rstrip("-"):  # "state-of-the-art"
            return "" if self._is_word(head + tail) and not self._are_whole(head, tail) else "-"
        if not self._are_whole(head, tail):
            is_unknown = self._language == "en" and min(len(head) - 1, len(tail)) > 2 and not self._is_word(head + tail)
            return "-" if is_unknown and self._is_whole(head) and zipf_frequency(tail, {"en"}) >= RARE else ""
        # Two words, which may also make one: "break-water", "long-term".
        return "" if self._is_common(head + tail) or (self._is_word(head + tail) and self._breaks_words) else "-"

    def _is_common(self, word: str) -> bool:
        return zipf_frequency(word, {self._language, "en"}) > 0

    def _is_word(self, word: str) -> bool:
        return usual_case(word) is not None or self._is_common(word)

    def _are_whole(self, head: str, tail: str) -> bool:
        return self._is_whole(head) and self._is_whole(tail)

    def _is_whole(self, half: str) -> bool:
        """Lists of words hold syllables such as "ing" too, but as rare ones."""
        if len(half) > 4:
            return self._is_word(half)
        return zipf_frequency(half, {self._language, "en"}) >= (FAMILIAR if len(half) < 4 else RARE)

    @cached_property
    def _words(self) -> set[str]:
        return {word.strip(_PUNCTUATION) for word in set(" ".join(self._lines).lower().split())}

    @cached_property
    def _language(self) -> str:
        return language_of(" ".join(self._lines[:: len(self._lines) // 20 + 1]))

    @cached_property
    def _breaks_words(self) -> bool:
        """Browsers and word processors mostly break a line only at a hyphen that is there anyway."""
        ends = ((line, below) for line, below in pairwise(self._lines) if line.endswith("-"))
        found = (_halves(line[-_LONGEST_WORD:-1], below[:_LONGEST_WORD]) for line, below in ends)
        return any(not self._are_whole(*halves) and self._is_word("".join(halves)) for halves in found if halves)


def _halves(before: str, after: str) -> tuple[str, str] | None:
    """The letters on both sides, unless a figure or a new capital shows that no word was broken."""
    head, tail = _LETTERS.match(before[::-1]), _LETTERS.match(after)
    if not head or not tail or (after[0].isupper() != (head[0].isupper() and len(head[0]) > 1)):
        return None
    return head[0][::-1].lower(), tail[0].lower()
