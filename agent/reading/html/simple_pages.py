"""Pages that need no model: all of their text is content, except for navigation and other boilerplate."""

from itertools import accumulate

from agent.reading.html import shells
from agent.reading.html.appearance.canvases import CANVAS
from agent.reading.html.blocks import Box, Outline
from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.dom import Dom

_BOILERPLATE = role_mask("navigation", "footer", "aside", "related", "overlay", "promotion", "social")
_FRAME = role_mask("footer", "aside")
_OVERLAY = role_mask("overlay")
_SMALL_PAGE = 2500
"""Bytes of text. The model is fitted on real pages, nearly all of which are larger."""
_FEW_LINKS = 8
_MAX_BLOCKS = 50_000
"""Beyond this the boilerplate is negligible, and the model's arrays would take hundreds of megabytes."""
_PLAIN_TAGS = frozenset(
    """article main section header p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd pre blockquote table thead
    tbody tfoot tr td th caption figure figcaption hr""".split()  # noqa: SIM905
)


def simple_content(dom: Dom) -> list[int] | None:
    """The content of a page that is small, huge, a shell, a canvas or bare semantic markup. None for any other."""
    outline = dom.outline
    if dom.index.by_class.get(CANVAS):
        return dom.shown
    offsets = list(accumulate((len(block.text.encode()) for block in outline.blocks), initial=0))
    is_boilerplate = _boilerplate_boxes(outline, offsets)
    rest = [n for n, block in enumerate(outline.blocks) if not is_boilerplate[block.box.index]]
    kept = [outline.blocks[n] for n in rest]
    is_small = offsets[-1] < _SMALL_PAGE and sum(block.linked > len(block.text) / 2 for block in kept) <= _FEW_LINKS
    if is_small or len(rest) > _MAX_BLOCKS or shells.awaits_content(dom.root, kept):
        return rest
    boxes = [box for box in outline.boxes if not is_boilerplate[box.index] and box.last > box.first]
    styled = sum(box.element.tag not in _PLAIN_TAGS or "class" in box.element.attrib for box in boxes[2:])
    is_text = sum(block.linked for block in kept) < sum(len(block.text) for block in kept) * 0.3
    return rest if styled <= 2 and is_text else None


def _boilerplate_boxes(outline: Outline, offsets: list[int]) -> list[bool]:
    is_boilerplate, in_article = [False], [False]
    for box in outline.boxes[1:]:
        element, above = box.element, box.parent.index if box.parent else 0
        in_article.append(element.tag in ("article", "main") or in_article[above])
        roles = names_of(element)[1] if box.last > box.first and not is_boilerplate[above] else 0
        # A card has a footer too, and page builders call all that they place a widget.
        if (
            roles
            and names_of(element)[0].isdisjoint(("sidebar", "rail"))
            and (in_article[above] or "widget" in names_of(element)[0])
        ):
            roles &= ~_FRAME
        # A wrapper of the whole page may be named for its sidebar, but a cookie notice may be all that a shell has.
        is_minor = offsets[box.last] - offsets[box.first] < offsets[-1] * 0.6
        is_cover = (roles & _OVERLAY and element.tag != "body") or (element.tag == "header" and not in_article[-1])
        is_boilerplate.append(
            is_boilerplate[above]
            or box.hidden
            or element.tag in ("nav", "aside")
            or (element.tag == "footer" and not _is_of_section(box))
            or bool(roles & _BOILERPLATE and is_minor)
            or bool(is_cover and next(element.iter("h1", "article", "main"), None) is None)
        )
    return is_boilerplate


def _is_of_section(footer: Box) -> bool:
    return bool(footer.parent and footer.parent.element.tag in ("section", "article", "li", "blockquote"))
