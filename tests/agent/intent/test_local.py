from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.intent.local import UNANSWERED, read_locally
from agent.intent.model import Label
from agent.intent.situation import Situation
from agent.intent.weights import WEIGHTS
from agent.request import Kind
from benchmarks.intents import PLACES
from benchmarks.intents_fit import examples, fingerprint

STATES = {
    "idle": PLACES["answer"],
    "working": PLACES["working"],
    "plan_open": PLACES["working"] | {"awaits_reply": True},
}


def read(text, place="answer", addressed=False):
    return read_locally(text, Situation(addressed=addressed or place == "top", watches=[(1, "")], **PLACES[place]))


def is_for_the_bot(text, state, others_spoke):
    return (
        read_locally(text, Situation(addressed=False, in_discussion=others_spoke, **STATES[state])).kind
        not in UNANSWERED
    )


def test_the_weights_were_fitted_to_these_examples():
    assert str(np.load(WEIGHTS)["fingerprint"]) == fingerprint(), "run: python -m benchmarks.intents_fit"


def test_the_examples_and_the_model_know_the_same_labels():
    assert {f"{one.kind}.{one.action}".rstrip(".") for one in examples()} == set(get_args(Label))
    assert {one.kind for one in examples()} == set(get_args(Kind))


@pytest.mark.parametrize(
    ("place", "text", "label", "about"),
    [
        ("answer", "that's wrong, it was 2019", "challenge", "2019"),
        ("answer", "are you sure?", "challenge", ""),
        ("answer", "shorter pls", "rewrite.shorter", ""),
        ("answer", "export this as csv", "export.csv", ""),
        ("answer", "recap this thread", "recap", ""),
        ("answer", "you left out the monthly price", "follow_up", ""),
        ("answer", "It should also cover Germany", "follow_up", ""),
        ("answer", "我还想知道价格", "follow_up", ""),
        ("answer", "tldr", "rewrite.shorter", ""),
        ("answer", "are you sure Wagewise has SSO?", "follow_up", ""),
        ("table", "add ticketly", "table_change.add_row", "ticketly"),
        ("answer", "lunch at noon", "chatter", ""),
        ("answer", "ok gonna grab coffee", "chatter", ""),
        ("table", "also compare EU data residency", "table_change.add_column", "EU data residency"),
        ("table", "add Linear", "table_change.add_row", "Linear"),
        ("table", "which one is cheapest", "follow_up", ""),
        ("table", "let me know if any of them change their prices", "watch.this", "prices"),
        ("digest", "only funding news from now on", "watch_change.focus", "funding news"),
        ("digest", "less of this", "watch_change.leave_out", ""),
        ("digest", "tell me more about the third one", "follow_up", ""),
        ("top", "stop the ai startups digest", "watch_change.pause", "ai startups"),
        ("top", "tell me when helpwave changes its price", "watch.figure", "helpwave changes its price"),
        ("top", "Tell me about the Fed meeting on Wednesday", "question", ""),
        ("top", "can you fact-check that please", "fact_check", ""),
        ("top", "Fact-check the bridge opened in 1932", "fact_check", "the bridge opened in 1932"),
        ("top", "fact checking sites in Germany", "question", ""),
        ("top", "tl;dr https://a.example/post", "question.summary", ""),
        ("top", "https://a.example/post", "question.summary", ""),
        ("top", "what does the Pro plan cost? https://a.example/pricing", "question", ""),
        ("top", "Thanks so much!", "pleasantry.thanks", ""),
        ("top", "谢谢！", "pleasantry.thanks", ""),
        ("top", "Hey Footnote, how are you?", "pleasantry.greeting", ""),
        ("top", "who are you", "pleasantry.about", ""),
        ("top", "Hello Kitty revenue", "question", ""),
        ("top", "Who is the Great One?", "question", ""),
        ("top", "standard: keep an eye on Figma", "question", ""),
    ],
)
def test_what_a_message_asks_for(place, text, label, about):
    intent = read(text, place)
    assert (f"{intent.kind}.{intent.action}".rstrip("."), intent.about) == (label, about)


@pytest.mark.parametrize("text", ["is this legit?", "can you verify?", "stimmt das?", "are you sure that's right?"])
def test_doubt_about_a_colleagues_message_is_a_fact_check(text):
    assert read(text, "talk", addressed=True).kind == "fact_check"


