"""A specialised source, and the pages that it makes of its service's replies."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from agent.document import Post
from agent.sources.query import AddBody, Hit, Query, hit_with_page, with_note
from agent.sources.source import Source, SourceError
from agent.text import domain_of, format_date, host_of, names, topic


class PrimarySource(Source):
    usage: str
    """One line for a model on what to put in the query."""

    def route(self, question: str) -> list[str]:
        """Queries for this source, if the question clearly calls for it."""
        return []

    def sites(self) -> list[str] | None:
        """Where the pages of its hits are, or None if the query says. A channel held to other sites does not ask it."""
        return [domain_of(self.address), *filter(None, [host_of(self.options.configured_address(self.name) or "")])]

    def addresses_in(self, query: Query) -> list[str]:
        """Addresses that the query's own text would make this source open."""
        return []

    def web_query(self, query: Query) -> str | None:
        """What to search the web for when this source cannot be used, if the web would do as well."""
        return None

    def is_past(self, query: Query) -> bool:
        """Whether the query is asked as of an earlier day. A day's margin allows for time zones."""
        return query.today < self.context.now().date() - timedelta(days=1)

    def with_current_figures_note(self, hits: list[Hit], query: Query) -> list[Hit]:
        """For counts of which the service keeps no history."""
        if not self.is_past(query):
            return hits
        return with_note(hits, f"The figures from {self.title} are today's, not those of {format_date(query.today)}.")

    def check_length(self, text: str, most: int) -> None:
        if len(text) > most:
            raise SourceError("too_large", f"The query has {len(text):,} characters, and {self.title} takes {most}")

    def hit(self, url: str, title: str, lines: Iterable[object], kind: str = "data", **details: Any) -> Hit:
        """A hit with nothing left to fetch. Lines that are not text (a missing value) are left out.

        A line of kind "data" is our sentence about the API's values, and names its subject so that it can stand
        alone as a quote. Any other kind holds only words that are on the page at `url`.
        """
        return hit_with_page(url, title, lines, kind, retrieved_at=self.context.now(), **details)

    def post(
        self, url: str, title: str, lines: list[str], author: str, published: date | None, body: AddBody | None = None
    ) -> Hit:
        """A hit for one person's post or comment."""
        hit = self.hit(
            url, title, lines, "forum", body=body, authors=[author], published=published, labels=["user-generated"]
        )
        if hit.page:
            hit.page.posts = [Post(start=0, end=len(hit.page.text), author=author, published=published)]
        return hit


def cue(pattern: str) -> re.Pattern[str]:
    """Matches whole words in any case. Chinese has no spaces, so only Latin letters and digits continue a word."""
    return re.compile(rf"(?:(?<![a-z0-9])|(?![a-z0-9]))(?:{pattern})(?:(?![a-z0-9])|(?<![a-z0-9]))", re.IGNORECASE)


QUESTION_WORDS = cue(
    r"compares?|comparison|vs|versus|popular(?:ity)?|got|number|count|total|according|say|says|saying|said|"
    r"thinks?|people|search|check|summari[sz]e|explain|published|there|available|main|known|common|top|best|good"
)


MAX_GUESSED_NAMES = 3


def subjects(question: str, cues: re.Pattern[str]) -> list[str]:
    """The things that a question names, without the words that only choose a source. Empty if that is unclear."""
    rest = _remove_words(_remove_words(question, cues), QUESTION_WORDS)
    parts = [topic(part) for part in re.split(r"\b(?:and|or)\b|[,，、和]", rest)]
    listed = [part for part in parts if part] if all(len(part.split()) <= 2 for part in parts) else []
    # A list is used whole. Names picked out of prose are guesses, so only the first few are used.
    return list(dict.fromkeys(listed)) or names(rest)[:MAX_GUESSED_NAMES]


def _remove_words(text: str, words: re.Pattern[str]) -> str:
    """Takes out whole words only: the "code" in qwen-code stays."""

    def replacement(match: re.Match[str]) -> str:
        before, after = text[max(0, match.start() - 2) : match.start()], text[match.end() : match.end() + 2]
        joined = re.fullmatch(r"\w[/_.-]", before) or re.fullmatch(r"[/_.-]\w", after)
        return match[0] if joined else ","

    return words.sub(replacement, text)


def topic_queries(question: str, cues: re.Pattern[str]) -> list[str]:
    """A query of the question's topic, if anything is left of it."""
    return [text] if (text := topic(_remove_words(question, cues), QUESTION_WORDS)) else []


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
