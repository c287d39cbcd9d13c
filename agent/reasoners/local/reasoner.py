"""Decides which kind of work a request is, and hands it to the rules for that kind."""

from agent.evidence.finder import EvidenceFinder
from agent.intent.followups import make_standalone
from agent.intent.triage import small_talk
from agent.llm.metering import Meter
from agent.reasoners.local.comparing import compare
from agent.reasoners.local.deep_research import research_in_depth
from agent.reasoners.local.fact_checking import check_facts
from agent.reasoners.local.factual import answer_question
from agent.reasoners.local.summarising import summarise
from agent.research.actions import OVERVIEW, Decision
from agent.research.draft import Draft
from agent.research.messages import translate
from agent.research.state import State
from agent.sources import Sources
from agent.text import addresses_in, arithmetic_in, evaluate, format_number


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
        if state.claims:
            return await check_facts(state, self._finder)
        if state.request.task == "fact_check":
            return _direct_reply(translate("no_claims", state.question))
        if expression := arithmetic_in(state.question):
            return _calculate(expression, state.question)
        if not state.request.documents and (kind := small_talk(state.question)):
            return _direct_reply(translate(kind, state.question))
        if state.results_for(OVERVIEW):
            return summarise(state)
        if state.comparison:
            return await compare(state, state.comparison, self._finder)
        asked = make_standalone(state.question, state.request)
        if asked.unclear and not state.rounds and not state.in_folder:
            draft = Draft(status="clarify", remark=translate("clarify", state.question), extractive=True)
            return Decision(thought="The question points at something that it does not name.", draft=draft)
        if state.request.depth == "deep":
            return await research_in_depth(state, asked, self._sources, self._finder)
        return await answer_question(state, asked, self._sources, self._finder)


def _calculate(expression: str, question: str) -> Decision:
    try:
        result = format_number(evaluate(expression))
    except ValueError as error:
        return _direct_reply(translate("no_sum", question, reason=error))
    return _direct_reply(f"{expression} = {result}", result)


def _direct_reply(reply: str, short_answer: str | None = None) -> Decision:
    draft = Draft(status="unresearched", remark=reply, short_answer=short_answer, extractive=True)
    return Decision(thought="This needs no research.", draft=draft)
