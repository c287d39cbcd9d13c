"""With a model: it picks, groups and words the stories. It cites numbers, and what it writes is checked."""

from itertools import zip_longest

from pydantic import BaseModel

from agent.digests.digest import EarlierDigest, Story
from agent.digests.news import Candidate, StoryWriter
from agent.digests.novelty import StoryGroup
from agent.failure import GaveUp
from agent.llm.metering import Meter
from agent.llm.prompts import render
from agent.research.active_run import ActiveRun
from agent.research.checks.judge import Case, ask_judge, local_verdicts
from agent.text import find_values, one_line, unmatched_values

SENTENCES_SHOWN = 6
MAX_LINE_LENGTH, MAX_NAME_LENGTH = 300, 60


class Stories(BaseModel):
    stories: list[Story]


class Pick(BaseModel):
    articles: list[int]
    sentence: int
    line: str
    updates: int


class Picks(BaseModel):
    stories: list[Pick]


class Names(BaseModel):
    names: list[str]


class _EarlierStory(BaseModel):
    gist: str
    published: str
    earlier: EarlierDigest


class _EarlierStories(BaseModel):
    stories: list[_EarlierStory]


async def edit(run: ActiveRun, writer: StoryWriter, candidates: list[Candidate]) -> list[Story] | GaveUp:
    assert run.models
    articles, past = [candidate.article for candidate in candidates], writer.check.past

    async def find_earlier(_: Meter) -> _EarlierStories:
        near = {old.url: (old, sent.earlier) for one in articles for old, sent in past.nearest(one, 3)}
        stories = [_EarlierStory(gist=old.gist, published=str(sent.day), earlier=sent) for old, sent in near.values()]
        return _EarlierStories(stories=stories)

    earlier = (await run.step("recall", _EarlierStories, find_earlier) or _EarlierStories(stories=[])).stories
    prompt = render(
        __package__,
        "stories",
        subject=writer.check.subject,
        context=run.state.request.standing_context,
        today=run.state.today,
        earlier=earlier,
        articles=articles,
        shown=SENTENCES_SHOWN,
    )
    picks = await run.ask_model("pick stories", Picks, prompt, run.models.main)
    if isinstance(picks, GaveUp):
        return picks

    async def write(_: Meter) -> Stories:
        unused, stories = dict(enumerate(articles, 1)), []
        for pick in picks.stories:
            if chosen := [unused.pop(number) for number in pick.articles if number in unused]:
                cited = chosen[0].sentences[pick.sentence - 1 : pick.sentence] if pick.sentence > 0 else []
                story = await writer.story(StoryGroup(chosen), *cited)
                story.updates = earlier[pick.updates - 1].earlier if 0 < pick.updates <= len(earlier) else None
                line = " ".join(pick.line.split())
                if 0 < len(line) <= MAX_LINE_LENGTH and "://" not in line and not unmatched_values(line, [story.line]):
                    story.line = line
                stories.append(story)
        return Stories(stories=stories)

    stories = (await run.step("write", Stories, write) or Stories(stories=[])).stories
    if picks.stories and not stories:
        return GaveUp(cause="malformed", detail="it cited articles that do not exist")
    await _check_lines(run, stories)
    return stories


async def _check_lines(run: ActiveRun, stories: list[Story]) -> None:
    """A line that the judge does not confirm is replaced by the quote itself."""
    written = [story for story in stories if story.line != story.evidence[0].quote]
    if not written:
        return
    cases = [Case(story.line, [story.title, story.evidence[0].quote]) for story in written]
    judged = await ask_judge(run, "check lines", cases)
    passed = [n in judged and judged[n].verdict == "supported" for n in range(1, len(cases) + 1)]
    if not run.trusts_judge:
        local = await local_verdicts(run, cases)
        passed = [holds and verdict == "supported" for holds, verdict in zip_longest(passed, local)]
    for story, holds in zip(written, passed, strict=True):
        if not holds:
            story.line = story.evidence[0].quote
        story.evidence[0].claim = story.line


async def name_themes(run: ActiveRun, product: str, stories: list[Story]) -> GaveUp | None:
    """The model gives only the titles: counts and quotes come from code."""
    prompt = render(__package__, "themes", product=product, themes=[[row.quote for row in s.evidence] for s in stories])
    reply = await run.ask_model("name themes", Names, prompt)
    if isinstance(reply, GaveUp):
        return reply
    for story, name in zip(stories, reply.names, strict=False):
        if 0 < len(name.strip()) <= MAX_NAME_LENGTH and "://" not in name and not any(find_values(name)):
            story.title = one_line(name)
            for row in story.evidence:
                row.claim = story.title
    return None
