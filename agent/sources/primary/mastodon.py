"""Mastodon: public posts under a hashtag. Searching their text would need an account."""

import asyncio
import re
from typing import Any
from urllib.parse import quote

from agent.reading.html.compose import add_markup
from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, cue, topic_queries
from agent.sources.query import Hit, Query, with_note
from agent.sources.query_shaping import OPINION
from agent.text import host_of, keywords, parse_date

NAMED = cue(r"(?:on|from|and) (?:mastodon|the fediverse)|(?:mastodon|fediverse) (?:users|posts|says?|thinks?)")
CUES = cue(f"{NAMED.pattern}|{OPINION.cue.pattern}|hacker ?news|posts|posting")
HASHTAG = re.compile(r"#(\w+)")


class Mastodon(PrimarySource):
    name, title = "mastodon", "Mastodon"
    rates = (Rate(300, 300),)
    blocked_statuses = (422,)
    usage = "a hashtag or a product's name, for recent public posts"

    def explain(self, status: int, body: bytes) -> str | None:
        closed = status in (401, 403, 422)
        return "this server shows no posts to visitors; choose another FOOTNOTE_MASTODON_SERVER" if closed else None

    def sites(self) -> list[str]:
        return [host_of(self.options.mastodon_server)]

    def route(self, question: str) -> list[str]:
        if not NAMED.search(question):
            return []
        return [f"#{tag}" for tag in HASHTAG.findall(question)] or topic_queries(question, CUES)

    async def find(self, query: Query) -> list[Hit]:
        tags = HASHTAG.findall(query.text)
        words = [re.sub(r"\W", "", word).lower() for word in tags[:1] or keywords(query.text)]
        if not words:
            return []
        if hits := await self._tagged("".join(words)):
            return with_note(hits, f"Mastodon was searched for #{tags[0]} only." if tags[1:] else "")
        # Few phrases are hashtags: take the first word's posts that hold the other words too.
        posts = await self._tagged(words[0]) if words[1:] else []
        return [hit for hit in posts if hit.page and all(word in hit.page.text.lower() for word in words[1:])]

    async def _tagged(self, tag: str) -> list[Hit]:
        server = host_of(self.options.mastodon_server)
        statuses = await self.get_json(f"/api/v1/timelines/tag/{quote(tag)}", {"limit": 40}, base=f"https://{server}")
        # Leave out bots, and people who opted out of search engines.
        wanted = (each for each in statuses if not each["account"].get("bot") and not each["account"].get("noindex"))
        return await asyncio.to_thread(
            lambda: [hit for each in wanted if (hit := self._status_hit(each, server)).snippet]
        )

    def _status_hit(self, status: Any, server: str) -> Hit:
        account = status["account"]["acct"]
        author = account if "@" in account else f"{account}@{server}"
        url, day = status.get("url") or status["uri"], parse_date(status["created_at"])
        return self.post(
            url, f"Mastodon post by {author}", [], author, day, lambda page: add_markup(page, status["content"])
        )
