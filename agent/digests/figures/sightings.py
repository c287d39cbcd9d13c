"""Every figure that a page now states, each with its place: its card, its row and column, or its sentence."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate, islice
from typing import Literal, NamedTuple

from agent.digests.article import fingerprint
from agent.digests.figures.measures import Dimension, Measure, measures_in, under_header
from agent.document import Block, Page
from agent.evidence.computing.periods import NO_YEAR, read_periods, whole_months
from agent.evidence.lookups.cards import CONDITION, Card, cards_on
from agent.evidence.lookups.lookup import LONGEST_LINE, lines_around
from agent.evidence.wording import current
from agent.passage import MAX_QUOTE
from agent.sections import placed_blocks
from agent.table import Row, Table
from agent.text import find_dates, normalized, one_line, sentence_spans, uncached_terms, years_in
from agent.text.money import find_amounts

MOST_TEXTS = 3000
"""Of a page with more cells and sentences that hold a digit, those are read that have most of the words asked for."""
MOST_ROWS, MOST_IN_A_SENTENCE = 100_000, 40

Kind = Literal["card", "latest", "cell", "text"]
Span = tuple[int, int]

_NOT_THE_FIGURE = re.compile(
    r"(?:\b(?:was(?=:| \S+[ ,]+(?:now|\W?\d))|formerly|previously|originally|rrp|msrp|uvp|statt|instead of|save|saving"
    r"|(?:list|regular|original|old) price|reg\.|compare at|(?:up|down|reduced|fallen|fell|rose|risen) from"
    r"|(?:up|down|rose|fell|risen|fallen|grew|dropped)(?: by)?(?= \W?[\d.,]+ ?%? to\b))\b[ :]*"
    r"|^was |原价[ :]*|\bfrom (?=\S+(?: (?:per |in )?\w+)? to \W?\d))(?=\W{0,3}\d)",
    re.I,
)
"""Before what a figure was, or by how much it moved. The lookaheads see the figure itself."""
_DISCOUNT = re.compile(r" ?(?:off|discount|rabatt)\b", re.I)
_BILLING = re.compile(r"\b(?:(?P<yearly>annual(?:ly)?|yearly|jährlich)|monthly|month.to.month|monatlich)\b", re.I)
_YEAR = re.compile(r"(?:FY ?)?((?:19|20)\d\d)(?:年|\*| ?\(\w+\.?\))?")
_DIGIT = re.compile(r"\d")
_CLAUSE_END = re.compile(r"[,;:] | (?:and|while|but|whereas|versus|vs\.?|against|compared) ")


class Place(NamedTuple):
    """It holds no figure, so that it stays the same when they change."""

    kind: Kind
    """ "latest" is the newest of a table's rows or columns of dates, whichever that is."""
    names: tuple[str, ...]
    """Of the card, or the row and column, or the label before a line that has no words."""
    under: tuple[str, ...]
    wording: str
    """Its line, with § for itself and # for other figures. For a card's price, how it is billed."""
    dimension: Dimension
    twin: tuple[int, int] = (0, 1)
    """Which it is of the figures that nothing else tells apart, and how many they are."""

    @property
    def key(self) -> str:
        parts = [self.kind, *self.names, "under", *self.under, self.wording.replace("§", " this "), *self.dimension]
        return fingerprint(" ".join(parts).replace("$", "dollar").replace("%", "percent").replace("#", " that "))


@dataclass(frozen=True)
class Sighting:
    place: Place
    measure: Measure
    page: Page
    span: Span
    """What to quote."""
    near: str = ""
    """In a sentence, the clause that it stands in."""
    period: str = ""
    """The date or year that it is given for."""
    as_of: date | None = None
    is_first: bool = True
    """Of its card's prices."""
    offer: str = ""
    """If it is the price of the product that the page is about, how that is known."""

    @property
    def quote(self) -> str:
        return self.page.text[slice(*self.span)]

    @property
    def billing(self) -> str:
        return billing_in(" ".join([*self.place.names, self.near or self.place.wording]))


class _Text(NamedTuple):
    kind: Kind
    names: tuple[str, ...]
    under: tuple[str, ...]
    text: str
    span: Span
    header: str = ""
    period: str = ""
    as_of: date | None = None
    has_own_prices: bool = False
    """It is at the head of a card, whose prices are read as a whole."""


def billing_in(text: str) -> str:
    found = _BILLING.search(text)
    return "" if not found else "yearly" if found["yearly"] else "monthly"


def sightings_on(page: Page, words: str, today: date) -> list[Sighting]:
    """In the page's order, but its cards' prices first. What is struck out, or given as a former price, is none."""
    texts = list(_texts(page, today))
    if len(texts) > MOST_TEXTS:
        asked = set(uncached_terms(words))
        held = [len(asked.intersection(uncached_terms(" ".join([*one.names, one.text])))) for one in texts]
        texts = [texts[n] for n in sorted(sorted(range(len(texts)), key=lambda n: -held[n])[:MOST_TEXTS])]
    found = [one for card in cards_on(page) for one in _card_prices(page, card)]
    found += [one for text in texts for one in _in_text(page, text, today)]
    return _with_twins(_with_offer(page, found))


