"""The language and country to search in, for engines that otherwise assume English and the US."""

from agent.text.language import language_of

_COUNTRIES = {
    "ar": "sa", "el": "gr", "en": "us", "he": "il", "hi": "in", "ja": "jp",
    "ko": "kr", "pt": "br", "sv": "se", "vi": "vn", "zh": "cn",
}  # fmt: skip
"""For the other languages that are told apart, the two codes are the same."""


def locale_of(text: str) -> tuple[str, str]:
    """A query's language, and the country where most of its pages are."""
    language = language_of(text)
    if language == "zh" and len(text.encode("big5", "ignore")) > len(text.encode("gb2312", "ignore")):
        return language, "tw"  # traditional characters
    return language, _COUNTRIES.get(language, language)
