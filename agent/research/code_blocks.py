"""Cuts blocks of code from a page by a passage's number, so that a model never writes one."""

from agent.document import Page
from agent.passage import Passage
from agent.research.state import State

LONGEST_CODE = 12_000


def code_in(passage: Passage, state: State) -> list[str]:
    """Each block that the passage reaches into, whole."""
    if passage.number in state.earlier_code:
        return [state.earlier_code[passage.number]]
    page = state.pages.get(passage.url)
    if page is None or passage.kind != "quote" or page.text[passage.start : passage.end] != passage.text:
        return []
    return code_between(page, passage.start, passage.end)


def code_between(page: Page, start: int, end: int) -> list[str]:
    blocks = (block for block in page.blocks if block.kind == "code")
    return [page.text[block.start : block.end] for block in blocks if block.start < end and start < block.end]
