"""One check of a watch, through the research loop. Deterministic outside its steps, like any run."""

import asyncio
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from pydantic import BaseModel

from agent.digests import editor, feedback, news
from agent.digests.article import address_key
from agent.digests.corrections import corrections
from agent.digests.digest import Digest, Story, Theme, WatchMemory
from agent.digests.novelty import Past
from agent.digests.pages import Visit, visit
from agent.digests.reasoner import DigestReasoner, headlines
from agent.digests.request import CheckRequest, look_back
from agent.digests.shortfall import PLATFORMS, note_shortfalls, platforms_reached
from agent.failure import GaveUp
from agent.host import Host
from agent.llm.metering import Meter
from agent.request import Request
from agent.research.actions import Read, Search
from agent.research.loop import run_loop
from agent.research.run import Run
from agent.sources.primary.feed import MOST_ENTRIES
from agent.sources.primary.github import MOST_RELEASES
from agent.text.addresses import canonical_address

if TYPE_CHECKING:
    from agent.researcher import Researcher

MOST_EDITED = 30
MOST_PASSED_OVER = 2000
MOST_SUPERSEDED = 100
MOST_LISTED = {"feed": MOST_ENTRIES, "github": MOST_RELEASES}
"""How many of its newest entries a source gives."""

_WITHOUT_MODEL = {
    "budget_spent": "The budget is spent",
    "cost_limit": "The cost limit of a run was reached",
    "unavailable": "The model was unavailable",
    "refused": "The model declined",
    "malformed": "The model's replies could not be used",
}


class _Themes(BaseModel):
    stories: list[Story]
    themes: list[Theme]
    sample: str


async def make_digest(researcher: "Researcher", assignment: CheckRequest, request: Request, host: Host) -> Digest:
    """`request` brings the channel's limits and preferences; its question is not used."""
    subject = assignment.subject
    unwanted = [f"github.com/{one.name}" if one.kind == "repository" else one.name for one in subject.left_out]
    internal = [article.title for article in headlines(assignment) if researcher.reader.is_internal(article.url)]
    blocked = [*request.blocked_domains, *unwanted]
    changes = {"question": subject.topic, "blocked_domains": blocked, "discussion": internal}
    run = await researcher.begin(request.model_copy(update=changes), host)
    state = run.state
    state.add_user_addresses(*(source.name for source in subject.followed if source.kind == "address"))
    since = look_back(assignment.covered_until, state.today)
    platforms = [name for name in PLATFORMS if name in researcher.sources.describe()]
    scout = DigestReasoner(assignment, since, platforms, run.models.main if run.models else None)
    await run_loop(run, scout)

    digest = Digest(
        title=subject.title, since=since, day=state.today, notebook=assignment.notebook.model_copy(deep=True)
    )
    digest.reasoner = run.models.main.name if run.models else "local"
    duties = scout.duties(state)
    note_shortfalls(digest, state, duties)
    if not digest.failure:
        desk = _Desk(run, assignment, digest)
        await desk.compare_pages([action.url for action in duties.values() if isinstance(action, Read)])
        digest.notebook.feeds = [a.query for a in duties.values() if isinstance(a, Search) and a.source == "feed"]
        product = feedback.product_of(subject.topic)
        await (desk.gather_opinions(product) if product else desk.gather_news())
        digest.notes += [] if product else desk.overflows()
    digest.unread, digest.searched, digest.usage = state.unread, state.searched, state.usage
    digest.stop_reason = state.ending or "reasoner_finished"
    return digest


