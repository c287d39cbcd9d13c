"""With a model: it picks, groups and words the stories. It cites numbers, and what it writes is checked."""

from functools import partial

from pydantic import BaseModel

from agent.digests.digest import Earlier, Story
from agent.digests.news import Candidate, Writer
from agent.digests.novelty import Group
from agent.failure import GaveUp
from agent.llm.metering import Meter
from agent.llm.prompts import render
from agent.research.checks.judge import ask_judge
from agent.research.run import Run
from agent.text.values import find_values, unmatched_values

SENTENCES_SHOWN = 6
LONGEST_LINE, LONGEST_NAME = 300, 60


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


class _Reminder(BaseModel):
    gist: str
    published: str
    earlier: Earlier


class _Reminders(BaseModel):
    stories: list[_Reminder]


async def edit(run: Run, writer: Writer, candidates: list[Candidate]) -> list[Story] | GaveUp:
    assert run.models
    articles = [candidate.article for candidate in candidates]

    async def recall(_: Meter) -> _Reminders:
        near = {
            old.url: (old, told) for article in articles for old, told in writer.assignment.past.nearest(article, 3)
        }
        return _Reminders(
            stories=[
                _Reminder(gist=old.gist, published=str(told.earlier.day), earlier=told.earlier)
                for old, told in near.values()
            ]
        )

    earlier = (await run.step("recall", _Reminders, recall) or _Reminders(stories=[])).stories
    prompt = render(
        __package__,
        "stories",
        topic=writer.assignment.subject.title,
        context=run.state.request.standing_context,
        today=run.state.today,
        earlier=earlier,
        articles=articles,
        shown=SENTENCES_SHOWN,
    )
    picks = await run.ask_model("pick stories", Picks, prompt, run.models.main)
    if isinstance(picks, GaveUp):
        return picks

    async def write(picks: Picks, _: Meter) -> Stories:
        unused, stories = dict(enumerate(articles, 1)), []
        for pick in picks.stories:
            if chosen := [unused.pop(number) for number in pick.articles if number in unused]:
                cited = chosen[0].sentences[pick.sentence - 1 : pick.sentence] if pick.sentence > 0 else []
                story = await writer.story(Group(chosen), *cited)
                story.updates = earlier[pick.updates - 1].earlier if 0 < pick.updates <= len(earlier) else None
                line = " ".join(pick.line.split())
                if 0 < len(line) <= LONGEST_LINE and "://" not in line and not unmatched_values(line, [story.line]):
                    story.line = line
                stories.append(story)
        return Stories(stories=stories)

    stories = (await run.step("write", Stories, partial(write, picks)) or Stories(stories=[])).stories
    if picks.stories and not stories:
        return GaveUp(cause="malformed", detail="it cited articles that do not exist")
    await _check_lines(run, stories)
    return stories


async def _check_lines(run: Run, stories: list[Story]) -> None:
    """A line that a second judge does not confirm gives way to the quote itself."""
    written = [story for story in stories if story.line != story.evidence[0].quote]
    if not written:
        return
    judged = await ask_judge(run, "check lines", [(s.line, [s.title, s.evidence[0].quote]) for s in written])
    for number, story in enumerate(written, 1):
        if number not in judged or judged[number].verdict != "supported":
            story.line = story.evidence[0].quote
        story.evidence[0].claim = story.line


async def name_themes(run: Run, product: str, stories: list[Story]) -> GaveUp | None:
    """Counts and quotes stay the code's own."""
    prompt = render(__package__, "themes", product=product, themes=[[row.quote for row in s.evidence] for s in stories])
    reply = await run.ask_model("name themes", Names, prompt)
    if isinstance(reply, GaveUp):
        return reply
    for story, name in zip(stories, reply.names, strict=False):
        if 0 < len(name.strip()) <= LONGEST_NAME and "://" not in name and not any(find_values(name)):
            story.title = name.strip()
    return None
