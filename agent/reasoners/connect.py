"""Chooses the models that the settings name."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec

from agent.reasoners.chat import Chat, Models
from agent.reasoners.options import DEFAULT_JUDGE, ModelOptions
from agent.reasoners.prices import Prices, listed_prices


class MissingExtra(Exception):
    pass


def connect_models(options: ModelOptions) -> Models | None:
    # The SDKs are imported here because each takes about a second, and most set-ups need one at most.
    chat: Callable[[ModelOptions, str, Prices], Chat]
    if options.openai_model:
        if find_spec("openai") is None:
            raise MissingExtra("FOOTNOTE_OPENAI_MODEL needs the openai package: pip install openai")
        from agent.reasoners.openai_compatible import OpenAIChat

        chat, name = OpenAIChat, options.openai_model
    elif options.anthropic_api_key or options.anthropic_base_url:
        from agent.reasoners.claude import ClaudeChat

        chat, name = ClaudeChat, options.model
    else:
        return None
    main = chat(options, name, _prices(options, name))
    judge = options.judge_model or (DEFAULT_JUDGE if name.startswith("claude") and not options.openai_model else name)
    if judge == name:
        return Models(main, main)
    return Models(main, chat(options, judge, listed_prices(judge) if judge.startswith("claude") else main.prices))


def _prices(options: ModelOptions, name: str) -> Prices:
    listed = listed_prices(name)
    given = {"input": options.price_input, "output": options.price_output, "cache_read": options.price_cache_read}
    if options.price_cache_read is None and not listed.cache_read:
        given["cache_read"] = options.price_input
    return replace(listed, **{kind: price for kind, price in given.items() if price is not None})
