"""What a recall is about. The words that the intent gives may be too many or too few, so names and rarity decide."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from agent.intent.pronouns import has_open_pronoun
from agent.intent.subjects import is_made_up, names_in, subjects_of
from agent.memory.index_terms import forms_of, in_question, spellings
from agent.report import Report
from agent.text import (
    EVERYDAY,
    FAMILIAR,
    UNSPACED_CHARACTER,
    coverage,
    is_month_or_day,
    one_line,
    terms,
    topic,
    usual_case,
    zipf_frequency,
)
from agent.text.language import HIRAGANA
from agent.text.search_words import WORD

COMMONEST, UNLISTED = 6.5, 3.0
"""Zipf frequencies: that at which a word says nothing, and that below which the lists end."""
NAME_WEIGHT = 10
MOST_WORDS = 24

_JOINT = re.compile(r"[,;/、，和与と]|\b(?:and|or|vs|versus|und|oder|et|ou|y|o)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    text: str
    """Empty for the channel's latest findings."""
    language: str
    weights: dict[str, float]
    """Of its terms."""
    names: list[str]
    keys: list[str]
    """The rarest name of each thing that it lists. With any, a finding must have one."""

    def held_by(self, words: Set[str]) -> set[str]:
        """Its terms that are among these, which are as `index_terms` makes them."""
        return {term for term in self.weights if not words.isdisjoint(forms_of(term, self.language))}

    def share_in(self, words: Set[str]) -> float:
        return coverage(self.weights, self.held_by(words))

    def names_in(self, words: Set[str]) -> set[str]:
        held = self.held_by(words)
        return {name for name in self.names if held.issuperset(terms(name)) and spellings(name) <= words}

    def query(self) -> dict[str, float]:
        of_keys = set(terms(" ".join(self.keys)))
        weights = {
            form: weight * (NAME_WEIGHT if term in of_keys else 1)
            for term, weight in self.weights.items()
            for form in forms_of(term, self.language)
        }
        return weights | {in_question(form): weight / 2 for form, weight in weights.items()}


def subject_of(message: str, about: str, history: Sequence[Report], language: str) -> Subject:
    """It blocks, to load lists of words."""

    def frequency(word: str) -> float:
        return max(UNLISTED, zipf_frequency(word, {"en", language}))

    text = _widened(one_line(about).strip(" ?？.。!！"), one_line(message), language)
    if not terms(topic(text)):
        is_the_threads = history and has_open_pronoun(f"what about {about or message.rpartition(' ')[2]}")
        text = next((one.text for one in subjects_of(history)), "") if is_the_threads else ""
    names = _names(text, language)[:MOST_WORDS]
    words = [word for word in topic(UNSPACED_CHARACTER.sub(" ", text)).split() if not is_month_or_day(word)]
    pairs = [term for term in terms(topic(text)) if UNSPACED_CHARACTER.match(term)]
    words += [pair for pair in pairs if not HIRAGANA.search(pair)] or ([] if words else pairs)
    weights = {
        term: max(0.1, COMMONEST - frequency(word)) ** 2
        for word in [*words[:MOST_WORDS], *names]
        for term in terms(word)
    }
    # "SSO" is rarer than "Salesforce", but in "Salesforce SSO" it is not what is asked about.
    listed = ([name for name in names if name in part] for part in _JOINT.split(text))
    keys = [min(part, key=lambda name: (name.isupper(), frequency(name))) for part in listed if part]
    keys = [key for key in keys if not key.isupper()] or keys
    if language == "de":  # Every noun has a capital.
        keys = [key for key in keys if frequency(key) < FAMILIAR]
        names = [name for name in names if frequency(name) < FAMILIAR]
    return Subject(text if weights else "", language, weights, names, keys)


def uncommon_words(message: str, language: str) -> list[str]:
    """Where no subject was made out, one of these may yet be it. It blocks, as `subject_of` does."""
    words = topic(UNSPACED_CHARACTER.sub(" ", message)).split()
    return [word for word in words if terms(word) and zipf_frequency(word, {"en", language}) < FAMILIAR][:MOST_WORDS]


def with_known_names(subject: Subject, questions: Sequence[str]) -> Subject:
    """In "helpwave and notion", only the channel's own questions show that the second is a name too."""
    known = {word.lower() for question in questions for name in names_in(question) for word in name.split()}
    listed = [part.strip() for part in _JOINT.split(subject.text)] if subject.language != "de" else []
    more = [part for part in listed if part.lower() in known and part not in subject.names and terms(part)]
    return replace(subject, names=[*subject.names, *more], keys=[*subject.keys, *more])


def _names(text: str, language: str) -> list[str]:
    """Word by word, and also those that were typed without their capital."""
    text = UNSPACED_CHARACTER.sub("，", text)
    marked = {word for name in names_in(f"about {text}") for word in name.split()}
    return [
        word
        for word in dict.fromkeys(re.sub(r"['’]s$", "", word) for word in WORD.findall(text))
        if terms(word) and not is_month_or_day(word) and (word in marked or _is_unmarked_name(word, language))
    ]


def _is_unmarked_name(word: str, language: str) -> bool:
    if language in ("de", "fr", "es") and zipf_frequency(word, {language}):
        return False
    return is_made_up(word) or (word.islower() and usual_case(word) == "capital")


def _widened(about: str, message: str, language: str) -> str:
    """With the names that stand beside it in the message, and without the commonplace words that it begins with."""

    def is_common(word: str) -> bool:
        return not UNSPACED_CHARACTER.search(word) and zipf_frequency(word, {"en", language}) >= EVERYDAY

    spaced = UNSPACED_CHARACTER.sub("，", message)
    opening = next(iter(WORD.findall(spaced)), "")
    names = [name for name in _names(spaced, language) if name != opening or name in names_in(spaced)]
    places = [found.span() for name in names if (found := re.search(rf"(?<!\w){re.escape(name)}", spaced))]
    start = message.lower().find(about.lower())
    if places and all(map(is_common, WORD.findall(about))) and not any(name in about for name in names):
        return message[min(places)[0] : max(places)[1]]
    if about and start >= 0:
        end = start + len(about)
        for first, last in sorted(places, key=lambda place: abs(place[0] - start)):
            between = message[min(last, end) : max(first, start)]
            if len(WORD.findall(between)) <= 1 and len(between) <= 8 and not re.search("[,.?!，。]", between):
                start, end = min(start, first), max(end, last)
        about = message[start:end]
    words = about.split()
    while words[1:] and words[0] not in names and (not topic(words[0]) or (is_common(words[0]) and names)):
        del words[0]
    return " ".join(words)
