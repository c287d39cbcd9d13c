"""Finds the names that a query took from private text, as against ordinary words that both happen to use."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from agent.research.privacy.indexed_texts import IndexedTexts, Word, joined_keys, words_of
from agent.text import (
    EVERYDAY,
    FAMILIAR,
    RARE,
    UNSPACED_CHARACTER,
    is_month_or_day,
    language_of,
    usual_case,
    zipf_frequency,
)

MIN_PART_LENGTH, MAX_JOINED_LENGTH = 3, 40


def private_names(
    query: str, private: IndexedTexts, typed: IndexedTexts, public: IndexedTexts, has_pronoun_subject: bool
) -> Iterator[str]:
    words = list(words_of(query))
    known = {word for word in words if word.key in typed.keys or word.key in public.keys}
    has_subject = any(usual_case(w.written) != "lower" and (w.is_capital or _is_rare(w)) for w in known)
    classifier = _NameClassifier(
        private, {"en", language_of(query), private.language}, has_subject, len(known) > 2, has_pronoun_subject
    )
    for place, word in enumerate(words):
        if word in known or is_month_or_day(word.written):
            continue
        if classifier.lies_between_words(words, place, known):
            continue
        if (
            classifier.is_name(word, place == 0)
            if word.key in private.keys
            else classifier.joins_names(word, typed, public)
        ):
            yield word.written
    for first, second in pairwise(words):
        is_known = (
            typed.keys.issuperset((first.key, second.key)) or joined_keys([first, second]) in public.key_sequences
        )
        if not is_known and classifier.is_name_of_two(first, second, first in known or second in known):
            yield f"{first.written} {second.written}"


def _is_rare(word: Word) -> bool:
    return zipf_frequency(word.written, {"en"}) < RARE


@dataclass(frozen=True)
class _NameClassifier:
    """Capitals are not enough to go by: people type names without them, and every sentence and heading has one."""

    private: IndexedTexts
    languages: set[str]
    has_subject: bool
    """The query names something that may be searched for, so its other words are likelier to be ordinary."""
    has_known_words: bool
    has_pronoun_subject: bool

    @property
    def needs_subject(self) -> bool:
        """For "who founded it?", whatever the query is about has come from the private text."""
        return self.has_pronoun_subject and not self.has_subject

    def is_name(self, word: Word, is_first: bool) -> bool:
        private, use, usual = self.private, zipf_frequency(word.written, self.languages), usual_case(word.written)
        is_ever_lower = word.key in private.lower_keys
        if word.written.isupper():
            return use < FAMILIAR
        if UNSPACED_CHARACTER.match(word.written):
            return use < (FAMILIAR if self.has_known_words and not self.has_pronoun_subject else EVERYDAY)
        if private.language == "de":
            return use < (RARE if is_ever_lower or word.key in private.german_nouns else EVERYDAY)
        if usual == "capital":
            return True
        if word.is_capital and not is_first:
            return word.key in private.inner_capitals or not is_ever_lower or use < EVERYDAY
        if usual == "lower":
            is_marked = word.key in private.inner_capitals or (word.is_capital and not is_ever_lower)
            return is_marked and (not self.has_subject if word.is_capital else self.needs_subject)
        if not is_ever_lower or word.key in private.inner_capitals:
            return word.is_capital or use < EVERYDAY
        return use < (EVERYDAY if self.needs_subject and word.written.isascii() else RARE)

    def lies_between_words(self, words: list[Word], place: int, known: set[Word]) -> bool:
        """In a script without spaces, a pair of characters may be the end of one word and the start of the next."""
        pair = words[place].written
        if not (0 < place < len(words) - 1 and UNSPACED_CHARACTER.match(pair)) or zipf_frequency(pair, self.languages):
            return False
        before, after = words[place - 1], words[place + 1]
        are_words = all(word in known or zipf_frequency(word.written, self.languages) for word in (before, after))
        return are_words and before.written[1] + after.written[0] == pair

    def is_name_of_two(self, first: Word, second: Word, is_half_known: bool) -> bool:
        """ "Blue Harbor" is a name although both of its words are common, or known from elsewhere."""
        private, keys = self.private, (first.key, second.key)
        is_ordinary = [usual_case(word.written) == "lower" for word in (first, second)]
        joined = first.written + second.written
        if first.is_capital and second.is_capital and any(word.key in private.keys for word in words_of(joined)):
            return not usual_case(joined) and zipf_frequency(joined, self.languages) < RARE
        if keys not in private.capital_pairs:
            is_copied = first.is_lower and not is_half_known and joined_keys([first, second]) in private.key_sequences
            return self.needs_subject and is_copied and not any(is_ordinary) and private.language == "en"
        if first.is_capital and second.is_capital:
            return True
        return private.lower_keys.isdisjoint(keys) and (self.needs_subject or not any(is_ordinary))

    def joins_names(self, word: Word, *known: IndexedTexts) -> bool:
        """As in harlowrobotics.com."""
        text = word.written
        if len(text) > MAX_JOINED_LENGTH or usual_case(text) or not _is_rare(word):
            return False
        for cut in range(MIN_PART_LENGTH, len(text) - MIN_PART_LENGTH + 1):
            parts = [*words_of(text[:cut]), *words_of(text[cut:])]
            new = [p for p in parts if p.key in self.private.keys and not any(p.key in t.keys for t in known)]
            if new and len(parts) == 2 and joined_keys(parts) in self.private.key_sequences:
                return True
            if any(len(part.written) > 5 and _is_rare(part) and not usual_case(part.written) for part in new):
                return True
        return False
