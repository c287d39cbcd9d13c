"""The language and country to search in, for engines that otherwise assume English and the US."""

from babel.core import get_global

from agent.text import language_of


def locale_of(text: str) -> tuple[str, str]:
    """A query's language, and the country where most of its pages are."""
    language = language_of(text)
    if language == "zh" and len(text.encode("big5", "ignore")) > len(text.encode("gb2312", "ignore")):
        return language, "tw"  # traditional characters
    if language == "ar":
        return language, "sa"  # Babel says Egypt, which the engines do not list
    return language, get_global("likely_subtags")[language][-2:].lower()
