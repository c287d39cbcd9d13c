"""Redoes a claim's calculations, and checks that their inputs were given."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from agent.research.checks.calculations import Calculation, CalculationError, read_calculation
from agent.research.checks.given import NO_MONEY, Given, Place, Sources, years_named
from agent.text import (
    DateSum,
    Reading,
    Span,
    format_number,
    unmatched_values,
    value_of,
)

UNIT_FACTORS = frozenset({0, 1, 2, 3, 4, 7, 12, 24, 30, 52, 60, 365, 365.25, 730, 1024, 3600, 8760})
"""Numbers that a calculation may use though no source gives them."""
SCALE_FACTORS = {10**power: power for power in range(2, 13)}
"""Likewise. With one of these a model may only have changed the scale, as from a share to a percentage."""
_WRITTEN_SCALES = (0, 3, 6, 9, 12)
_SAME_TIME = {"day": (7,), "week": (1 / 7,), "month": (12, 3), "quarter": (1 / 3,), "year": (1 / 12,)}
_MEAN = re.compile(r"\b(?:averag|mean\b)", re.I)


@dataclass(frozen=True)
class _Term:
    """What is known of a part of a calculation, beside its value."""

    readings: frozenset[Reading]
    inputs: tuple[Given, ...] = ()
    keeps_sign: bool = True
    """False once a negative figure was put in without its sign."""


class Workings:
    """Adds each calculation's result to `known`, where the next ones and the claim may find it."""

    def __init__(self, claim: str, sources: Sources, asked: Sequence[str]) -> None:
        self._claim, self._cited = claim, set(map(id, sources.figures))
        self.known = Sources(list(sources.figures), list(sources.texts))
        for text in asked:
            self.known.add_text(text)
        self._years = self.known.years
        self._uses_passages = False
        self._found: dict[tuple[float, bool, int], list[tuple[Given, Reading]]] = {}

    def redo(self, written: Sequence[str]) -> None:
        """Raises CalculationError. One may use another's result, in whichever order they are listed."""
        pending = [read_calculation(text) for text in written]
        has_dates = any(calculation.dates for calculation in pending)
        while pending:
            failed = []
            for calculation in pending:
                try:
                    self._redo(calculation)
                except CalculationError as error:
                    failed.append((calculation, error))
            if len(failed) == len(pending):
                raise failed[0][1]
            pending = [calculation for calculation, _ in failed]
        if not (self._uses_passages or has_dates):
            raise CalculationError("its calculation uses no figure from the cited passages")

    def _redo(self, calculation: Calculation) -> None:
        for dated in calculation.dates:
            self._redo_dates(dated)
        if not (tree := calculation.tree):
            return
        term, value = self._term(tree), value_of(tree)
        if not term.inputs and self._years.isdisjoint(_constants(tree)):
            raise CalculationError("its calculation uses no figure from the cited passages")
        self._uses_passages |= not term.inputs or any(id(given) in self._cited for given in term.inputs)
        readings = term.readings | {Reading(reading.power, False, True) for reading in term.readings}
        readings |= {NO_MONEY} if any(reading.power < 0 for reading in readings) else set()
        sign = 0 if not term.keeps_sign or not value else 1 if value > 0 else -1
        result = Given((_decimal(value),), readings, sign, places=_places(term.inputs), is_result=True)
        self.known.figures.append(result)
        if _is_ratio(tree) and NO_MONEY._replace(percent=True) in readings:  # 1.3 is also a rise of 30%
            change = frozenset({Reading(0, False, True)})
            self.known.figures.append(replace(result, values=(_decimal(value - 1),), readings=change, sign=0))
        factors = [n for n in _constants(tree) if n in UNIT_FACTORS and not self._matches(n)]
        counts = [count for node in ast.walk(tree) if (count := len(list(_summands(node)))) > 1][:1]  # "the two years"
        self.known.figures += [Given((_decimal(n),), frozenset({NO_MONEY})) for n in factors + counts]

    def _redo_dates(self, dated: DateSum) -> None:
        if missing := unmatched_values("; ".join(dated.dates), self.known.texts):
            raise CalculationError(f"its calculation uses {', '.join(missing)}, which the cited passages do not give")
        for count, unit in dated.steps:
            # "A year", "the day before" and "on Monday" have no figure.
            is_plain = count == 1 or (unit == "day" and count <= 7)
            counts = [count, *(count / factor for factor in _SAME_TIME[unit])]
            if not is_plain and not any(_decimal(n) in g.values for n in counts for g in self.known.figures):
                hint = "for the time between two dates, subtract one from the other"
                raise CalculationError(f"its calculation uses {count:g} {unit}s, which no cited passage gives; {hint}")
        lengths = [(unit, count) for count, unit in dated.steps]
        if isinstance(span := dated.result, Span):
            lengths += [*span.lengths.items(), *span.remainders.items(), ("day", span.days + 1)]
        else:
            self.known.add_text(str(dated))
        self.known.figures += [
            Given((_decimal(count),), frozenset({NO_MONEY}), 0, is_result=True, unit=unit)
            for unit, count in lengths
            if dated.to_the_day or dated.steps or unit not in ("day", "week")
        ]

    def _term(self, node: ast.expr) -> _Term:
        match node:
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as figure):
                return self._input(value_of(figure), is_negative=True)
            case ast.UnaryOp(operand=operand):
                return self._term(operand)
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return self._power(self._term(left), right)
            case ast.BinOp(left=left, op=ast.Div(), right=ast.Constant() as right) if self._is_mean(left, right):
                return self._term(left)
            case ast.BinOp(left=left, op=op, right=right):
                return _combined(self._term(left), op, self._term(right))
        return self._input(value_of(node))

    def _is_mean(self, total: ast.expr, divisor: ast.Constant) -> bool:
        parts, count = list(_summands(total)), value_of(divisor)
        if len(parts) > 2 and _MEAN.search(self._claim) and abs(count - len(parts)) == 1:
            raise CalculationError(f"its mean adds {len(parts)} figures but divides by {count:g}")
        if not 1 < len(parts) == count:
            return False
        added = [part for part, is_added in parts if is_added and isinstance(part, ast.Constant)]
        signs = [(value_of(part), {given.sign for given, _ in self._matches(value_of(part))}) for part in added]
        if any(found == {1} for _, found in signs) and (lost := [n for n, found in signs if found == {-1}]):
            raise CalculationError(f"its mean adds {format_number(lost[0])}, which is negative in the cited passages")
        return True

    def _power(self, base: _Term, exponent: ast.expr) -> _Term:
        value = abs(value_of(exponent))
        if not 0 < value < 1:
            self._term(exponent)
            return base
        periods = round(1 / value, 1)
        years = sorted({year for given in base.inputs for place in given.places for year in _year_of(place)})
        if len(base.inputs) == 2 == len(years) and all(len(given.places) == 1 for given in base.inputs):
            between = years[1] - years[0]
            if periods not in (between, between * 4, between * 12):
                raise CalculationError(f"from {years[0]} to {years[1]} growth has {between} periods, not {periods:g}")
        elif periods not in (2, 12) and not self._matches(periods) and not self._is_years_apart(periods):
            columns = [p.row.cells.index(p.cell) for given in base.inputs for p in given.places if not given.is_result]
            if not any(abs(first - second) == periods for first, second in product(columns, columns)):
                raise CalculationError(f"its calculation has {periods:g} periods; cite the first and last year")
        return replace(base, readings=frozenset({NO_MONEY}))

    def _is_years_apart(self, count: float) -> bool:
        return 0 < count <= 100 and any(year + count in self._years for year in self._years)

    def _input(self, value: float, is_negative: bool = False) -> _Term:
        matches = self._matches(value)
        readings = {reading for _, reading in matches}
        if value in UNIT_FACTORS or value in SCALE_FACTORS or self._is_years_apart(value):
            readings |= {NO_MONEY, Reading(-SCALE_FACTORS.get(int(value), 0), False)}
        # 1.04 and 0.96 follow from 4%.
        rates = [] if readings else [g for g, r in self._matches(abs(value - 1), exactly=True) if r.percent]
        if not readings and not rates:
            hint = "if you worked it out, write that sum in its place"
            raise CalculationError(f"its calculation uses {format_number(value)}, which no cited passage gives; {hint}")
        inputs = list({id(given): given for given in [*(given for given, _ in matches), *rates]}.values())
        signs = {given.sign for given, _ in matches}
        keeps_sign = is_negative or not signs or 1 in signs or value in UNIT_FACTORS
        readings = {reading._replace(percent=False) for reading in readings or {NO_MONEY}}
        return _Term(frozenset(readings), tuple(inputs), keeps_sign)

    def _matches(self, value: float, exactly: bool = False) -> list[tuple[Given, Reading]]:
        """Each with what `value` then means. Models drop a scale (4.5 for 4.5 billion), write it out, and round."""
        key = value, exactly, len(self.known.figures)
        if key not in self._found:
            self._found[key] = self._look_up(_decimal(value), exactly)
        return self._found[key]

    def _look_up(self, written: Decimal, exactly: bool) -> list[tuple[Given, Reading]]:
        _, digits, exponent = written.as_tuple()
        is_whole = int(exponent) >= 0 and written < 10_000
        step = 0 if exactly or len(digits) < 2 else Decimal(1).scaleb(0 if is_whole else int(exponent))
        same, rounded = [], []
        for given in self.known.figures:
            for reading, source in product(given.readings, given.values):
                powers = (0, -2) if reading.percent else _WRITTEN_SCALES if reading.power or source >= 1000 else (0,)
                for power in {reading.power, *powers}:
                    gap = abs(source.scaleb(reading.power - power) - written)
                    if gap == 0:
                        same.append((given, reading._replace(power=power)))
                    elif gap <= step / 2 and source == given.values[0]:
                        rounded.append((given, reading._replace(power=power)))
        return same or rounded


