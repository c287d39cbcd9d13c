"""What one page says of one aspect of a comparison, in words that stand alone: with plan, unit and billing period."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from agent.document import Block, Page
from agent.evidence.lookups.cards import CONDITION, Card, cards_on, prices_elsewhere, prices_of, words_for_price
from agent.evidence.lookups.lookup import ASKS_PRICE, LONGEST_LINE, Lookup, lines_around
from agent.evidence.wording import SAYS_NO, SAYS_YES, current, named_on, ticks_line
from agent.sections import placed_blocks
from agent.table import Row, Table
from agent.text import mentions, one_line, sentence_spans, spells, terms
from agent.text.money import CURRENCY, PERIOD, find_amounts

MOST_ROWS, MOST_PLANS = 200, 8
LONGEST_SENTENCE = 300
_VAGUE = frozenset(terms("limit option availability level type info detail policy rate size amount number"))
"""They say that a figure or a fact is wanted, and pages seldom repeat them."""
_OWN_PRICE = frozenset(terms("monthly annual yearly plan subscription starting list entry seat user total base"))
_NAMES_PRICE = re.compile(
    rf"{ASKS_PRICE.pattern}"
    r"|^(?:billed |paid |per )?(?:annual|month|year)(?:ly)?(?:$| (?:term|billing|plan|fee|rate|charge)\b)",
    re.I,
)


@dataclass(frozen=True)
class Entry:
    kind: Literal["table", "card", "sentence"]
    label: str
    """The words by which it is found."""
    value: str
    spans: tuple[tuple[int, int], ...]
    context: str = ""


def is_about_price(aspect: str) -> bool:
    return bool(ASKS_PRICE.fullmatch(aspect.rpartition(" ")[2])) or aspect.lower() in ("plans", "fees")


def priced_thing(aspect: str) -> str:
    """ "API" of "API price". Nothing if the price is the subject's own."""
    return " ".join(word for word in aspect.split()[:-1] if not set(terms(word)) <= _OWN_PRICE)


def plan_prices(page: Page, subject: str, rivals: Sequence[str]) -> list[Entry]:
    """From its cards, or else from a table's row or column of prices. Add-ons are no plans."""
    cards = [card for card in cards_on(page) if not CONDITION.search(" ".join([*card.path, card.name]))]
    priced = {id(card): prices for card in cards if (prices := prices_of(card))}
    if any(PERIOD.search(prices[0].answer) for prices in priced.values()):
        entries = (_plan(page, card, cards, priced.get(id(card))) for card in cards)
        return list({entry.value: entry for entry in entries if entry}.values())[:MOST_PLANS]
    tabled = next(filter(None, (_priced_in(page, table, subject, rivals) for table in page.tables)), [])
    if tabled or not (offer := page.declared.offer) or offer.basis != "shown and declared":
        return tabled
    return [Entry("card", "", offer.price, (lines_around(page.text, offer.start, offer.start + len(offer.price)),))]


def entries_on(page: Page, subject: str, rivals: Sequence[str]) -> Iterator[Entry]:
    yield from _from_tables(page, subject, rivals)
    cards = cards_on(page)
    for card in cards if any(map(prices_of, cards)) else ():
        for block, line in zip(card.blocks, card.lines, strict=True):
            if block.kind == "item" and len(line) <= LONGEST_LINE and current(line) and not mentions(line, card.name):
                yield Entry(
                    "card",
                    current(line).rstrip(":"),
                    f"{card.group.title}: {current(line).rstrip(':')}",
                    ((block.start, block.end),),
                )
    for block, path, groups, *_ in placed_blocks(page):
        if block.kind in ("paragraph", "item") and not block.marker and not any(g.kind == "card" for g in groups):
            yield from _sentences(page, block, "".join(path[-1:]))


def _sentences(page: Page, block: Block, heading: str) -> Iterator[Entry]:
    spans = [
        (block.start + start, block.start + end) for start, end in sentence_spans(page.text[block.start : block.end])
    ]
    for (start, end), following in zip(spans, [*spans[1:], None], strict=False):
        label = one_line(current(page.text[start:end]))
        # "It is not in any plan. You can add it for $8."
        if following and CONDITION.search(more := page.text[slice(*following)]) and mentions(more, "it"):
            end = following[1]
        if len(terms(label)) >= 3 and end - start <= LONGEST_SENTENCE and not label.endswith("?"):
            yield Entry("sentence", label, one_line(current(page.text[start:end])), ((start, end),), heading)


def names_aspect(entry: Entry, aspect: str) -> bool:
    """Its label has the aspect's words or spells out its initials. A table may leave some to its page's title."""
    wanted = set(terms(aspect))
    if wanted & set(terms("limit")) and not re.search(r"\d|unlimited", entry.value, re.IGNORECASE):
        return False
    if not (_lacks(entry.label, aspect) and _lacks(entry.label.replace("-", ""), aspect.replace("-", ""))):  # "set-up"
        return True
    return entry.kind == "table" and bool(entry.context) and wanted <= set(terms(f"{entry.label} {entry.context}"))


