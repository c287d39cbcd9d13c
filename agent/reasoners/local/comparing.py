"""Fills a comparison without a model: each cell gets the sentence that is about its subject and its aspect."""

import asyncio
import re
from functools import partial

from agent.evidence.confidence import is_primary
from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.finder import EvidenceFinder
from agent.evidence.reliability import ESTABLISHED, may_be_vendor
from agent.intent.comparisons import USUAL_ASPECTS
from agent.passage import Passage
from agent.request import Comparison
from agent.research.actions import Action, Decision, Search
from agent.research.cells import cell_goal, cell_search, open_cells, subject_searches
from agent.research.checks.cross_check import rests_on_one_origin
from agent.research.draft import Draft, DraftCell
from agent.research.limits import is_repeat
from agent.research.messages import translate
from agent.research.state import State
from agent.text import HAN, host_of, mentions, shortened, term_overlap, terms

SEARCHES_PER_CELL = 2
MAX_VALUE_LENGTH = 200
CLEARLY_RELEVANT = 0.8
LIKELY = 0.5

_PRICE = re.compile(
    r"(?:(?:from|starts? at) )?[$€£¥]\d(?:[\d,.]*\d)?"
    r"(?: ?(?:/ ?|per |an? |each )(?:user|seat|member|month|mo|year|day)\b)*"
)
_QUALIFIED = re.compile(r"\b(?:plan|tier|was|were|not|billed|extra|off|save|million|billion|free|until|up to)\b", re.I)

# Aspects that pages seldom call by the asker's word: a pattern for the aspect, and one for a sentence about it.
_CUES = [
    (r"pric|cost|价|费", r"[$€£¥]\s?\d|\d\s?(?:[$€£元]|usd|eur|dollars|euros)|\b(?:is|are) free\b|contact sales|免费"),
    (r"\bsso\b|single sign", r"\bsso\b|single sign|\bsaml\b|单点登录"),
    (r"api.{0,80}limit|rate limit", r"rate.limit|api.{0,80}limit|(?:requests|calls) (?:per|an?|/)"),
    (
        r"^(?:customer )?support$",
        r"(?:email|phone|chat|priority|customer|community|24/7) support|support (?:is|team|by|via|hours)",
    ),
    (r"^features?$", r"\b(?:features?|offers|includes|provides|lets you)\b"),
]


async def compare(state: State, comparison: Comparison, finder: EvidenceFinder) -> Decision:
    cells = open_cells(state, comparison)
    first: list[Action] = [search for search in subject_searches(state, comparison) if not is_repeat(state, search)]
    if first and not state.ending:
        plan = list(map(str, first))
        return Decision(thought="Search once for each subject.", plan=plan, comparison=comparison, actions=first)

    filled = await asyncio.gather(*(_fill(state, comparison, *cell, finder) for cell in cells))
    gaps = [cell for cell, found in zip(cells, filled, strict=True) if found is None]
    weak = [(found.subject, found.aspect) for found in filled if found and _is_weak(state, found)]
    reflection = f"{len(cells) - len(gaps)} of {len(cells)} cells found; {len(weak)} rest on one second-hand source."
    more: list[Action] = [search for cell in gaps + weak if (search := _second_search(state, *cell))]
    decision = partial(Decision, reflection=reflection, comparison=comparison)
    if more and not state.ending and state.searches_left:
        return decision(thought="Search for each cell that is empty or weak.", actions=more[: state.searches_left])
    draft = Draft(status="answered", cells=[found for found in filled if found], extractive=True)
    if comparison.aspects == USUAL_ASPECTS and not mentions(state.question, "features") and not state.request.history:
        draft.notes.append(translate("usual_aspects", state.question))
    return decision(thought="Fill the table from the passages.", draft=draft)


def _second_search(state: State, subject: str, aspect: str) -> Search | None:
    if state.request.depth == "quick" or len(state.searches_for(cell_goal(subject, aspect))) >= SEARCHES_PER_CELL:
        return None
    official = "官网" if HAN.search(aspect) else "official"
    search = cell_search(subject, [aspect], " ".join([subject, aspect, official, *state.steering]))
    return None if is_repeat(state, search) else search


