"""Footnote's own labels and sentences, in the language of whoever asked. messages.toml has them by their English."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

LANGUAGES = ("en", "zh", "de", "fr", "es", "ja")

_SEPARATORS = {"de": str.maketrans(",.", ".,"), "es": str.maketrans(",.", ".,"), "fr": str.maketrans(",.", "\u202f,")}
# With fewer characters of its own, as in "{old} to {new}", an entry would fit phrases that were not made from it.
# Its placeholders then stand only for a number, or for what is in quotation marks.
_DISTINCT = 10
_LONGEST_STORED = 500
_INNER_PHRASES = ("reason", "detail", "label")

_language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """For this task, and the tasks and threads that it starts. A language that the catalogue lacks gets English."""
    token = _language.set(language if language in LANGUAGES else "en")
    try:
        yield
    finally:
        _language.reset(token)


def current_language() -> str:
    return _language.get()


def translate(english: str, /, **values: object) -> str:
    """`english` is a literal or was marked as `translatable`, so that a test can find it and check its translations."""
    return _Numbers().format(_forms(english)[-1], **values)


def translate_count(count: int, one: str, many: str, /, **values: object) -> str:
    """The catalogue has it under `many`, with a singular and a plural for the languages in which they differ."""
    if _language.get() == "en":
        return (one if count == 1 else many).format(count=count, **values)
    is_singular = count == 1 or (count == 0 and _language.get() == "fr")
    return _Numbers().format(_forms(many)[0 if is_singular else -1], count=count, **values)


def translatable(english: str) -> str:
    """Marks English that is translated later: a constant by `translate`, a finished phrase by `translate_stored`."""
    return english


def translate_stored(phrase: str) -> str:
    """For a phrase that stays English until it is shown, since it is cached for everyone, or code or a model reads it.

    Such are a failure's detail, and a source's labels and rating. What the catalogue does not know is left as it is.
    """
    if _language.get() == "en" or len(phrase) > _LONGEST_STORED:
        return phrase
    if phrase in _catalogue():
        return _forms(phrase)[-1]
    for english, pattern in _patterns():
        if found := pattern.fullmatch(phrase):
            values = found.groupdict()
            values |= {name: translate_stored(values[name]) for name in _INNER_PHRASES if name in values}
            parts = Formatter().parse(_forms(english)[-1])
            return "".join(words + (values[name] if name else "") for words, name, _, _ in parts)
    if joint := re.search("[:;] ", phrase):
        return translate_stored(phrase[: joint.start()]) + joint[0] + translate_stored(phrase[joint.end() :])
    return phrase


def translate_date(day: date, english: str, skeleton: str) -> str:
    """`skeleton` names the fields that `english` shows, as CLDR does: "MMMd" for "3 Jun"."""
    if _language.get() == "en":
        return english
    from babel.dates import format_date, format_skeleton  # Slow to import, and English does without.

    is_one_field = len(set(skeleton)) == 1
    if is_one_field:
        return format_date(day, skeleton, locale=_language.get())
    return format_skeleton(skeleton, day, locale=_language.get())


class _Numbers(Formatter):
    """Writes a number that has a format, as in {count:,} or {seconds:.1f}, with the language's separators."""

    def format_field(self, value: Any, format_spec: str) -> str:
        written = format(value, format_spec)
        is_number = bool(format_spec) and isinstance(value, int | float)
        return written.translate(_SEPARATORS.get(_language.get(), {})) if is_number else written


def _forms(english: str) -> list[str]:
    language = _language.get()
    found = english if language == "en" else _catalogue().get(english, {}).get(language, english)
    return [found] if isinstance(found, str) else found


@cache
def _catalogue() -> dict[str, dict[str, str | list[str]]]:
    return tomllib.loads(files(__package__).joinpath("messages.toml").read_text(encoding="utf-8"))


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """What each phrase with placeholders looks like once it is filled in. The most specific come first."""
    patterns = []
    for english in _catalogue():
        parts = [(words, name) for words, name, _, _ in Formatter().parse(english)]
        names, own = [name for _, name in parts if name], sum(len(words) for words, _ in parts)
        is_sentence = english[0].isupper() and english.endswith((".", "?"))
        if names and all(map(str.isidentifier, names)) and len(set(names)) == len(names) and not is_sentence:
            pattern = "".join(
                re.escape(words) + _group(name, own >= _DISTINCT or words.endswith("“")) for words, name in parts
            )
            patterns.append((own, english, re.compile(pattern)))
    return [(english, pattern) for _, english, pattern in sorted(patterns, key=lambda each: -each[0])]


def _group(name: str | None, takes_words: bool) -> str:
    if not name:
        return ""
    if not takes_words:
        return f"(?P<{name}>[0-9]+)"
    return f"(?P<{name}>.+)" if name in _INNER_PHRASES else f"(?P<{name}>(?:(?![:;] ).){{1,200}}?)"
