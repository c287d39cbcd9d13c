"""Deep research without a model: the question's parts, then a section of source sentences for each usual angle."""

import asyncio

from agent.actions import Action, Decision, Search
from agent.admission import is_repeat
from agent.asking.followups import Standalone
from agent.asking.text import mentions
from agent.draft import Statement
from agent.evidence import Analyst
from agent.evidence.sentences import split_sentences
from agent.evidence.words import overlap, terms
from agent.reasoners.local.factual import draft_from, find, first_actions, parts_of
from agent.sources import Sources
from agent.sources.words import HAN, names, topic
from agent.state import State

SENTENCES_A_SECTION = 3
ON_TOPIC = 0.3

# Heading, the words added to the search, and the question left open if nothing turns up.
_ANGLES = [
    ("Background", "background overview", "What is the background of {}?"),
    ("Latest", "latest news", "What is the latest on {}?"),
    ("Figures", "figures numbers", "What figures are there on {}?"),
    ("Criticism and risks", "criticism problems risks", "What do critics say about {}?"),
]
_CHINESE_ANGLES = [
    ("背景", "背景 介绍", "{}的背景是什么？"),
    ("最新进展", "最新 消息", "{}有什么最新进展？"),
    ("数据", "数据 统计", "{}有哪些数据？"),
    ("批评与风险", "批评 问题 风险", "{}受到哪些批评？"),
]


async def survey(state: State, asked: Standalone, sources: Sources, analyst: Analyst) -> Decision:
    parts, subject = parts_of(state, asked), " ".join([topic(asked.text), *state.steering])
    angles = _CHINESE_ANGLES if HAN.search(asked.text) else _ANGLES
    searches = [Search(query=f"{subject} {words}", goals=[ask.format(subject)], pages=6) for _, words, ask in angles]
    actions: list[Action] = [action for part in parts for action in first_actions(state, part, sources)]
    actions += [search for search in searches if not is_repeat(state, search)]
    if actions and not state.ending:
        plan = [part.goal for part in parts] + [heading for heading, _, _ in angles]
        return Decision(
            thought="Search for the question, and for each angle on its subject.", plan=plan, actions=actions
        )

    findings = await asyncio.gather(*(find(state, part, analyst) for part in parts))
    draft = draft_from(state, asked, list(zip(parts, findings, strict=True)))
    draft.notes, draft.settled = [], None
    draft.open_questions = [p.question for p, found in zip(parts, findings, strict=True) if found.status == "not_found"]
    for heading, _, ask in angles:
        said = [statement.text for statement in draft.statements]
        section = await _section(state, ask.format(subject), asked.text, said, analyst)
        draft.statements += [statement.model_copy(update={"section": heading}) for statement in section]
        draft.open_questions += [] if section else [ask.format(subject)]
    if draft.statements and draft.status == "not_found":
        draft.status = "answered"
    return Decision(thought="Write the sections from the passages.", draft=draft)


async def _section(state: State, goal: str, question: str, said: list[str], analyst: Analyst) -> list[Statement]:
    named = names(question)
    candidates = [
        (" ".join(sentence.split()), passage)
        for passage in (state.passages_for(goal) if goal in state.by_goal else [])
        if not named or any(mentions(f"{passage.title} {passage.text}", name) for name in named)
        for sentence in split_sentences(passage.text)
        if len(terms(sentence)) >= 5 and sentence[-1] in ".。"
    ]
    scores = await analyst.relevance(goal, [f"{p.title}. {s}" for s, p in candidates]) if candidates else []
    chosen: list[Statement] = []
    for score, (sentence, passage) in sorted(zip(scores, candidates, strict=True), key=lambda pair: -pair[0]):
        earlier = [*said, *(statement.text for statement in chosen)]
        is_new = all(overlap(set(terms(sentence)), set(terms(other))) < 0.7 for other in earlier)
        if score >= ON_TOPIC and is_new and len(chosen) < SENTENCES_A_SECTION:
            chosen.append(Statement(text=sentence, passages=[passage.number]))
    return chosen
