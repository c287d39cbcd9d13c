"""Checks a claim's figures and dates against its passages and its calculations."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from agent.evidence.wording import cell_lines, labelled
from agent.passage import Passage
from agent.research.checks.calculations import CalculationError, read_calculation
from agent.research.checks.given import NO_MONEY, PERCENT, Given, Sources, cell_figures, sources_of
from agent.research.checks.matching import holds, time_unit_after
from agent.research.checks.places import place_problem
from agent.research.checks.signs import sign_fits
from agent.research.checks.workings import Workings
from agent.text import (
    Figure,
    Reading,
    find_figures,
    language_of,
    relative_dates,
    terms,
    unit_of,
    unmatched_values,
    without_addresses,
    without_markers,
)
from agent.text.numbers import SCALE_NAMES

MOST_COUNTED = 12
_PREFIXES = "kmgtp"
_PREFIXED = re.compile(rf"(?<![a-z])([{_PREFIXES}])(Wh|W|Hz|B|bps|t)(?![a-z])", re.IGNORECASE)
_BEFORE_SHORT_YEAR = re.compile(r"(?:FY ?|['’]|\d{4}[/–-])$")


def figure_problem(text: str, passages: list[Passage], calculations: Sequence[str], asked: Sequence[str]) -> str:
    """What is wrong with its figures, in words for the model, or "". `asked` may give a calculation its inputs."""
    if not calculations and _is_copied(text, passages):
        return ""
    text, days, figures = find_figures(without_markers(without_addresses(_without_cell_lines(text, passages), " ")))
    figures = [_as_meant(figure, text) for figure in figures if not figure.number.incidental]
    if not (days or figures or calculations):
        return ""
    known = cited = sources_of(passages)
    figures = [_in_sources_prefix(figure, text, cited) for figure in figures]
    if calculations:
        workings = Workings(text, cited, asked)
        try:
            workings.redo(calculations)
        except CalculationError as error:
            return str(error)
        known = workings.known
    sized = [(figure, [given for given in known.figures if holds(given, figure, text)]) for figure in figures]
    missing = unmatched_values("; ".join(day.text for day in days), known.texts)
    unknown = [f for f, givens in sized if not givens and not _follows_from_shape(f, text, cited, passages)]
    if missing := list(dict.fromkeys(missing + [figure.text for figure in unknown])):
        return f"{', '.join(missing)} is not in the cited passages" + _advice(unknown, known, calculations)
    signed = [
        (f, [given for given in givens if sign_fits(f, text, given.sign, given.is_result)]) for f, givens in sized
    ]
    for (figure, givens), (_, fitting) in zip(sized, signed, strict=True):
        if givens and not fitting and figure.values and givens[0].values:
            return _sign_problem(figure, givens[0])
    cells = [given for given in cited.figures if given.places]
    return place_problem(text, signed, cells, " ".join(passage.title for passage in passages))


def worked(calculations: Sequence[str]) -> list[str]:
    """Each with its result, for the reader and the judge. They must have passed `figure_problem`."""
    return [str(read_calculation(calculation)) for calculation in calculations]


def under_header(header: str, value: str) -> str:
    """A cell of the model's own table or chart as a claim's words: -97 under "(€m)" is "-€97 million"."""
    unit = unit_of(header)
    text, days, figures = find_figures(value.strip())
    if days or len(figures) != 1 or re.search(r"\w", text[: figures[0].start] + text[figures[0].end :]):
        return f"{header}: {value}"
    figure = figures[0]
    digits = re.search(r"\.?\d[\d.,'’ ]*", figure.text)
    if not digits or figure.has_unit or unit.percent == bool(unit.power or unit.currency):
        return f"{header}: {value}"
    sign = "-" if figure.sign < 0 or figure.bracketed else "+" * figure.sign
    own = re.sub(r"[-−–+()\s]", "", text[: figure.start] + figure.text[: digits.start()] + text[figure.end :])
    if unit.percent:
        return f"{header}: {value}" if figure.currency else f"{header}: {own}{sign}{digits[0]}%"
    currency = "" if figure.currency else unit.currency + " " * unit.currency.isalpha()
    amount = f"{digits[0]} {SCALE_NAMES[unit.power]}" if unit.power in SCALE_NAMES else digits[0]
    if unit.power and unit.power not in SCALE_NAMES:
        amount = f"{figure.values[0].scaleb(unit.power):,f}"
    return f"{header}: {sign}{own}{currency}{amount}" if figure.currency else f"{header}: {own}{sign}{currency}{amount}"


def evidence_text(passage: Passage) -> str:
    """The quote, with its title, date and heading, and with its scale, signs and relative dates spelled out."""
    dated = f"published {passage.published}" if passage.published else ""
    context = ". ".join(filter(None, [passage.title, dated, passage.heading]))
    quote = f"({context}) {labelled(passage)}" if context else labelled(passage)
    return "\n".join([quote, *_table_notes(passage), *_date_notes(passage)])


def _table_notes(passage: Passage) -> list[str]:
    """One example of each kind."""
    notes: dict[int, str] = {}
    for given in cell_figures(passage):
        value, power = given.places[0].cell.value if given.places else "", _scale_of(given)
        if not given.values:
            continue
        if given.sign < 0 and "(" in value:
            notes.setdefault(-1, f"Figures in brackets are negative or outgoings: {value} is {_in_full(given)}.")
        if power and not given.number:
            notes.setdefault(power, f"The table's scale applies to its amounts: {value} is {_in_full(given)}.")
    return list(notes.values())


def _date_notes(passage: Passage) -> list[str]:
    found = relative_dates(passage.text, passage.published) if passage.published else []
    return [f"By its date, “{words}” is {' or '.join(meanings)}." for words, meanings in found]


def _scale_of(given: Given) -> int:
    """0 unless, as an amount, it has just one."""
    powers = {reading.power for reading in given.readings if reading.money}
    return powers.pop() if len(powers) == 1 else 0


def _in_full(given: Given) -> str:
    sign, power, value = "-" * (given.sign < 0), _scale_of(given), given.values[0]
    if power in (3, 6, 9, 12):
        return f"{sign}{value:,f} {SCALE_NAMES[power]}"
    return f"{sign}{value.scaleb(power):,f}" + "%" * (given.readings == {PERCENT, NO_MONEY})


def _is_copied(text: str, passages: list[Passage]) -> bool:
    """Whole words of a passage, as the local reasoner cuts them, say no more than it does."""
    words = " ".join(text.strip("“”").split())
    if any(words == cell.value for passage in passages for row in passage.rows for cell in row.cells):
        return True
    # Cut off after its digits, "$5 million" would say something else.
    return not words[-1:].isdigit() and any(f" {words} " in f" {' '.join(p.text.split())} " for p in passages)


def _without_cell_lines(text: str, passages: list[Passage]) -> str:
    """A cell that is copied under its own names is right, though it leaves out the table's scale."""
    for line in {line for passage in passages for line in cell_lines(passage) if ": " in line and line in text}:
        text = re.sub(rf"(?:^|(?<=[;:] )){re.escape(line)}(?=$|; | \()", ";", text)
    return text


