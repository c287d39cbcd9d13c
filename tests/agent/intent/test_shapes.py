import pytest

from agent.intent.shapes import shape_of, subject_of, without_pleasantries


@pytest.mark.parametrize(
    ("message", "shape"),
    [
        ("hi, how do we hook Kerbo up to our fuel cards? thx", "steps"),
        ("Kerbo strenghts and weaknesses", "pros_and_cons"),
        ("what has kerbo released recently", "newest"),
        ("How has the price of kelp moved since 2021?", "series"),
        ("Draft an email to Kerbo asking for a discount", "writing"),
        ("so whos cheapest", "extreme"),
        ("Which animal recently escaped from a circus near Rome?", "plain"),
        ("How many steps does the tower have?", "plain"),
        ("2021年北京大兴机场年旅客吞吐量", "plain"),
        ("whats our discount floor against kerbo", "plain"),
        ("", "plain"),
    ],
)
def test_the_shape_that_is_asked_for(message, shape):
    assert shape_of(message) == shape


def test_the_subject_is_what_is_left():
    assert subject_of("whats new with helpwave lately", "newest") == "helpwave"


@pytest.mark.parametrize(
    ("message", "bare"),
    [
        ("hey all, who owns Kerbo, thx!", "who owns Kerbo"),
        ("Who owns Kerbo pls?", "Who owns Kerbo?"),
        ("thanks", "thanks"),
    ]
    + [(same, same) for same in ("Hello Kitty revenue", "Morning Brew subscribers", "Who sang Please Please Me?")],
)
def test_greetings_and_thanks_are_no_part_of_a_question(message, bare):
    assert without_pleasantries(message) == bare
