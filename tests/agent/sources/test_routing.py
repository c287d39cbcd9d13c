from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading import Reader, ReadingOptions
from agent.sources import SourceOptions, Sources
from agent.sources.query_shaping import other_kind_query, shape_queries
from agent.sources.reddit import mentions_reddit

CALLED_FOR = {
    "What is new with the Qwen models: where is the code, how do they compare, how popular are they?": (
        "github: Qwen stars releases; huggingface: Qwen newest"
    ),
    "how many github stars do react and vue have": "github: react stars; github: vue stars",
    "How many stars does qwen-code have on GitHub?": "github: qwen-code stars",
    "vllm 在 GitHub 上有多少 star": "github: vllm stars",
    "What is the latest release of pydantic/pydantic?": "github: pydantic/pydantic releases",
    "Any open issues in https://github.com/astral-sh/uv?": "github: astral-sh/uv issues",
    "How many downloads does Qwen/Qwen3-8B have on Hugging Face?": "huggingface: Qwen/Qwen3-8B",
    "Recent papers on speculative decoding": "arxiv: speculative decoding",
    "Summarise arXiv 1706.03762": "arxiv: 1706.03762",
    "What does research say about fasting for diabetes?": "pubmed: fasting diabetes",
    "What are the side effects of metformin?": "openfda: metformin",
    "Has the FDA recalled valsartan?": "openfda: valsartan recalls",
    "What does Wikipedia say about the Eiffel Tower?": "wikipedia: Eiffel Tower",
    "What do developers think about htmx?": "hackernews: htmx",
    "What are people saying on Mastodon about Firefox?": "mastodon: Firefox",
    "What are people on discuss.python.org saying about typing?": "discourse: discuss.python.org typing",
    "What’s new in https://blog.example/feed.xml?": "feed: https://blog.example/feed.xml",
    "What is Apple’s stock price?": "stocks: Apple",
    "$NVDA price": "stocks: NVDA",
    "How much is $1,250.50 in yen?": "currency: 1,250.50 USD JPY",
    "How many yen is 5 euros?": "currency: 5 EUR JPY",
    "Convert 1 500 EUR to USD": "currency: 1 500 EUR USD",
    "convert dollars into pounds": "currency: USD GBP",
    "how many rupees is one dollar": "currency: USD INR",
    "How many stars has https://github.com/3b1b/manim?": "github: 3b1b/manim stars",
    "美元兑人民币汇率是多少": "currency: USD CNY",
}
NOT_CALLED_FOR = [
    "Who is the CEO of GitHub?",
    "What license does GitHub Copilot use for code?",
    "What is the repo rate in India?",
    "Where is the nuclear waste repository in Finland?",
    "How many stars does Noma have?",
    "What is the latest version of TCP/IP?",
    "How much funding has Hugging Face raised?",
    "What are the newest Tesla models?",
    "What are the side effects of raising interest rates?",
    "Who founded Wikipedia?",
    "When did the mastodon die out?",
    "Why did Tesla's stock price fall?",
    "convert 10 pounds to kg",
    "500 Pakistani rupees in dollars",
    "100 fiji dollars to euros",
    "Convert 100 Nepali rupees to USD",
    "Brunei dollar to euro exchange rate",
    "Which country swapped the dollar for the euro?",
]


def routes(question):
    queries = Sources(SourceOptions(), Reader(ReadingOptions())).route(question, date(2026, 3, 10))
    return "; ".join(f"{query.source}: {query.text}" for query in queries)


@pytest.mark.parametrize("question", CALLED_FOR)
def test_questions_that_call_for_a_source(question):
    assert routes(question) == CALLED_FOR[question]


@pytest.mark.parametrize("question", NOT_CALLED_FOR)
def test_questions_that_only_sound_like_it(question):
    assert routes(question) == ""


@pytest.mark.parametrize(
    ("question", "second"),
    [
        ("Postgres vs MySQL for analytics?", "Postgres MySQL analytics benchmark comparison"),
        ("What is the price of Slack Pro?", "Slack Pro official pricing"),
        ("What do people think of the Framework 13?", "Framework 13 user experience forum discussion"),
        ("小米SU7口碑怎么样", "小米SU7 用户 评价 论坛"),
        ("Who heads the WHO in the US?", "heads WHO US"),
    ],
)
def test_queries_follow_the_matching_template(question, second):
    assert shape_queries(f"Hi, can you tell me {question}")[:2] == [question.rstrip("?"), second]


@pytest.mark.parametrize(
    "question",
    [
        "What does Reddit say about the Framework 13?",
        "what do people on r/laptops think of the Framework 13",
        "According to redditors, is the Framework 13 any good?",
        "What do people think of the Framework 13?",
    ],
)
def test_no_query_aims_at_reddit(question):
    queries = shape_queries(question)
    assert "Framework 13 user experience forum discussion" in queries[:2]
    assert not any(map(mentions_reddit, queries))


@pytest.mark.parametrize("question", ["Who is the CEO of Reddit", "What does Reddit say about its API prices"])
def test_reddit_as_a_subject_is_still_searched_for(question):
    assert shape_queries(question)[0] == question


def test_a_cross_check_aims_at_a_kind_not_yet_seen():
    assert other_kind_query("Who won the cup?", "Spain", {"news"}) == "Spain won cup official statement"
    assert other_kind_query("Who won the cup?", "Spain", {"official"}) == "Spain won cup news report"
    assert other_kind_query("How many came?", "30,000", set()) == "30,000 came official statement"


@given(st.lists(st.sampled_from(" ".join(CALLED_FOR).split()) | st.text(max_size=8), max_size=80).map(" ".join))
def test_any_text_gives_few_and_short_queries(text):
    assert all(0 < len(query) <= 400 for query in shape_queries(text))
    assert all(not route.endswith(": ") for route in routes(text).split("; "))
