"""One check of a watched topic, feed or page, through the research loop."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial

from pydantic import BaseModel

from agent.digests import editor, feedback, news
from agent.digests.article import address_key
from agent.digests.digest import Digest, Story, Theme
from agent.digests.gaps import note_gaps, platforms_reached
from agent.digests.novelty import SentStories
from agent.digests.page_stories import PageCheck, check_page
from agent.digests.reasoner import DigestReasoner, first_day, headlines
from agent.digests.request import CheckRequest
from agent.failure import GaveUp
from agent.host import Host
from agent.llm.metering import Meter
from agent.request import Request
from agent.research.actions import Read, Search
from agent.research.active_run import ActiveRun
from agent.research.loop import run_loop
from agent.researcher import Researcher
from agent.sources.primary.feed import MAX_ENTRIES
from agent.sources.primary.github import MAX_RELEASES
from agent.text import canonical_address
from agent.text.labels import WITHOUT_MODEL
from agent.text.messages import translate

MAX_EDITED = 30
MAX_PASSED_OVER = 2000
MAX_LISTED = {"feed": MAX_ENTRIES, "github": MAX_RELEASES}
"""How many of its newest entries a source gives."""


class _Themes(BaseModel):
    stories: list[Story]
    themes: list[Theme]
    sample: str


async def make_digest(researcher: Researcher, check: CheckRequest, request: Request, host: Host) -> Digest:
    """`request` brings the channel's limits and preferences; its question is not used."""
    subject = check.subject
    internal = [article.title for article in headlines(check) if researcher.reader.is_internal(article.url)]
    blocked = [*request.blocked_domains, *subject.unwanted_sites]
    changes = {"question": subject.topic, "blocked_domains": blocked, "discussion": internal}
    run = await researcher.start_run(request.model_copy(update=changes), host)
    state = run.state
    state.add_user_addresses(*subject.addresses)
    since = first_day(check, state.today)
    sources = list(researcher.sources.describe(request.only_domains))
    reasoner = DigestReasoner(check, since, sources, run.models.main if run.models else None)
    await run_loop(run, reasoner)

    digest = Digest(title=subject.title, since=since, day=state.today, notebook=check.memory.model_copy(deep=True))
    digest.reasoner = run.models.main.name if run.models else "local"
    required = reasoner.required_actions(state)
    note_gaps(digest, state, required)
    if not digest.failure:
        builder = _DigestBuilder(run, check, digest)
        await builder.add_page_changes([action.url for action in required.values() if isinstance(action, Read)])
        digest.notebook.feeds = [a.query for a in required.values() if isinstance(a, Search) and a.source == "feed"]
        product = feedback.product_in(subject)
        await (builder.add_opinions(product) if product else builder.add_news())
    digest.unread, digest.searched, digest.usage = state.unread, state.searched, state.usage
    digest.stop_reason = state.ending or "reasoner_finished"
    return digest


@dataclass(frozen=True)
class _DigestBuilder:
    """Fills a digest from what a run has read."""

    run: ActiveRun
    check: CheckRequest
    digest: Digest

    async def add_page_changes(self, urls: list[str]) -> None:
        state, snapshots = self.run.state, self.digest.notebook.snapshots
        read = {canonical_address(url): page for url, page in state.pages.items()}
        pages = {url: read[canonical_address(url)] for url in urls if canonical_address(url) in read}

        async def look(url: str, _: Meter) -> PageCheck:
            return await check_page(self.run.tools, pages[url], snapshots.get(url))

        visits = await self.run.parallel("compare", PageCheck, [partial(look, url) for url in pages]) if pages else []
        for url, seen in zip(pages, visits, strict=True):
            assert seen
            self.digest.notes += [seen.note] if seen.note else []
            snapshots[url] = seen.snapshot
            self.digest.stories += [seen.story] if seen.story else []

    async def add_news(self) -> None:
        run, digest = self.run, self.digest
        writer = news.StoryWriter(run.tools.finder, self.check, run.state)
        found = await run.step("shortlist", news.Candidates, lambda _: writer.find_candidates(digest.since))
        assert found
        stories: list[Story] = []
        unedited = found.candidates
        if run.models and found.candidates:
            ranked = sorted(found.candidates, key=lambda candidate: -candidate.topicality)
            edited = await editor.edit(run, writer, ranked[:MAX_EDITED])
            if isinstance(edited, GaveUp):
                self._fall_back(edited)
            else:
                stories, unedited = edited, [one for one in found.candidates if one in ranked[MAX_EDITED:]]
                if unedited:
                    note = translate(
                        "The model read {most} articles, the local reasoner the other {count}.",
                        most=MAX_EDITED,
                        count=len(unedited),
                    )
                    digest.notes.append(note)

        async def write_locally(_: Meter) -> editor.Stories:
            # The model's stories count as sent, so that they are not written twice.
            told, _memory = digest.model_copy(update={"stories": stories}).delivered("")
            past = await asyncio.to_thread(SentStories, self.check.past.stories + told) if told else self.check.past
            written = await replace(writer, check=replace(self.check, past=past)).write_locally(unedited)
            for story in written:
                story.updates = None if told and story.updates == told[0].earlier else story.updates
            return editor.Stories(stories=written)

        if unedited:
            written = await run.step("stories", editor.Stories, write_locally)
            assert written
            stories = stories + written.stories
        digest.stories += stories
        still_news = {address for story in stories for article in story.articles for address in article.addresses}
        passed = digest.notebook.passed_over + [address for address in found.judged if address not in still_news]
        digest.notebook.passed_over = passed[-MAX_PASSED_OVER:]
        digest.notes += self._full_list_notes()

    def _full_list_notes(self) -> list[str]:
        """A full list with nothing in it that an earlier check saw may have had more before it."""
        return [
            translate(
                "Only the newest {count} entries of {query} were read; there may be more.",
                count=len(result.hits),
                query=search.query,
            )
            for search, result in self.run.state.searches()
            if search.source in MAX_LISTED and len(result.hits) >= MAX_LISTED[search.source]
            if not any(address_key(hit.url) in self.check.seen for hit in result.hits)
        ]

    async def add_opinions(self, product: str) -> None:
        run, digest, memory = self.run, self.digest, self.digest.notebook

        async def group(_: Meter) -> _Themes:
            pages = [page for url, page in run.state.pages.items() if page.posts or url not in memory.snapshots]
            opinions = await asyncio.to_thread(feedback.opinions_in, pages, product, digest.since)
            unwanted = [words.casefold() for words in self.check.subject.left_out_words]
            opinions = [one for one in opinions if not any(words in one.quote.casefold() for words in unwanted)]
            stories, themes = await feedback.group_opinions(
                run.tools.finder, self.check.subject, opinions, memory.themes, digest.day
            )
            sample = feedback.describe_sample(opinions, *platforms_reached(run.state))
            return _Themes(stories=stories, themes=themes, sample=sample)

        grouped = await run.step("themes", _Themes, group)
        assert grouped
        if run.models and grouped.stories and (gave_up := await editor.name_themes(run, product, grouped.stories)):
            self._fall_back(gave_up)
        digest.stories += grouped.stories
        digest.sample, memory.themes = grouped.sample, grouped.themes

    def _fall_back(self, gave_up: GaveUp) -> None:
        self.digest.reasoner = "local"
        self.digest.notes.append(
            translate("{cause}, so the local reasoner made this digest.", cause=translate(WITHOUT_MODEL[gave_up.cause]))
        )
