"""What a reasoner may propose, and what comes of it."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from agent.document import Page
from agent.evidence.computing.query import TableQuery
from agent.failure import Failure, GaveUp
from agent.passage import Passage
from agent.report import Unread
from agent.request import Comparison
from agent.research.draft import Draft
from agent.sources.query import Hit

OVERVIEW = "What is this about?"
"""As the goal of a Read, it gives the page from its beginning."""
LIBRARY_SOURCE = "library"


class _Action(BaseModel):
    goals: list[str] = []
    """Questions to rank the pages' passages for. With none, pages are read but not ranked."""
    passages: int = 8
    """How many passages to keep for each goal."""
    call_id: str = ""
    """The model's tool call that asked for this."""


class Search(_Action):
    kind: Literal["search"] = "search"
    query: str
    source: str = "web"
    since: date | None = None
    sites: list[str] = []
    excluded_sites: list[str] = []
    pages: int = 10
    """How many of the results to fetch. Those that come with their text are always taken."""
    most: int | None = None
    """How many results to ask a source of papers for, in place of its usual few."""
    skip: list[str] = []
    """Canonical addresses of results to leave unread."""
    fresh: bool = False
    cross_check: bool = False
    """It seeks a second source for an answer that stands without it."""
    whole_below: int = 0
    """A page with fewer characters comes whole, if any of it is chosen."""

    @property
    def in_library(self) -> bool:
        return self.source == LIBRARY_SOURCE

    def __str__(self) -> str:
        source = "" if self.source == "web" else f"{self.source}: "
        filters = [f"site:{site}" for site in self.sites] + [f"-site:{site}" for site in self.excluded_sites]
        return " ".join([source + self.query, *filters, *([f"since:{self.since}"] if self.since else [])])


class Read(_Action):
    """Reading a page again gives passages of it that were not shown before."""

    kind: Literal["read"] = "read"
    url: str
    fresh: bool = False
    room: int = 0
    """Bytes. With any, the page is also opened for a model: whole if it fits, and otherwise as an outline."""
    part: str = ""
    """What to open of it: a section, a table or pages."""
    phrases: list[str] = []
    """Words to find on it exactly."""

    def __str__(self) -> str:
        return f"{self.url}, {self.part}" if self.part else self.url


class Look(_Action):
    """See a web page, a page of a PDF or an image."""

    kind: Literal["look"] = "look"
    url: str
    page: int = 1

    def __str__(self) -> str:
        return f"{self.url}, page {self.page}" if self.page > 1 else self.url


class Compute(_Action):
    kind: Literal["compute"] = "compute"
    url: str
    query: TableQuery

    def __str__(self) -> str:
        return f"{self.url}, table {self.query.table}"


Action = Annotated[Search | Read | Look | Compute, Field(discriminator="kind")]


class Decision(BaseModel):
    """Actions to take, or a draft to finish with. With neither and no `reply_errors`, the reasoner is done."""

    model_config = ConfigDict(populate_by_name=True)

    thought: str = ""
    reflection: str = ""
    """What the reasoner made of the last round."""
    plan: list[str] = []
    actions: list[Action] = []
    comparison: Comparison | None = None
    parts: list[str] = []
    """The plan of deep research: questions to research side by side."""
    draft: Draft | None = None
    quoted: list[Passage] = []
    """What the local reasoner cut for its draft from pages already read. Adding them in order gives their numbers."""
    gave_up: GaveUp | None = None
    reply_errors: dict[str, str] = Field(default={}, alias="complaints")
    """What was wrong with the model's reply, by tool call, or by "" for the whole. Checkpoints use the alias."""
    last_affordable: bool = False
    """The cost limit leaves no room for another round."""
    transcript: list[dict[str, Any]] = []
    """The messages that this decision added to the model's conversation."""
    begins_anew: bool = False
    """The conversation had outgrown its room, so `transcript` begins another from a digest of it."""
    shown: list[int] = []
    """The passages in its messages."""
    preamble: dict[str, Any] | None = None
    """The system prompt and tools, kept from the first call: the API rejects a change, even after an upgrade."""


class View(BaseModel):
    """What a model is shown of a page that it opened."""

    start: int
    end: int
    rest: str = ""
    """Tells it what it asked for and was not shown, and how to get that."""


class Outcome(BaseModel):
    failure: Failure | None = None
    hits: list[Hit] = []
    covered: list[str] = []
    """Addresses of all pages that the action had text for."""
    unread: list[Unread] = []
    put_off: list[str] = []
    """Results that need the browser, and promised less than what was read without it."""
    image: str = ""
    """A PNG or JPEG in base64."""
    view: View | None = None
    note: str = ""
    """For a model: how much of what it asked for this is. That of a search of the library is for the reader too."""


class Observation(Outcome):
    """What a tool brought back, before the state has numbered its passages."""

    pages: list[Page] = []
    """Only those that the run did not have yet."""
    passages: dict[str, list[Passage]] = {}
    in_view: list[Passage] = []


class Result(Outcome):
    action: Action
    passages: list[int] = []
    new_passages: list[int] = []
    marks: list[tuple[int, int]] = []
    """Where each passage of the view begins, and its number."""
    withheld: list[str] = []
    """The private details for which a search was not sent."""

    @property
    def hit_a_limit(self) -> bool:
        return self.failure is not None and self.failure.kind == "limit_reached"

    @property
    def was_run(self) -> bool:
        return self.failure is None or self.failure.kind not in ("limit_reached", "repeated", "private")


class Part(BaseModel):
    """One question of deep research, which is followed in a conversation of its own."""

    searches_left: int = 0
    rounds_left: int = 4
    findings: Draft | None = None
    failure: str = ""

    @property
    def is_done(self) -> bool:
        return bool(self.findings or self.failure)


class Round(BaseModel):
    decision: Decision
    part: str = ""
    """The part of deep research that it belongs to, if any."""
    results: list[Result] = []
    feedback: list[str] = []
    """Why the round's draft was not accepted yet."""
