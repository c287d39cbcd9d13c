"""One statement of a document. Watches store it, so its fields may only be added to."""

from dataclasses import dataclass, field

from agent.audit.marks import Mark


@dataclass(eq=False)
class Claim:
    text: str
    """The document's words, without their citations. A cell's come after its row's and column's names."""
    start: int
    end: int
    wording: str = ""
    """A tick or a cross as a sentence, for the local models."""
    place: list[str] = field(default_factory=list)
    """The headings and the lead-in above it."""
    before: str = ""
    """The sentence before it, in which its "it" may be named."""
    cites: list[Mark] = field(default_factory=list)
    nearby: list[str] = field(default_factory=list)
    """If it cites nothing: sources of the same paragraph or section, which may be meant for it too."""
    is_fact: bool = True
    """By the local classifier. An opinion or a piece of advice is not checked."""

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(mark.url for mark in self.cites if mark.url))

    @property
    def sources(self) -> list[str]:
        return self.urls if self.cites else self.nearby
