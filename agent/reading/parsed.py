"""What parsing a document gives."""

from dataclasses import dataclass, field

from agent.document import Page
from agent.reading.errors import ReadError
from agent.text.messages import translatable


@dataclass
class Parsed:
    page: Page | None = None
    moved_to: str | None = None
    """Where the document itself redirects."""
    is_shell: bool = False
    """It has no content until its scripts have run."""
    awaits_script: bool = False
    """It has content, and a script would add more."""
    frames: list[tuple[str, int]] = field(default_factory=list)
    """The documents that it shows within itself, each with its place in the text."""
    next_page: str | None = None

    def require_page(self) -> Page:
        if self.page is None or not self.page.text.strip():
            raise ReadError("empty", translatable("the page has no text"))
        return self.page