def _texts(page: Page, today: date) -> Iterator[_Text]:
    label = ""
    for block, path, groups, table, lead in placed_blocks(page):
        under = tuple(filter(None, map(_without_figures, (path[:-1] if block.kind == "heading" else path)[-2:])))
        card = next((group.title for group in reversed(groups) if group.kind == "card"), "")
        if table:
            yield from _cells(page, table, under, today)
            continue
        for line in re.finditer(r"[^\n]+", page.text[block.start : block.end]):
            start, said = block.start + line.start(), current(line[0]).removeprefix(block.marker)
            is_bare = len(said) < 40 and not _has_words(said)
            names = tuple(filter(None, [_without_figures(card), lead, label * is_bare]))
            spans = sentence_spans(line[0]) if len(said) > LONGEST_LINE or ". " in said else [(0, len(line[0]))]
            for first, last in spans if _DIGIT.search(said) else ():
                text = current(line[0][first:last]).removeprefix(block.marker)
                is_head = bool(card) and _is_head(block, text)
                yield _Text("text", names, under, text, (start + first, start + last), has_own_prices=is_head)
            label = label if is_bare else _without_figures(said) if len(said) <= LONGEST_LINE else ""


def _cells(page: Page, table: Table, under: tuple[str, ...], today: date) -> Iterator[_Text]:
    rows = list(islice(table.rows(page.text), MOST_ROWS))
    under = (*under, *filter(None, [_without_figures(table.caption)]))
    newest_row = _newest([row.name for row in rows], today)
    newest_column = _newest([cell.column for cell in rows[0].cells] if rows else [], today)
    for row in rows:
        for cell in (cell for cell in row.cells if _DIGIT.search(cell.value)):
            span, header = _row_span(row, cell.start), f"{cell.column} {row.name} {row.unit}".strip()
            names = tuple(filter(None, [row.band, row.name.rstrip(":："), cell.column]))
            yield (text := _Text("cell", names, under, current(cell.value), span, header))
            for newest, period, name in ((newest_row, row.name, cell.column), (newest_column, cell.column, row.name)):
                if newest and newest[0] == period:
                    yield text._replace(kind="latest", names=(name,), period=period, as_of=newest[1])


def _newest(names: list[str], today: date) -> tuple[str, date] | None:
    """If most of them are dates. One that has not begun is a forecast."""
    if 2 * sum(bool(_DIGIT.search(name)) for name in names) <= len(names):
        return None
    years = {name: whole_months(int(year[1]), 1, 12) for name in names if (year := _YEAR.fullmatch(name))}
    periods = read_periods(names).by_cell | years
    begun = [
        (period.first, name, period.last)
        for name, period in periods.items()
        if period.first.year > NO_YEAR and period.first <= today
    ]
    if not begun or len(periods) < 2 or 2 * sum(name in periods for name in names) <= len(names):
        return None
    _, name, last = max(begun)
    return name, min(last, today)


def _row_span(row: Row, at: int) -> Span:
    start = row.start if at - row.start < MAX_QUOTE - 40 else at
    return start, min(row.end, start + MAX_QUOTE)


def _in_text(page: Page, source: _Text, today: date) -> Iterator[Sighting]:
    text = normalized("NFKC", source.text)
    measures = measures_in(text)[:MOST_IN_A_SENTENCE]
    text = text[: measures[-1].end + MAX_QUOTE] if measures else ""
    for number, measure in enumerate(measures):
        if not _is_current(text, measure) or (source.has_own_prices and measure.dimension.currency):
            continue
        start = measures[number - 1].end if number and not measures[number - 1].is_year else 0
        clause_end = _CLAUSE_END.search(text, measure.end)
        near = text[start : clause_end.start() if clause_end else len(text)]
        measure = under_header(measure, source.header) if source.header else measure
        place = Place(source.kind, source.names, source.under, _masked(text, measures, number), measure.dimension)
        as_of = source.as_of if source.kind != "text" or measure.is_year else _spoken_of(text, today)
        yield Sighting(place, measure, page, _quoted(page, source, measure), near, source.period, as_of)


def _spoken_of(text: str, today: date) -> date | None:
    """The last day or year that a sentence names."""
    if days := [day for mention in find_dates(text)[0] for day in mention.full_dates[:1]]:
        return max(days)
    year = max(years_in(text), default=None)
    return None if year is None else today if year == today.year else date(year, 12, 31)


