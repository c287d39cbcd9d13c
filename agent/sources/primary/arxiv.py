"""arXiv: abstracts of preprints."""

import re
from xml.etree import ElementTree

from tenacity import retry, retry_if_result, stop_after_attempt

from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, cue, topic_queries
from agent.sources.primary.pubmed import MEDICAL
from agent.sources.query import Hit, Query, with_note
from agent.sources.source import Params, SourceError
from agent.text import keywords, one_line, parse_date

IDENTIFIER = re.compile(r"(?<![\d.])\d{4}\.\d{4,5}(?:v\d+)?(?!\d)|\b[a-z-]{1,20}(?:\.[A-Z]{2})?/\d{7}\b")
NAMED = cue("arxiv")
PAPERS = cue(r"(?:papers|preprints) (?:on|about)|(?:research|recent|latest|new|academic) (?:papers|preprints)|论文")
CUES = cue(f"{NAMED.pattern}|{PAPERS.pattern}|papers?|preprints?|关于")

MAX_KEYWORDS = 6
"""A paper must have every one, so more would find nothing."""


class Arxiv(PrimarySource):
    name, title = "arxiv", "arXiv"
    address = "https://export.arxiv.org"
    rates = (Rate(1, 3),)
    usage = "two to five English keywords, or an arXiv id, for abstracts of preprints"

    def route(self, question: str) -> list[str]:
        if NAMED.search(question):
            return [" ".join(ids)] if (ids := IDENTIFIER.findall(question)) else topic_queries(question, CUES)
        return topic_queries(question, CUES) if PAPERS.search(question) and not MEDICAL.search(question) else []

    async def find(self, query: Query) -> list[Hit]:
        params: dict[str, str | int] = {"max_results": query.most or 6, "sortBy": "relevance"}
        note = ""
        if identifiers := IDENTIFIER.findall(query.text):
            params |= {"id_list": ",".join(identifiers), "max_results": len(identifiers)}
        elif words := keywords(query.text):
            if len(words) > MAX_KEYWORDS:
                words = words[:MAX_KEYWORDS]
                note = f"arXiv was searched for the first {MAX_KEYWORDS} keywords only: {' '.join(words)}."
            clauses = [f'all:"{word}"' for word in words]
            if query.since or query.today < self.context.now().date():
                first = f"{query.since:%Y%m%d}" if query.since else "19910101"
                clauses.append(f"submittedDate:[{first}0000 TO {query.today:%Y%m%d}2359]")
            params["search_query"] = " AND ".join(clauses)
        else:
            return []
        if (hits := await self._ask(params)) is None:
            raise SourceError("unreachable", "arXiv twice sent an empty page of results")
        return with_note(hits, note)

    @retry(
        retry=retry_if_result(lambda hits: hits is None),
        stop=stop_after_attempt(2),
        retry_error_callback=lambda _: None,
    )
    async def _ask(self, params: Params) -> list[Hit] | None:
        """None for an empty page of a search that it says has results, which arXiv sometimes sends."""
        feed = ElementTree.fromstring((await self.request("/api/query", params)).body)
        return self.parse(feed) or ([] if feed.findtext("{*}totalResults") == "0" else None)

    def parse(self, feed: ElementTree.Element) -> list[Hit]:
        hits = []
        for entry in feed.findall("{*}entry"):
            title, summary = entry.findtext("{*}title", ""), entry.findtext("{*}summary", "")
            _, is_paper, identifier = entry.findtext("{*}id", "").partition("/abs/")
            if not is_paper:
                raise SourceError("unsupported", f"arXiv refused the query: {one_line(summary)[:100]}")
            authors = [one_line(name.text) for name in entry.findall("{*}author/{*}name")]
            hit = self.hit(
                f"https://arxiv.org/abs/{identifier}",
                title,
                [title, summary],
                "article",
                authors=authors,
                published=parse_date(entry.findtext("{*}published")),
                labels=["preprint", "abstract only"],
            )
            hits.append(hit)
        return hits
