import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.lines import shortened, unwrap


@given(st.lists(st.text("ab .#-防\t", max_size=70)))
def test_unwrapping_changes_only_white_space(lines):
    assert "".join("".join(unwrap(lines)).split()) == "".join("".join(lines).split())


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
