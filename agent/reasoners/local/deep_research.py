"""Deep research without a model: a section for each part that was named, in the pages' own words."""

import re

from agent.evidence.finder import EvidenceFinder
from agent.evidence.questions import analyse
from agent.evidence.ranking import in_context
from agent.intent.followups import Standalone
from agent.passage import Passage
from agent.reasoners.local.closest import bullets, on_topic, quoted_only, worth_showing
from agent.reasoners.local.factual import answer_question
from agent.reasoners.local.later_word import later_word_round
from agent.reasoners.local.readings import parts_of
from agent.reasoners.local.searching import Part, first_actions, given_pages, passages_for, untried_search
from agent.research.actions import Decision
from agent.research.draft import Draft, Statement
from agent.research.state import State
from agent.sources import Sources
from agent.sources.reddit import without_reddit
from agent.text import term_overlap, topic
from agent.text.messages import translate

PER_SECTION, WITHOUT_SECTIONS = 3, 8
MOST_PARTS = 8
ON_THE_SUBJECT = 0.3
UNDER_HEADING = 0.12
"""How alike a passage and a part's name must be, by their embeddings."""

_LISTED = re.compile(
    r"(?P<subject>.{3,200}?)(?:[:：]| [-–—]|,? (?:covering|including|especially)) ?(?P<parts>[^?:：]{3,400})\??"
)
_KINDS = {"academic": "Research study with evidence: ", "official": "Official rule or statement: "}
"""What a passage is, which it seldom says itself."""
_BETWEEN = re.compile(r"[,;] (?:and )?|[，、；]")


async def research_in_depth(state: State, asked: Standalone, sources: Sources, finder: EvidenceFinder) -> Decision:
    subject, headings = _named_parts(without_reddit(asked.text))
    questions = parts_of(state, asked)
    if not headings and all(_wants_one_fact(part.question) for part in questions):
        return await answer_question(state, asked, sources, finder)
    parts = [Part(goal, goal) for heading in headings if (goal := " ".join([subject, heading, *state.steering]))]
    parts = parts or questions
    actions = [action for part in parts for action in first_actions(state, part, sources)]
    if given_pages(state) and not state.usage.searches:  # A report goes beyond what came with the question.
        actions += filter(None, (untried_search(state, part) for part in parts))
    if actions and not state.ending:
        return Decision(thought=translate("Search for each part."), plan=[part.goal for part in parts], actions=actions)

    found = [await passages_for(state, part.goal, finder) for part in parts]
    if headings:
        chosen = await _by_heading(subject, headings, found, finder)
    else:
        each = [await on_topic(topic(p.question), own, finder) for p, own in zip(parts, found, strict=True)]
        chosen = [passages[: WITHOUT_SECTIONS // len(parts)] for passages in each]
    later = later_word_round(state, ([passage] for passages in chosen for passage in passages))
    if later and all(search.goals for search, _ in state.searches()):
        return later
    statements, notes = list[Statement](), []
    for name, part, passages in zip(headings or [part.question for part in parts], parts, chosen, strict=True):
        shown = bullets(state, part.goal, passages, finder)
        if not shown:
            notes.append(translate("No answer found for: {part}", part=name))
        elif len(parts) > 1:
            statements.append(Statement(text=name[0].upper() + name[1:], form="heading"))
        statements += shown
    if statements:
        draft = quoted_only(
            statements,
            translate(
                "A written report needs a language model, and none is at work here. These are the pages' own words."
            ),
        )
        draft.notes = notes
    else:
        draft = Draft(status="not_found", extractive=True)
    draft.standalone_question = asked.text
    return Decision(thought=translate("Give each part's best passages."), draft=draft)


def _wants_one_fact(question: str) -> bool:
    """ "What is the state of fusion?" has the form of a short question too."""
    shape = analyse(question)
    return shape.form == "yes_no" or (shape.form == "short" and (shape.expects != "thing" or bool(shape.focus)))


def _named_parts(request: str) -> tuple[str, list[str]]:
    """ "Heat pumps: cost, noise and subsidies"."""
    listed = _LISTED.fullmatch(request)
    names = _BETWEEN.split(listed["parts"].strip(" .")) if listed else []
    if names and ", and " not in request:
        names[-1:] = names[-1].split(" and ", 1)
    return (listed["subject"], list(filter(None, names))) if listed and 1 < len(names) <= MOST_PARTS else (request, [])


async def _by_heading(
    subject: str, headings: list[str], found: list[list[Passage]], finder: EvidenceFinder
) -> list[list[Passage]]:
    """All passages are on the subject, so the ranking model cannot tell the parts apart. Their embeddings can."""
    passages = worth_showing(list({passage.number: passage for own in found for passage in own}.values()))
    passages = [passage for passage in passages if term_overlap(subject, in_context(passage)) >= ON_THE_SUBJECT]
    if not passages:
        return [[] for _ in headings]
    texts = [f"{_KINDS.get(p.rating.source_type, '')}{in_context(p)}" for p in passages]
    vectors = await finder.embed([*headings, *texts])
    likeness = vectors[: len(headings)] @ vectors[len(headings) :].T
    likeness += [[0.2 * term_overlap(heading, text) for text in texts] for heading in headings]
    # Less what a passage has with every heading, as "research" is a little like anything.
    lead = likeness - likeness.mean(1, keepdims=True) / 2
    chosen = []
    for place, row in enumerate(likeness):
        fitting = [passages[n] for n in row.argsort() if lead[:, n].argmax() == place and row[n] >= UNDER_HEADING]
        best_of_each = {passage.url: passage for passage in fitting}
        chosen.append([passage for passage in reversed(fitting) if best_of_each[passage.url] is passage][:PER_SECTION])
    return chosen
