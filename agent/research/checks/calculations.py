"""Reads a calculation as a model writes it, with its name, units and result around the sum itself."""

import ast
import re
from dataclasses import dataclass

from agent.text import (
    DateSum,
    Span,
    date_sum,
    format_number,
    normalized,
    tree_of,
    value_of,
    without_units,
)
from agent.text.dates import ISO_DAY

LONGEST = 400

_SPAN_IN_SUM = re.compile(r"\(\d{4}-\d\d-\d\d ?[-−–] ?\d{4}-\d\d-\d\d\)")


class CalculationError(ValueError):
    """Its message is for the model."""


@dataclass(frozen=True)
class Calculation:
    text: str
    """As written, without a name before it or a result after it."""
    dates: tuple[DateSum, ...]
    tree: ast.expr | None
    """Its arithmetic, in which the time between two dates stands as days."""

    def __str__(self) -> str:
        return f"{self.text} = {format_number(value_of(self.tree)) if self.tree else self.dates[0]}"


def read_calculation(written: str) -> Calculation:
    """Raises CalculationError."""
    if len(written) > LONGEST:
        raise CalculationError(f"its calculation is longer than {LONGEST} characters; split it into several")
    try:
        return _read_part(_sum_in(written))
    except ValueError as error:
        hint = "; use only figures, + - * / ^ and brackets, or dates as 2026-10-20 + 18 months"
        raise CalculationError(
            f"its calculation cannot be done: {error}{hint * ('arithmetic' in str(error))}"
        ) from error


def _sum_in(written: str) -> str:
    """Of "growth = 244/187-1 = 30%", the middle: the name and the model's own result are of no use."""

    def likeness(part: str) -> tuple[int, bool, int]:
        operators = re.findall(r"(?<=.)[-+*/^×÷−]", ISO_DAY.sub("0", part))
        return len(operators), any(map(str.isdigit, part)), -sum(map(str.isalpha, part))

    parts = [part.strip().rstrip(".") for part in re.split(r"=|≈|→|: ", written)]
    is_result = len(parts) > 1 and not likeness(parts[-1])[0] and any(map(str.isdigit, "".join(parts[:-1])))
    return max(parts[:-1] if is_result else parts, key=likeness)


def _read_part(text: str) -> Calculation:
    plain, spans = normalized("NFKC", text), []
    if _SPAN_IN_SUM.search(plain) and re.search(r"[*/×÷]", plain):
        for written in _SPAN_IN_SUM.findall(plain):
            if (span := date_sum(written)) and isinstance(span.result, Span):
                spans.append(span)
                plain = plain.replace(written, f"({span.result.days})")
    elif dated := date_sum(plain):
        return Calculation(text, (dated,), None)
    tree = tree_of(without_units(plain))
    value_of(tree)
    return Calculation(text, tuple(spans), tree)
