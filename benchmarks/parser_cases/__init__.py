"""The parsers that `benchmarks.parsers` measures. Each module here has a list named CASES:

    from benchmarks.parser_cases import Case, repeated, runs

    CASES = [
        Case("schedule", parse_schedule, usual=400, shapes={
            "ordinary": repeated("every Monday at 9 "),
            "nested": lambda size: "(" * (size // 2) + ")" * (size // 2),
            **runs("1", " ", "every ", before="watch "),
        }),
    ]

A shape makes an input of about the given size. The parser takes that one input, and may be a coroutine function.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Shape = Callable[[int], Any]


@dataclass(frozen=True)
class Case:
    name: str
    parse: Callable[[Any], object]
    usual: int
    """The size of a usual input, in whatever unit the shapes take."""
    shapes: Mapping[str, Shape]
    refusals: tuple[type[Exception], ...] = ()
    """Errors by which the parser turns bad input away. Any other error fails the case."""
    native: bool = False
    """Whether a C library holds the memory, so that the process's size must be measured and not only Python's heap."""


def repeated(piece: str, before: str = "", after: str = "") -> Shape:
    """`piece` over and over, to the size in characters. `{n}` in it counts up, so that no two are alike."""

    def make(size: int) -> str:
        count = max(1, size // len(piece.replace("{n}", "100000")))
        return before + "".join(piece.replace("{n}", str(100_000 + n)) for n in range(count)) + after

    return make


def runs(*pieces: str, before: str = "", after: str = "") -> dict[str, Shape]:
    """One shape for each piece: a long run of it."""
    return {
        f"{before[-20:]!r} + run of {piece!r}".removeprefix("'' + "): repeated(piece, before, after) for piece in pieces
    }
