"""Hacker News: stories and comments, through Algolia's index."""

from calendar import timegm
from datetime import timedelta
from typing import Any

from agent.sources import Hit, Query
from agent.sources.markup import plain_lines
from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, counted, cue, topic_queries
from agent.sources.query_shaping import OPINION
from agent.text import parse_date

NAMED = cue(r"hacker ?news|(?:on|does|did) hn")
TECHNICAL = cue(r"developers|devs|programmers|engineers")
CUES = cue(f"{NAMED.pattern}|{OPINION.cue.pattern}|{TECHNICAL.pattern}|mastodon|discussions?|comments|threads?")


class HackerNews(PrimarySource):
    name, title = "hackernews", "Hacker News"
    address = "https://hn.algolia.com"
    rates = (Rate(10000, 3600),)
    usage = "one to three keywords, for what technical people say"

    def sites(self) -> list[str]:
        return ["news.ycombinator.com"]

    def route(self, question: str) -> list[str]:
        wanted = NAMED.search(question) or (TECHNICAL.search(question) and OPINION.cue.search(question))
        return topic_queries(question, CUES) if wanted else []

    async def find(self, query: Query) -> list[Hit]:
        bounds = [f"created_at_i<{timegm((query.today + timedelta(days=1)).timetuple())}"]
        if query.since:
            bounds.append(f"created_at_i>={timegm(query.since.timetuple())}")
        hits = []
        # Asked together, stories would crowd out the comments, which have no points.
        for tag, most in (("comment", 30), ("story", 5)):
            params = {"query": query.text, "tags": tag, "numericFilters": ",".join(bounds), "hitsPerPage": str(most)}
            hits += [self._item_hit(item) for item in (await self.get_json("/api/v1/search", params))["hits"]]
        return [hit for hit in hits if hit.snippet]

    def _item_hit(self, item: Any) -> Hit:
        url, day = f"https://news.ycombinator.com/item?id={item['objectID']}", parse_date(item["created_at"])
        author = item.get("author") or "unknown"
        if "comment" in item["_tags"]:
            # A paragraph that opens with ">" repeats someone else's words.
            lines = [line for line in plain_lines(item.get("comment_text")) if not line.startswith(">")]
            return self.post(url, f"Comment on: {item.get('story_title') or 'Hacker News'}", lines, author, day)
        if item.get("story_text"):
            return self.post(url, item["title"], [item["title"], *plain_lines(item["story_text"])], author, day)
        points, comments = counted(item.get("points") or 0, "point"), counted(item.get("num_comments") or 0, "comment")
        fact = f"The story “{item['title']}” has {points} and {comments} on Hacker News."
        links = [item["url"]] if item.get("url") else []
        return self.hit(url, item["title"], [fact], authors=[author], published=day, links=links)
