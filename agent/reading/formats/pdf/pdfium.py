"""Calls to PDFium in bulk. Without ctypes' checks, and with no loop in Python, each takes a third of the time."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

from pypdfium2 import raw

_BATCH, _SLOT = 1024, 24
_answers = ctypes.create_string_buffer(_BATCH * _SLOT)


def unchecked(name: str, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """Pointers must be given to it as `handle` makes them, since a plain number is cut to 32 bits."""
    function = ctypes.PYFUNCTYPE(result)(ctypes.cast(getattr(raw, name), ctypes.c_void_p).value or 0)
    function.argtypes = None  # type: ignore[assignment]
    return function


def handle(pointer: Any) -> ctypes.c_void_p:
    return ctypes.cast(pointer, ctypes.c_void_p)


def handles(addresses: Iterable[int | None]) -> list[ctypes.c_void_p]:
    return list(map(ctypes.c_void_p, addresses))


def filled_in(
    function: Callable[..., int], owner: Any, subjects: Sequence[Any], numbers: int, pointers: int = 1, kind: str = "f"
) -> list[float]:
    """Of a function that writes so many `numbers` through so many `pointers`: all that it writes for each subject."""
    size = numbers * (8 if kind == "d" else 4)
    slots = _slots(size, pointers)
    before = () if owner is None else (repeat(owner),)
    found: list[float] = []
    for start in range(0, len(subjects), _BATCH):
        batch = subjects[start : start + _BATCH]
        ctypes.memset(_answers, 0, len(batch) * size)  # a call that fails writes nothing
        sum(map(function, *before, batch, *slots))
        found += memoryview(_answers).cast("B")[: len(batch) * size].cast(kind).tolist()  # type: ignore[call-overload]
    return found


def string_from(function: Callable[..., int], *arguments: Any) -> str:
    """Of a function that writes UTF-16."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size + 2)
    function(*arguments, ctypes.cast(buffer, function.argtypes[-2]), size)  # type: ignore[attr-defined]
    return buffer.raw[:size].decode("utf-16-le", "replace").rstrip("\0")


Edges = tuple[list[float], list[float], list[float], list[float]]


def upright(left: list[float], top: list[float], right: list[float], bottom: list[float], turns: int) -> Edges:
    """The edges of boxes on PDF's axes, as they lie when text that is turned so many quarters left is set upright."""
    if turns == 0:
        return left, _negated(top), right, _negated(bottom)
    if turns == 1:
        return bottom, left, top, right
    if turns == 2:
        return _negated(right), bottom, _negated(left), top
    return _negated(top), _negated(right), _negated(bottom), _negated(left)


def _negated(numbers: list[float]) -> list[float]:
    return [-number for number in numbers]


@cache
def _slots(size: int, pointers: int) -> list[list[Any]]:
    step = size // pointers
    return [[ctypes.byref(_answers, n * size + pointer * step) for n in range(_BATCH)] for pointer in range(pointers)]
