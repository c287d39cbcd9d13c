"""When a watched figure is worth an alert."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from agent.digests.figures.measures import POINT_OR_THOUSANDS, Dimension, Measure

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

    def beside(self, found: Measure) -> "Condition":
        """What was typed may have two readings, and the figure tells which: "310m" in metres, or "1.085" near 1."""
        value = self.value
        if value and found.dimension.unit == "length-meter" and not any(self.dimension) and self.written.endswith("m"):
            value = value.scaleb(-6)
        elif value and found.value and not self.is_relative and (digits := POINT_OR_THOUSANDS.search(self.written)):
            readings = Decimal(digits[0]), Decimal(digits[0]).scaleb(3)
            if value in readings:
                value = min(readings, key=lambda reading: abs((reading / abs(found.value)).ln()))
        return self.model_copy(update={"value": value})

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
