import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.intent.claims import split_claims
from agent.intent.comparisons import requested_comparison
from agent.intent.question_parts import split_parts
from agent.intent.syntax import split_depth
from agent.report import Matrix, Report
from agent.request import Request
from agent.research.start import with_intent


def earlier(question, short_answer=None, **more):
    return Report(
        question=question, status="answered", answer="", short_answer=short_answer, stop_reason="sources_agree", **more
    )


@pytest.mark.parametrize(
    ("text", "split"),
    [
        ("Deep: state of fusion", ("deep", "state of fusion")),
        ("do a deep dive on fusion", ("deep", "fusion")),
        ("quick who owns Figma", ("quick", "who owns Figma")),
        ("Who owns Figma? (quick)", ("quick", "Who owns Figma?")),
        ("Deep sea mining risks?", (None, "Deep sea mining risks?")),
        ("Standard Chartered profit", (None, "Standard Chartered profit")),
    ],
)
def test_depth(text, split):
    assert split_depth(text) == split


def test_questions_are_split_only_between_questions():
    assert split_parts("When was Figma founded and who is its CEO?") == [
        "When was Figma founded?",
        "Who is Figma's CEO?",
    ]
    assert split_parts("When did the Boeing strike start, how many workers took part, and why did it end?")[1:] == [
        "How many workers took part (Boeing strike start)?",
        "Why did Boeing end?",
    ]
    assert len(split_parts("What is the difference between the Senate and the House of Representatives?")) == 1
    assert len(split_parts("Which singer, who is also an actor, won?")) == 1
    assert len(split_parts("When and where was Figma founded?")) == 1


@pytest.mark.parametrize(
    ("question", "subjects", "aspects"),
    [
        ("Compare A, B and C on price, SSO and API limits", ["A", "B", "C"], ["price", "SSO", "API limits"]),
        ("notion vs. coda: pricing", ["notion", "coda"], ["pricing"]),
        ("How does Jira compare to Linear on price?", ["Jira", "Linear"], ["price"]),
        ("compare the price of Jira and Linear", ["Jira", "Linear"], ["price"]),
        ("对比飞书和钉钉的价格、功能", ["飞书", "钉钉"], ["价格", "功能"]),
        ("Compare Notion and Coda pricing", ["Notion", "Coda"], ["pricing"]),
        ("Compare Notion vs. Coda for a small team on SSO. Only EU plans.", ["Notion", "Coda"], ["SSO"]),
        ("Jira vs Asana", ["Jira", "Asana"], ["price", "features"]),
        ("hey compare jira, asana n slite on price + sso, thx", ["jira", "asana", "slite"], ["price", "sso"]),
        ("How does Jira stack up against Bank of Asana on uptime?", ["Jira", "Bank of Asana"], ["uptime"]),
        ("whats the difference between jira and asana pricing", ["jira", "asana"], ["pricing"]),
        ("put Jira and Asana side by side", ["Jira", "Asana"], ["price", "features"]),
        ("also compare EU data residency", ["Jira", "Linear"], ["price", "EU data residency"]),
        ("add trip history too", ["Jira", "Linear"], ["price", "trip history"]),
        (
            "ops call at 11, need a side by side of jira, asana + slite - free trial",
            ["jira", "asana", "slite"],
            ["free trial"],
        ),
        ("jira or asana, how do they compair on support", ["jira", "asana"], ["support"]),
        ("We're choosing between Jira and Asana. Put their costs in a table?", ["Jira", "Asana"], ["costs"]),
        ("Compare Jira and Asana on SSO for our team, price and uptime", ["Jira", "Asana"], ["SSO", "price", "uptime"]),
        ("Compare Google Cloud Storage and Amazon S3 on price", ["Google Cloud Storage", "Amazon S3"], ["price"]),
        ("Johnson & Johnson vs Pfizer on revenue", ["Johnson & Johnson", "Pfizer"], ["revenue"]),
        (
            "What's the difference between Jira's Free and Premium plans?",
            ["Jira Free", "Jira Premium"],
            ["price", "features"],
        ),
        ("Is Jira cheaper than Asana?", ["Jira", "Asana"], ["price"]),
        ("jira vs asana refresh rate", ["jira", "asana"], ["refresh rate"]),
        ("can u add photo storage too", ["Jira", "Linear"], ["price", "photo storage"]),
        ("Add AWS and monday.com", ["Jira", "Linear", "AWS", "monday.com"], ["price"]),
        ("also compare Slite", ["Jira", "Linear", "Slite"], ["price"]),
        ("add Asana too", ["Jira", "Linear", "Asana"], ["price"]),
        ("what about SSO?", ["Jira", "Linear"], ["price", "SSO"]),
        ("Also compare support and uptime.", ["Jira", "Linear"], ["price", "support", "uptime"]),
    ],
)
def test_comparisons(question, subjects, aspects):
    table = earlier("", matrix=Matrix(subjects=["Jira", "Linear"], aspects=["price"], cells=[]))
    found = requested_comparison(with_intent(Request(question=question, history=[table]), has_model=False))
    assert (found.subjects, found.aspects) == (subjects, aspects)


@pytest.mark.parametrize(
    "question",
    [
        "Who won Spain vs England on Sunday?",
        "Roe v. Wade",
        "Arsenal vs Chelsea: who won?",
        "add Asana",
        'Compare "?" and Zoom on price',
        "How to compare dates in Java and Kotlin",
        "Compare GDP of France in 2020 and 2023",
        "What was decided in Brown v. Board of Education?",
    ],
)
def test_not_comparisons(question):
    assert requested_comparison(Request(question=question)) is None


def test_claims_leave_out_chatter_and_name_their_subject():
    text = "Hi all!\n- I heard that Figma raised $200M, and it now has 2,000 staff.\nI think we should worry. Thoughts?"
    assert split_claims(text) == ["Figma raised $200M", "Figma now has 2,000 staff."]


@pytest.mark.parametrize(
    "claim", ["Breaking Bad ended in 2013.", "-40 C equals -40 F.", "See's Candies opened in 1921."]
)
@pytest.mark.parametrize("framing", ["{}.", "I think {}.", "Did you know that {}?", "BREAKING: {}."])
def test_a_claim_is_kept_whole_without_its_preamble(claim, framing):
    assert split_claims(framing.format(claim[:-1])) == [claim]


PIECES = "and|what about|it|compare|on|vs|add|?|,|那|呢|Acme|2023|http://a.example|deep:|(|-|thanks"
WORDS = st.sampled_from(PIECES.split("|"))


@given(st.one_of(st.text(max_size=60), st.lists(WORDS, max_size=8).map(" ".join)))
def test_any_message_is_read_without_an_error(text):
    request = Request(question=text, history=[earlier(text[::-1] or "x", "y")])
    requested_comparison(request)
    assert all(isinstance(claim, str) and claim for claim in split_claims(text))
    assert split_parts(text)


def test_a_pronoun_that_could_mean_either_party_keeps_its_context():
    assert split_claims("Tesla sued Rivian. They denied it.") == [
        "Tesla sued Rivian.",
        "Tesla sued Rivian. They denied it.",
    ]
    assert split_claims("Tesla opened a plant in Berlin. It employs 9,000 people.")[1] == "Tesla employs 9,000 people."