def _is_weak(state: State, cell: DraftCell) -> bool:
    passages = [state.passage(n) for n in cell.passages]
    if any(may_be_vendor(passage.rating) for passage in passages):
        return False  # A search for the official page would find this one again.
    return rests_on_one_origin(state, cell_goal(cell.subject, cell.aspect), passages)


async def _fill(
    state: State, comparison: Comparison, subject: str, aspect: str, finder: EvidenceFinder
) -> DraftCell | None:
    goal = cell_goal(subject, aspect)
    if not state.results_for(goal):
        return None
    rivals = [other for other in comparison.subjects if other != subject and not mentions(subject, other)]
    candidates = [
        (sentence, passage)
        for passage in state.passages_for(goal)
        for sentence in sentences_of(passage)
        if sentence not in passage.title and _is_about(subject, rivals, sentence, passage)
    ]
    if not candidates:
        return None
    scores = await finder.relevance(goal, [f"{subject}: {passage.heading} {s}" for s, passage in candidates])
    # A site that only bears the subject's name goes before other unknown sites, but never before a known one.
    has_known = any(is_primary(goal, p) or p.rating.reliability >= ESTABLISHED for _, p in candidates)

    def source_weight(passage: Passage) -> float:
        is_first_hand = is_primary(goal, passage) if has_known else may_be_vendor(passage.rating)
        return passage.rating.reliability + is_first_hand

    fitting = [
        (score + source_weight(passage), sentence, passage)
        for score, (sentence, passage) in zip(scores, candidates, strict=True)
        if _covers_aspect(aspect, sentence, passage.heading, score)
    ]
    if fitting:
        _, sentence, passage = max(fitting, key=lambda candidate: candidate[0])
    elif not _cue(aspect) and (answer := await _ask_as_question(state, subject, aspect, candidates, finder)):
        sentence, passage = answer
    else:
        return None
    return DraftCell(subject=subject, aspect=aspect, value=_value(aspect, sentence, passage), passages=[passage.number])


def _cue(aspect: str) -> str | None:
    return next((cue for name, cue in _CUES if re.search(name, aspect, re.IGNORECASE)), None)


def _covers_aspect(aspect: str, sentence: str, heading: str, score: float) -> bool:
    if cue := _cue(aspect):
        return bool(re.search(cue, sentence, re.IGNORECASE))
    named = term_overlap(aspect, f"{heading} {sentence}")
    says_more = len(terms(sentence)) > len(terms(aspect))
    return says_more and (named == 1 or (named > 0 and score >= CLEARLY_RELEVANT))


async def _ask_as_question(
    state: State, subject: str, aspect: str, candidates: list[tuple[str, Passage]], finder: EvidenceFinder
) -> tuple[str, Passage] | None:
    """For a page that says "holds 2 litres" where the asker said "capacity"."""
    question = f"{subject}的{aspect}是什么？" if HAN.search(aspect) else f"What is the {aspect} of {subject}?"
    passages = list({passage.number: passage for _, passage in candidates}.values())
    finding = await finder.find_answer(question, passages, state.all_pages, state.today)
    value = finding.short_answer if finding.status == "answered" and finding.likelihood >= LIKELY else None
    return next((pair for pair in candidates if value and value in pair[0] and not mentions(subject, value)), None)


def _value(aspect: str, sentence: str, passage: Passage) -> str:
    """A lone price is enough. Anything else keeps its sentence, where a "not" or an "only" may matter."""
    prices = _PRICE.findall(sentence) if _cue(aspect) == _CUES[0][1] else []
    if len(prices) == 1 and not _QUALIFIED.search(sentence) and not passage.rows and len(terms(sentence)) > 3:
        return prices[0]
    needs_heading = len(terms(sentence)) <= 3 and passage.heading and not passage.rows
    value = f"{passage.heading}: {sentence}" if needs_heading else sentence
    return shortened(value, MAX_VALUE_LENGTH)


def _is_about(subject: str, rivals: list[str], sentence: str, passage: Passage) -> bool:
    """A sentence that names a rival is left alone, as code cannot tell whose figure is whose."""
    if any(mentions(sentence, rival) for rival in rivals):
        return False
    if mentions(sentence, subject):
        return True
    page = f"{passage.title} {host_of(passage.url)}"
    return mentions(page, subject) and not any(mentions(f"{page} {passage.heading} {passage.text}", r) for r in rivals)
