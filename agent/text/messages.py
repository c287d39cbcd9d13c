"""Footnote's own labels and sentences, in the language of whoever asked. messages.toml has them by their English."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

LANGUAGES = ("en", "zh", "de", "fr", "es", "ja")

_language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """For this task, and the tasks and threads that it starts. A language that the catalogue lacks gets English."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def current_language() -> str:
    return _language.get()


def translate(english: str, /, **values: object) -> str:
    """`english` is a literal or was marked as `translatable`, so that a test can find it and check its translations."""
    language = _language.get()
    return (english if language == "en" else _catalogue().get(english, {}).get(language, english)).format(**values)


def translatable(english: str) -> str:
    """Marks a constant that is given to `translate` later, once the language is known."""
    return english


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("messages.toml").read_text(encoding="utf-8"))
