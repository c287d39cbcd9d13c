"""Decides which kind of work a request is, and hands it to the rules for that kind."""

from agent.actions import OVERVIEW, Decision
from agent.asking.arithmetic import asked_sum, evaluate, written
from agent.asking.followups import stand_alone
from agent.asking.phrases import phrase
from agent.asking.text import addresses_in
from agent.asking.triage import small_talk
from agent.draft import Draft
from agent.evidence import Analyst
from agent.reasoners.local.comparing import compare
from agent.reasoners.local.fact_checking import check_facts
from agent.reasoners.local.factual import answer_question
from agent.reasoners.local.summarising import summarise
from agent.reasoners.local.surveying import survey
from agent.reasoners.metering import Meter
from agent.sources import Sources
from agent.state import State


class LocalReasoner:
    name = "local"

    def __init__(self, sources: Sources, analyst: Analyst) -> None:
        self._sources = sources
        self._analyst = analyst

    def answers_by_rule(self, state: State) -> bool:
        """True when a model could add nothing but cost."""
        if state.request.task == "fact_check":
            return not (state.claims or state.request.documents or addresses_in(state.question))
        return asked_sum(state.question) is not None

    async def decide(self, state: State, meter: Meter) -> Decision:
        if state.claims:
            return await check_facts(state, self._analyst)
        if state.request.task == "fact_check":
            return _at_once(phrase("no_claims", state.question))
        if expression := asked_sum(state.question):
            return _work_out(expression, state.question)
        if not state.request.documents and (kind := small_talk(state.question)):
            return _at_once(phrase(kind, state.question))
        if state.results_for(OVERVIEW):
            return summarise(state)
        if state.comparison:
            return await compare(state, state.comparison, self._analyst)
        asked = stand_alone(state.question, state.request)
        if asked.unclear and not state.rounds and not state.in_folder:
            draft = Draft(status="clarify", remark=phrase("clarify", state.question), extractive=True)
            return Decision(thought="The question points at something that it does not name.", draft=draft)
        if state.request.depth == "deep":
            return await survey(state, asked, self._sources, self._analyst)
        return await answer_question(state, asked, self._sources, self._analyst)


def _work_out(expression: str, question: str) -> Decision:
    try:
        result = written(evaluate(expression))
    except ValueError as error:
        return _at_once(phrase("no_sum", question, reason=error))
    return _at_once(f"{expression} = {result}", result)


def _at_once(reply: str, short_answer: str | None = None) -> Decision:
    draft = Draft(status="unresearched", remark=reply, short_answer=short_answer, extractive=True)
    return Decision(thought="This needs no research.", draft=draft)
