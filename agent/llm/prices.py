"""What tokens cost."""

import re
from dataclasses import dataclass, replace

from agent.llm.names import base_name, is_claude

CACHE_WRITE_FACTOR = 1.25
SEARCH_FEE = 0.01
"""Dollars for one use of Claude's web search, on top of its tokens."""


@dataclass
class Tokens:
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    searches: int = 0
    exact: bool = False
    """The server gave its final count, or never took the request."""

    @property
    def all_input(self) -> int:
        return self.input + self.cache_read + self.cache_write


@dataclass(frozen=True)
class Prices:
    """Dollars for a million tokens."""

    input: float = 0.0
    output: float = 0.0
    cache_read: float = 0.0
    long_input_factor: float = 1.0
    long_input: int = 100_000
    """The factor applies to a call with more input tokens than this."""

    def cost(self, tokens: Tokens) -> float:
        written = (tokens.input + tokens.cache_write * CACHE_WRITE_FACTOR) * self.input
        dollars = (written + tokens.cache_read * self.cache_read + tokens.output * self.output) / 1e6
        fees = tokens.searches * SEARCH_FEE
        return dollars * (self.long_input_factor if tokens.all_input > self.long_input else 1) + fees


def _tiered(reading: float, writing: float, cache_read: float) -> Prices:
    return Prices(reading, writing, cache_read, long_input_factor=2, long_input=272_000)


_LISTED = {
    "claude-fable-5-2": Prices(8, 40, 0.20),
    "claude-fable-5-1": Prices(10, 50, 0.25),
    "claude-fable-5": Prices(10, 50, 1),
    "claude-mythos-5-2": Prices(8, 40, 0.20),
    "claude-mythos-5-1": Prices(10, 50, 0.25),
    "claude-mythos-5": Prices(10, 50, 1),
    "claude-opus-5-6": Prices(4, 20, 0.20),
    "claude-opus-5-5": Prices(4, 20, 0.20),
    "claude-opus-5": Prices(5, 25, 0.50),
    "claude-opus-4-8": Prices(5, 25, 0.50),
    "claude-opus-4-7": Prices(5, 25, 0.50),
    "claude-opus-4-6": Prices(5, 25, 0.50),
    "claude-opus-4-5": Prices(5, 25, 0.50),
    "claude-opus-4-1": Prices(15, 75, 1.50),
    "claude-opus-4": Prices(15, 75, 1.50),
    "claude-sonnet-5-6": Prices(2, 10, 0.10),
    "claude-sonnet-5-5": Prices(2, 10, 0.10),
    "claude-sonnet-5": Prices(2, 10, 0.20),
    "claude-sonnet-4-6": Prices(3, 15, 0.30),
    "claude-sonnet-4-5": Prices(3, 15, 0.30),
    "claude-haiku-5-5": Prices(0.10, 0.50, 0.01, long_input_factor=5),
    "claude-haiku-4-5": Prices(1, 5, 0.10),
    "gpt-6.2-astra": _tiered(8, 40, 0.40),
    "gpt-6.2-sol": _tiered(2, 10, 0.10),
    "gpt-6.1-sol": _tiered(2, 10, 0.10),
    "gpt-6.1-terra": _tiered(1, 5, 0.05),
    "gpt-6-astra": _tiered(10, 50, 1),
    "gpt-6-sol": _tiered(2, 10, 0.20),
    "gpt-6-luna": _tiered(0.10, 0.50, 0.01),
    "gpt-5.6": _tiered(5, 30, 0.50),
    "gpt-5.6-sol": _tiered(5, 30, 0.50),
    "gpt-5.6-terra": _tiered(2, 12, 0.20),
    "gpt-5.6-luna": _tiered(0.20, 1.20, 0.02),
    "gpt-5.5": _tiered(5, 30, 0.50),
    "gpt-5.4": _tiered(2.50, 15, 0.25),
    "gpt-5.4-mini": Prices(0.75, 4.50, 0.075),
    "gpt-5.4-nano": Prices(0.20, 1.25, 0.02),
    "gpt-5.2": Prices(1.75, 14, 0.175),
    "gpt-5.1": Prices(1.25, 10, 0.125),
    "gpt-5": Prices(1.25, 10, 0.125),
    "gpt-5-mini": Prices(0.25, 2, 0.025),
    "gpt-5-nano": Prices(0.05, 0.40, 0.005),
    "gpt-4.1": Prices(2, 8, 0.50),
    "gpt-4.1-mini": Prices(0.40, 1.60, 0.10),
    "gpt-4o": Prices(2.50, 10, 1.25),
    "gpt-4o-mini": Prices(0.15, 0.60, 0.075),
}
_UNLISTED_CLAUDE = _LISTED["claude-fable-5"]
_BEDROCK_REGION = re.compile(r"\b(us-gov|us|eu|apac|au|ca|jp)\.anthropic\.")


def listed_prices(model: str) -> Prices | None:
    """An unlisted Claude model is counted as the dearest current one, so that budgets still hold."""
    prices = _LISTED.get(base_name(model), _UNLISTED_CLAUDE if is_claude(model) else None)
    if prices and (region := _BEDROCK_REGION.search(model)):
        more = 1.2 if region[1] == "us-gov" else 1.1
        return replace(
            prices, input=prices.input * more, output=prices.output * more, cache_read=prices.cache_read * more
        )
    return prices
