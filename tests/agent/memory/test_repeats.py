import pytest

from agent.memory.same_question import is_same_question
from agent.report import ATTACHED
from agent.text.library_files import LIBRARY
from tests.sample_findings import finding


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("How much does Helpwave cost?", "What is the price of Helpwave?", True),
        ("How much does Helpwave cost?", "How much does Helpwave Pro cost?", False),
        ("What was Nvidia's revenue in 2024?", "What was Nvidia's revenue in 2023?", False),
        ("How do I convert CSV to JSON?", "How do I convert JSON to CSV?", False),
        ("Which plans cost under $50?", "Which plans cost under €50?", False),
    ],
)
def test_a_question_is_repeated_only_by_its_meaning(harness, one, other, is_same):
    assert harness.runner.run(is_same_question(harness.researcher.finder, one, other)) == is_same


def test_research_is_the_same_and_says_what_has_changed(channel, harness):
    harness.publish_founding()
    question = "When was Acme Robotics founded?"
    first = channel.ask(question)
    assert first.earlier == []

    wrong = finding("When was Acme Robotics established?", "It began in 2012.", short_answer="2012")
    run_id = channel.keep(wrong, days_ago=12)
    channel.keep(first, channel="C2")
    rows = [first.evidence[0].model_copy(update={"labels": [label]}) for label in (ATTACHED, LIBRARY)]
    channel.keep(first.model_copy(update={"evidence": rows}), days_ago=5)
    again = channel.ask(question)
    assert [(one.run_id, one.line) for one in again.earlier] == [
        (run_id, "Asked here 12 days ago. Then: 2012. Now: 2014.")
    ]
    may_differ = {"earlier": True, "usage": True, "evidence": {"__all__": {"retrieved_at"}}}
    assert again.model_dump(exclude=may_differ) == first.model_dump(exclude=may_differ)
    assert channel.ask(question, blocked_domains=["news.example"]).earlier == []

    channel.keep(first, days_ago=1)
    assert channel.ask(question).earlier[0].line == "Asked here 1 day ago; the answer is the same."
