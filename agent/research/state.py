"""All that a run knows: plain data, changed only between steps."""

from datetime import date, datetime

from pydantic import BaseModel

from agent.document import Page
from agent.passage import Passage
from agent.report import StopReason, Unread, Usage
from agent.request import Comparison, Limits, Request
from agent.research.actions import Action, Observation, Result, Round, Search
from agent.text.addresses import canonical_address


class State(BaseModel):
    request: Request
    question: str
    """The request's question, or for `continue` the one that it takes up."""
    question_is_private: bool = False
    limits: Limits
    """The request's limits, narrowed by its depth."""
    now: datetime
    in_folder: bool = False
    """A folder of documents stands in for the web."""
    reasoner: str = "local"
    plan: list[str] = []
    rounds: list[Round] = []
    pages: dict[str, Page] = {}
    recalled: dict[str, Page] = {}
    """Excerpts that earlier answers in the thread quoted."""
    passages: list[Passage] = []
    by_goal: dict[str, list[int]] = {}
    addresses: dict[str, str] = {}
    """What a person, a search result or a page gave, by canonical address. No other may be opened."""
    named: list[str] = []
    """Those of the addresses that a person gave."""
    material: list[Page] = []
    """What a fact check examines, and so may not cite."""
    claims: list[str] = []
    comparison: Comparison | None = None
    searched: list[str] = []
    steering: list[str] = []
    steering_heard: int = 0
    """How many of those messages the reasoner had before it when it last decided."""
    notes: list[str] = []
    usage: Usage = Usage()
    ending: StopReason | None = None
    """Once set, no more actions are taken."""

    @property
    def today(self) -> date:
        return self.request.as_of or self.now.date()

    @property
    def searches_left(self) -> int:
        return max(0, self.limits.searches - self.usage.searches)

    @property
    def results(self) -> list[Result]:
        return [result for round_ in self.rounds for result in round_.results]

    @property
    def all_pages(self) -> list[Page]:
        return list((self.recalled | self.pages).values())

    @property
    def unread(self) -> list[Unread]:
        failed = {entry.url: entry for result in self.results for entry in result.unread}
        return [entry for url, entry in failed.items() if url not in self.pages]

    @property
    def held(self) -> list[Action]:
        return [result.action for result in self.results if result.withheld]

    def is_private(self, url: str) -> bool:
        page = self.pages.get(url) or self.recalled.get(url)
        return page is not None and page.private

    def passage(self, number: int) -> Passage:
        return self.passages[number - 1]

    def holds_passage(self, number: int) -> bool:
        return 1 <= number <= len(self.passages)

    def passages_for(self, goal: str) -> list[Passage]:
        """Best first. A goal that nothing was ranked for, as after a change of reasoner, gets every passage."""
        numbers = self.by_goal.get(goal)
        found = [p for p in self.passages if p.kind != "seen"] if numbers is None else map(self.passage, numbers)
        return sorted(found, key=lambda passage: -passage.score)

    def results_for(self, goal: str) -> list[Result]:
        return [result for result in self.results if goal in result.action.goals and result.was_run]

    def searches_for(self, goal: str) -> list[Result]:
        return [result for result in self.results_for(goal) if isinstance(result.action, Search)]

    def allow(self, *urls: str) -> None:
        """For addresses that a person gave."""
        self.named += urls
        self.learn(*urls)

    def learn(self, *urls: str) -> None:
        for url in urls:
            self.addresses.setdefault(canonical_address(url), url)

    def number(self, passage: Passage) -> int:
        """The passage's number; it is added if it is new."""
        for known in self.passages:
            if (known.url, known.text) == (passage.url, passage.text):
                known.score = max(known.score, passage.score)
                return known.number
        self.passages.append(passage.model_copy(update={"number": len(self.passages) + 1}))
        return len(self.passages)

    def take_in(self, action: Action, seen: Observation) -> Result:
        self.learn(*(hit.url for hit in seen.hits))
        for page in seen.pages:
            self.pages.setdefault(page.url, page)
            self.learn(page.url, *page.links)
        self.usage.pages = len(self.pages)
        held, numbers = len(self.passages), []
        for goal, passages in seen.passages.items():
            ranked = [self.number(passage) for passage in passages]
            self.by_goal[goal] = list(dict.fromkeys(self.by_goal.get(goal, []) + ranked))
            numbers += ranked
        numbers = list(dict.fromkeys(numbers))
        return Result(
            action=action,
            failure=seen.failure,
            hits=seen.hits,
            covered=seen.covered,
            passages=numbers,
            new_passages=[number for number in numbers if number > held],
            unread=seen.unread,
            image=seen.image,
        )
