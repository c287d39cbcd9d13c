"""Chooses the blocks that make up a page's main text."""

from itertools import accumulate

import numpy as np

from agent.reading.html.blocks import Box, Outline
from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.document import Document
from agent.reading.html.features import Description
from agent.reading.html.layout import Numbers
from agent.reading.html.model import ContentModel, shipped_model
from agent.reading.html.second_opinion import trafilatura_votes

_TRIMMINGS = role_mask("navigation", "footer", "aside", "related", "overlay", "promotion", "social")
_SMALL_PAGE = 2500
"""Bytes of text. The model is fitted on real pages, nearly all of which are larger."""
_DOUBTFUL = 0.5
"""Below this expected F1, trafilatura is asked too. It takes as long as all the rest."""
_VOTE = 0.25
_LIFT = 0.3
_FEW_LINKS = 8
_PARAGRAPH = 80
_PLAIN_TAGS = frozenset(
    [
        "article",
        "main",
        "section",
        "header",
        "p",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "ul",
        "ol",
        "li",
        "dl",
        "dt",
        "dd",
        "pre",
        "blockquote",
        "table",
        "thead",
        "tbody",
        "tfoot",
        "tr",
        "td",
        "th",
        "caption",
        "figure",
        "figcaption",
        "hr",
    ]
)
_RUNNING_TEXT = frozenset({"p", "pre", "h2", "h3", "h4", "blockquote"})


def choose(document: Document, model: ContentModel | None = None) -> list[int]:
    """The numbers of the chosen blocks, in order."""
    if not document.outline.blocks:
        return []
    if (plain := _plain_content(document.outline)) is not None:
        return plain
    page = Description(document)
    shown = np.array([not block.box.hidden for block in document.outline.blocks])
    chances = _suit_kind((model or shipped_model()).chances(page), document, page) * shown
    chosen, expected_f1 = _best_cut(chances, page.layout.size)
    if expected_f1 < _DOUBTFUL:
        chances += _VOTE * trafilatura_votes(document) * (1 - chances) * shown
        chosen, _ = _best_cut(chances, page.layout.size)
    return _without_repeats(document.outline, [n for n in _complete(document, chosen) if shown[n]])


def _suit_kind(chances: Numbers, document: Document, page: Description) -> Numbers:
    """The model has seen mostly articles, where cards and other people's posts are beside the point."""
    kinds = document.kinds
    if kinds["listing"] >= kinds["product"] and kinds["article"] < 2:
        chances = np.where(page.in_catalogue & (page.layout.size < 200), chances + _LIFT * (1 - chances), chances)
    if kinds["forum"]:
        for post in document.posts:
            span = slice(post.first, post.last)
            chances[span] += _LIFT * page.prose[span] * (1 - chances[span])
            for n in range(post.first, post.last):
                # What a post quotes from another is not its author's word.
                if _is_quoted(document.outline.blocks[n].box, post.first):
                    chances[n] = 0
    return chances


def _is_quoted(box: Box, post_start: int) -> bool:
    """A quotation with its own attribution. Some forums wrap every post's body in a bare blockquote."""
    while box.parent and box.first > post_start:
        if box.element.tag != "blockquote" and "quote" in names_of(box.element)[0]:
            return True
        box = box.parent
    return False


def _plain_content(outline: Outline) -> list[int] | None:
    """A page that is small, or is bare semantic markup, needs no model: it is all content but its trimmings."""
    sizes = list(accumulate((len(block.text.encode()) for block in outline.blocks), initial=0))
    total = sizes[-1]
    trimmed: list[bool] = []
    in_article: list[bool] = []
    for box in outline.boxes:
        tag, above = box.element.tag, box.parent.index if box.parent else None
        in_article.append(tag in ("article", "main") or (above is not None and in_article[above]))
        # A wrapper of the whole page may be named for its sidebar, but a nav is a nav even if it is all there is.
        by_name = sizes[box.last] - sizes[box.first] < total * 0.6 and bool(names_of(box.element)[1] & _TRIMMINGS)
        by_tag = tag in ("nav", "footer", "aside") or (tag == "header" and not in_article[-1] and _lacks_h1(box))
        trimmed.append(box.hidden or by_name or by_tag or (above is not None and trimmed[above]))
    rest = [n for n, block in enumerate(outline.blocks) if not trimmed[block.box.index]]
    kept = [outline.blocks[n] for n in rest]
    if total < _SMALL_PAGE and sum(block.linked > len(block.text) / 2 for block in kept) <= _FEW_LINKS:
        return rest
    boxes = [box for box in outline.boxes if not trimmed[box.index] and box.last > box.first]
    adorned = sum(box.element.tag not in _PLAIN_TAGS or "class" in box.element.attrib for box in boxes[2:])
    is_text = sum(block.linked for block in kept) < sum(len(block.text) for block in kept) * 0.3
    return rest if adorned <= 2 and is_text else None


def _lacks_h1(box: Box) -> bool:
    return box.element.find(".//h1") is None


def _best_cut(chances: Numbers, sizes: Numbers) -> tuple[list[bool], float]:
    """The likeliest blocks, as many as give the best expected balance of precision and recall."""
    order = np.argsort(-chances)
    gain = np.cumsum((chances * sizes)[order])
    expected_f1 = 2 * gain / (np.cumsum(sizes[order]) + gain[-1])
    return (chances >= chances[order[np.argmax(expected_f1)]]).tolist(), float(expected_f1.max())


def _complete(document: Document, chosen: list[bool]) -> list[int]:
    """Mends what a block-by-block choice can break: a table needs its header, and an argument its middle."""
    blocks = document.outline.blocks
    for box in document.outline.boxes:
        rows = range(box.first, box.last)
        if box.element.tag in ("table", "dl") and len(rows) > 1 and "\t" in blocks[box.last - 1].text:
            is_specification = document.kinds["product"] > 1 and sum(blocks[n].linked > 0 for n in rows) < len(rows) / 3
            if is_specification or sum(chosen[box.first : box.last]) * 4 >= len(rows):
                chosen[box.first : box.last] = [True] * len(rows)
    spans: dict[Box | None, tuple[int, int]] = {}
    for n, block in enumerate(blocks):
        if chosen[n] and block.box.element.tag == "p":
            spans[block.box.parent] = spans.get(block.box.parent, (n, n))[0], n
    for n, block in enumerate(blocks):
        first, last = spans.get(block.box.parent, (0, 0))
        if first < n < last and block.box.element.tag in _RUNNING_TEXT and block.linked < len(block.text) / 2:
            chosen[n] = True
    return [n for n, keep in enumerate(chosen) if keep]


def _without_repeats(outline: Outline, chosen: list[int]) -> list[int]:
    """Pages often hold a paragraph twice, once for each size of screen."""
    firsts: dict[str | int, int] = {}
    for n in chosen:
        block = outline.blocks[n]
        is_paragraph = len(block.text) > _PARAGRAPH and block.box.element.tag not in ("pre", "tr")
        firsts.setdefault(block.text if is_paragraph else n, n)
    return list(firsts.values())
