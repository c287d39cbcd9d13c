from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from agent.evidence.extractive.places import COUNTRIES
from agent.evidence.look_alikes import names_held
from agent.evidence.questions import analyse
from agent.evidence.timing import is_old, time_window, wants_fresh

NAME = st.from_regex(r"[QXZ][a-z]{3,8}", fullmatch=True)


NAMES = st.lists(NAME, min_size=2, max_size=6, unique=True)


SPACE = st.sampled_from([" ", "  ", "\n", "\t "])


@given(NAMES, SPACE)
def test_a_questions_names_are_found_and_its_answer_has_a_place(names, space):
    question = analyse(f"Who sold it to {' or to '.join(names)}?".replace(" ", space))
    assert (question.names, question.statement("Ann")) == (tuple(names), f"Ann sold it to {' or to '.join(names)}.")


def test_time_words_count_from_the_given_day(today):
    assert time_window("What happened THIS WEEK?", today) == date(2026, 3, 3)
    assert time_window("outages in the past three days", today) == date(2026, 3, 7)
    assert time_window("今年的票房冠军", today) == date(2026, 1, 1)
    assert time_window("Who wrote Emma?", today) is None
    assert wants_fresh("latest Python release") and not wants_fresh("Who wrote Emma?")
    assert is_old("What does it cost?", date(2024, 1, 1), today)
    assert not is_old("What did it cost in 2019?", date(2019, 1, 1), today)
    assert not is_old("Who wrote Emma?", date(2001, 1, 1), today)


def test_a_title_is_no_part_of_a_name():
    assert names_held(analyse("Where did Vice President Okafor speak?"), "Okafor spoke in Lagos.") == 1


def test_countries_are_listed_as_the_news_writes_them():
    assert (COUNTRIES["UK"], COUNTRIES["Czechia"], COUNTRIES["Saint Lucia"]) == (
        "United Kingdom",
        "Czech Republic",
        "Saint Lucia",
    )
    assert len(set(COUNTRIES.values())) == 202 and not {"Jersey", "European Union", "world"} & COUNTRIES.keys()
