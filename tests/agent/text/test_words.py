import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.citations import without_markers
from agent.text.search_words import keywords, names
from agent.text.words import mentions, terms

NAME = st.from_regex(r"[QXZ][a-z]{3,8}", fullmatch=True)


NAMES = st.lists(NAME, min_size=2, max_size=6, unique=True)


@given(st.text("[]1, a", max_size=30))
def test_markers_go_as_if_removed_again_and_again(text):
    expected = text
    while (shorter := re.sub(r"\s*\[\d+(?:\s*,\s*\d+)*\]", "", expected)) != expected:
        expected = shorter
    assert without_markers(text) == expected


@given(NAMES, st.sampled_from([" ", "-", " - "]), st.sampled_from([" ", "-", ""]))
def test_a_name_is_mentioned_however_its_words_are_joined(words, in_name, in_text):
    text, name = in_text.join(words).lower(), in_name.join(words)
    assert mentions(f"the {text}.", name) and not mentions(f"the {text}x", name)


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=5), max_size=30).map("".join)


@given(mixed("Acme ", "GPT-4 ", "the ", "1,000 ", "a/b ", "O'Neil's ", "中文", ". "))
def test_keywords_and_names_are_the_texts_own_words(text):
    assert all(word and word in text for word in [*keywords(text), *names(text)])


@pytest.mark.parametrize(("one", "other"), [("news", "new"), ("care", "car"), ("plane", "plan")])
def test_different_words_have_different_stems(one, other):
    assert terms(one) != terms(other)


def test_forms_of_a_word_share_a_stem():
    assert terms("studies opened running prices") == terms("study opens runs pricing")
