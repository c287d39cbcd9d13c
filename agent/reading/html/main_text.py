"""Chooses the blocks that make up a page's main text."""

from collections.abc import Iterator

import numpy as np

from agent.reading.grid import is_figure
from agent.reading.html.blocks import Block, Box
from agent.reading.html.cards import HEADINGS
from agent.reading.html.choice import Choice
from agent.reading.html.cues import names_of
from agent.reading.html.dom import Dom
from agent.reading.html.features import BlockFeatures
from agent.reading.html.layout import Numbers
from agent.reading.html.model import ContentModel, shipped_model
from agent.reading.html.simple_pages import simple_content
from agent.reading.html.trafilatura_votes import trafilatura_votes
from agent.table import YES

_MIN_EXPECTED_F1 = 0.5
"""Below this expected F1, trafilatura is asked too, except on shops' pages. It takes as long as all the rest."""
_TRAFILATURA_WEIGHT = 0.25
_KIND_BONUS = 0.3
_CERTAIN = 0.7
_PARAGRAPH = 80
_ROWS_SAMPLED = 30
_SURELY_A_PRODUCT = 1.5
"""Above this score, plans on a page are what the shop sells beside its product."""
_RUNNING_TEXT = frozenset({"p", "pre", "h2", "h3", "h4", "blockquote"})


def choose(dom: Dom, model: ContentModel | None = None) -> Choice:
    if (plain := simple_content(dom)) is not None:
        # The most "popular" plan is named like a box of teasers.
        flags = [False] * len(dom.outline.blocks)
        cards = (n for n in _rest_of_cards(dom, flags) if not dom.outline.blocks[n].box.hidden)
        return Choice(dom, sorted({*plain, *cards}))
    features = BlockFeatures(dom)
    shown = np.array([not block.box.hidden for block in dom.outline.blocks])
    probabilities = _adjust_for_kind((model or shipped_model()).probabilities(features), dom, features) * shown
    is_doubted = probabilities < _CERTAIN
    chosen, expected_f1 = _best_cut(probabilities, features.layout.size)
    if expected_f1 < _MIN_EXPECTED_F1 and dom.kinds["product"] <= 1:
        probabilities += _TRAFILATURA_WEIGHT * trafilatura_votes(dom) * (1 - probabilities) * shown
        chosen, _ = _best_cut(probabilities, features.layout.size)
    main = [n for n in _fill_gaps(dom, chosen) if shown[n]]
    # A reference may well say the same of two functions.
    main = main if dom.kinds["documentation"] else _without_repeats(dom, main)
    return Choice(dom, main, borderline=[dom.outline.blocks[n].text for n in main if is_doubted[n]])


def _adjust_for_kind(probabilities: Numbers, dom: Dom, features: BlockFeatures) -> Numbers:
    """The model has seen mostly articles, where cards and other people's posts are not content."""
    kinds = dom.kinds
    if kinds["listing"] >= kinds["product"] and kinds["article"] < 2:
        probabilities = np.where(
            features.in_catalogue & (features.layout.size < 200),
            probabilities + _KIND_BONUS * (1 - probabilities),
            probabilities,
        )
    if kinds["forum"]:
        for post in dom.posts:
            span = slice(post.first, post.last)
            probabilities[span] += _KIND_BONUS * features.prose[span] * (1 - probabilities[span])
            for n in range(post.first, post.last):
                # What a post quotes from another is not its author's word.
                if _is_quoted(dom.outline.blocks[n].box, post.first):
                    probabilities[n] = 0
    return probabilities


def _is_quoted(box: Box, post_start: int) -> bool:
    """A quotation with its own attribution. Some forums wrap every post's body in a bare blockquote."""
    while box.parent and box.first > post_start:
        if box.element.tag != "blockquote" and "quote" in names_of(box.element)[0]:
            return True
        box = box.parent
    return False


def _best_cut(probabilities: Numbers, sizes: Numbers) -> tuple[list[bool], float]:
    """The likeliest blocks, as many as give the best expected balance of precision and recall."""
    order = np.argsort(-probabilities)
    gain = np.cumsum((probabilities * sizes)[order])
    expected_f1 = 2 * gain / (np.cumsum(sizes[order]) + gain[-1])
    return (probabilities >= probabilities[order[np.argmax(expected_f1)]]).tolist(), float(expected_f1.max())


