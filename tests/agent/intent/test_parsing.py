"""What holds for every message."""

import re

from hypothesis import given
from hypothesis import strategies as st

from agent.evidence.questions import analyse
from agent.intent.claims import split_claims
from agent.intent.comparisons import requested_comparison
from agent.intent.triage import split_depth
from agent.request import Request
from agent.text.addresses import addresses_in
from agent.text.arithmetic import asked_sum, evaluate
from agent.text.citations import without_markers
from agent.text.words import mentions

NAME = st.from_regex(r"[QXZ][a-z]{3,8}", fullmatch=True)
NAMES = st.lists(NAME, min_size=2, max_size=6, unique=True)
SPACE = st.sampled_from([" ", "  ", "\n", "\t "])


@given(NAMES, NAMES, st.sampled_from([", ", " and ", " , ", ", and ", ";", " & "]), SPACE, st.sampled_from(".?! "))
def test_a_comparison_keeps_every_subject_and_aspect(subjects, aspects, joint, space, stop):
    question = f"Compare {joint.join(subjects)} on {joint.join(aspects)} too please{stop}".replace(" ", space)
    found = requested_comparison(Request(question=question))
    assert (found.subjects, found.aspects) == (subjects, aspects)


@given(st.integers(1, 10**6), st.integers(1, 999), st.sampled_from(["plus", "minus", "times", "% of"]))
def test_a_sum_in_words_has_its_value(first, second, word):
    value = {"plus": first + second, "minus": first - second, "times": first * second, "% of": first / 100 * second}
    assert evaluate(asked_sum(f"What is {first:,} {word} {second} = ?")) == value[word]


@given(st.text("[]1, a", max_size=30))
def test_markers_go_as_if_removed_again_and_again(text):
    expected = text
    while (shorter := re.sub(r"\s*\[\d+(?:\s*,\s*\d+)*\]", "", expected)) != expected:
        expected = shorter
    assert without_markers(text) == expected


@given(st.from_regex(r"(/[a-z]{1,5}(_\([a-z]\))?){1,3}", fullmatch=True), st.text(").,!?", max_size=9))
def test_an_address_is_found_without_the_punctuation_after_it(path, punctuation):
    assert addresses_in(f"(see http://a.example{path}{punctuation} now") == [f"http://a.example{path}"]


@given(NAMES, st.sampled_from([" ", "-", " - "]), st.sampled_from([" ", "-", ""]))
def test_a_name_is_mentioned_however_its_words_are_joined(words, in_name, in_text):
    text, name = in_text.join(words).lower(), in_name.join(words)
    assert mentions(f"the {text}.", name) and not mentions(f"the {text}x", name)


@given(NAME, st.sampled_from(["deep: {}", "{} (deep)", "[deep] {}", "{} --deep"]))
def test_a_depth_comes_off_and_leaves_the_question(name, form):
    assert split_depth(form.format(f"Who is {name}?")) == ("deep", f"Who is {name}?")


@given(st.lists(st.tuples(NAME, st.integers(1, 90)), min_size=1, max_size=4, unique=True))
def test_claims_are_kept_whole_however_long(parts):
    claims = [f"{name} sold {'very ' * count}many lamps in 2021." for name, count in parts]
    assert split_claims(" ".join(claims)) == claims


@given(NAMES, SPACE)
def test_a_questions_names_are_found_and_its_answer_has_a_place(names, space):
    question = analyse(f"Who sold it to {' or to '.join(names)}?".replace(" ", space))
    assert (question.names, question.statement("Ann")) == (tuple(names), f"Ann sold it to {' or to '.join(names)}.")
