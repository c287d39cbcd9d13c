"""What holds for every message."""

from hypothesis import given
from hypothesis import strategies as st

from agent.intent.claims import split_claims
from agent.intent.comparisons import requested_comparison
from agent.intent.syntax import split_depth
from agent.request import Request

NAME = st.from_regex(r"[QXZ][a-z]{3,8}", fullmatch=True)
NAMES = st.lists(NAME, min_size=2, max_size=6, unique=True)
SPACE = st.sampled_from([" ", "  ", "\n", "\t "])


@given(NAMES, NAMES, st.sampled_from([", ", " and ", " , ", ", and ", ";", " & "]), SPACE, st.sampled_from(".?! "))
def test_a_comparison_keeps_every_subject_and_aspect(subjects, aspects, joint, space, stop):
    question = f"Compare {joint.join(subjects)} on {joint.join(aspects)} too please{stop}".replace(" ", space)
    found = requested_comparison(Request(question=question))
    assert (found.subjects, found.aspects) == (subjects, aspects)


@given(NAME, st.sampled_from(["deep: {}", "{} (deep)", "[deep] {}", "{} --deep"]))
def test_a_depth_comes_off_and_leaves_the_question(name, form):
    assert split_depth(form.format(f"Who is {name}?")) == ("deep", f"Who is {name}?")


@given(st.lists(st.tuples(NAME, st.integers(1, 90)), min_size=1, max_size=4, unique=True))
def test_claims_are_kept_whole_however_long(parts):
    claims = [f"{name} sold {'very ' * count}many lamps in 2021." for name, count in parts]
    assert split_claims(" ".join(claims)) == claims
