"""For what only a language model could write: says so, and gives the pages' own words that come closest."""

import re

from agent.evidence.extractive.excerpts import excerpt_of
from agent.evidence.finder import EvidenceFinder
from agent.evidence.papers import is_notice
from agent.evidence.ranking import in_context
from agent.evidence.reliability import UNRELIABLE
from agent.passage import Passage
from agent.reasoners.local.later_word import up_to_date
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.searching import Part, passages_for
from agent.research.actions import OVERVIEW
from agent.research.draft import Draft, Statement
from agent.research.messages import translate
from agent.research.state import State
from agent.text import format_date, split_sentences, term_overlap, terms

ON_TOPIC = 0.3
SHOWN, IN_A_TIMELINE = 4, 8
OPENING_SENTENCES = 4


async def closest_passages(state: State, part: Part, subject: str, is_timeline: bool, finder: EvidenceFinder) -> Draft:
    passages = await on_topic(subject, await passages_for(state, part.goal, finder), finder)
    if is_timeline:
        passages = sorted([p for p in passages if p.published][:IN_A_TIMELINE], key=lambda p: str(p.published))
    statements = bullets(state, subject, passages[: IN_A_TIMELINE if is_timeline else SHOWN], finder, is_timeline)
    if not statements:
        notes = [translate("nothing_without_model", state.question)]
        return Draft(status="not_found", notes=notes, standalone_question=part.question, extractive=True)
    opening = translate("needs_model_timeline" if is_timeline else "needs_model", state.question)
    return quoted_only(statements, opening).model_copy(update={"standalone_question": part.question})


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
    return quoted_only(statements, translate("opening_only", state.question))


async def on_topic(subject: str, passages: list[Passage], finder: EvidenceFinder) -> list[Passage]:
    """The best of each page, best first."""
    serious = worth_showing(passages)
    scores = await finder.relevance(subject, list(map(in_context, serious))) if serious else []
    fitting = sorted(
        zip(scores, serious, strict=True),
        key=lambda one: -one[0] - term_overlap(subject, one[1].title),
    )
    by_page: dict[str, Passage] = {}
    for score, passage in fitting:
        if score >= ON_TOPIC or term_overlap(subject, in_context(passage)) == 1:
            by_page.setdefault(passage.url, passage)
    return list(by_page.values())


def worth_showing(passages: list[Passage]) -> list[Passage]:
    """Without satire, retracted work, and what is only a title or a byline."""
    whole = [passage for passage in passages if passage.rows or re.search(r"\.(?:\s|$)|。", passage.text)]
    return [passage for passage in whole or passages if passage.rating.reliability > UNRELIABLE]


def bullets(
    state: State, subject: str, passages: list[Passage], finder: EvidenceFinder, is_dated: bool = False
) -> list[Statement]:
    quoter, shown = Quoter(state, finder), list[Statement]()
    for passage in passages:
        text = excerpt_of(subject, passage)
        if term_overlap(text, " ".join(statement.text for statement in shown)) < 0.8:
            day = f"{format_date(passage.published)}: " if is_dated and passage.published else ""
            page = state.pages.get(passage.url)
            # A notice speaks of "this article".
            text = f"{passage.title}: {text}" if page and is_notice(page) else text
            shown.append(Statement(text=day + text, passages=[passage.number], form="bullet"))
    return up_to_date(state, shown, quoter)


def quoted_only(statements: list[Statement], opening: str) -> Draft:
    reason = "quoted, not compared"
    return Draft(
        status="answered",
        opening=opening,
        statements=statements,
        confidence="low",
        confidence_reason=reason,
        extractive=True,
    )
