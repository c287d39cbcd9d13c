"""When a watched figure is worth an alert."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from agent.digests.figures.measures import Dimension

Test = Literal["below", "at most", "above", "at least", "reaches", "changes", "falls", "rises"]
MOVES: tuple[Test, ...] = ("changes", "falls", "rises")


class Condition(BaseModel, frozen=True):
    figure: str = ""
    """The words that name it, such as "the Pro plan's price". Empty for "it"."""
    test: Test = "changes"
    value: Decimal | None = None
    """The threshold, or the least move. Without one, any move counts."""
    dimension: Dimension = Dimension()
    written: str = ""
    """The value as it was typed."""

    @property
    def is_threshold(self) -> bool:
        return self.test not in MOVES

    @property
    def is_any_change(self) -> bool:
        return self.test == "changes" and self.value is None

    @property
    def is_relative(self) -> bool:
        return not self.is_threshold and self.dimension.unit == "%"

    @property
    def sought(self) -> Dimension:
        """What the figure must be counted in."""
        return Dimension() if self.is_relative else self.dimension

    def is_met(self, now: Decimal, before: Decimal) -> bool:
        """`before` is what a move is measured from, and tells from which side a value is to be reached."""
        value = self.value or Decimal(0)
        match self.test:
            case "below":
                return now < value
            case "above":
                return now > value
            case "at most":
                return now <= value
            case "at least":
                return now >= value
            case "reaches":
                return now == value or (before != value and (now > value) == (before < value))
        move = {"changes": abs(now - before), "falls": before - now, "rises": now - before}[self.test]
        return move > 0 and move >= (abs(before) * value / 100 if self.is_relative else value)
