"""Decides which kind of work a request is, and hands it to the rules for that kind."""

from agent.evidence.finder import EvidenceFinder
from agent.intent.followups import Standalone, readings_of
from agent.intent.shapes import shape_of
from agent.intent.situation import last_with_matrix
from agent.llm.metering import Meter
from agent.reasoners.local.beside_library import add_contradictions
from agent.reasoners.local.challenge import look_again
from agent.reasoners.local.closest import OPENINGS, closest_passages, openings
from agent.reasoners.local.comparing import compare
from agent.reasoners.local.deep_research import research_in_depth
from agent.reasoners.local.differences import differences
from agent.reasoners.local.fact_checking import check_facts
from agent.reasoners.local.factual import answer_question
from agent.reasoners.local.readings import choose_reading, parts_of
from agent.reasoners.local.searching import first_actions, given_pages, untried_search
from agent.reasoners.local.showing import show
from agent.reasoners.local.table_questions import cells_asked, least_or_most, table_for_a_model
from agent.research.actions import OVERVIEW, Decision
from agent.research.draft import Draft
from agent.research.state import State
from agent.sources import Sources
from agent.text import (
    addresses_in,
    arithmetic_in,
    evaluate,
    format_number,
    mentions,
    names,
    split_sentences,
    with_periods_named,
)
from agent.text.messages import translatable, translate

_PLEASANTRIES = {
    "greeting": translatable("Hello! Ask me a question, and I will look it up and show you the evidence."),
    "thanks": translatable("You're welcome."),
    "about": translatable("I am Footnote. I search, read the pages and answer with quotes that you can check."),
}
_NO_ANSWER_YET = translatable(
    "I have no answer in this thread to work on. Say that under one of my answers, or ask me a question."
)


class LocalReasoner:
    name = "local"

    def __init__(self, sources: Sources, finder: EvidenceFinder) -> None:
        self._sources = sources
        self._finder = finder

    def answers_by_rule(self, state: State) -> bool:
        """True when a model could add nothing but cost."""
        if state.request.task == "fact_check":
            return not (state.claims or state.request.documents or addresses_in(state.question))
        return arithmetic_in(state.question) is not None

    async def decide(self, state: State, meter: Meter) -> Decision:
        sketch = state.sketch()
        decision = await (look_again(sketch, self._decide, self._finder) if state.challenged else self._decide(sketch))
        if decision.draft:
            await add_contradictions(decision.draft, sketch, self._finder)
        decision.quoted = sketch.added if decision.draft else []
        return decision

    async def _decide(self, state: State) -> Decision:
        if state.claims:
            return await check_facts(state, self._finder)
        if state.request.task == "fact_check":
            return _direct_reply(translate("I found no factual claim to check in that."))
        if expression := arithmetic_in(state.question):
            return _calculate(expression)
        if state.intent.kind == "pleasantry" and not state.request.documents:
            return _direct_reply(translate(_PLEASANTRIES[state.intent.action]))
        if state.retells:
            return Decision(
                thought=translate("Retell the thread."),
                draft=Draft(status="unresearched", retold=True, extractive=True),
            )
        if state.intent.kind in ("rewrite", "recap", "challenge"):
            return _direct_reply(translate(_NO_ANSWER_YET))
        if state.intent.kind == "table_change" and not state.comparison:
            return _direct_reply(
                translate("Which row or column? Name it as the table does, as in “add Trello” or “drop price”.")
            )
        if draft := await self._from_what_is_at_hand(state):
            return Decision(thought=translate("This needs no search."), draft=draft)
        if state.comparison and (decision := await compare(state, state.comparison, self._finder)):
            return decision
        question = with_periods_named(state.question, state.today, ("year",))
        asked, *others = await readings_of(question, state.request, self._finder.embed)
        if asked.question_back and not state.rounds and not state.in_folder:
            draft = Draft(status="clarify", remark=asked.question_back, extractive=True)
            return Decision(thought=translate("The question points at something that it does not name."), draft=draft)
        if state.request.depth == "deep":
            return await research_in_depth(state, asked, self._sources, self._finder)
        chosen = await choose_reading(state, [asked, *others], self._sources, self._finder)
        if isinstance(chosen, Decision):
            return chosen
        return await self._in_its_shape(state, chosen) or await answer_question(
            state, chosen, self._sources, self._finder
        )

    async def _from_what_is_at_hand(self, state: State) -> Draft | None:
        """The pages that came with the question, or the thread's table."""
        if state.results_for(OVERVIEW):
            return openings(state)
        shape, given = (
            shape_of(next(iter(split_sentences(state.question)), "")),
            [state.pages[url] for url in dict.fromkeys(given_pages(state))],
        )
        if len(given) == 2 and shape in ("comparison", "newest") and not state.comparison:
            return await differences(state, (given[0], given[1]), self._finder)
        table = last_with_matrix(state.request.history)
        if not (table and table.matrix) or given or state.comparison:
            return None
        held = " ".join([*table.matrix.subjects, *table.matrix.aspects, *(cell.value for cell in table.matrix.cells)])
        if not all(mentions(held, name) for name in names(state.question[1:]) if not name.isupper()):
            return None
        if shape == "extreme":
            return least_or_most(state, table) or cells_asked(state, table) or table_for_a_model(state, table)
        if shape == "writing":
            return table_for_a_model(state, table)
        return cells_asked(state, table) if shape in ("plain", "comparison") else None

    async def _in_its_shape(self, state: State, asked: Standalone) -> Decision | None:
        """None for a plain question, and where no page has the unit that was asked for."""
        shape, (part, *others) = shape_of(asked.text), parts_of(state, asked)
        if others or shape in ("plain", "comparison", "extreme"):
            return None
        if not state.ending and (actions := first_actions(state, part, self._sources)):
            return Decision(thought=translate("Search for the subject."), plan=[part.goal], actions=actions)
        if shape not in ("writing", "timeline"):
            if shown := await show(state, shape, part.question, self._finder):
                return Decision(thought=translate("Show the page's own list, entries or table."), draft=shown)
            may_search = state.searches_left and state.usage.searches and not state.ending
            if may_search and (search := untried_search(state, part)):
                return Decision(thought=translate("No page has it yet, so search in other words."), actions=[search])
        return await closest_passages(state, part, shape, self._finder) if shape in OPENINGS else None


def _calculate(expression: str) -> Decision:
    try:
        result = format_number(evaluate(expression))
    except ValueError as error:
        return _direct_reply(translate("That has no answer: {reason}.", reason=error))
    return _direct_reply(f"{expression} = {result}", result)


def _direct_reply(reply: str, short_answer: str | None = None) -> Decision:
    draft = Draft(status="unresearched", remark=reply, short_answer=short_answer, extractive=True)
    return Decision(thought=translate("This needs no research."), draft=draft)
