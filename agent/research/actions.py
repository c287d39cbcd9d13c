"""What a reasoner may propose, and what comes of it."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from agent.document import Page
from agent.failure import Failure, GaveUp
from agent.passage import Passage
from agent.report import Unread
from agent.request import Comparison
from agent.research.draft import Draft
from agent.sources.query import Hit

OVERVIEW = "What is this about?"
"""As the goal of a Read, it gives the page from its beginning."""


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
    skip: list[str] = []
    """Canonical addresses of results to leave unread."""
    fresh: bool = False
    cross_check: bool = False
    """It seeks a second source for an answer that stands without it."""

    def __str__(self) -> str:
        source = "" if self.source == "web" else f"{self.source}: "
        filters = [f"site:{site}" for site in self.sites] + [f"-site:{site}" for site in self.excluded_sites]
        return " ".join([source + self.query, *filters, *([f"since:{self.since}"] if self.since else [])])


class Read(_Action):
    """Reading a page again gives passages of it that were not shown before."""

    kind: Literal["read"] = "read"
    url: str
    fresh: bool = False

    def __str__(self) -> str:
        return self.url


class Look(_Action):
    """Take a screenshot."""

    kind: Literal["look"] = "look"
    url: str

    def __str__(self) -> str:
        return self.url


Action = Annotated[Search | Read | Look, Field(discriminator="kind")]


class Decision(BaseModel):
    """Actions to take, or a draft to finish with. With neither and no `reply_errors`, the reasoner is done."""

    model_config = ConfigDict(populate_by_name=True)

    thought: str = ""
    reflection: str = ""
    """What the reasoner made of the last round."""
    plan: list[str] = []
    actions: list[Action] = []
    comparison: Comparison | None = None
    draft: Draft | None = None
    gave_up: GaveUp | None = None
    reply_errors: dict[str, str] = Field(default={}, alias="complaints")
    """What was wrong with the model's reply, by tool call, or by "" for the whole. Checkpoints use the alias."""
    last_affordable: bool = False
    """The cost limit leaves no room for another round."""
    transcript: list[dict[str, Any]] = []
    """The messages that this decision added to the model's conversation."""
    preamble: dict[str, Any] | None = None
    """The system prompt and tools, kept from the first call: the API rejects a change, even after an upgrade."""


class Outcome(BaseModel):
    failure: Failure | None = None
    hits: list[Hit] = []
    covered: list[str] = []
    """Addresses of all pages that the action had text for."""
    unread: list[Unread] = []
    put_off: list[str] = []
    """Results that need the browser, and promised less than what was read without it."""
    image: str = ""
    """A PNG in base64."""


class Observation(Outcome):
    """What a tool brought back, before the state has numbered its passages."""

    pages: list[Page] = []
    """Only those that the run did not have yet."""
    passages: dict[str, list[Passage]] = {}


class Result(Outcome):
    action: Action
    passages: list[int] = []
    new_passages: list[int] = []
    withheld: list[str] = []
    """The private details for which a search was not sent."""

    @property
    def hit_a_limit(self) -> bool:
        return self.failure is not None and self.failure.kind == "limit_reached"

    @property
    def was_run(self) -> bool:
        return self.failure is None or self.failure.kind not in ("limit_reached", "repeated", "private")


class Round(BaseModel):
    decision: Decision
    results: list[Result] = []
    feedback: list[str] = []
    """Why the round's draft was not accepted yet."""