@dataclass(frozen=True)
class _Desk:
    """Fills a digest from what a run has read."""

    run: Run
    assignment: CheckRequest
    digest: Digest

    async def compare_pages(self, urls: list[str]) -> None:
        state, snapshots = self.run.state, self.digest.notebook.snapshots
        read = {canonical_address(url): page for url, page in state.pages.items()}
        pages = {url: read[canonical_address(url)] for url in urls if canonical_address(url) in read}

        async def look(url: str, _: Meter) -> Visit:
            return await visit(self.run.tools, pages[url], snapshots.get(url))

        visits = await self.run.parallel("compare", Visit, [partial(look, url) for url in pages]) if pages else []
        for url, seen in zip(pages, visits, strict=True):
            assert seen
            if url not in snapshots:
                self.digest.notes.append(f"First look at {url}: changes to it are reported from now on.")
            snapshots[url] = seen.snapshot
            self.digest.stories += [seen.story] if seen.story else []

    async def gather_news(self) -> None:
        run, digest = self.run, self.digest
        writer = news.Writer(run.tools.finder, self.assignment, run.state)
        found = await run.step(
            "shortlist",
            news.Shortlist,
            lambda _: news.shortlist(writer.finder, self.assignment, run.state, digest.since),
        )
        assert found
        stories: list[Story] = []
        unedited = found.candidates
        if run.models and found.candidates:
            ranked = sorted(found.candidates, key=lambda candidate: -candidate.topicality)
            edited = await editor.edit(run, writer, ranked[:MOST_EDITED])
            if isinstance(edited, GaveUp):
                self._fall_back(edited)
            else:
                stories, unedited = edited, [one for one in found.candidates if one in ranked[MOST_EDITED:]]
                if unedited:
                    digest.notes.append(
                        f"The model read {MOST_EDITED} articles, the local reasoner the other {len(unedited)}."
                    )

        async def by_rule(_: Meter) -> editor.Stories:
            # What the model has just told must not be told again.
            told, _notebook = digest.model_copy(update={"stories": stories}).delivered("")
            past = await asyncio.to_thread(Past, self.assignment.past.told + told) if told else self.assignment.past
            written = await replace(writer, assignment=replace(self.assignment, past=past)).by_rule(unedited)
            for story in written:
                story.updates = None if told and story.updates == told[0].earlier else story.updates
            return editor.Stories(stories=written)

        if unedited:
            written = await run.step("stories", editor.Stories, by_rule)
            assert written
            stories = stories + written.stories
        digest.stories += stories
        still_news = {address for story in stories for article in story.articles for address in article.addresses}
        passed = digest.notebook.passed_over + [address for address in found.judged if address not in still_news]
        digest.notebook.passed_over = passed[-MOST_PASSED_OVER:]

    def overflows(self) -> list[str]:
        """A full list with nothing in it that an earlier check saw may have had more before it."""
        return [
            f"Only the newest {len(result.hits)} entries of {result.action.query} were read; there may be more."
            for result in self.run.state.results
            if isinstance(result.action, Search)
            and result.action.source in MOST_LISTED
            and len(result.hits) >= MOST_LISTED[result.action.source]
            and not any(address_key(hit.url) in self.assignment.seen for hit in result.hits)
        ]

    async def gather_opinions(self, product: str) -> None:
        run, digest = self.run, self.digest

        async def group(_: Meter) -> _Themes:
            pages = [
                page for url, page in run.state.pages.items() if page.posts or url not in digest.notebook.snapshots
            ]
            opinions = await asyncio.to_thread(feedback.opinions_in, pages, product, digest.since)
            unwanted = [words.casefold() for words in self.assignment.subject.left_out_words]
            opinions = [one for one in opinions if not any(words in one.quote.casefold() for words in unwanted)]
            stories, themes = await feedback.group_opinions(
                run.tools.finder, product, opinions, digest.notebook.themes, digest.day
            )
            sample = feedback.describe_sample(opinions, *platforms_reached(run.state))
            return _Themes(stories=stories, themes=themes, sample=sample)

        grouped = await run.step("themes", _Themes, group)
        assert grouped
        if run.models and grouped.stories and (gave_up := await editor.name_themes(run, product, grouped.stories)):
            self._fall_back(gave_up)
        digest.stories += grouped.stories
        digest.sample, digest.notebook.themes = grouped.sample, grouped.themes

    def _fall_back(self, gave_up: GaveUp) -> None:
        self.digest.reasoner = "local"
        self.digest.notes.append(f"{_WITHOUT_MODEL[gave_up.cause]}, so the local reasoner made this digest.")


async def ask_again(
    researcher: "Researcher", notebook: WatchMemory, request: Request, host: Host, today: date
) -> Digest:
    """A digest whose stories are the facts of the notebook's answer that new evidence has changed."""
    known = notebook.answer
    assert known
    question = known.standalone_question or known.question
    claims = [checked.claim for checked in known.claims]
    task = "fact_check" if claims else "question"
    asked = request.model_copy(update={"question": question, "task": task, "claims": claims, "fresh": True})
    report = await researcher.research(asked, host)
    digest = Digest(
        title=question,
        since=today,
        day=today,
        notebook=notebook.model_copy(),
        **report.model_dump(include={"notes", "unread", "searched", "reasoner", "stop_reason", "usage"}),
    )
    if report.status == "failed":
        digest.failure = report.answer
    elif report.held and report.status in ("unresearched", "not_found"):
        digest.failure = "I would have to search for details that I know only from private text."
    elif report.status == "not_found" and known.status in ("answered", "disputed"):
        digest.failure = "I found no source on it this time, so I cannot confirm the answer."

    async def compare() -> str:
        return editor.Stories(
            stories=await corrections(researcher.finder, known, report, notebook.superseded)
        ).model_dump_json()

    (compared,) = await host.steps.run("compare", [compare])
    digest.stories = editor.Stories.model_validate_json(compared).stories
    if digest.stories:
        digest.notebook.superseded = (notebook.superseded + known.evidence)[-MOST_SUPERSEDED:]
        digest.notebook.answer = report.model_copy(update={"standalone_question": question})
    return digest