def _fill_gaps(dom: Dom, chosen: list[bool]) -> list[int]:
    """Adds what a block-by-block choice can miss."""
    blocks = dom.outline.blocks
    for n in [*_rest_of_tables(dom, chosen), *_rest_of_cards(dom, chosen)]:
        chosen[n] = True
    for n, block in enumerate(blocks[:-1]):
        # Without it, what follows would seem to stand under the heading before.
        if chosen[n + 1] and not chosen[n] and len(block.text) < 2 * _PARAGRAPH:
            is_title = HEADINGS.get(block.box.element.tag, 0) > 1 or block.text.endswith("?")
            is_before_text = blocks[n + 1].linked < len(blocks[n + 1].text) / 2 and not block.in_margin
            chosen[n] = (is_title and block.linked < len(block.text) / 2) or (is_before_text and block.is_opener)
    spans: dict[Box | None, tuple[int, int]] = {}
    for n, block in enumerate(blocks):
        if chosen[n] and block.box.element.tag == "p":
            spans[block.box.parent] = spans.get(block.box.parent, (n, n))[0], n
    for n, block in enumerate(blocks):
        first, last = spans.get(block.box.parent, (0, 0))
        if first < n < last and block.box.element.tag in _RUNNING_TEXT and block.linked < len(block.text) / 2:
            chosen[n] = True
    return [n for n, keep in enumerate(chosen) if keep]


def _rest_of_tables(dom: Dom, chosen: list[bool]) -> Iterator[int]:
    blocks = dom.outline.blocks
    tables: dict[object, list[int]] = {}
    for n, block in enumerate(blocks):
        if block.row:
            tables.setdefault(block.row.table, []).append(n)
    for rows in tables.values():
        is_unlinked = sum(blocks[n].linked > 0 for n in rows) < len(rows) / 3
        is_wanted = dom.kinds["product"] > 1 or _has_values([blocks[n] for n in rows], chosen[max(rows[0] - 1, 0)])
        if len(rows) > 1 and ((is_unlinked and is_wanted) or sum(chosen[n] for n in rows) * 4 >= len(rows)):
            yield from rows


def _has_values(rows: list[Block], follows_text: bool) -> bool:
    """Ticks, or figures that the main text leads up to. The model has seen few such tables."""
    cells = [cell for block in rows[:_ROWS_SAMPLED] if block.row for cell in block.row.cells[1:]]
    return YES in cells or (follows_text and sum(map(is_figure, cells)) * 2 > len(cells))


def _rest_of_cards(dom: Dom, chosen: list[bool]) -> Iterator[int]:
    """All of a plan, and the name and date of any other card of which something was chosen."""
    blocks = dom.outline.blocks
    for cards in dom.cards:
        for box, title in cards.titles.items():
            own = range(box.first, box.last)
            if cards.are_plans and dom.kinds["product"] <= _SURELY_A_PRODUCT and not title.in_margin:
                yield from (n for n in own if blocks[n].linked < len(blocks[n].text) / 2 or blocks[n] is title)
            elif any(chosen[n] for n in own) and (cards.are_priced or not title.linked):
                dateline = cards.datelines[box][0] if cards.datelines else None
                yield from (n for n in own if blocks[n] is title or blocks[n] is dateline)


def _without_repeats(dom: Dom, chosen: list[int]) -> list[int]:
    """Pages often hold a paragraph twice, once for each size of screen."""
    outline = dom.outline
    # Two plans may well have the same feature.
    cards = {
        n: box for found in dom.cards if found.are_plans for box in found.titles for n in range(box.first, box.last)
    }
    firsts: dict[object, int] = {}
    for n in chosen:
        block = outline.blocks[n]
        is_paragraph = len(block.text) > _PARAGRAPH and block.box.element.tag != "pre" and not block.row
        is_echo = n - 1 in firsts and outline.blocks[n - 1].text == block.text and not block.row
        if not is_echo or block.box.element.tag == outline.blocks[n - 1].box.element.tag == "li":
            firsts.setdefault((block.text, cards.get(n)) if is_paragraph else n, n)
    return list(firsts.values())
