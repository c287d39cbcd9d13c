"""The reasoner of a digest: where to look, and when a busy topic needs another look."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from pydantic import BaseModel

from agent.digests.article import Article
from agent.digests.feedback import product_in
from agent.digests.gaps import PLATFORMS
from agent.digests.genres import PAPER_SOURCES
from agent.digests.relevance import bare_topic
from agent.digests.request import CheckRequest, look_back
from agent.digests.subject import Followed
from agent.llm.chat import Chat, ModelError
from agent.llm.metering import Meter
from agent.llm.prompts import render
from agent.llm.structured import ask_for
from agent.research.actions import Action, Decision, Read, Search
from agent.research.limits import is_repeat, research_seconds_left
from agent.research.state import State
from agent.sources.query import Hit
from agent.sources.web.provider import MAX_OPERATORS
from agent.text import domain_of, term_overlap
from agent.text.messages import translate

BUSY_TOPIC = 4
"""With this many results on the topic, more may lie beyond the first page."""
MAX_ROUNDS = 4
MAX_MODEL_QUERIES = 3
MAX_SKIPPED = 400
MAX_PAPERS = 25
PAPERS_LAG = timedelta(days=5)
"""A paper is listed days after the date that it bears."""


class Queries(BaseModel):
    queries: list[str]


def headlines(check: CheckRequest) -> list[Article]:
    """The latest stories, which a model is shown to propose searches from."""
    return [told.articles[0] for told in check.past.stories[-8:]]


def first_day(check: CheckRequest, today: date) -> date:
    """Of what may be news in this check."""
    since = look_back(check.covered_until, today)
    return since - PAPERS_LAG if check.subject.papers_only and check.covered_until else since


@dataclass
class DigestReasoner:
    check: CheckRequest
    since: date
    sources: list[str]
    """The specialised sources that may be used."""
    chat: Chat | None = None
    name: str = "local"

    def required_actions(self, state: State) -> dict[str, Action]:
        """What must succeed before "nothing new" may be said, by the name that people know it by."""
        subject = self.check.subject
        required: dict[str, Action] = {}
        if subject.searches_web:
            required["the web"] = self._search(self._query)
        if subject.searches_web and subject.papers_only:
            for name in filter(self.sources.__contains__, PAPER_SOURCES):
                required[PAPER_SOURCES[name]] = self._search(self._query, source=name, most=MAX_PAPERS)
        for source in subject.followed:
            required[source.name] = self._follow(source, state)
        return required

    async def decide(self, state: State, meter: Meter) -> Decision:
        if state.ending or state.usage.steps >= MAX_ROUNDS:
            return Decision()
        taken = [result.action for result in state.results]
        required = [action for action in self.required_actions(state).values() if str(action) not in map(str, taken)]
        if state.rounds:
            thought, extra = (
                translate("Look past the first page of results, if it was full."),
                self._further_searches(state),
            )
        else:
            thought, extra = (
                translate("Look for what is new since {since}.", since=self.since),
                self._first_searches(state.today),
            )
            if self.chat and self.check.subject.searches_web:
                try:
                    # The loop gives a "local" reasoner no deadline, and the searches need the rest of the time.
                    async with asyncio.timeout(research_seconds_left(state) / 2):
                        extra += await self._model_searches(self.chat, state, meter)
                except (ModelError, TimeoutError) as error:
                    thought += f" {self.chat.name} proposed no queries: {str(error) or 'it took too long'}."
        room = state.searches_left - sum(isinstance(action, Search) for action in required)
        extra = [search for search in extra if not is_repeat(state, search)][: max(0, room)]
        return Decision(thought=thought, actions=[*required, *extra])

    @property
    def _query(self) -> str:
        product = product_in(self.check.subject)
        return f"{product} user experience forum discussion" if product else bare_topic(self.check.subject.topic)

    def _search(self, query: str, **fields: Any) -> Search:
        recent = [address for told in self.check.past.stories for address in told.addresses][-MAX_SKIPPED:]
        # A thread that was read before may have new posts.
        rereads = bool(product_in(self.check.subject))
        skip = [] if rereads else recent + self.check.memory.passed_over[-MAX_SKIPPED:]
        return Search(**{"query": query, "since": self.since, "fresh": rereads, "skip": skip} | fields)

    def _follow(self, source: Followed, state: State) -> Action:
        product = product_in(self.check.subject)
        if source.kind == "repository":
            return self._search(f"{source.name} {'issues' if product else 'releases'}", source="github")
        if source.kind == "site":
            return self._search(product or bare_topic(self.check.subject.topic) or source.name, sites=[source.name])
        page = state.pages.get(source.name)
        if source.name in self.check.memory.feeds or (page and page.kind == "feed"):
            return self._search(source.name, source="feed", pages=20)
        return Read(url=source.name, fresh=True)

    def _first_searches(self, today: date) -> list[Search]:
        subject = self.check.subject
        if not subject.searches_web:
            return []
        if product := product_in(subject):
            asked = [
                self._search(product, source=platform, pages=40) for platform in PLATFORMS if platform in self.sources
            ]
            return [*asked, self._search(f"{product} review problems")]
        # What is wanted of a busy topic may be on none of its first pages.
        wanted = [bare_topic(subject.focus)] * bool(subject.focus) + ["paper abstract doi"] * subject.papers_only
        searches = [self._search(f"{self._query} {words}") for words in wanted]
        # Engines rank by relevance, so over a long gap the last days need a search of their own.
        if (today - self.since).days >= 7:
            searches.append(self._search(self._query, since=today - timedelta(days=6)))
        return searches

    def _further_searches(self, state: State) -> list[Search]:
        if not self.check.subject.searches_web or product_in(self.check.subject):
            return []
        searches = [result for _, result in state.searches("web")]
        latest = [result for result in state.rounds[-1].results if result in searches]
        if not any(sum(map(self._looks_relevant, result.hits)) >= BUSY_TOPIC for result in latest):
            return []
        found = Counter(domain_of(hit.url) for result in searches for hit in result.hits if self._looks_relevant(hit))
        shown = Counter(domain_of(told.articles[0].url) for told in self.check.past.stories[-50:])
        # Engines offer no reliable second page, so the results are split by site instead.
        frequent = [site for site, _ in (shown + shown + found).most_common(2)]
        seen = [site for site, _ in found.most_common(8)]
        others = [site for site in seen if site not in frequent][:MAX_OPERATORS]
        return [
            self._search(self._query, excluded_sites=seen),
            *(self._search(self._query, sites=sites) for sites in [*([site] for site in frequent), others] if sites),
            self._search(self._query, since=state.today),
        ]

    def _looks_relevant(self, hit: Hit) -> bool:
        return term_overlap(self._query, f"{hit.title} {hit.snippet}") >= 0.5

    async def _model_searches(self, chat: Chat, state: State, meter: Meter) -> list[Search]:
        prompt = render(
            __package__,
            "queries",
            subject=self.check.subject,
            context=state.request.standing_context,
            since=self.since,
            today=state.today,
            headlines=[article.title for article in headlines(self.check)],
            most=MAX_MODEL_QUERIES,
        )
        reply = await ask_for(Queries, prompt, chat, meter)
        return [self._search(query[:200]) for query in reply.queries[:MAX_MODEL_QUERIES] if query.strip()]
