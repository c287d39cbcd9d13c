"""For what only a language model could write: says so, and gives the pages' own words that come closest."""

import re

from agent.evidence.extractive.excerpts import excerpt_of
from agent.evidence.finder import EvidenceFinder
from agent.evidence.papers import is_notice
from agent.evidence.ranking import in_context
from agent.evidence.reliability import UNRELIABLE
from agent.evidence.wording import labelled, says_something
from agent.intent.shapes import Shape, subject_of
from agent.passage import Passage
from agent.reasoners.local.later_word import later_word_round, up_to_date
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.searching import Part, passages_for
from agent.research.actions import OVERVIEW, Decision
from agent.research.draft import Draft, Statement
from agent.research.state import State
from agent.text import coverage, format_date, names, rarities, split_sentences, term_overlap, terms
from agent.text.messages import translatable, translate

ON_TOPIC = 0.3
SHOWN, IN_A_TIMELINE = 4, 8
OPENING_SENTENCES, BULLET_SENTENCES = 4, 3
OPENINGS = {
    "writing": translatable("This needs a language model, and none is at work here. These are the closest passages."),
    "timeline": translatable(
        "A timeline needs a language model, and none is at work here. These are the closest passages, by their pages'"
        " dates."
    ),
    "pros_and_cons": translatable("No page that I read lists them. These are the closest passages."),
}


async def closest_passages(state: State, part: Part, shape: Shape, finder: EvidenceFinder) -> Decision:
    """For a shape in `OPENINGS`."""
    subject, is_timeline = subject_of(part.question, shape), shape == "timeline"
    found, named = await passages_for(state, part.goal, finder), " ".join(names(part.question.partition(" ")[2]))
    passages = await on_topic(subject, found, finder) or (await on_topic(named, found, finder) if named else [])
    if shape == "pros_and_cons":  # A review of several products has every name in its title.
        passages = [p for p in passages if term_overlap(subject, f"{p.heading} {p.text}") > 0.6]
    if is_timeline:
        passages = sorted([p for p in passages if p.published][:IN_A_TIMELINE], key=lambda p: str(p.published))
    passages = passages[: IN_A_TIMELINE if is_timeline else SHOWN]
    if later := later_word_round(state, [passages]):
        return later
    if statements := bullets(state, subject, passages, finder, is_timeline):
        draft = quoted_only(statements, translate(OPENINGS[shape]))
    elif shape == "pros_and_cons":
        draft = Draft(status="not_found", extractive=True)
    else:
        draft = Draft(
            status="unresearched",
            remark=translate(
                "This needs a language model, and none is at work here. I found no passages on it either."
            ),
            extractive=True,
        )
    draft.standalone_question = part.question
    return Decision(thought=translate("Give the closest passages."), draft=draft)


def openings(state: State) -> Draft:
    """Of the pages that came with a request for their summary."""
    read = [result for result in state.results_for(OVERVIEW) if result.passages]
    statements = []
    for result in read:
        passages = list(map(state.passage, result.passages))
        sentences = [(sentence, passage) for passage in passages for sentence in split_sentences(passage.text)]
        whole = [(sentence, p) for sentence, p in sentences if sentence[-1] in ".。" and len(terms(sentence)) > 3]
        for sentence, passage in (whole or sentences)[: max(1, OPENING_SENTENCES // len(read))]:
            statements.append(Statement(text=sentence, passages=[passage.number]))
    if not statements:
        return Draft(status="not_found", extractive=True)
    return quoted_only(
        statements,
        translate("A summary needs a language model, and none is at work here. These are the opening sentences."),
    )


async def on_topic(subject: str, passages: list[Passage], finder: EvidenceFinder) -> list[Passage]:
    """The best of each page, best first."""
    serious = worth_showing(passages)
    scores = await finder.relevance(subject, list(map(in_context, serious))) if serious else []
    fitting = sorted(
        zip(scores, serious, strict=True),
        key=lambda one: -one[0] - term_overlap(subject, one[1].title),
    )
    # Most of what a narrow search brings is on the wider subject, so the words that few passages have count most.
    # A news story's title says nothing of its anecdotes.
    held = {p.number: set(terms(labelled(p) if p.rating.source_type == "news" else in_context(p))) for p in serious}
    weights = rarities(
        [word for word in terms(subject) if any(word in one for one in held.values())], list(held.values())
    )
    by_page: dict[str, Passage] = {}
    for score, passage in fitting:
        if coverage(weights, held[passage.number]) >= 0.5 and (
            score >= ON_TOPIC or len(held[passage.number] & weights.keys()) > 1
        ):
            by_page.setdefault(passage.url, passage)
    return list(by_page.values())


def worth_showing(passages: list[Passage]) -> list[Passage]:
    """Without satire, retracted work, and what is only a title or a byline."""
    whole = list(filter(says_something, passages))
    return [passage for passage in whole or passages if passage.rating.reliability > UNRELIABLE]


def bullets(
    state: State, subject: str, passages: list[Passage], finder: EvidenceFinder, is_dated: bool = False
) -> list[Statement]:
    quoter, shown = Quoter(state, finder), list[Statement]()
    for passage in passages:
        text = excerpt_of(subject, passage, most=BULLET_SENTENCES)
        is_anecdote = passage.rating.source_type == "news" and not term_overlap(re.sub(r"\d", "", subject), text)
        if not is_anecdote and term_overlap(text, " ".join(statement.text for statement in shown)) < 0.8:
            day = f"{format_date(passage.published)}: " if is_dated and passage.published else ""
            page = state.pages.get(passage.url)
            # A notice speaks of "this article".
            text = f"{passage.title}: {text}" if page and is_notice(page) else text
            shown.append(Statement(text=day + text, passages=[passage.number], form="bullet"))
    return up_to_date(state, shown, quoter)


def quoted_only(statements: list[Statement], opening: str) -> Draft:
    reason = translate("quoted, not compared")
    return Draft(
        status="answered",
        opening=opening,
        statements=statements,
        confidence="low",
        confidence_reason=reason,
        extractive=True,
    )