def _combined(left: _Term, operator: ast.operator, right: _Term) -> _Term:
    """Follows the scale through, so that millions over millions is a plain ratio."""
    pairs = list(product(left.readings, right.readings))
    if isinstance(operator, ast.Add | ast.Sub):
        readings = {Reading(a.power, a.money or b.money) for a, b in pairs if a.power == b.power}
        if not readings and left.inputs and right.inputs:
            raise CalculationError("its calculation adds figures of different scales; write them in the same one")
        readings = readings or set(left.readings if left.inputs else right.readings)
    else:
        direction = -1 if isinstance(operator, ast.Div) else 1
        readings = {Reading(a.power + direction * b.power, a.money or b.money) for a, b in pairs}
    # A sum may take away what the source brackets; only a product loses its sign by that.
    keeps_sign = (left.keeps_sign and right.keeps_sign) or (isinstance(operator, ast.Sub) and left.keeps_sign)
    plausible = frozenset(reading for reading in readings if abs(reading.power) <= 24)
    return _Term(plausible, left.inputs + right.inputs, keeps_sign)


def _summands(node: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Each with whether it is added."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from _summands(node.left)
        yield node.right, isinstance(node.op, ast.Add)
    else:
        yield node, True


def _constants(tree: ast.expr) -> list[float]:
    return [value_of(node) for node in ast.walk(tree) if isinstance(node, ast.Constant)]


def _is_ratio(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(op=ast.Pow(), left=base):
            return _is_ratio(base)
        case ast.BinOp(op=ast.Div(), left=ast.Constant(), right=ast.Constant()):
            return True
    return False


def _year_of(place: Place) -> set[int]:
    """Empty unless its column or row stands for one whole year."""
    for label in (place.cell.column, place.row.name):
        if len(years := years_named(label)) == 1:
            return set() if re.search(r"\d", re.sub(r"(?:19|20|FY ?)\d\d|000", "", label)) else years
    return set()


def _places(inputs: tuple[Given, ...]) -> tuple[Place, ...]:
    return tuple(dict.fromkeys(place for given in inputs for place in given.places))


def _decimal(value: float) -> Decimal:
    """Its size, without the noise of binary fractions."""
    return Decimal(f"{abs(value):.13g}").normalize()
