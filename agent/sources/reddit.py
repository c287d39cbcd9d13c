"""Reddit's robots.txt disallows every page, so Footnote cannot read it, and says so when asked to."""

import re

from agent.text import one_line
from agent.text.messages import translatable

NOTE = translatable("Reddit itself was not read: its robots.txt bars tools like Footnote from every page.")


_SUBREDDIT = r"(?<![\w/.])/?r/[a-z]\w{2,20}\b"
_NAME = rf"(?:(?<![a-z])(?:sub)?reddit(?:\.com|ors?|s)?(?![a-z])|{_SUBREDDIT})"
_MENTION = re.compile(_NAME, re.IGNORECASE)
_AS_A_PLACE = re.compile(
    rf"\b(people|users|folks|anyone|say|saying|said|think|opinions?|reviews?|feedback) (?:on|in|from) {_NAME}"
    rf"|\b(?:according to|search|check|ask) {_NAME}"
    rf"|\b(?:does|do|is|are) {_NAME}(?: users)? (?:say|saying|think|thinking|recommend)\b(?!.{{0,40}}\bits?\b)"
    rf"|{_NAME} ?上的?",
    re.IGNORECASE,
)


def mentions_reddit(text: str) -> bool:
    return _MENTION.search(text) is not None


def without_reddit(text: str) -> str:
    """Takes Reddit out where it is the place to look, and leaves it where it is the subject."""
    return one_line(_AS_A_PLACE.sub(r" \1 ", text))
