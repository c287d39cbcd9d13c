"""What a watch keeps of a page from one check to the next."""

from pydantic import BaseModel

from agent.document import Page


class Snapshot(BaseModel):
    """A followed page, as it was at the last delivered check."""

    page: Page | None = None
    passing: list[str] = []
    """Texts that came and went between two reads a moment apart."""
    lines: list[str] = []
    """Earlier versions stored these in place of the page."""
    whole: bool = False
    """Whether `lines` are known to reach the page's end."""


def snapshot_of(page: Page, passing: list[str]) -> Snapshot:
    shown = [one for one in page.left_out if not one.hidden]
    kept = page.model_copy(
        update={"links": [], "anchors": [], "posts": [], "authors": [], "borderline": [], "left_out": shown}
    )
    return Snapshot(page=kept, passing=passing)