def _quoted(page: Page, source: _Text, measure: Measure) -> Span:
    start, end = source.span
    if source.kind == "text" and end - start < 40:
        return lines_around(page.text, start, end)
    start += max(0, measure.end - MAX_QUOTE + 60) if end - start > MAX_QUOTE else 0
    return start, min(end, start + MAX_QUOTE)


def _card_prices(page: Page, card: Card) -> Iterator[Sighting]:
    """A price and its terms are often on lines of their own, so the card's head is read as one line."""
    head = [
        (block, normalized("NFKC", one_line(current(row))))
        for block, line in zip(card.blocks, card.lines, strict=True)
        for row in line.split("\n")
        if _is_head(block, current(row))
    ]
    text = " ".join(line for _, line in head)
    starts = list(accumulate((len(line) + 1 for _, line in head), initial=0))
    amounts = [one for one in measures_in(text) if one.dimension.currency]
    is_labelled_before = bool(amounts and billing_in(text[: amounts[0].start].removeprefix(card.group.title)))
    under, is_first = tuple(_without_figures(name) for name in card.path[-2:] if name != card.group.title), True
    for number, amount in enumerate(amounts):
        at = bisect_right(starts, amount.start) - 1
        own_line = amount._replace(start=amount.start - starts[at], end=amount.end - starts[at])
        if not _is_current(text[starts[at] :], own_line):
            continue
        before = text[amounts[number - 1].end if number else 0 : amount.start]
        after = text[amount.end : amounts[number + 1].start if number + 1 < len(amounts) else None]
        place = Place(
            "card",
            (_without_figures(card.name),),
            under,
            billing_in(before if is_labelled_before else after),
            amount.dimension,
        )
        end = head[min(at + 1, len(head) - 1)][0].end
        start = card.group.start if end - card.group.start <= MAX_QUOTE else head[at][0].start
        yield Sighting(place, amount, page, (start, min(end, start + MAX_QUOTE)), is_first=is_first)
        is_first = False


def _is_head(block: Block, line: str) -> bool:
    return block.kind in ("heading", "paragraph") and len(line) <= LONGEST_LINE and not CONDITION.search(line)


def _is_current(text: str, measure: Measure) -> bool:
    """Not "was $29" beside the price, the "$5" of "save $5", or the "10%" of "fell 10% to $60"."""
    lead = max(0, measure.start - 24)
    is_former = any(
        measure.start - 3 <= found.end() <= measure.start + 1 and not _DIGIT.search(text, found.end(), measure.start)
        for found in _NOT_THE_FIGURE.finditer(text[: measure.end + 60], lead)
    )
    return not is_former and not _DISCOUNT.match(text, measure.end)


def _with_offer(page: Page, found: list[Sighting]) -> list[Sighting]:
    offer = page.declared.offer
    if not offer or not (prices := find_amounts(offer.price)):
        return found
    value = prices[0].value
    for number, one in enumerate(found):
        if one.span[0] <= offer.start < one.span[1] and one.measure.value == value and one.measure.dimension.currency:
            return [*found[:number], replace(one, offer=offer.basis), *found[number + 1 :]]
    # A shop writes some prices in ways that only its own reader knows: "1 299,-".
    dimension = next((one.dimension for one in measures_in(offer.price) if one.dimension.currency), Dimension("?"))
    measure = Measure(offer.price, 0, len(offer.price), value, dimension)
    span = lines_around(page.text, offer.start, offer.start + len(offer.price))
    place = Place("text", (offer.product,), (), "§", dimension)
    return [Sighting(place, measure, page, span, offer=offer.basis), *found]


def _with_twins(found: list[Sighting]) -> list[Sighting]:
    """A figure that a page repeats in the same words, as for a narrow screen, counts once."""
    distinct: dict[tuple[Place, object], Sighting] = {}
    for one in found:
        if one.offer or (one.place, one.measure.value) not in distinct:
            distinct[one.place, one.measure.value] = one
    counts, seen, numbered = Counter(place for place, _ in distinct), Counter[Place](), []
    for one in distinct.values():
        numbered.append(replace(one, place=one.place._replace(twin=(seen[one.place], counts[one.place]))))
        seen[one.place] += 1
    return numbered


def _masked(text: str, measures: list[Measure], own: int | None = None) -> str:
    for number, measure in reversed(list(enumerate(measures))):
        text = f"{text[: measure.start]}{'§' if number == own else '#'}{text[measure.end :]}"
    return one_line(find_dates(text)[1] if _DIGIT.search(text) else text)[:MAX_QUOTE]


def _without_figures(name: str) -> str:
    """Without amounts, that is. The 15 of "iPhone 15" is part of its name."""
    name = normalized("NFKC", name)
    amounts = [one for one in measures_in(name) if one.dimension.currency] if _DIGIT.search(name) else []
    return _masked(name, amounts).strip("# ")


def _has_words(line: str) -> bool:
    line = normalized("NFKC", line)
    return any(map(str.isalpha, _masked(line, measures_in(line)) if _DIGIT.search(line) else line))
