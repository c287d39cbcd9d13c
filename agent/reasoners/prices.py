"""What tokens cost."""

from dataclasses import dataclass

CACHE_WRITE_FACTOR = 1.25


@dataclass
class Tokens:
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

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
    """Applies to a call with more than 100,000 input tokens."""

    def cost(self, tokens: Tokens) -> float:
        written = (tokens.input + tokens.cache_write * CACHE_WRITE_FACTOR) * self.input
        dollars = (written + tokens.cache_read * self.cache_read + tokens.output * self.output) / 1e6
        return dollars * (self.long_input_factor if tokens.all_input > 100_000 else 1)


_LISTED = {
    "claude-opus-5-6": Prices(4, 20, 0.20),
    "claude-opus-5-5": Prices(4, 20, 0.20),
    "claude-sonnet-5-6": Prices(2, 10, 0.10),
    "claude-sonnet-5-5": Prices(2, 10, 0.10),
    "claude-fable-5-2": Prices(8, 40, 0.20),
    "claude-haiku-5-5": Prices(0.10, 0.50, 0.01, long_input_factor=5),
    "claude-haiku-4-5": Prices(1, 5, 0.10),
}


def listed_prices(model: str) -> Prices:
    """An unlisted Claude model is counted at the dearest listed price, so that budgets still hold."""
    for name, prices in _LISTED.items():
        if model.startswith(name):
            return prices
    return max(_LISTED.values(), key=lambda prices: prices.output) if model.startswith("claude") else Prices()
