"""Applies a site rule to a page."""

import copy

from agent.document import Page
from agent.reading.html.blocks import Block, Outline
from agent.reading.html.dom import Dom, visible_outline
from agent.reading.html.metadata import clean_names
from agent.reading.html.posts import PostBlocks, locate_posts
from agent.reading.html.rules import Rule, select, texts
from agent.text import publication_date

_SHORTEST = 40


def read_by_rule(dom: Dom, rule: Rule) -> tuple[Page, list[Block]] | None:
    """The page, with only the details that the rule gives, and its blocks. None if the rule no longer matches."""
    if not select(dom.root, rule.content):
        return None
    # The general path may yet need the page as it was.
    root = copy.deepcopy(dom.root)
    for unwanted in select(root, rule.remove):
        if unwanted.getparent() is not None:
            unwanted.drop_tree()
    outline = visible_outline(root)
    content = set(select(root, rule.content))
    inside: list[bool] = []
    for box in outline.boxes:
        inside.append(box.element in content or bool(box.parent and inside[box.parent.index]))
    chosen = [
        n
        for n, block in enumerate(outline.blocks)
        if not block.box.hidden and (inside[block.box.index] or not content.isdisjoint(block.inline))
    ]
    main = [outline.blocks[n] for n in chosen]
    text = "\n".join(block.text for block in main)
    if len(text.encode()) < _SHORTEST:
        return None
    posts = locate_posts(_posts(outline, rule), outline, chosen)
    page = Page(
        url=dom.url,
        title=next(iter(texts(root, rule.title)), ""),
        text=text,
        kind=rule.kind,
        posts=posts,
        labels=rule.labels,
        authors=[] if rule.post else clean_names(texts(root, rule.author)),
        published=next(map(publication_date, texts(root, rule.date)), None),
    )
    return page, main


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
