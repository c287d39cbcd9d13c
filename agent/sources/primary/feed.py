"""RSS and Atom feeds."""

import re
from functools import cached_property
from urllib.parse import urljoin

from agent.failure import Failure
from agent.reading.errors import ReadError
from agent.reading.parser import Parser
from agent.sources import Hit, Query
from agent.sources.feed_entries import search_feed
from agent.sources.primary import PrimarySource
from agent.sources.source import SourceError
from agent.text import addresses_in, without_addresses

LOOKS_LIKE_A_FEED = re.compile(r"[./](?:rss|atom)(?:[/?.]|$)|/feeds?(?:[/?.]|$)|/index\.xml$", re.IGNORECASE)
BARE_ADDRESS = re.compile(r"(?<![\w-])[\w-]+(?:\.[\w-]+)+(?:/\S*)?")
MAX_ENTRIES = 20


class Feed(PrimarySource):
    name, title = "feed", "The feed"
    usage = "the address of an RSS or Atom feed, or of a site that has one, that you were shown; then any keywords"

    def needs_cooldown(self, failure: Failure) -> bool:
        return False  # One site's failure says nothing about the next.

    def route(self, question: str) -> list[str]:
        return [address for address in addresses_in(question) if LOOKS_LIKE_A_FEED.search(address)]

    def sites(self) -> None:
        return None

    def addresses_in(self, query: Query) -> list[str]:
        bare = BARE_ADDRESS.match(query.text)
        return addresses_in(query.text)[:1] or ([f"https://{bare[0]}"] if bare else [])

    async def find(self, query: Query) -> list[Hit]:
        if not (addresses := self.addresses_in(query)):
            raise SourceError("unsupported", "start the query with the feed's address")
        words = BARE_ADDRESS.sub(" ", without_addresses(query.text))
        hits = await self._entries(addresses[0], query.model_copy(update={"text": words}))
        for page in filter(None, (hit.page for hit in hits)):
            page.retrieved_at = self.context.now()
        return hits

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.context.reader.fetcher.options)

    async def _entries(self, address: str, query: Query, follow_link: bool = True) -> list[Hit]:
        reply = await self.request("", base=address)
        content_type = reply.headers.get("Content-Type", "")
        try:
            found = await self._parser.run(search_feed, reply.body, reply.url, content_type, query, MAX_ENTRIES)
        except ReadError as error:
            raise SourceError(error.failure.kind, f"{self.title}: {error.failure.detail}") from error
        if isinstance(found, list):
            return found
        if follow_link and found:
            return await self._entries(urljoin(reply.url, found), query, follow_link=False)
        raise SourceError("unsupported", "that address is not a feed and announces none")
