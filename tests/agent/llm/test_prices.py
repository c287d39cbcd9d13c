import pytest
from pydantic import ValidationError

from agent.llm.chat import ModelError
from agent.llm.metering import Meter
from agent.llm.options import ModelOptions
from agent.llm.prices import listed_prices

REMOTE = {"openai_model": "mistral-large", "openai_base_url": "https://api.models.example/v1"}


@pytest.mark.parametrize(
    ("name", "reading", "writing"),
    [
        ("claude-fable-5", 10, 50),
        ("claude-mythos-5-1", 10, 50),
        ("claude-mythos-5-2", 8, 40),
        ("claude-sonnet-5", 2, 10),
        ("claude-sonnet-7", 10, 50),
        ("claude-haiku-4-5-20251001", 1, 5),
        ("claude-haiku-4-5@20251001", 1, 5),
        ("global.anthropic.claude-sonnet-5-6", 2, 10),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1, 5.5),
        ("arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-opus-4-6-v1", 5.5, 27.5),
        ("anthropic/Claude-Sonnet-4.6", 3, 15),
        ("databricks-claude-haiku-5-5", 0.1, 0.5),
        ("gpt-5.4-mini-2026-03-17", 0.75, 4.5),
        ("openai/gpt-6-sol", 2, 10),
    ],
)
def test_a_model_is_priced_however_it_is_spelt(name, reading, writing):
    prices = listed_prices(name)
    assert (prices.input, prices.output) == pytest.approx((reading, writing))


@pytest.mark.parametrize("name", ["gpt-5.5-pro", "gpt-oss:20b", "hf.co/someone/Qwen3-14B-Claude-Sonnet-4.5-Distill"])
def test_a_similar_name_gets_no_price(name):
    assert listed_prices(name) is None


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        (REMOTE, "mistral-large .* FOOTNOTE_PRICE_INPUT and FOOTNOTE_PRICE_OUTPUT"),
        (REMOTE | {"price_input": 2}, "FOOTNOTE_PRICE_OUTPUT"),
        ({"openai_model": "gpt-9", "openai_api_key": "k"}, "gpt-9 .* FOOTNOTE_PRICE_INPUT"),
        ({"openai_model": "o3", "openai_base_url": "http://localhost:4000/v1"}, "o3 .* FOOTNOTE_PRICE_INPUT"),
        ({"openai_model": "google/gemini-3-pro", "openai_base_url": "http://litellm/v1"}, "FOOTNOTE_PRICE_INPUT"),
        ({"model": "kimi", "anthropic_base_url": "https://localhost.models.example"}, "FOOTNOTE_PRICE_INPUT"),
        ({"openai_model": "gpt-6-sol", "openai_api_key": "k", "judge_model": "gpt-9"}, "FOOTNOTE_JUDGE_PRICE_INPUT"),
    ],
)
def test_a_remote_model_needs_a_price(settings, remedy):
    with pytest.raises(ValidationError, match=remedy):
        ModelOptions(**settings)


@pytest.mark.parametrize("host", ["localhost:11434", "[::1]", "192.168.1.20:8080", "ollama", "host.docker.internal"])
def test_only_an_unlisted_model_on_a_private_server_is_free(host):
    options = ModelOptions(openai_model="qwen3", openai_base_url=f"http://{host}/v1", judge_model="gpt-6-luna")
    assert (options.prices_of("qwen3").output, options.prices_of("gpt-6-luna").output) == (0, 0.5)


def test_given_prices_win_and_the_judge_has_its_own():
    given = REMOTE | {"price_input": 2, "price_output": 6, "judge_model": "mistral-small"}
    assert ModelOptions(**given).prices_of("mistral-small").output == 6
    options = ModelOptions(**given, judge_price_input=0.1, judge_price_output=0.3)
    assert (options.prices_of("mistral-large").cache_read, options.prices_of("mistral-small").output) == (2, 0.3)


@pytest.mark.parametrize("settings", [{"model": "us.anthropic.claude-sonnet-5-6"}, {"openai_model": "gpt-6-sol"}])
@pytest.mark.parametrize(("allowance", "cause"), [(0, "cost_limit"), (5, "budget_spent")])
async def test_with_no_money_no_paid_model_is_called(connect, model, prompt, spent_budget, settings, allowance, cause):
    with pytest.raises(ModelError) as refused:
        await Meter(spent_budget, "test", allowance).call(connect(**settings).judge, prompt())
    assert (refused.value.gave_up.cause, model.paths) == (cause, [])
