"""Wikipedia, in the language of the query."""

import re
from typing import Any
from urllib.parse import quote

from agent.sources.pacing import Pace, Rate
from agent.sources.primary.base import PrimarySource, about, cue
from agent.sources.query import Hit, Query
from agent.sources.source import Context, SourceError
from agent.sources.text import plain

NAMED = cue(r"(?:according to|on|in|from|check|search) wikipedia|wikipedia (?:says?|article|page|entry)|维基百科上?")
EDITION = re.compile(r"([a-z]{2}):\s*(.+)")
SCRIPTS = {"[\u3040-\u30ff]": "ja", "[\uac00-\ud7af]": "ko", "[\u4e00-\u9fff]": "zh", "[\u0400-\u04ff]": "ru"}


class Wikipedia(PrimarySource):
    name, title = "wikipedia", "Wikipedia"
    usage = 'the subject of an article; start with a code such as "de:" for another language'

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        has_contact = re.search(r"@|https?://", context.reader.fetcher.options.user_agent)
        self.pace = Pace((Rate(200 if has_contact else 10, 60),))

    def explain(self, status: int, body: bytes) -> str | None:
        return "add your e-mail address to FOOTNOTE_USER_AGENT" if status in (403, 429) else None

    def route(self, question: str) -> list[str]:
        return about(question, NAMED) if NAMED.search(question) else []

    async def find(self, query: Query) -> list[Hit]:
        by_script = next((code for script, code in SCRIPTS.items() if re.search(script, query.text)), "en")
        edition, text = named.groups() if (named := EDITION.fullmatch(query.text)) else (by_script, query.text)
        site = f"https://{edition}.wikipedia.org"
        found = (await self._ask(site, list="search", srsearch=text[:300], srlimit="3"))["search"]
        hits = [
            Hit(
                url=f"{site}/wiki/{quote(each['title'].replace(' ', '_'), safe='/:,')}",
                title=f"{each['title']} - Wikipedia",
                snippet=plain(each.get("snippet")),
            )
            for each in found
        ]
        if not hits:
            return []
        # The API gives one whole article a request. The others are left to be read like any page.
        best = await self._ask(
            site, prop="extracts", explaintext="1", exsectionformat="plain", titles=found[0]["title"]
        )
        if extract := best["pages"][0].get("extract"):
            hits[0] = self.hit(hits[0].url, hits[0].title, extract.splitlines(), "article")
        return hits

    async def _ask(self, site: str, **params: str) -> Any:
        params |= {"action": "query", "format": "json", "formatversion": "2"}
        reply = await self.get_json("/w/api.php", params, base=site)
        if "error" in reply:
            raise SourceError("unsupported", f"Wikipedia refused the query ({reply['error']['code']})")
        return reply["query"]
