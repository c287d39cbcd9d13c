from datetime import UTC, datetime

import pytest

from agent import Limits, Request
from agent.passage import Passage
from agent.research.actions import Decision
from agent.research.limits import end_at_limit
from agent.research.state import State


@pytest.fixture
def state():
    request = Request(question="When was Acme Robotics founded?")
    return State(request=request, question=request.question, limits=Limits(), now=datetime(2026, 3, 10, tzinfo=UTC))


@pytest.mark.parametrize(
    ("reasons", "ending"),
    [
        (["step_limit", "cost_limit"], "step_limit"),
        (["cost_limit", "step_limit"], "cost_limit"),
        (["search_limit", "no_progress"], "search_limit"),
        (["no_progress", "search_failed", "cost_limit"], "search_failed"),
        (["search_failed", "time_limit", "search_failed"], "time_limit"),
        (["time_limit", "budget_spent", "time_limit"], "budget_spent"),
        (["budget_spent", "stopped", "budget_spent", "time_limit"], "stopped"),
    ],
)
def test_the_first_ending_stands_unless_a_later_one_ranks_higher(state, reasons, ending):
    for reason in reasons:
        state.end(reason)
    assert state.ending == ending


def test_the_ending_cannot_be_assigned(state):
    with pytest.raises(AttributeError):
        state.ending = "stopped"


def test_time_spent_on_the_answer_does_not_replace_the_limit_that_ended_the_research(state):
    state.end("search_limit")
    state.advance(state.limits.seconds, state.now, [], [])
    end_at_limit(state)
    assert state.ending == "search_limit"


def test_what_is_added_to_a_sketch_gets_the_same_numbers_in_the_run(state):
    quoted = [Passage(text="$29 a month", url="http://a.example", heading=plan) for plan in ("", "Pro", "Team")]
    state.add_passage(quoted[0])
    sketch = state.sketch()
    numbers = [sketch.add_passage(passage) for passage in quoted[1:]]
    assert [passage.heading for passage in state.passages] == [""]
    state.add_round(Decision(quoted=sketch.added))
    assert [state.passage(number).heading for number in numbers] == ["Pro", "Team"]
