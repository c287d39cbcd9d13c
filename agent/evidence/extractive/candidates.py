"""Possible short answers, gathered from passages and grouped when they say the same."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from agent.evidence.extractive.places import COUNTRIES, STATES, find_places, members_of
from agent.evidence.extractive.spans import abbreviates, clean_span
from agent.evidence.look_alikes import is_about_another
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import in_context, in_focus
from agent.inference.predictions import Span
from agent.passage import Passage
from agent.report import MAX_SHORT_ANSWER
from agent.text import find_values, fold, quantities_in, sentence_spans, terms, unmatched_values, with_periods_named

UNREAD_MARGIN = -12.0
"""For a listed place that the reader model passed over."""
MIN_SHARE = 0.02
FIGURES = ("number", "money", "percent", "date")


@dataclass(frozen=True)
class Mention:
    text: str
    passage: Passage
    margin: float
    share: float
    via: Passage | None = None
    """The passage that was read together with this one."""


@dataclass
class AnswerCandidate:
    text: str
    mentions: list[Mention]
    """Where the reader model took it for the answer, the strongest first."""
    found_in: list[Passage] = field(default_factory=list)
    """Every passage that contains it."""

    @property
    def best_passage(self) -> Passage:
        return next((m.passage for m in self.mentions if m.passage in self.found_in), self.found_in[0])


def mentions_in(
    question: QuestionShape, passage: Passage, spans: list[Span], via: Passage | None = None
) -> list[Mention]:
    """`spans` are offsets in the passage as `in_focus` gives it."""
    context, asked = in_focus(question, passage), set(terms(question.text))
    is_choice = " or " in question.text
    members = members_of(question.focus)
    found: dict[str, Mention] = {}

    def add(text: str, margin: float, share: float) -> None:
        words = set(terms(text))
        if text and len(text) <= MAX_SHORT_ANSWER and (words - asked or (words and is_choice)):
            known = found.get(text, Mention(text, passage, margin, 0, via))
            found[text] = replace(known, margin=max(known.margin, margin), share=known.share + share)

    for span in spans:
        if span.share < MIN_SHARE and span is not spans[0]:
            continue
        if is_about_another(question, _sentence_at(context, span.start)):
            continue
        text = clean_span(question, context, span.start, span.end)
        places = [members[place[0]] for place in find_places(text, members)] or _by_adjective(text, members)
        for name in places or [text]:
            add(name, span.margin, span.share / (len(places) or 1))
    named = {members[place[0]] for place in find_places(question.text, members)}
    for place in () if via else find_places(context, members):
        add(members[place[0]], UNREAD_MARGIN, 0.01)
    named |= {name for word in question.text.split() for name in _by_adjective(word, members)}
    return [mention for mention in found.values() if mention.text not in named or is_choice]


def group_mentions(
    mentions: list[Mention], passages: list[Passage], weight: Callable[[Mention], float]
) -> list[AnswerCandidate]:
    """`weight` says how strong a mention is. A candidate needs a quote that contains it."""
    candidates: list[AnswerCandidate] = []
    texts = {id(passage): with_periods_named(passage.text, passage.published) for passage in passages}
    for mention in sorted(mentions, key=lambda mention: -weight(mention)):
        same = next((candidate for candidate in candidates if same_answer(candidate.text, mention.text)), None)
        if same:
            same.mentions.append(mention)
        else:
            candidates.append(AnswerCandidate(mention.text, [mention]))
    for candidate in candidates:
        candidate.text = _fullest_spelling(candidate)
        best = candidate.mentions[0].text
        spellings = {candidate.text, best, *(m.text for m in candidate.mentions if _is_one_name(m.text, best))}
        candidate.found_in = [p for p in passages if any(contains_answer(texts[id(p)], one) for one in spellings)]
    return [candidate for candidate in candidates if candidate.found_in]


def same_answer(first: str, second: str) -> bool:
    places = COUNTRIES | STATES
    if first in places and second in places:
        return places[first] == places[second]
    if has_figure(first) and has_figure(second):
        return not unmatched_values(first, [second]) or not unmatched_values(second, [first])
    if _is_one_name(first, second):
        return True
    shorter, longer = sorted((set(terms(first)), set(terms(second))), key=len)
    return bool(shorter) and shorter <= longer


_sentence_spans = lru_cache(maxsize=32)(sentence_spans)


def contains_answer(text: str, answer: str) -> bool:
    for members in (COUNTRIES, STATES):
        if answer in members:
            return any(members[place[0]] == members[answer] for place in find_places(text, members))
    wanted = fold(answer)
    return wanted in fold(text) and bool(re.search(rf"(?<![a-z\d]){re.escape(wanted)}(?![a-z\d])", fold(text)))


def is_expected_type(question: QuestionShape, candidate: AnswerCandidate) -> bool:
    """Whether the answer is the type of thing asked for: a place, a price, a date or a number."""
    answer = candidate.text
    if question.expects == "place" and answer not in COUNTRIES | STATES:
        links = "in|at|near|on|to|outside|across|inside|under|is|was" + "|from" * (" from" in question.text)
        placed = re.compile(rf"(?:\b(?:{links})|[,:]) (?:\w+ ){{0,2}}?{re.escape(answer)}|^(?:{links}) ", re.I)
        return any(placed.search(text) for text in (answer, *map(in_context, candidate.found_in)))
    if question.expects == "money" and any(quantity.is_measure for quantity in quantities_in(answer)[:1]):
        return False
    if question.expects == "date":
        is_span = any(one.kind == "duration" and one.end == len(answer) for one in quantities_in(answer))
        return not is_span or answer.split()[0].lower() in ("in", "within", "after", "next", "last", "every")
    if question.expects not in ("number", "money", "percent"):
        return True
    if re.search(r"\b(?:free|none|no|unlimited|half|thirds?|quarters?|dozens|\w+(?:dred|sand|llion)s)\b", answer, re.I):
        return True
    return bool(find_values(answer)[1]) and not re.fullmatch(r"(?:19|20)\d\d|[A-Za-z ]*[A-Za-z]\d+", answer)


def is_description(answer: str) -> bool:
    """Two descriptions can both be true, as two names or figures seldom are."""
    return answer.islower() and not has_figure(answer)


def has_figure(text: str) -> bool:
    days, numbers = find_values(text)
    return bool(days) or any(not number.incidental for number in numbers) or text.lower() in ("one", "zero")


def _is_one_name(first: str, second: str) -> bool:
    return abbreviates(first, second) or abbreviates(second, first) or _is_respelt(first, second)


def _is_respelt(first: str, second: str) -> bool:
    """Johan and Johann Gutenberg. Any change but a doubled letter may make another name: Mario and Maria Rossi."""
    ours, theirs = fold(first).split(), fold(second).split()
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if not (len(ours) == len(theirs) > 1 and len(differing) == 1 and first.istitle() and second.istitle()):
        return False
    return len({re.sub(r"([a-z])\1", r"\1", word) for word in differing[0]}) == 1


def _fullest_spelling(candidate: AnswerCandidate) -> str:
    """The full name rather than the surname, if the reader model gave both."""
    first = candidate.mentions[0].text
    spellings = [first, *(m.text for m in candidate.mentions if _is_respelt(m.text, first))]
    best = max(spellings, key=lambda text: sum(contains_answer(m.passage.text, text) for m in candidate.mentions))
    if short := next((m.text for m in candidate.mentions if abbreviates(m.text, best)), None):
        return f"{best} ({short})" if len(best + short) + 3 <= MAX_SHORT_ANSWER else short
    fuller = (
        mention.text
        for mention in candidate.mentions
        if mention.share > 0.1 and len(best) < len(mention.text) and len(mention.text.split()) <= 4
        if best in mention.text and all(word[0].isupper() for word in mention.text.split())
    )
    return best if best in COUNTRIES or best in STATES else next(fuller, best)


def _sentence_at(text: str, offset: int) -> str:
    return next((text[start:end] for start, end in _sentence_spans(text) if offset < end), "")


def _by_adjective(text: str, members: dict[str, str]) -> list[str]:
    """Canada for "Canadian"."""
    if not re.fullmatch(r"[A-Z][a-z]+(?:an|ese|i|ish)s?", text):
        return []
    return [name for name in dict.fromkeys(members.values()) if len(name) > 4 and text.startswith(name[:-1])][-1:]
