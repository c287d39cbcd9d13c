"""All that a run knows. It changes only through its own methods, and only between steps, so that a replay agrees."""

from collections.abc import Sequence
from datetime import date, datetime

from pydantic import BaseModel

from agent.document import Page
from agent.evidence.reliability import overridden_rating
from agent.evidence.wording import labelled
from agent.intent.situation import doubted_answer, last_answer
from agent.llm.metering import Spend
from agent.passage import QUOTABLE, Passage
from agent.report import Evidence, Report, StopReason, Unread, Usage
from agent.request import Comparison, Intent, Limits, Request
from agent.research.actions import Action, Decision, Observation, Outcome, Part, Read, Result, Round, Search
from agent.research.allowed_sites import refusal_of
from agent.text import canonical_address, on_site

MAX_PLAN_ITEMS = 8
USUAL_WINDOW = 200_000
_OVERRIDING_ENDINGS: dict[StopReason | None, int] = {
    "search_failed": 1,
    "time_limit": 2,
    "budget_spent": 3,
    "stopped": 4,
}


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
    has_library: bool = False
    """The team's library is searched beside the web."""
    reasoner: str = "local"
    window: int = USUAL_WINDOW
    """The most tokens that a conversation with the model may hold."""
    plan: list[str] = []
    parts: dict[str, Part] = {}
    """The plan of deep research, by question."""
    rounds: list[Round] = []
    pages: dict[str, Page] = {}
    earlier_excerpts: dict[str, Page] = {}
    """Excerpts that earlier answers in the thread quoted."""
    earlier_code: dict[int, str] = {}
    """The blocks of code that they showed, by passage."""
    passages: list[Passage] = []
    by_goal: dict[str, list[int]] = {}
    addresses: dict[str, str] = {}
    """What a person, a search result or a page gave, by canonical address. No other may be opened."""
    user_addresses: list[str] = []
    """Those of the addresses that a person gave."""
    material: list[Page] = []
    """What a fact check examines, and so may not cite."""
    claims: list[str] = []
    comparison: Comparison | None = None
    searched: list[str] = []
    steering: list[str] = []
    steering_seen: int = 0
    """How many of the steering messages had arrived when the reasoner last began to decide."""
    notes: list[str] = []
    usage: Usage = Usage()
    _ending: StopReason | None = None
    _by_text: dict[tuple[str, str], list[Passage]] = {}
    _added: list[Passage] | None = None

    @property
    def added(self) -> list[Passage]:
        """To a sketch, in order, whether it had them or not."""
        return self._added or []

    @property
    def ending(self) -> StopReason | None:
        """Once it is set, by `end`, no more actions are taken."""
        return self._ending

    @property
    def intent(self) -> Intent:
        return self.request.intent or Intent(kind="question")

    @property
    def challenged(self) -> Report | None:
        """The answer that the asker doubts, and that this run researches again."""
        return doubted_answer(self.request.history) if self.intent.kind == "challenge" else None

    @property
    def retells(self) -> bool:
        """Whether the asker wants what the thread holds in another form, which needs no search."""
        return self.intent.kind in ("rewrite", "recap", "recall") and last_answer(self.request.history) is not None

    @property
    def today(self) -> date:
        return self.request.as_of or self.now.date()

    @property
    def asked(self) -> list[str]:
        """What the asker has said in the thread, and the day: figures that an answer need not find on a page."""
        earlier = [report.question for report in self.request.history if not report.posted_on]
        said = [
            *earlier,
            *([self.request.question] if self.challenged else []),
            self.question,
            *self.steering,
            self.request.standing_context,
        ]
        return [*filter(None, said), f"(on {self.today})"]

    @property
    def searches_left(self) -> int:
        return max(0, self.limits.searches - self.usage.searches)

    @property
    def results(self) -> list[Result]:
        return [result for round_ in self.rounds for result in round_.results]

    @property
    def all_pages(self) -> list[Page]:
        return list((self.earlier_excerpts | self.pages).values())

    @property
    def unread(self) -> list[Unread]:
        failed = {entry.url: entry for result in self.results for entry in result.unread}
        return [entry for url, entry in failed.items() if url not in self.pages]

    def put_off_for(self, goal: str) -> list[str]:
        """Results for the goal that need the browser, and that nothing has tried it on since."""
        tried = {*self.pages, *(entry.url for entry in self.unread)}
        tried |= {result.action.url for result in self.results if isinstance(result.action, Read)}
        urls = (url for result in self.results_for(goal) for url in result.put_off)
        return [url for url in dict.fromkeys(urls) if url not in tried]

    @property
    def held(self) -> list[Action]:
        return [result.action for result in self.results if result.withheld]

    @property
    def begun_comparison(self) -> Comparison | None:
        """The comparison, once a reasoner has taken it up in this run."""
        return self.comparison if any(round_.decision.comparison for round_ in self.rounds) else None

    def page(self, url: str) -> Page | None:
        return self.pages.get(url) or self.earlier_excerpts.get(url)

    def is_private(self, url: str) -> bool:
        return (page := self.page(url)) is not None and page.private

    def is_blocked(self, url: str) -> bool:
        """By name, or by not being among the sites that the request is held to."""
        return refusal_of(url, self.request) is not None

    def is_preferred(self, url: str) -> bool:
        return any(on_site(url, site) for site in self.request.preferred_domains)

    def passage(self, number: int) -> Passage:
        return self.passages[number - 1]

    def has_passage(self, number: int) -> bool:
        return 1 <= number <= len(self.passages)

    def any_picture(self, numbers: list[int]) -> bool:
        return any(self.passage(number).kind == "seen" for number in numbers)

    def passages_for(self, goal: str) -> list[Passage]:
        """Best first. A goal that nothing was ranked for, as after a change of reasoner, gets every passage."""
        numbers = self.by_goal.get(goal)
        found = [p for p in self.passages if p.kind in QUOTABLE] if numbers is None else map(self.passage, numbers)
        return sorted(found, key=lambda passage: -passage.score)

    def results_for(self, goal: str) -> list[Result]:
        """A library that had nothing for the goal is no sign that it was researched."""
        results = [result for result in self.results if goal in result.action.goals and result.was_run]
        return [r for r in results if r.covered or not (isinstance(r.action, Search) and r.action.in_library)]

    def searches(self, source: str | None = None) -> list[tuple[Search, Result]]:
        """Every search that was proposed, of one source or of all but the library, with what came of it."""
        searches = [(result.action, result) for result in self.results if isinstance(result.action, Search)]
        return [
            (search, result)
            for search, result in searches
            if search.source == source or not (source or search.in_library)
        ]

    def searches_for(self, goal: str) -> list[Search]:
        return [search for search, result in self.searches() if goal in search.goals and result.was_run]

    def end(self, reason: StopReason) -> None:
        """The first reason stands, unless a later one ranks higher in `_OVERRIDING_ENDINGS`."""
        if not self._ending or _OVERRIDING_ENDINGS.get(reason, 0) > _OVERRIDING_ENDINGS.get(self._ending, 0):
            self._ending = reason

    def begin_decision(self, reasoner: str) -> None:
        self.reasoner, self.steering_seen = reasoner, len(self.steering)

    def add_round(self, decision: Decision, part: str = "") -> None:
        self.plan = list(dict.fromkeys(self.plan + decision.plan))[:MAX_PLAN_ITEMS]
        self.comparison = decision.comparison or self.comparison
        self.rounds.append(Round(decision=decision, part=part))
        for passage in decision.quoted:
            self.add_passage(passage)

    def sketch(self) -> "State":
        """A copy to which a reasoner may add passages, to learn the numbers that they will get."""
        copy = self.model_copy(update={"passages": [passage.model_copy() for passage in self.passages]})
        copy._added = []
        copy._by_text = {key: [copy.passage(p.number) for p in alike] for key, alike in self._by_text.items()}
        return copy

    def add_note(self, note: str) -> None:
        self.notes.append(note)

    def count_step(self) -> None:
        self.usage.steps += 1

    def count_search(self, search: Search, part: str = "") -> None:
        if part:
            self.parts[part].searches_left -= 1
        self.usage.searches += 1
        self.searched.append(str(search))

    def advance(self, seconds: float, now: datetime, steering: list[str], spends: Sequence[Spend]) -> None:
        """After a step. Time is the sum of the steps, so that a restart's downtime is not held against the run."""
        self.usage.seconds += seconds
        self.now, self.steering = now.astimezone(self.now.tzinfo), steering
        for spend in spends:
            spend.add_to(self.usage)

    def set_material(self, material: list[Page], claims: list[str]) -> None:
        self.material, self.claims = material, claims

    def add_documents(self, documents: list[Page]) -> None:
        self.pages |= {page.url: page for page in documents}
        self.add_addresses(*(url for page in documents for url in [page.url, *page.links]))

    def add_user_addresses(self, *urls: str) -> None:
        self.user_addresses += urls
        self.add_addresses(*urls)

    def add_addresses(self, *urls: str) -> None:
        for url in urls:
            self.addresses.setdefault(canonical_address(url), url)

    def add_passage(self, passage: Passage) -> int:
        """Gives its number. A passage that the run already has keeps its number and its better score."""
        if self._added is not None:
            self._added.append(passage)
        alike = self._by_text.setdefault((passage.url, passage.text), [])
        for known in alike:
            # The same row may stand under two plans' headings, or in two tables. An old report's quote has neither.
            if known.heading in (passage.heading, "") and (not known.rows or labelled(known) == labelled(passage)):
                known.heading, known.rows = passage.heading, passage.rows
                known.start, known.page_number = passage.start, passage.page_number
                known.score = max(known.score, passage.score)
                return known.number
        self.passages.append(passage.model_copy(update={"number": len(self.passages) + 1}))
        alike.append(self.passages[-1])
        return len(self.passages)

    def number_of(self, row: Evidence) -> int | None:
        """The passage that an earlier report's row has become."""
        alike = self._by_text.get((row.url, row.quote), [])
        return next((known.number for known in alike if row.heading in (known.heading, "")), None)

    def set_origins(self, origins: list[int]) -> None:
        for passage, origin in zip(self.passages, origins, strict=True):
            passage.origin = origin

    def set_overridden(self, labels: list[str]) -> None:
        for passage, label in zip(self.passages, labels, strict=False):
            if label and label not in passage.rating.labels:
                passage.rating = overridden_rating(passage.rating, label)

    def add_result(self, action: Action, outcome: Observation | Result) -> None:
        """To the current round. A refusal is a result already."""
        self.rounds[-1].results.append(outcome if isinstance(outcome, Result) else self._store(action, outcome))

    def _store(self, action: Action, seen: Observation) -> Result:
        self.add_addresses(*(hit.url for hit in seen.hits))
        for page in seen.pages:
            self.pages.setdefault(page.url, page)
            self.add_addresses(page.url, *page.links)
        self.usage.pages = len(self.pages)
        known = len(self.passages)
        marks = [(passage.start, self.add_passage(passage)) for passage in seen.in_view]
        numbers = [number for _, number in marks]
        for goal, passages in seen.passages.items():
            ranked = [self.add_passage(passage) for passage in passages]
            self.by_goal[goal] = list(dict.fromkeys(self.by_goal.get(goal, []) + ranked))
            numbers += ranked
        numbers = list(dict.fromkeys(numbers))
        shared = {name: getattr(seen, name) for name in Outcome.model_fields}
        new = [number for number in numbers if number > known]
        return Result(action=action, passages=numbers, new_passages=new, marks=marks, **shared)
