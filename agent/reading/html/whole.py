"""A web page as a document to audit, of which no claim and no reference may be taken for clutter."""

import re

from agent.reading.html.blocks import Block
from agent.reading.html.choice import Choice

_LABEL = re.compile(r"\[\^?\w{1,12}\]|\d{1,3}[.)] |[⁰¹²³⁴-⁹]")


def widen(choice: Choice, is_file: bool) -> None:
    """To all that the main text's own box shows, and the numbered notes after it. A file has no clutter."""
    blocks = choice.view.outline.blocks
    if not choice.numbers:
        choice.numbers = choice.view.shown * is_file
        return
    box = blocks[choice.numbers[0]].box
    while box.parent and (is_file or box.last <= choice.numbers[-1]):
        box = box.parent
    end = box.last if box.parent or is_file else choice.numbers[-1] + 1
    start = box.first if is_file else choice.numbers[0]
    shown = [n for n in choice.view.shown if n >= start]
    added = (n for n in shown if (n < end and not _is_beside(blocks[n])) or _is_note(blocks[n]))
    choice.numbers = sorted({*choice.numbers, *added})


def _is_beside(block: Block) -> bool:
    element = block.box.element
    return block.in_margin or any(x.tag in ("aside", "form") for x in (element, *element.iterancestors("aside")))


def _is_note(block: Block) -> bool:
    element = block.box.element
    is_numbered = _LABEL.match(block.text) or next(element.iterancestors("ol"), None) is not None
    return bool(is_numbered) and next(element.iterancestors("nav"), None) is None
