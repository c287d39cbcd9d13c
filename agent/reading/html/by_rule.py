"""Applies a site rule to a page."""

import copy

from agent.reading.html.blocks import Outline
from agent.reading.html.choice import Choice
from agent.reading.html.dom import Dom
from agent.reading.html.metadata import clean_names
from agent.reading.html.posts import PostBlocks
from agent.reading.html.rules import Rule, select, texts
from agent.reading.html.view import View
from agent.text import publication_date

_SHORTEST = 40


def choose_by_rule(dom: Dom, rule: Rule) -> Choice | None:
    """None if the rule no longer matches."""
    if not select(dom.root, rule.content):
        return None
    # The general path may yet need the page as it was.
    root = copy.deepcopy(dom.root)
    for unwanted in select(root, rule.remove):
        if unwanted.getparent() is not None:
            unwanted.drop_tree()
    view = View(root, dom.styles)
    outline = view.outline
    content = set(select(root, rule.content))
    inside: list[bool] = []
    for box in outline.boxes:
        inside.append(box.element in content or bool(box.parent and inside[box.parent.index]))
    chosen = [
        n
        for n, block in enumerate(outline.blocks)
        if not block.box.hidden and (inside[block.box.index] or not content.isdisjoint(block.inline))
    ]
    if sum(len(outline.blocks[n].text.encode()) + 1 for n in chosen) <= _SHORTEST:
        return None
    return Choice(
        view,
        chosen,
        kind=rule.kind,
        posts=_posts(outline, rule),
        title=next(iter(texts(root, rule.title)), ""),
        authors=[] if rule.post else clean_names(texts(root, rule.author)),
        published=next(map(publication_date, texts(root, rule.date)), None),
        labels=rule.labels,
    )


def _posts(outline: Outline, rule: Rule) -> list[PostBlocks]:
    elements = set(select(outline.boxes[0].element, rule.post))
    boxes = [box for box in outline.boxes if box.element in elements]
    posts = []
    for box, following in zip(boxes, [*boxes[1:], None], strict=False):
        if authors := texts(box.element, rule.author):
            last = min(box.last, following.first) if following else box.last  # replies may be nested in their parent
            published = next(map(publication_date, texts(box.element, rule.date)), None)
            posts.append(PostBlocks(box.first, last, authors[0], box.first, published))
    return posts
