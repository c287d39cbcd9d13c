"""Discourse forums: posts that match a search."""

import asyncio
import re
from collections import defaultdict
from functools import partial
from typing import Any

from agent.failure import Failure
from agent.reading.builder import PageBuilder
from agent.reading.html.compose import add_markup
from agent.sources import Hit, Query
from agent.sources.filters import common_sites
from agent.sources.primary.base import PrimarySource, cue, topic_queries
from agent.sources.query import with_note
from agent.sources.query_shaping import OPINION
from agent.sources.rate_limits import Rate, RateLimit
from agent.sources.source import SourceContext, SourceError
from agent.text import host_of, one_line, parse_date

FORUM = re.compile(
    r"(?<![\w./@-])(?:https?://[\w.:-]*\w|(?:discuss|discourse|forums?|community|meta|users)(?:\.[\w-]+){2,})(/\S*)?",
    re.IGNORECASE,
)
FORUM_HOSTS = ("discuss.", "discourse.", "forum.", "forums.", "community.", "meta.", "users.")
CUES = cue(f"{OPINION.cue.pattern}|discourse|forums?|threads?|posts|users")
ASIDE = re.compile(r"<(/?)aside\b[^<>]*>")
MAX_POSTS = 8


class Discourse(PrimarySource):
    name, title = "discourse", "The forum"
    largest_reply = 2_000_000
    usage = "the address of a Discourse forum that the asker gave, then keywords"

    def __init__(self, context: SourceContext) -> None:
        super().__init__(context)
        self._search_limits: defaultdict[str, RateLimit] = defaultdict(lambda: RateLimit((Rate(15, 60),)))
        self.limit = RateLimit((Rate(50, 10), Rate(200, 60)))
        self._configured = [_with_scheme(forum).rstrip("/") for forum in self.options.discourse_forums]
        if self._configured:
            self.usage = f"keywords, to search the forums {', '.join(map(host_of, self._configured))}; or {self.usage}"

    def needs_cooldown(self, failure: Failure) -> bool:
        return False  # One forum's failure says nothing about the next.

    def explain(self, status: int, body: bytes) -> str | None:
        return {403: "it may need a login", 404: "it does not seem to run Discourse"}.get(status)

    def sites(self) -> None:
        return None

    def route(self, question: str) -> list[str]:
        topics = topic_queries(FORUM.sub(" ", question), CUES)
        named = FORUM.search(question)
        # A link to one thread is simply read.
        if named and not (named[1] or "").strip("/?.,") and host_of(named[0]).startswith(FORUM_HOSTS):
            return [f"{named[0].rstrip('?.,')} {text}" for text in topics]
        return topics if self._configured and not named and OPINION.cue.search(question) else []

    def addresses_in(self, query: Query) -> list[str]:
        return [forum for forum in self._forums(query) if forum not in self._configured]

    def _forums(self, query: Query) -> list[str]:
        if not (named := FORUM.search(query.text)):
            return [forum for forum in self._configured if not query.sites or common_sites([forum], query.sites)]
        configured = [forum for forum in self._configured if host_of(forum) == host_of(named[0])]
        return configured[:1] or [_with_scheme(named[0].removesuffix(named[1] or ""))]

    async def find(self, query: Query) -> list[Hit]:
        if not (forums := self._forums(query)):
            raise SourceError("unsupported", "start the query with a forum's address, or set FOOTNOTE_DISCOURSE_FORUMS")
        words = one_line(FORUM.sub(" ", query.text)) + (f" after:{query.since}" if query.since else "")
        outcomes = await asyncio.gather(*(self._search(forum, words) for forum in forums), return_exceptions=True)
        return _merged_hits(outcomes)

    async def _search(self, forum: str, words: str) -> list[Hit]:
        found = await self.get_json("/search.json", {"q": words}, base=forum, limit=self._search_limits[forum])
        topics = {topic["id"]: topic for topic in found.get("topics", [])}
        posts = [self._read(forum, post, topics[post["topic_id"]]) for post in found.get("posts", [])[:MAX_POSTS]]
        return _merged_hits(await asyncio.gather(*posts, return_exceptions=True))

    async def _read(self, forum: str, post: Any, topic: Any) -> list[Hit]:
        # The search gives only a clipped blurb, which may hold words that the author quoted from someone else.
        whole = await self.get_json(f"/posts/{int(post['id'])}.json", base=forum)
        url = f"{forum}/t/{topic['slug']}/{topic['id']}/{post['post_number']}"
        day, body = parse_date(post["created_at"]), partial(_add_own_words, whole["cooked"])
        hit = await asyncio.to_thread(self.post, url, topic["title"], [], post["username"], day, body)
        return [hit] if hit.snippet else []


def _add_own_words(markup: str, builder: PageBuilder) -> None:
    add_markup(builder, without_quotations(markup))


def without_quotations(markup: str) -> str:
    """A post without what it quotes, which may hold quotes of its own."""
    kept, depth, start = [], 0, 0
    for tag in ASIDE.finditer(markup):
        if depth == 0:
            kept.append(markup[start : tag.start()])
        depth, start = max(0, depth + (-1 if tag[1] else 1)), tag.end()
    return "<p>".join([*kept, "" if depth else markup[start:]])


def _with_scheme(forum: str) -> str:
    return forum if "://" in forum else f"https://{forum}"


def _merged_hits(outcomes: list[list[Hit] | BaseException]) -> list[Hit]:
    """If there are no hits, any error is raised, so that it is not mistaken for an empty result."""
    hits = [hit for outcome in outcomes if isinstance(outcome, list) for hit in outcome]
    for outcome in outcomes:
        if isinstance(outcome, BaseException) and not (hits and isinstance(outcome, SourceError)):
            raise outcome
    failures = [outcome.failure for outcome in outcomes if isinstance(outcome, SourceError)]
    return with_note(hits, f"Some forum posts could not be read ({failures[0].detail}).") if failures else hits
