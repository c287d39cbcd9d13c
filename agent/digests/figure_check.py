"""One check of a watched figure: read its page or search for it, find it, and tell what its condition asks for."""

import asyncio
from dataclasses import dataclass, field

from pydantic import BaseModel

from agent.digests.citing import evidence_row, passage_between
from agent.digests.digest import Digest, Story, WatchMemory
from agent.digests.figures import wording
from agent.digests.figures.asking import ask_which
from agent.digests.figures.choosing import Sought, choose_among, choose_on, is_forecast, stated_on
from agent.digests.figures.condition import Condition
from agent.digests.figures.following import comparable, follow, keys_of, product_of
from agent.digests.figures.memory import FigureMemory, Reading, Track, chart_of
from agent.digests.figures.sightings import Sighting, sightings_on
from agent.digests.gaps import note_gaps
from agent.digests.subject import Subject
from agent.document import Page
from agent.host import Host
from agent.llm.chat import ModelError
from agent.llm.metering import Meter
from agent.reasoners.local.searching import routed
from agent.request import Request
from agent.research.actions import Action, Decision, Read, Search
from agent.research.active_run import ActiveRun
from agent.research.loop import run_loop
from agent.research.state import State
from agent.researcher import Researcher
from agent.text import addresses_in, canonical_address, domain_of, without_addresses
from agent.text.messages import translate

MOST_TRACKS = 12
MOST_ANSWER_PAGES = 3
MOST_EXAMPLES = 5
MODEL_SECONDS = 60


class _Findings(BaseModel):
    memory: FigureMemory
    stories: list[Story] = []
    gaps: list[str] = []
    notes: list[str] = []
    is_unread: bool = False
    """The figure's page could not be read, and no other gave it."""
    reasoner: str = "local"


@dataclass
class _OneRound:
    actions: list[Action]
    name: str = "local"

    async def decide(self, state: State, meter: Meter) -> Decision:
        if state.rounds or state.ending:
            return Decision()
        return Decision(thought=translate("Look for the figure's present value."), actions=self.actions)


async def check_figure(
    researcher: Researcher, subject: Subject, memory: WatchMemory, request: Request, host: Host
) -> Digest:
    assert subject.condition
    words = without_addresses(f"{subject.topic} {subject.condition.figure}")
    given = subject.addresses or addresses_in(subject.topic)[:1]
    changes = {"question": words, "blocked_domains": [*request.blocked_domains, *subject.unwanted_sites]}
    run = await researcher.start_run(request.model_copy(update=changes), host)
    state, known = run.state, memory.figures
    sought = Sought(words, subject.condition, state.today)
    is_current = known.words == words and (not given or known.url in given) and not state.is_blocked(known.url)
    dimensions = [track.place.dimension for track in known.tracks]
    is_current &= bool(dimensions) and all(subject.condition.sought.admits(one) for one in dimensions if any(one))

    required: dict[str, Action] = {
        url: Read(url=url, fresh=True) for url in given or [known.url] * (is_current and not known.is_data)
    }
    quoted = [row.url for row in memory.answer.evidence] if memory.answer and not (given or is_current) else []
    extra: list[Action] = [Read(url=url, fresh=True) for url in list(dict.fromkeys(quoted))[:MOST_ANSWER_PAGES]]
    if not given:
        search = Search(query=words or subject.title, goals=[words or subject.title], fresh=True)
        required |= {site: search.model_copy(update={"sites": [site]}) for site in subject.sites}
        if subject.searches_web:
            required["the web"] = search
            extra += routed(state, search.query, search.goals, run.tools.sources)
    state.add_user_addresses(*given)
    state.add_addresses(*quoted, *filter(None, [known.url]))
    await run_loop(run, _OneRound([*required.values(), *extra]))

    digest = Digest(title=subject.title, since=state.today, day=state.today, notebook=memory.model_copy())
    note_gaps(digest, state, required)
    if not digest.failure:
        look = _Look(run, sought, _Findings(memory=known.model_copy(deep=True)), given[0] if given else "")
        found = await run.step("figure", _Findings, lambda meter: look.at_pages(meter, is_current))
        assert found
        if found.is_unread:
            digest.failure = " ".join(digest.gaps) or translate("Its page could not be read.")
            digest.gaps = []
        else:
            digest.stories, digest.reasoner, digest.notebook.figures = found.stories, found.reasoner, found.memory
            digest.gaps, digest.notes = digest.gaps + found.gaps, digest.notes + found.notes
            tracks = found.memory.tracks if found.memory.words == words else []
            digest.summary = wording.summary_of(tracks, any(story.kind == "alert" for story in found.stories))
            digest.charts = [chart] if tracks and found.stories and (chart := chart_of(tracks)) else []
    digest.unread, digest.searched, digest.usage = state.unread, state.searched, state.usage
    digest.stop_reason = state.ending or "reasoner_finished"
    return digest


