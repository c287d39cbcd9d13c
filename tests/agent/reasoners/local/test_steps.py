"""Questions with several steps or parts, and those that count from today."""

from datetime import date

import pytest

ORLAN = {
    "natrix.example/about": ("Natrix Energy", "Natrix Energy makes cells. It is a subsidiary of Orlan Holdings."),
    "orlan.example/about": ("Orlan Holdings", "Orlan Holdings was founded in 1962, and is led by Marta Quist."),
    "halden.example/about": ("Halden Cells", "Halden Cells is a Norwegian company. Halden Cells was founded in 2011."),
}


@pytest.fixture
def firms(harness, publish):
    for address, (title, text) in ORLAN.items():
        publish(address, title, f"<p>{text}</p>")
    return harness


def test_the_bridge_is_searched_for_and_both_steps_are_shown(firms):
    report = firms.ask("Who leads the parent company of Natrix Energy?")
    assert (report.short_answer, report.searched[1]) == ("Marta Quist", "Who leads Orlan Holdings?")
    first, second = report.answer.splitlines()
    assert first.startswith("1. It is a subsidiary of Orlan") and second.startswith("2. Orlan Holdings was")


def test_a_second_step_that_fails_is_named(firms):
    report = firms.ask("How many people work for the parent company of Natrix Energy?")
    assert report.status == "not_found" and "I found Orlan Holdings, but no answer" in report.notes[0]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which was founded first, Halden Cells or Orlan Holdings?", "Orlan Holdings"),
        ("Which is younger, Halden Cells or Orlan Holdings?", "Halden Cells"),
    ],
)
def test_two_things_are_looked_up_apart_and_compared(firms, question, answer):
    report = firms.ask(question)
    assert report.short_answer == answer and "1962" in report.answer and "2011" in report.answer


def test_every_part_is_answered_or_named(firms):
    report = firms.ask("When was Orlan Holdings founded, who leads it, and how many ships does it own?")
    assert report.short_answer == "1962; Marta Quist" and report.confidence != "high"
    assert report.notes == ["No answer found for: How many ships does Orlan Holdings own?"]


@pytest.mark.parametrize(
    ("when", "count"), [("last year", "538,000"), ("in 2024", "455,000"), ("this year", "601,000")]
)
def test_last_year_counts_from_today_in_a_question_and_from_its_date_in_a_page(harness, when, count):
    told = {"2025-01-22": "455,000 visitors last year", "2026-01-19": "538,000 visitors in 2025"}
    for day, words in (told | {"2026-12-18": "601,000 visitors in 2026"}).items():
        harness.web.add_article(f"http://news{day}.example/a", "Aquarium", f"The Corvane Aquarium had {words}.", day)
    report = harness.ask(f"How many visitors did the Corvane Aquarium have {when}?", as_of=date(2026, 12, 29))
    assert report.status == "answered" and report.short_answer.startswith(count)
    assert any("“last year” means 2024" in note for note in report.notes) == (when == "in 2024")


def test_a_follow_up_is_no_surer_than_the_answer_that_it_builds_on(harness):
    harness.publish_founding()
    first = harness.ask("When was Acme Robotics founded?")
    guess = first.model_copy(update={"short_answer": "Acme Robotics", "confidence": "low", "evidence": []})
    guess.question = guess.standalone_question = "Which firm builds picking arms?"
    later = harness.ask("When was it founded?", history=[guess])
    assert (first.confidence, later.short_answer, later.confidence) == ("high", "2014", "low")
    assert "builds on an earlier answer" in later.confidence_reason
    assert harness.ask("When was Acme Robotics founded?", history=[guess]).confidence == "high"
