"""What two pages do not have in common, sentence by sentence and row by row."""

import asyncio

from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.evidence.wording import current, row_line
from agent.reasoners.local.quoting import Quoter
from agent.research.draft import Draft, Statement
from agent.research.state import State
from agent.sections import placed_blocks
from agent.text import one_line, sentence_spans
from agent.text.messages import translate

MOST_SHOWN = 15


async def differences(state: State, pages: tuple[Page, Page], finder: EvidenceFinder) -> Draft:
    old, new = [await asyncio.to_thread(_lines, page) for page in pages]
    quoter, statements, notes = Quoter(state, finder), [], []
    for page, own, other in ((pages[0], old, new), (pages[1], new, old)):
        only = [(key, span) for key, span in own.items() if key not in other]
        name = page.title if page.title and pages[0].title != pages[1].title else page.url
        statements += [Statement(text=translate("Only on {page}", page=name), form="heading")] * bool(only)
        for (_, text), span in only[:MOST_SHOWN]:
            statements.append(Statement(text=text, passages=quoter.cite(page, *span), form="bullet"))
        notes += [translate("{count} more are not shown.", count=len(only) - MOST_SHOWN)] * (len(only) > MOST_SHOWN)
    if not statements:
        return Draft(status="unresearched", remark=translate("The two pages have the same text."), extractive=True)
    return Draft(
        status="answered",
        opening=translate("The two pages differ in these lines."),
        statements=statements,
        notes=notes,
        confidence="medium",
        confidence_reason=translate("only what you linked, compared word for word"),
        extractive=True,
    )


def _lines(page: Page) -> dict[tuple[str, str], tuple[int, int]]:
    """By card and wording: "$29" under one plan is not "$29" under another."""
    lines: dict[tuple[str, str], tuple[int, int]] = {}
    for block, _, groups, table, _ in placed_blocks(page):
        card = next((group.title for group in groups if group.kind == "card"), "")
        for row in table.rows(page.text) if table else ():
            lines.setdefault((card, row_line(row)), (row.start, row.end))
        start = block.start + len(block.marker)
        for first, end in () if table else sentence_spans(page.text[start : block.end]):
            text = one_line(current(page.text[start + first : start + end]))
            if text and (block.kind, block.level) != ("heading", 1):
                lines.setdefault(
                    (card, text if card in ("", text) else f"{card}: {text}"), (start + first, start + end)
                )
    return lines