@dataclass
class _Look:
    """All of it is one step."""

    run: ActiveRun
    sought: Sought
    found: _Findings
    address: str
    """Empty for a figure that is researched."""
    sightings: dict[str, list[Sighting]] = field(default_factory=dict)

    async def at_pages(self, meter: Meter, is_current: bool) -> _Findings:
        for page in self.run.state.pages.values():
            sightings = await asyncio.to_thread(sightings_on, page, self.sought.words, self.sought.today)
            self.sightings[canonical_address(page.url)] = sightings
        await (self._follow(meter) if is_current else self._choose(meter))
        return self.found

    async def _choose(self, meter: Meter) -> None:
        found, sought = self.found, self.sought
        chosen = await self._pick(meter, [one for own in self.sightings.values() for one in own])
        if not chosen:
            self._tell_not_found()
            return
        if len(chosen) > MOST_TRACKS:
            found.notes.append(
                translate(
                    "{count} figures fit, and I follow only the first {most}. Name the one that you mean.",
                    count=len(chosen),
                    most=MOST_TRACKS,
                )
            )
        url, earlier = self.address or chosen[0].page.url, found.memory
        past = {(track.place.key, track.place.twin): track.history for track in earlier.tracks if earlier.url == url}
        found.memory = FigureMemory(words=sought.words, url=url)
        for one in chosen[:MOST_TRACKS]:
            history = past.get((one.place.key, one.place.twin), [])
            track = Track(name=wording.name_of(one, sought.words), place=one.place, history=history)
            found.memory.tracks.append(track)
            self._record(track, one)
        self._finish()

    async def _follow(self, meter: Meter) -> None:
        found, memory = self.found, self.found.memory
        if memory.is_data:  # An API's address may name the day.
            data = [url for url, page in self.run.state.pages.items() if page.kind == "data"]
            memory.url = next((url for url in data if domain_of(url) == domain_of(memory.url)), memory.url)
        own, seen = self.sightings.get(canonical_address(memory.url)), set(memory.seen)
        for track in memory.tracks:
            one = follow(track, own or [], seen, self.sought)
            if other := await self._successor(meter, track, one, own or [], seen):
                memory.url = self.address or other.page.url
                self._record(track, other, is_moved=True)
            elif one:
                self._record(track, one)
            elif own is None:
                found.is_unread = True
                return
            else:
                self._tell_lost(track)
        self._finish()

    async def _successor(
        self, meter: Meter, track: Track, one: Sighting | None, own: list[Sighting], seen: set[str]
    ) -> Sighting | None:
        """A newer source's figure, or a lost one where only a model can know it. A seller's own page is never old."""
        memory, options = self.found.memory, list[Sighting]()
        if one is None and self.run.models and not track.is_lost:
            options += [new for new in comparable(track, own) if new.place.key not in seen]
        if not self.address and len(memory.tracks) == 1 and track.place.kind != "card" and not track.product:
            day = stated_on(one) if one else track.as_of
            for url, others in self.sightings.items():
                for other in comparable(track, others) if url != canonical_address(memory.url) else ():
                    stated = stated_on(other)
                    is_newer = stated > day if stated and day else one is None and not day
                    options += [other] * (is_newer and not is_forecast(other, self.sought.today))
        if not options:
            return None
        known = f"{track.name}: {track.history[-1].written} ({track.place.wording}), on {domain_of(memory.url)}"
        chosen = await self._pick(meter, options, known)
        return chosen[0] if len(chosen) == 1 else None

    async def _pick(self, meter: Meter, options: list[Sighting], known: str = "") -> list[Sighting]:
        options = [one for one in options if self.sought.admits(one)]
        if options and (models := self.run.models):
            try:
                async with asyncio.timeout(MODEL_SECONDS):
                    chosen = await ask_which(models.main, meter, options, self.sought, known)
            except (ModelError, TimeoutError) as error:
                note = translate(
                    "The model could not be asked ({reason}), so rules chose the figure.",
                    reason=str(error) or type(error).__name__,
                )
                self.found.notes += [note] * (note not in self.found.notes)
            else:
                self.found.reasoner = models.main.name
                return chosen
        if known:  # Rules have had their look at its own page.
            options = [
                one for one in options if canonical_address(one.page.url) != canonical_address(self.found.memory.url)
            ]
        if options and self.address:
            return await asyncio.to_thread(choose_on, options[0].page, options, self.sought)
        trust = {url: self._trust(page) for url, page in self.run.state.pages.items()}
        return await asyncio.to_thread(choose_among, options, self.sought, trust)

    def _trust(self, page: Page) -> float:
        state = self.run.state
        relevance = max((passage.score for passage in state.passages if passage.url == page.url), default=0.0)
        rating = self.run.tools.finder.rate_source(page.url, self.sought.words, page)
        return (relevance + rating.reliability + state.is_preferred(page.url)) / 2

    def _record(self, track: Track, one: Sighting, is_moved: bool = False) -> None:
        condition = self.sought.condition.beside(one.measure)
        now = Reading(at=self.run.state.now, value=one.measure.value, written=one.measure.text, url=one.page.url)
        is_new = self.found.memory.condition != self.sought.condition or track.baseline is None
        before = now if is_new or not track.baseline else track.baseline
        is_met, was_lost = condition.is_met(now.value, before.value), track.is_lost
        name = wording.name_of(one, self.sought.words)
        shown = f"{name}, {one.period}" if one.period else name
        if is_new:
            line = wording.first_look(shown, now, condition, is_met)
            self._tell("alert" if is_met else "figure", shown, line, one)
        elif is_met and not track.holds:
            last = track.history[-1] if condition.is_threshold else before
            self._tell("alert", shown, wording.alert(shown, now, last, condition), one)
        elif was_lost or (is_moved and one.page.url == track.history[-1].url):
            self._tell("figure", shown, wording.found_again(track.name, shown, now), one)
        if track.history and domain_of(one.page.url) != domain_of(earlier := track.history[-1].url):
            self.found.notes.append(
                translate(
                    "The figure now comes from {new}. Until now it came from {old}.",
                    new=domain_of(one.page.url),
                    old=domain_of(earlier),
                )
            )
        # A fall is measured from the highest value since the last alert, and a rise from the lowest.
        is_further = {"falls": now.value > before.value, "rises": now.value < before.value}.get(condition.test)
        track.baseline = now if is_met != condition.is_threshold or is_further else before
        track.holds, track.is_lost = is_met and condition.is_threshold, False
        track.name, track.place, track.as_of = name, one.place, stated_on(one)
        track.product, track.named_by = product_of(one) or track.product, sorted(self.sought.held_by(one))
        track.basis = one.offer or track.basis
        track.add(now)

    def _tell(self, kind: wording.Told, title: str, line: str, one: Sighting) -> None:
        row = evidence_row(passage_between(self.run.tools.finder, one.page, *one.span), one.page, line)
        row.private = one.page.private
        self.found.stories.append(Story(kind=kind, url=one.page.url, title=title, line=line, evidence=[row]))

    def _tell_lost(self, track: Track) -> None:
        line = wording.lost(track, self.found.memory.url)
        self.found.gaps.append(line)
        if not track.is_lost:
            self.found.stories.append(
                Story(kind="lost", url=self.found.memory.url, title=track.name, line=line, evidence=[])
            )
        track.is_lost = True
        if self.found.memory.condition != self.sought.condition:
            track.baseline, track.holds = None, False

    def _tell_not_found(self) -> None:
        sought, memory = self.sought, self.found.memory
        anything = Sought("", Condition(), sought.today)
        own = self.sightings.get(canonical_address(self.address), []) if self.address else []
        examples = sorted((one for one in own if not one.measure.is_year), key=lambda one: -anything.score(one))[
            :MOST_EXAMPLES
        ]
        line = wording.not_found(sought.words, sought.condition, self.address, examples)
        self.found.gaps.append(line)
        asked = f"{sought.words} {sought.condition.written} {self.address}"
        if memory.not_found != asked:
            title = sought.words or self.address
            self.found.stories.append(Story(kind="lost", url=self.address, title=title, line=line, evidence=[]))
        memory.not_found = asked

    def _finish(self) -> None:
        memory = self.found.memory
        memory.condition, memory.not_found = self.sought.condition, ""
        memory.is_data = any(page.kind == "data" for page in self.run.state.pages.values() if page.url == memory.url)
        memory.seen = keys_of(self.sightings.get(canonical_address(memory.url), []))
