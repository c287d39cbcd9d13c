"""What is asked, and within which bounds."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from agent.document import Page
from agent.report import Report

MAX_QUESTION = 4000

Depth = Literal["quick", "standard", "deep"]
Task = Literal["question", "fact_check", "continue", "audit"]
Kind = Literal[
    "question",
    "follow_up",
    "direction",
    "challenge",
    "rewrite",
    "export",
    "recap",
    "recall",
    "fact_check",
    "audit",
    "table_change",
    "watch",
    "watch_change",
    "watch_question",
    "setting",
    "command",
    "pleasantry",
    "chatter",
]


class Intent(BaseModel):
    """What a message asks for. agent/intent/examples.toml has every kind, and the actions of each."""

    kind: Kind
    action: str = ""
    """Which export, which change to a watch, which setting, and so on."""
    about: str = ""
    """Its words for the claim, the topic, the row, the sites or the value."""
    terms: str = ""
    """From a language model: the schedule, the condition or the setting's value, in English."""
    watch: int = 0
    """From a language model: the number of the watch that is meant."""
    sure: bool = True


class Limits(BaseModel):
    """The most that one run may use. Quick and standard research stop sooner where they can."""

    searches: int = Field(12, ge=1)
    steps: int = Field(8, ge=1)
    seconds: float = Field(180, gt=0)
    cost_usd: float = Field(0.50, ge=0)


DEEP_LIMITS = Limits(searches=36, steps=16, seconds=600, cost_usd=2.0)
"""For deep research, in place of each default that was not set."""


class Picture(BaseModel):
    """An attached image or scan, which has no text. `Host.files` gives its bytes."""

    url: str
    title: str


class Request(BaseModel):
    id: str = ""
    question: str
    """For a fact check, the material to check. Addresses in it are read.

    For an audit, the document's address, unless it is among `documents`.
    """
    question_is_private: bool = False
    """The asker did not type it: it was taken or made from private text, and so were `claims`."""
    task: Task = "question"
    """`continue` takes up the last report of `history` where a limit ended it."""
    intent: Intent | None = None
    """What the question asks for, if that is decided already."""
    depth: Depth = "standard"
    limits: Limits = Limits()
    as_of: date | None = None
    timezone: str = "UTC"
    language: str = ""
    """Of Footnote's own words in the report. Empty for the question's, or if that shows none, the thread's."""
    history: list[Report] = []
    """The thread's earlier reports, oldest first."""
    discussion: list[str] = []
    """What people said in the thread. It is private, as `documents` are."""
    private_texts: list[str] = []
    """What an asker that is itself a model was shown earlier. Only the privacy gate reads it."""
    allowed_queries: list[str] = []
    """Held searches that the asker allowed. Their words may be searched for."""
    declined_queries: list[str] = []
    """Held searches that the asker refused, and is not asked about again."""
    reads_internal_hosts: bool = True
    reads_library: bool = True
    """Otherwise the researcher's library is not searched, and earlier reports that quote one are left out."""
    standing_context: str = ""
    documents: list[Page] = []
    """Attached files, already parsed."""
    pictures: list[Picture] = []
    claims: list[str] = []
    """For a fact check, the claims that the asker confirmed; when empty they are split from the question."""
    preferred_domains: list[str] = []
    blocked_domains: list[str] = []
    only_domains: list[str] = []
    """With any, no other site is searched, read or cited. Attachments still count, and a blocked site stays blocked."""
    fresh: bool = False
    """Check every cached page with its site before using it."""
    local_only: bool = False
    """Use the local reasoner even though a model is configured."""


class Comparison(BaseModel):
    subjects: list[str]
    aspects: list[str]
