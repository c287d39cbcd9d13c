"""What a watch is about."""

from typing import Literal

from pydantic import BaseModel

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

    @property
    def title(self) -> str:
        return self.topic or ", ".join(source.name for source in self.followed)

    @property
    def searches_web(self) -> bool:
        return bool(self.topic) and not self.only_followed

    def identity(self) -> str:
        """Equal for two ways of typing the same subject."""
        parts = [
            " ".join(self.topic.casefold().split()),
            *sorted(f"+{source.name.casefold().rstrip('/')}" for source in self.followed),
            *sorted(f"-{source.name.casefold().rstrip('/')}" for source in self.left_out),
            *sorted(f"-{words.casefold()}" for words in self.left_out_words),
        ]
        return "\n".join([*parts, "only" if self.only_followed else ""])
