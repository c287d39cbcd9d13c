"""What a watch is about."""

from typing import Literal

from pydantic import BaseModel

from agent.digests.figures.condition import Condition
from agent.text import terms

MAX_TOPIC = 300
MAX_FOLLOWED = 10


class Followed(BaseModel):
    kind: Literal["address", "site", "repository"]
    """An address turns out to be a feed or a page when it is read."""
    name: str
    """A URL, a host name, or `owner/name` on GitHub."""


class Subject(BaseModel):
    topic: str = ""
    """Empty when all that the followed sources publish is wanted."""
    followed: list[Followed] = []
    only_followed: bool = False
    left_out: list[Followed] = []
    left_out_words: list[str] = []
    papers_only: bool = False
    focus: str = ""
    """Of the topic's news, only that about this: "funding"."""
    unlike: list[str] = []
    """Headlines of stories that people wanted less of."""
    condition: Condition | None = None
    """With one, a figure is watched in place of news."""
    deep: bool = False
    """Each check is a deep report."""
    audit: bool = False
    """A document's claims are checked against their sources: the followed address's, or those that were audited."""
    rows: list[str] = []
    columns: list[str] = []
    """Of a watched comparison. Empty for all."""

    @property
    def title(self) -> str:
        return self.topic or ", ".join(source.name for source in self.followed)

    @property
    def searches_web(self) -> bool:
        return bool(self.topic) and not self.only_followed

    @property
    def addresses(self) -> list[str]:
        return [source.name for source in self.followed if source.kind == "address"]

    @property
    def sites(self) -> list[str]:
        return [source.name for source in self.followed if source.kind == "site"]

    @property
    def unwanted_sites(self) -> list[str]:
        return [f"github.com/{one.name}" if one.kind == "repository" else one.name for one in self.left_out]

    def is_same(self, other: "Subject") -> bool:
        """Whether both are about one thing, however each narrows it. Two plans' prices on one page are two things."""
        topics = [
            (" ".join(one.topic.casefold().split()), one.papers_only, one.deep, one.audit) for one in (self, other)
        ]
        own, others = ({source.name.casefold().rstrip("/") for source in one.followed} for one in (self, other))
        named, also = (set(terms(one.condition.figure if one.condition else "")) for one in (self, other))
        has_same_sources = own == others or bool(self.topic and not (own and others))
        return topics[0] == topics[1] and has_same_sources and (named <= also or also <= named)
