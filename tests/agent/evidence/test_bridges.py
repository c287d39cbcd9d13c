import pytest

from agent.evidence.bridges import bridges_in


@pytest.mark.parametrize(
    ("question", "description", "second"),
    [
        ("Where was the director of Blue Harvest born?", "the director of Blue Harvest", "Where was X born?"),
        ("Who owns the firm that bought Kerbo?", "the firm that bought Kerbo", "Who owns X?"),
        ("When did the man who built Kerbo die?", "the man who built Kerbo", "When did X die?"),
        ("How many people live in Ann Lee's birthplace?", "Ann Lee's birthplace", "How many people live in X?"),
        ("When was the Night Owls singer born?", "the Night Owls singer", "When was X born?"),
        ("who's the boss of the firm that owns kerbo", "the firm that owns Kerbo", "who is the boss of X?"),
        ("Kerbo is sold by a firm based in what city?", "a firm", "X based in what city?"),
    ],
)
def test_a_description_gives_way_to_a_name(question, description, second):
    assert (description, second) in [(bridge.description, bridge.second("X")) for bridge in bridges_in(question)]


@pytest.mark.parametrize(
    "question", ["Who is the chief executive of Kerbo?", "When was Kerbo founded?", "What is the name of the ferry?"]
)
def test_a_plain_question_has_one_step(question):
    assert bridges_in(question) == []
