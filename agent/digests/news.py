"""From pages that were read to ranked stories."""

import asyncio
import math
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import compress

from pydantic import BaseModel

from agent.digests.article import Article, article_of
from agent.digests.citing import evidence_row, quoted_passage
from agent.digests.digest import Story
from agent.digests.genres import PAPER_SOURCES, is_scholarly
from agent.digests.novelty import StoryGroup, group_new_papers, group_new_stories
from agent.digests.relevance import ON_TOPIC, topicality
from agent.digests.request import CheckRequest
from agent.digests.wishes import Wishes, is_plainly_left_out
from agent.evidence.finder import EvidenceFinder
from agent.research.state import State
from agent.text import on_site

MAYBE_ON_TOPIC = 0.1
ROWS_PER_STORY = 3
PREFERRED_BONUS = 0.2
EARLIER_COMPARED = 30


class Candidate(BaseModel):
    article: Article
    topicality: float
    is_release: bool = False


class Candidates(BaseModel):
    """Articles that were not sent before, are no copies of such, and are not plainly off topic. Oldest first."""

    candidates: list[Candidate]
    judged: list[str]
    """The addresses of all that was considered."""


@dataclass(frozen=True)
class StoryWriter:
    finder: EvidenceFinder
    check: CheckRequest
    state: State

    async def find_candidates(self, since: date) -> Candidates:
        articles, releases, judged = await asyncio.to_thread(self._new_articles, since)
        topic = self.check.subject.topic
        scores = await topicality(self.finder, topic, articles) if topic else [1.0] * len(articles)
        candidates = [
            Candidate(article=one, topicality=1 if one.url in releases else score, is_release=one.url in releases)
            for one, score in zip(articles, scores, strict=True)
        ]
        return Candidates(candidates=[one for one in candidates if one.topicality >= MAYBE_ON_TOPIC], judged=judged)

    async def write_locally(self, candidates: list[Candidate]) -> list[Story]:
        """The local reasoner's stories, most important first."""
        scores = {one.article.url: one.topicality for one in candidates}
        candidates = await self._wished_for([one for one in candidates if one.topicality >= ON_TOPIC])
        articles = [one.article for one in candidates if not one.is_release]
        groups = [StoryGroup([one.article]) for one in candidates if one.is_release]
        if self.check.subject.papers_only:
            groups += await asyncio.to_thread(group_new_papers, articles, self.check.past)
        else:
            groups += await group_new_stories(self.finder, articles, self.check.past)
        stories = []
        for group in groups:
            group.articles.sort(key=lambda one: (one.explains, -round(self._source_weight(one) + scores[one.url], 1)))
            story = await self.story(group)
            age = (self.state.today - (group.articles[0].published or self.state.today)).days
            origins = len({row.origin for row in story.evidence})
            story.weight = max(scores[one.url] for one in group.articles) + self._source_weight(group.articles[0])
            story.weight += 0.3 * math.log2(origins) + 0.05 * math.log2(len(group.articles)) - 0.02 * min(age, 10)
            stories.append(story)
        return sorted(stories, key=lambda story: -story.weight)

    async def story(self, group: StoryGroup, quote: str = "") -> Story:
        """In the words of the group's first article."""
        topic, first = self.check.subject.topic, group.articles[0]
        pages = [self.state.pages[article.url] for article in group.articles]
        quotes = [quote or first.key_sentence(topic), *(article.key_sentence(topic) for article in group.articles[1:])]
        passages = [quoted_passage(self.finder, page, text) for page, text in zip(pages, quotes, strict=True)]
        if len(passages) > 1:
            passages = await self.finder.mark_origins(passages, pages)
        # Reversed, so that the first of each origin is the one that stays.
        independent = {pair[0].origin: pair for pair in reversed(list(zip(passages, pages, strict=True)))}
        shown = sorted(independent.values(), key=lambda pair: passages.index(pair[0]))[:ROWS_PER_STORY]
        return Story(
            url=first.url,
            title=first.title,
            line=quotes[0],
            evidence=[evidence_row(passage, page, quotes[0]) for passage, page in shown],
            updates=group.updates.earlier if group.updates else None,
            articles=group.articles,
        )

    async def _wished_for(self, candidates: list[Candidate]) -> list[Candidate]:
        earlier = [one for told in self.check.past.stories[-EARLIER_COMPARED:] for one in told.articles[:1]]
        wishes = Wishes(self.finder, self.check.subject, [_news_of(article) for article in earlier])
        return list(compress(candidates, await wishes.allow([_news_of(one.article) for one in candidates])))

    def _new_articles(self, since: date) -> tuple[list[Article], set[str], list[str]]:
        """The articles that may be news, which of them are releases, and the addresses of all that was considered."""
        state, subject, seen = self.state, self.check.subject, set(self.check.seen)
        found = [(search.source, url) for search, result in state.searches() for url in result.covered]
        articles, releases, judged = [], set(), []
        for source, url in sorted(found, key=lambda pair: pair[0] == "web"):
            page = state.pages[url]
            article = article_of(page)
            if article is None or seen & set(article.addresses):
                continue
            seen.update(article.addresses)
            if page.published and page.published > state.today + timedelta(days=1):
                continue
            judged += article.addresses
            # An undated page from a search engine is more often an old one than a new one.
            recent = page.published >= since if page.published else source != "web"
            rating = self.finder.rate_source(url, "", page)
            if not recent or is_plainly_left_out(subject, article, page) or "satire" in rating.labels:
                continue
            if subject.papers_only and source not in PAPER_SOURCES and not is_scholarly(page, rating):
                continue
            if source == "github":
                releases.add(url)
            if source == "github" or not self.check.past.holds_copy_of(article):
                articles.append(article)
        articles.sort(key=lambda article: (article.published or state.today, article.explains, -len(article.text)))
        return articles, releases, judged

    def _source_weight(self, article: Article) -> float:
        followed = self.check.subject.sites
        preferred = self.state.is_preferred(article.url) or any(on_site(article.url, site) for site in followed)
        rating = self.finder.rate_source(article.url, "", self.state.pages[article.url])
        return 0.5 * rating.reliability + PREFERRED_BONUS * preferred


def _news_of(article: Article) -> str:
    return f"{article.title}.\n{article.key_sentence()}"
