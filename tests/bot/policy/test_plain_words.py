import pytest

from agent.request import Intent
from bot.policy.plain_words import assignment_for


@pytest.mark.parametrize(
    ("action", "text", "assignment"),
    [
        ("only", "only use reuters.com and not ft.com in this channel", "only=reuters.com"),
        ("block", "do not cite a.example or b.example here", "block=+a.example, b.example"),
        ("block", "block reddit", None),
        ("cost", "limit cost to 50 cents per question", "cost=50 cents"),
        ("daily", "cap us at $2.50 a day.", "daily=$2.50"),
        ("time", "no more than 2 minutes each", "time=2 minutes"),
        ("searches", "max 5 searches pls", "searches=5"),
        ("depth", "quick, not deep", None),
    ],
)
def test_the_value_in_a_request(action, text, assignment):
    assert assignment_for(Intent(kind="setting", action=action), text) == assignment
