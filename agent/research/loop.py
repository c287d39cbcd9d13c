"""Plan, act, observe, reflect. The reasoner proposes; the loop owns limits, tools, evidence and stopping."""

from agent.failure import GaveUp
from agent.research.checks.review import Review
from agent.research.draft import Draft
from agent.research.limits import end_at_limit, search_is_down
from agent.research.messages import translate
from agent.research.rounds import Reasoner, act, observe, plan, reflect
from agent.research.run import Run
from agent.research.start import read_given_pages
from agent.research.state import State


async def run_loop(run: Run, reasoner: Reasoner, fallback: Reasoner | None = None) -> Draft | None:
    """Researches until the reasoner is done or the asker stops it, and gives the accepted answer, if any.

    A limit ends the actions but not the loop, so that the reasoner can still answer from what it has.
    """
    state, review, answer = run.state, Review(run), None
    await read_given_pages(run)
    while not answer and state.ending != "stopped":
        end_at_limit(state)  # search_failed, time_limit, step_limit or no_progress
        decision = await plan(run, reasoner)
        if decision.gave_up:
            await reflect(run, f"{reasoner.name} did not decide: {decision.gave_up.detail}.")
            answer = review.partial_answer(decision.gave_up)
            if answer or not fallback or not _falls_back(state, decision.gave_up):  # budget_spent or cost_limit
                break
            reasoner, fallback = fallback, None
        elif decision.draft:
            answer = await review.check(decision.draft)
            await reflect(run, "The answer stands." if answer else "")
        elif decision.actions and not state.ending:
            state.count_step()
            outcomes = await act(run, decision.actions)  # search_limit or time_limit
            await observe(run, outcomes)
            await reflect(run)
            if decision.last_affordable:
                state.end("cost_limit")
        elif decision.reply_errors and not decision.actions:
            await reflect(run)  # the model is shown its errors in the next round
        else:
            await reflect(run, "Nothing more to look up.")
            break
    if search_is_down(state):
        state.end("search_failed")
    return answer


def _falls_back(state: State, gave_up: GaveUp) -> bool:
    """Whether the local reasoner should finish the run. If so, a note tells the reader why."""
    if state.ending == "stopped":
        return False
    is_hard = state.request.depth == "deep" or bool(state.comparison or state.claims)
    if gave_up.cause == "budget_spent" and is_hard and not state.usage.searches:
        state.end("budget_spent")
        return False
    if gave_up.cause == "cost_limit" and state.usage.searches:
        state.end("cost_limit")
    state.add_note(translate(f"fallback_{gave_up.cause}", state.question, detail=gave_up.detail))
    return True
