"""Plan, act, observe, reflect. The reasoner proposes; the loop owns limits, tools, evidence and stopping."""

from agent.failure import GaveUp
from agent.research.active_run import ActiveRun
from agent.research.checks.review import Review
from agent.research.draft import Draft
from agent.research.limits import end_at_limit, search_is_down
from agent.research.parts import ForPart, research_parts
from agent.research.rounds import Reasoner, act, observe, plan, reflect
from agent.research.start import read_given_pages
from agent.research.state import State
from agent.text.messages import translatable, translate, translate_stored

_FALLBACKS = {
    "unavailable": translatable("The model could not be used ({detail}), so the local reasoner finished this."),
    "refused": translatable("The model declined this question ({detail}), so the local reasoner finished it."),
    "malformed": translatable("The model did not give a usable reply ({detail}), so the local reasoner finished this."),
    "cost_limit": translatable("The cost limit left no room for the model, so the local reasoner finished this."),
    "budget_spent": translatable("No money is left for the model ({detail}), so the local reasoner answered."),
}


async def run_loop(
    run: ActiveRun, reasoner: Reasoner, fallback: Reasoner | None = None, for_part: ForPart | None = None
) -> Draft | None:
    """Researches until the reasoner is done or the asker stops it, and gives the accepted answer, if any.

    A limit ends the actions but not the loop, so that the reasoner can still answer from what it has.
    limits.py holds the limits and names the endings.
    """
    state, review, answer = run.state, Review(run), None
    await read_given_pages(run, for_model=for_part is not None)
    while not answer and state.ending != "stopped":
        end_at_limit(state)
        decision = await plan(run, reasoner)
        if decision.gave_up:
            await reflect(run, f"{reasoner.name} did not decide: {decision.gave_up.detail}.")
            answer = review.partial_answer(decision.gave_up)
            if answer or not fallback or not _try_fallback(state, decision.gave_up):
                break
            reasoner, fallback = fallback, None
        elif decision.draft:
            answer = await review.check(decision.draft)
            await reflect(run, translate("The answer stands.") if answer else "")
        elif decision.parts and for_part and not state.ending:
            await reflect(run, translate("The parts are researched side by side."))
            await research_parts(run, decision.parts, for_part)
        elif decision.actions and not state.ending:
            state.count_step()
            outcomes = await act(run, decision.actions)
            await observe(run, outcomes)
            await reflect(run)
            if decision.last_affordable:
                state.end("cost_limit")
        elif decision.reply_errors and not decision.actions:
            await reflect(run)  # the model is shown its errors in the next round
        else:
            await reflect(run, translate("Nothing more to look up."))
            break
    if search_is_down(state):
        state.end("search_failed")
    return answer


def _try_fallback(state: State, gave_up: GaveUp) -> bool:
    """True, with a note for the reader, if the local reasoner is to finish the run. Spent money may end it."""
    if state.ending == "stopped":
        return False
    is_hard = state.request.depth == "deep" or bool(state.comparison or state.claims)
    if gave_up.cause == "budget_spent" and is_hard and not state.usage.searches:
        state.end("budget_spent")
        return False
    if gave_up.cause == "cost_limit" and state.usage.searches:
        state.end("cost_limit")
    state.add_note(translate(_FALLBACKS[gave_up.cause], detail=translate_stored(gave_up.detail)))
    return True