def _lacks(label: str, aspect: str) -> bool:
    held, key = set(terms(label)), [word for word in re.findall(r"[^\W_]+", aspect) if set(terms(word)) - _VAGUE]
    if any(spells(aspect, short) for short in re.findall(r"\b[A-Z]{3,}\b", label)):
        return False
    return not all(set(terms(word)) <= held or spells(label, word) for word in key or [aspect])


def _plan(page: Page, card: Card, cards: list[Card], prices: list[Lookup] | None) -> Entry | None:
    if prices:
        others = prices_elsewhere(page, card, cards)
        value = ", or ".join([prices[0].statement, *(other.answer for other in others)])
        return Entry("card", card.name, value, tuple((one.start, one.end) for one in [prices[0], *others]))
    unpriced = words_for_price(card)
    return (
        Entry("card", card.name, unpriced[0].statement, ((unpriced[0].start, unpriced[0].end),)) if unpriced else None
    )


def _from_tables(page: Page, subject: str, rivals: Sequence[str]) -> Iterator[Entry]:
    """Each row, and each column of a short table."""
    for table in page.tables:
        rows = _rows_for(page, table, subject, rivals)
        for row in rows:
            if any(cell.value for cell in row.cells):
                yield Entry("table", row.name, ticks_line(row) or _line(row.name, row), ((row.start, row.end),))
        for place, head in enumerate(rows[0].cells if 0 < len(rows) <= MOST_PLANS else ()):
            cells = tuple(row.cells[place]._replace(column=row.name) for row in rows if place < len(row.cells))
            turned = Row(0, 0, (head._replace(value=head.column),), cells, unit=rows[0].unit)
            context = f"{page.title} {table.caption} {named_on(page.url)}" if len(rows[0].cells) == 1 else ""
            if head.column and any(cell.value for cell in cells):
                value = ticks_line(turned) or _line(head.column, turned)
                yield Entry("table", head.column, value, ((rows[0].start, rows[-1].end),), context)


def _priced_in(page: Page, table: Table, subject: str, rivals: Sequence[str]) -> list[Entry]:
    """A line for each plan, whether the plans run down the table or across it."""
    rows = _rows_for(page, table, subject, rivals)
    cells = [(row.name, cell.column, current(cell.value), row) for row in rows for cell in row.cells if cell.value]
    before = page.text[max(0, table.start - LONGEST_SENTENCE) : table.start]
    said = (
        s
        for s in sentence_spans(before)
        if re.search(CURRENCY, before[slice(*s)]) and not find_amounts(before[slice(*s)])
    )
    unit = next((tuple(table.start - len(before) + edge for edge in span) for span in said), None)
    for facts in (cells, [(column, name, value, row) for name, column, value, row in cells]):
        plans: dict[str, list[tuple[str, str, Row]]] = {}
        for plan, label, value, row in facts:
            if _NAMES_PRICE.search(label) and not CONDITION.search(f"{plan} {label}"):
                plans.setdefault(plan, []).append((label, value, row))
        shown = " ".join(f"{label} {value}" for own in plans.values() for label, value, _ in own)
        if plans and (find_amounts(shown) or unit or re.search(CURRENCY, f"{shown} {table.unit}")):
            entries = [
                Entry(
                    "table",
                    plan,
                    f"{plan}: {', or '.join(f'{v} ({label})' for label, v, _ in own)}",
                    tuple((r.start, r.end) for *_, r in own),
                )
                for plan, own in list(plans.items())[:MOST_PLANS]
            ]
            note = (
                [Entry("table", "", page.text[unit[0] : unit[1]], ((unit[0], unit[1]),))]
                if unit and not find_amounts(shown)
                else []
            )
            return entries + note
    return []


def _rows_for(page: Page, table: Table, subject: str, rivals: Sequence[str]) -> list[Row]:
    """Where a table compares the subjects, only this one's cells."""
    rows = [row for row in islice(table.rows(page.text), MOST_ROWS) if row.name and row.cells]
    own_rows = _own([row.name for row in rows], subject, rivals)
    own_columns = _own([cell.column for cell in rows[0].cells] if rows else [], subject, rivals)
    rows = [row._replace(cells=tuple(c for c in row.cells if c.column in own_columns)) for row in rows]
    return [row for row in rows if row.name in own_rows and row.cells]


def _own(names: list[str], subject: str, rivals: Sequence[str]) -> list[str]:
    is_compared = any(mentions(name, rival) for name in names for rival in rivals)
    return [name for name in names if mentions(name, subject)] if is_compared else names


def _line(name: str, row: Row) -> str:
    cells = [cell for cell in row.cells if current(cell.value)]
    unit = f" ({row.unit})" if row.unit and row.unit not in name else ""
    if len(row.cells) == 1:
        value = current(cells[0].value) if cells else ""
        return f"{name}{unit}: {'yes' if SAYS_YES.fullmatch(value) else 'no' if SAYS_NO.fullmatch(value) else value}"
    return f"{name}{unit}: " + "; ".join(f"{cell.column} {current(cell.value)}".strip() for cell in cells)
