import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.lines import one_line, paragraphs_of, shortened


@given(st.lists(st.text("ab .#-防\t", max_size=70).map(str.strip).filter(bool)))
def test_unwrapping_changes_only_white_space(lines):
    assert "".join("".join(paragraphs_of(lines)).split()) == "".join("".join(lines).split())


def test_a_terminals_colours_are_dropped():
    assert one_line("\x1b[1;32mOpen\x1b[0m") == "Open"


@given(st.text("a 防\t\n\xa0\u2003"))
def test_one_line_has_single_spaces(text):
    assert one_line(text) == " ".join(text.split())


@pytest.mark.parametrize(
    "text",
    [
        "The gates of the barrier were last closed against a storm surge under\nInes Varga, who runs the port.",
        "The gates of the barrier were closed against a storm surge last year.\n"
        "They took eleven minutes to close, and the harbour stayed dry all the\nnight.",
        "The gates close quickly\nwhen a storm surge is forecast.",
        "Note: the gates of the barrier are closed against a storm surge within\neleven minutes.",
        "The harbour board has said that it will change its fees in two plain\nways: by length and by season.",
    ],
)
def test_wrapped_lines_are_joined(text):
    assert paragraphs_of(text.split("\n")) == [text.replace("\n", " ")]


def test_wrapped_chinese_is_joined_without_a_space():
    lines = ["港口管理局周一宣布，新的防潮闸已经建成", "闸门可以在十一分钟内关闭。"]
    assert paragraphs_of(lines) == ["".join(lines)]


@pytest.mark.parametrize(
    "text",
    [
        "Ilse Varga has led the repairs of the north pier since 2019\n"
        "Odile Varnham has led the works at the lock since 2021",
        "The gates close at five.\nThe pier opens at six.",
        "the gates close at five\nthe pier opens at six",
        "owner: the harbour board of Emden and its two partners in the region\nbudget: 48,000 euros.",
        "2026-03-01 10:00:01 gate four was closed by the night watch after an alarm\nretrying in five seconds.",
        "Mar  1 10:00:01 pier gate[4]: closed by the night watch after an alarm\nMar  1 10:00:02 pier gate[4]: open.",
    ],
)
def test_separate_facts_stay_apart(text):
    assert paragraphs_of(text.split("\n")) == text.split("\n")


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("one\ntwo", "one two"),
        ("one two, three four", "one two…"),
        ("A 港口管理局周一宣布新的防潮闸", "A 港口管理局周一…"),
    ],
)
def test_shortening_cuts_between_words_unless_that_loses_most(text, short):
    assert shortened(text, 10) == short
