"""Puts one document inside another: a frame in its page, or an article's next page after the last."""

from agent.document import Group, Page
from agent.table import Merge, Table


def include(page: Page, part: Page, url: str, at: int | None = None) -> None:
    """`at` is where one of the page's blocks begins. By default the part goes at the end."""
    end = len(page.text) + bool(page.text)
    at = end if at is None else min(at, end)
    size = len(part.text) + 1
    _move(page, at, size)
    _move(part := part.model_copy(deep=True), 0, at)
    page.text = "\n".join(filter(None, [page.text[: max(at - 1, 0)], part.text, page.text[at:]]))
    page.blocks = sorted(page.blocks + part.blocks, key=lambda block: block.start)
    page.tables = sorted(page.tables + part.tables, key=lambda table: table.start)
    page.posts = sorted(page.posts + part.posts, key=lambda post: post.start)
    page.left_out = sorted(page.left_out + part.left_out, key=lambda one: one.at)
    page.anchors = sorted(page.anchors + part.anchors)
    page.borderline = page.borderline + part.borderline
    groups = [*page.groups, Group("included", at, at + size - 1, part.title, url=url), *part.groups]
    page.groups = sorted(groups, key=lambda group: (group.start, -group.end))
    page.links = list(dict.fromkeys(page.links + part.links))
    page.labels = list(dict.fromkeys(page.labels + part.labels))


def without_part(page: Page, part: Group) -> Page:
    """A copy without one of the parts that were included."""

    def is_outside(offset: int) -> bool:
        return not part.start <= offset <= part.end

    page = page.model_copy(deep=True)
    page.text = "\n".join(filter(None, [page.text[: max(part.start - 1, 0)], page.text[part.end + 1 :]]))
    page.blocks = [block for block in page.blocks if is_outside(block.start)]
    page.tables = [table for table in page.tables if is_outside(table.start)]
    page.posts = [post for post in page.posts if is_outside(post.start)]
    page.left_out = [one for one in page.left_out if is_outside(one.at)]
    page.anchors = [anchor for anchor in page.anchors if is_outside(anchor.start)]
    page.groups = [group for group in page.groups if is_outside(group.start) or is_outside(group.end)]
    _move(page, part.end, part.start - part.end - 1)
    return page


def _move(page: Page, start: int, by: int) -> None:
    """Every offset from `start` on."""

    def moved(offset: int) -> int:
        return offset + by * (offset >= start)

    page.blocks = [block._replace(start=moved(block.start), end=moved(block.end)) for block in page.blocks]
    page.groups = [group._replace(start=moved(group.start), end=moved(group.end)) for group in page.groups]
    page.tables = [_moved_table(table, by) if table.start >= start else table for table in page.tables]
    page.left_out = [one._replace(at=moved(one.at)) for one in page.left_out]
    page.anchors = [one._replace(start=moved(one.start), end=moved(one.end)) for one in page.anchors]
    for post in page.posts:
        post.start, post.end = moved(post.start), moved(post.end)
    if page.declared.offer:
        page.declared.offer.start = moved(page.declared.offer.start)


def _moved_table(table: Table, by: int) -> Table:
    table.start, table.body, table.end = table.start + by, table.body + by, table.end + by
    table.merges = [Merge(m.start + by, m.end + by, m.last_row_end + by, m.column, m.columns) for m in table.merges]
    table.bands = [(start + by, title) for start, title in table.bands]
    return table