def _as_meant(figure: Figure, text: str) -> Figure:
    """With the unit that the claim's own words give it, as in "Revenue (€m): 187 to 244"."""
    before, after = text[max(0, figure.start - 200) : figure.start], text[figure.end : figure.end + 100]
    if len(figure.values) > 1 and language_of(before + after) == "en":
        figure = replace(figure, values=figure.values[:1])
    if figure.has_unit or figure.is_year:
        return figure
    unit = unit_of(f"{before.rpartition('; ')[2]}0{after.partition('; ')[0]}")
    readings = {Reading(unit.power), *([PERCENT] if unit.percent and not figure.currency else [])}
    return replace(figure, readings=figure.readings | readings)


def _in_sources_prefix(figure: Figure, text: str, cited: Sources) -> Figure:
    """19.3 TWh is also 19,300 of a table's GWh."""
    if not (own := _PREFIXED.match(text, figure.end + text.startswith(" ", figure.end))):
        return figure
    theirs = {
        found[1] for one in cited.texts for found in _PREFIXED.finditer(one) if found[2].lower() == own[2].lower()
    }
    shifts = {3 * (_PREFIXES.index(own[1].lower()) - _PREFIXES.index(prefix.lower())) for prefix in theirs}
    readings = figure.readings | {Reading(r.power + shift) for r in figure.readings for shift in shifts}
    return replace(figure, readings=readings, has_unit=figure.has_unit or any(shifts))


def _follows_from_shape(figure: Figure, text: str, cited: Sources, passages: list[Passage]) -> bool:
    """A short year, a page's number, the years that the passages cover, or a count of what they list."""
    if not figure.is_count:
        return False
    count, years = figure.values[0], cited.years
    if _BEFORE_SHORT_YEAR.search(text[max(0, figure.start - 5) : figure.start]):
        return any(year % 100 == count for year in years)
    rows = [row for passage in passages for row in passage.rows]
    unit = time_unit_after(figure, text)
    if unit == "year" and rows and any(year + count - n in years for year in years for n in (0, 1) if count > n):
        return True
    if not unit and any(count == passage.page_number for passage in passages):
        return True
    # "Three users complain" and "the five steps" are counted from the passages, which the judge can redo.
    most = MOST_COUNTED if figure.text.isalpha() else 0 if rows else len(passages)
    if not unit and count <= most and not _is_counted_otherwise(text[figure.end :], cited):
        return True
    counts = {len({row.name for row in rows}), *(len(row.cells) for row in rows)}
    return bool(rows) and count in counts and (bool(unit) or figure.text.isalpha())


def _is_counted_otherwise(rest: str, cited: Sources) -> bool:
    """Whether a passage has a number of its own before the same word."""
    counted = terms(rest[:40])[:1]
    for text, _, figures in map(find_figures, cited.texts):
        if any(not one.number.incidental and terms(text[one.end : one.end + 40])[:1] == counted for one in figures):
            return True
    return False


def _advice(unknown: list[Figure], known: Sources, calculations: Sequence[str]) -> str:
    for figure in unknown:
        for given in known.figures:
            if _has_same_digits(figure, given) and _scale_of(given) and not given.is_result:
                return f", where the figure is {_in_full(given)}: give it with that scale"
    if calculations:
        return f" or the result ({'; '.join(worked(calculations))}): mend its digits or scale, or add its calculation"
    if any(figure.has_unit and _has_same_digits(figure, given) for figure in unknown for given in known.figures):
        return ": if the page gives that scale elsewhere, cite that passage too"
    return ": cite the passage that gives it, or add its calculation"


def _has_same_digits(figure: Figure, given: Given) -> bool:
    shifts = (Decimal(1000) ** n for n in (-1, 0, 1))
    return bool(figure.values) and any(figure.values[0] * shift in given.values for shift in shifts)


def _sign_problem(figure: Figure, given: Given) -> str:
    if given.is_result:
        found = "negative" if given.sign < 0 else "positive"
        return (
            f"{figure.text} has the wrong sign: its calculation's result is {found}. Mend the sign or the calculation"
        )
    mend = "write the minus sign, or say that it is a loss, fall or cost" if given.sign < 0 else "drop the minus sign"
    return f"{figure.text} has the wrong sign: the cited passages give {_in_full(given)}, so {mend}"