@pytest.mark.parametrize("others_spoke", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "and how much did it cost?",
        "Thanks! And who designed it?",
        "how long is it",
        "Add Linear",
        "also compare support",
        "can you find the original report?",
        "那花了多少钱？",
        "Wie viel hat sie gekostet?",
    ],
)
def test_follow_ups(text, others_spoke):
    assert is_for_the_bot(text, "idle", others_spoke)


@pytest.mark.parametrize("state", ["idle", "working", "plan_open"])
@pytest.mark.parametrize(
    "text",
    [
        "thanks!",
        "Thank you so much :pray:",
        ":+1::skin-tone-3:",
        "👍",
        "ok",
        "谢谢",
        "great, that’s really helpful",
        "Thanks, I'll pass this on to finance",
        "wow, more than I thought",
        "FYI team, this matters for Thursday",
        "what do you all think?",
        "let's discuss tomorrow",
        "?",
        "love it",
        "this plan looks good to me",
        "one sec",
        "going to lunch",
        "only joking",
        "use this for the deck",
        "Bob can you look at this?",
        "Dana, can you take a look?",
        "what do you make of it, Dana?",
        "I need to talk to finance first",
        "perfect, exactly what I needed",
        "thanks, very useful for the meeting",
    ],
)
def test_thanks_and_remarks(text, state):
    assert not is_for_the_bot(text, state, others_spoke=False)


@pytest.mark.parametrize(
    "text", ["are you free at 3?", "can you send me the deck?", "Thursday works", "should we tell Dana?", "just do it"]
)
def test_replies_to_a_colleague(text):
    assert not is_for_the_bot(text, "idle", others_spoke=True)


@pytest.mark.parametrize(
    "text", ["price per seat", "in euros", "that's wrong, it was later", "I'd like the exact day", "more detail please"]
)
def test_fragments_and_wishes_count(text):
    assert is_for_the_bot(text, "idle", others_spoke=False)


@pytest.mark.parametrize(
    "text",
    [
        "drop part 2",
        "also cover Germany",
        "thanks, also cover Germany",
        "skip regulation",
        "can you add pricing?",
        "replace 3 with safety",
        "2 is pointless",
        "Teil 2 weglassen",
        "let's add recycling",
        "we also need recycling",
        "I don't care about regulation",
        "looks good, but it should cover cost",
        "recycling matters more to us than price",
    ],
)
def test_a_plan_is_changed_in_any_words(text):
    assert is_for_the_bot(text, "plan_open", others_spoke=False)


@pytest.mark.parametrize(
    "text", ["are you free at 3?", "Thursday at 3 works", "I have 2 tickets", "it's $5", "3pm then"]
)
def test_a_number_told_to_a_colleague_names_no_part(text):
    assert not is_for_the_bot(text, "plan_open", others_spoke=True)


@pytest.mark.parametrize(
    ("text", "queued"),
    [
        ("only EU vendors", False),
        ("actually, ignore blogs", False),
        ("can you focus on 2024?", False),
        ("EU vendors only", False),
        ("in euros please", False),
        ("and who built it?", True),
        ("Compare their prices", True),
        ("how long is it", True),
        ("Is Paylo EU only?", True),
        ("Just curious, who founded it?", True),
        ("Use of AI in payroll?", True),
        ("What can you find on SSO?", True),
    ],
)
def test_steering_or_new_question(text, queued):
    assert read(text, "working").kind in (("question", "follow_up") if queued else ("direction",))


@given(st.text(max_size=200), st.sampled_from(list(PLACES)), st.booleans())
def test_any_text_is_read_and_is_about_its_own_words(text, place, addressed):
    assert read(text, place, addressed).about in text


def test_a_question_that_names_the_threads_subject_is_heard_from_whoever_is_alone_with_footnote():
    earlier = PLACES["answer"]["history"][0].model_copy(update={"question": "How long does the Quillon contract run?"})
    assert (
        read_locally("who signed the Quillon contract?", Situation(addressed=False, history=[earlier])).kind
        not in UNANSWERED
    )
    assert read_locally("are we renewing Quillon?", Situation(addressed=False, history=[earlier])).kind == "chatter"
