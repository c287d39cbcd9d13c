import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.intent.followups import readings_of
from agent.report import Matrix, Report
from agent.request import Request


def turn(question, short_answer=None, answer="", **more):
    more = {"status": "answered", "stop_reason": "sources_agree"} | more
    return Report(question=question, answer=answer, short_answer=short_answer, **more)


@pytest.fixture
def read(harness):
    def readings(message, *history):
        request = Request(question=message, history=[turn(one) if isinstance(one, str) else one for one in history])
        return harness.runner.run(readings_of(message, request, harness.researcher.finder.embed))

    return readings


NOTION = "How much does Notion cost?"


@pytest.mark.parametrize(
    ("before", "message", "meant"),
    [
        ("When did the Elizabeth Line open?", "and how much did it cost?", "How much did Elizabeth Line cost?"),
        (turn("Who won the 1903 physics prize?", "Marie Curie"), "where was she born", "Where was Marie Curie born"),
        (turn("Which company bought Slack?", "Salesforce"), "What is its revenue?", "What is Salesforce's revenue?"),
        (turn("What color is the Cybertruck?", "silver"), "how much is it?", "How much is Cybertruck?"),
        (
            turn("Who won Best Director?", "Spielberg"),
            "and for which film?",
            "Spielberg won Best Director for which film?",
        ),
        (turn("港珠澳大桥是哪年通车的？", "2018年"), "它有多长？", "港珠澳大桥有多长？"),
        ("When was Figma founded?", "where", "Where was Figma founded?"),
        ("When was Figma founded?", "ok thanks. and who is the ceo?", "Who is the ceo of Figma?"),
        ("Who won the Tour in 2024?", "what about 2023?", "Who won the Tour in 2023?"),
        ("When was IBM founded?", "and AMD?", "When was AMD founded?"),
        (NOTION, "and Linear?", "How much does Linear cost?"),
        (NOTION, "and ticketly?", "How much does Ticketly cost?"),
        (NOTION, "what about in Europe?", "How much does Notion cost in Europe?"),
        (NOTION, "in euros", "How much does Notion cost in euros?"),
        (NOTION, "you left out the monthly price", "What is the monthly price of Notion?"),
        ("When was Notion founded?", "我还想知道价格", "Notion的价格？"),
        ("What is the VAT rate in France?", "It should also cover Germany", "What is the VAT rate in Germany?"),
        ("How much is Deskora Starter?", "no I meant the Pro plan", "How much is Deskora Pro?"),
        ("How much is Deskora Starter?", "not deskora, helpwave", "How much is Helpwave?"),
        ("How much is Deskora Starter?", "how much is the team plan", "How much is the team plan of Deskora?"),
        ("Does Deskora have SSO?", "what about audit logs", "Does Deskora have audit logs?"),
        (turn("when was zorblat founded", status="not_found"), "who runs it", "Who runs Zorblat"),
    ],
)
def test_a_follow_up_is_made_to_stand_alone(read, before, message, meant):
    assert read(message, before)[0].text == meant


@pytest.mark.parametrize(
    "message",
    [
        "In Germany, who regulates banks?",
        "Is it legal to scrape LinkedIn?",
        "Who founded IBM?",
        "What is the capital of Peru?",
        "how long do boiled eggs keep in the fridge",
        "Which city removed its last tram line?",
    ],
)
def test_a_new_subject_takes_nothing_from_the_thread(read, message):
    assert [reading.text for reading in read(message, NOTION)] == [message]


def test_a_pronoun_reaches_past_turns_that_cannot_be_meant(read):
    planning = turn("What is estate planning?", answer="Estate planning settles who gets what.")
    assert "estate planning" in read("When should I start it?", planning, "Is it expensive?", "Good to know")[0].text
    thread = [turn("Who runs Deskora?", "Ana Reis"), turn("How much has Deskora raised?", "$31 million")]
    assert read("where did she study?", *thread)[0].text == "Where did Ana Reis study?"
    assert read("when was it founded?", *thread, "Where did Ana Reis study?")[0].text == "When was Deskora founded?"


def test_a_pronoun_means_the_latest_name_however_long_another_was_discussed(read):
    thread = ["When was Deskora founded?", "Who runs Deskora?", "How big is Deskora?", "How big is Ticketly?"]
    assert [reading.text for reading in read("does it have SSO?", *thread)] == ["Does Ticketly have SSO?"]


def test_an_item_is_found_by_its_place(read):
    steps = turn("How do I set up Helpwave?", answer="Do this:\n\n1. Open Settings [1]\n2. Copy the key [1]")
    assert read("more on step 2", steps)[0].text == "Tell me about Copy the key (Helpwave)"
    assert "ends at number 2" in read("and the fifth one?", steps)[0].question_back
    table = turn("Compare them", matrix=Matrix(subjects=["Jira", "Linear"], aspects=["price"], cells=[]))
    assert read("who founded the second one?", table)[0].text == "who founded Linear?"
    assert "Jira" not in read("Who was the first one to climb Everest?", table)[0].text


PIECES = "and|what about|it|the|third one|#0|not|,|?|那|呢|Acme|Pro|2023|in|euros|why|(|\\|thanks|I meant"
MESSAGES = st.text(max_size=40) | st.lists(st.sampled_from(PIECES.split("|")), max_size=6).map(" ".join)


@settings(max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(MESSAGES, MESSAGES)
def test_any_message_has_a_reading(read, message, before):
    assert read(message, turn(before, "y", f"- {before}"))


def test_ordinary_words_of_a_private_answer_are_not_made_a_subject(read):
    told = {"answer": "The blue harbor deal closes soon.", "standalone_question": "when does blue harbor close?"}
    for private in (False, True):
        readings = read("are there any limits", turn("when does it close?", **told, private=private))
        assert any("harbor" in reading.text for reading in readings) != private
