"""Wikipedia, in the language of the query."""

import re
from html import escape
from typing import Any
from urllib.parse import quote

from agent.document import Page
from agent.sources import Hit, Query
from agent.sources.markup import plain_text
from agent.sources.primary.base import PrimarySource, cue, topic_queries
from agent.sources.rate_limits import Rate, RateLimit
from agent.sources.source import SourceContext, SourceError
from agent.text import SCRIPTS

NAMED = cue(r"(?:according to|on|in|from|check|search) wikipedia|wikipedia (?:says?|article|page|entry)|维基百科上?")
EDITION = re.compile(r"([a-z]{2}):\s*+(.+)")

LONGEST_SEARCH = 300


class Wikipedia(PrimarySource):
    name, title = "wikipedia", "Wikipedia"
    usage = 'the subject of an article; start with a code such as "de:" for another language'

    def __init__(self, context: SourceContext) -> None:
        super().__init__(context)
        has_contact = re.search(r"@|https?://", context.reader.fetcher.options.user_agent)
        self.limit = RateLimit((Rate(200 if has_contact else 10, 60),))

    def explain(self, status: int, body: bytes) -> str | None:
        anonymous = status in (403, 429) and not self.context.reader.fetcher.options.gives_email
        return "add your e-mail address to FOOTNOTE_USER_AGENT" if anonymous else None

    def sites(self) -> list[str]:
        return ["wikipedia.org"]

    def route(self, question: str) -> list[str]:
        return topic_queries(question, NAMED) if NAMED.search(question) else []

    async def find(self, query: Query) -> list[Hit]:
        by_script = next((code for code in ("ja", "ko", "zh", "ru") if re.search(SCRIPTS[code], query.text)), "en")
        edition, text = named.groups() if (named := EDITION.fullmatch(query.text)) else (by_script, query.text)
        site = f"https://{edition}.wikipedia.org"
        self.check_length(text, LONGEST_SEARCH)
        found = (await self._ask(site, "query", list="search", srsearch=text, srlimit="3"))["search"]
        hits = [
            Hit(
                url=f"{site}/wiki/{quote(each['title'].replace(' ', '_'), safe='/:,')}",
                title=f"{each['title']} - Wikipedia",
                snippet=plain_text(each.get("snippet")),
            )
            for each in found
        ]
        # The API gives one whole article a request. The others are left to be read like any page.
        if hits:
            hits[0].page = await self._article(site, found[0]["title"], hits[0])
        return hits

    async def _article(self, site: str, title: str, hit: Hit) -> Page | None:
        """As rendered, since the API's plain extracts have no tables or infoboxes. None leaves it to be fetched."""
        try:
            parsed = await self._ask(site, "parse", page=title, prop="text", redirects="1", disableeditsection="1")
        except SourceError:
            return None
        body = f'<h1 id="firstHeading">{escape(title)}</h1><div id="mw-content-text">{parsed["text"]}</div>'
        html = f"<!doctype html><html><body>{body}</body></html>".encode(errors="replace")
        page = await self.context.reader.parse(html, hit.url, "text/html; charset=utf-8")
        if not isinstance(page, Page):
            return None
        # Any date in the text is of its subject, not of the article.
        return page.model_copy(update={"title": hit.title, "published": None, "retrieved_at": self.context.now()})

    async def _ask(self, site: str, action: str, **params: str) -> Any:
        params |= {"action": action, "format": "json", "formatversion": "2"}
        reply = await self.get_json("/w/api.php", params, base=site)
        if "error" in reply:
            raise SourceError("unsupported", f"Wikipedia refused the query ({reply['error']['code']})")
        return reply[action]
