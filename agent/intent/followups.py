"""Reads a message in the light of its thread, as one or more questions that stand on their own."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from agent.intent.amendments import Embed, amended, sorts_of
from agent.intent.list_items import Item, Place, latest_items, place_in
from agent.intent.pronouns import has_open_pronoun, may_hold_its_referent, means_a_person, subject_names, with_subject
from agent.intent.shapes import shape_of, without_pleasantries
from agent.intent.subjects import (
    Subject,
    asked_in,
    marked_question,
    names_in,
    recent_turns,
    subjects_of,
    thread_text,
    with_names_marked,
)
from agent.intent.syntax import looks_like_question
from agent.intent.turns import amendment_in, turn_of, without_asides, without_conjunction
from agent.report import Report
from agent.request import Request
from agent.text import (
    EVERYDAY,
    HAN,
    addresses_in,
    keywords,
    mentions,
    names,
    term_overlap,
    topic,
    without_addresses,
    zipf_frequency,
)
from agent.text.messages import translate

SPECIFIC = 3
"""With so many words that carry meaning, a question can do without a name."""
UNRELATED, RELATED = 0.14, 0.2
"""The likeness to the thread below which such a question is a new start, and above which one may depend on it."""

_BARE_QUESTION = re.compile(r"(?:why(?: not)?|how \w+|since when)\W*", re.IGNORECASE)
_ELLIPSIS = re.compile(
    r"(?:(?:for|in|at|with|on|against|from|by) )?(?:(?:which|what) (?!about|else)\w+|when|where|whom)\W*", re.I
)


@dataclass(frozen=True)
class Standalone:
    text: str
    turn: str = ""
    """In a thread, the words of the message that say what is wanted now."""
    subject: str = ""
    """What it took from the thread. A page that is not about this cannot answer it."""
    urls: tuple[str, ...] = ()
    """Pages that the thread cited, which may well answer this too."""
    may_change_subject: bool = False
    wants_more: bool = False
    """It asks for what has not been said yet."""
    in_full: str = ""
    """With the thread's subject, if the text was answered without it but proved to be about it."""
    question_back: str = ""
    """What to ask instead of searching, when it points at something that nothing earlier names."""


async def readings_of(question: str, request: Request, embed: Embed) -> list[Standalone]:
    """What it may mean, likeliest first. Only what a search finds can tell some readings apart."""
    text = without_pleasantries(without_addresses(question))
    earlier = [r for r in request.history if r.status != "unresearched" or r.stop_reason == "needs_clarification"]
    if not earlier or request.task == "continue" or not text.strip():
        return [_after_discussion(text, request.discussion)]
    if earlier[-1].stop_reason == "needs_clarification" and not (looks_like_question(text) or place_in(text)):
        before = asked_in(earlier[-1])
        place = place_in(before)
        return [Standalone(_in_place(before, place, text) if place else with_subject(before, text.rstrip(".。")))]
    answered = [report for report in earlier if report.stop_reason != "needs_clarification"]
    if not answered:
        return [_after_discussion(text, request.discussion)]
    message = without_asides(text)
    turn = _Turn(without_conjunction(message), answered, embed)
    readings = turn.pointing_back() or await turn.amending(amendment_in(message)) or await turn.asking_anew()
    if request.documents or addresses_in(question):  # "It" may be what came with the message.
        readings.append(Standalone(text, text, may_change_subject=True))
    return [one for n, one in enumerate(readings) if all(one.text.lower() != r.text.lower() for r in readings[:n])]


def lacks_its_subject(message: str) -> bool:
    """Whether whatever a search for it is about must have come from elsewhere."""
    text = without_conjunction(message)
    is_fragment = text.rstrip("?").isalpha() and text.isascii()
    is_partial = is_fragment or amendment_in(message) or place_in(text) or _ELLIPSIS.fullmatch(text)
    return bool(is_partial) or has_open_pronoun(message) or turn_of(text) in ("more", "leans")


class _Turn:
    """A message and its thread. Each way of reading it gives nothing if the message is not of that kind."""

    def __init__(self, text: str, history: list[Report], embed: Embed) -> None:
        self._text, self._history, self._embed = text, history, embed
        self._known, self._kind, self._subjects = thread_text(history), turn_of(text), subjects_of(history)
        self._marked, self._before = with_names_marked(text, self._known), marked_question(history[-1], self._known)
        self._main = next(iter(self._subjects), Subject("", 0, is_name=False))
        self._cited = tuple(dict.fromkeys(row.url for row in history[-1].evidence if row.kind == "quote"))

    def pointing_back(self) -> list[Standalone]:
        """ "The third one", "why?", "tell me more"."""
        text, before = self._text, self._before
        if (place := place_in(text)) and (items := latest_items(self._history)):
            return [_about_item(text, place, items, self._main.text)]
        if _ELLIPSIS.fullmatch(text) and (completed := _completed(text, before, self._history[-1].short_answer)):
            return [self._reading(completed, completed)]
        if self._kind == "leans" and _BARE_QUESTION.fullmatch(text):
            asked = f"{text.rstrip('?. ')} ({topic(before)})?"
            return [self._reading(asked, asked, self._main.text)]
        if self._kind == "more" and not names_in(self._marked) and len(keywords(text)) <= 2:
            subject = self._main.text or topic(before)
            return [replace(self._reading(_tell_about(subject), subject, subject), wants_more=True)]
        return []

    async def amending(self, change: str) -> list[Standalone]:
        """ "And Linear?", "in euros", "you left out the price"."""
        if not (new := with_names_marked(change, self._known) or await _bare_change(self._marked, self._embed)):
            return []
        main, was_general = self._main, self._history[-1].posted_on or self._before.startswith(_tell_about(""))
        if was_general and names_in(new):
            return [Standalone(_tell_about(new), new, names_in(new)[0], wants_more=True)]
        readings = []
        for one in await amended(self._before, new, main.text, self._embed):
            if main.is_name and not mentions(one, main.text.partition(" ")[0]):
                other = self._reading(one, one, next(iter(keywords(new)), new))
                readings.append(replace(other, urls=(), may_change_subject=True))
            else:
                readings.append(self._reading(one, new, main.text if mentions(one, main.text) else ""))
        # With no name to hold on to, "I meant …" may be a new start.
        return readings + [Standalone(new, new)] * (not main.is_name and len(keywords(new)) > 1)

    async def asking_anew(self) -> list[Standalone]:
        """A question of its own, which may or may not be about the thread's subject."""
        text, own = self._text, names_in(self._marked)
        is_general = self._kind == "whole" and not mentions(text, "the")
        alone = Standalone(text, text, may_change_subject=is_general or bool(own) or len(keywords(text)) >= SPECIFIC)
        unsaid = [subject for subject in self._subjects if term_overlap(subject.text, text) < 1]
        if has_open_pronoun(text):
            readings = await self._about(_referents(text, self._history, unsaid))
            return [*readings, alone] if may_hold_its_referent(text) or not readings else readings
        if self._main.text and term_overlap(self._main.text, text) >= 0.5:
            return [Standalone(text, text, urls=self._cited)]
        sorts = await sorts_of(own, self._embed)
        # "The Pro plan" and "in Germany" name something, but not whose plan, or what in Germany.
        if unsaid and all(name in sorts for name in own) and (self._kind == "leans" or "plan" in sorts.values()):
            return await self._about(_nearest(unsaid))
        message, thread = await self._embed([text, recent_turns(self._history)])
        if alone.may_change_subject and message @ thread < UNRELATED:
            return [Standalone(text)]
        if own or not unsaid:
            return [alone]
        with_thread = (await self._about([unsaid[0].text]))[-1]
        # "Who led the round?" finds some round by itself, but means that of the firm which was named.
        is_definite = mentions(text, "the") and not mentions(text, "of") and len(keywords(text)) <= SPECIFIC
        is_meant = is_definite and unsaid[0].is_name and message @ thread >= RELATED
        return [with_thread, alone] if is_meant else [alone, with_thread]

    async def _about(self, subjects: list[str]) -> list[Standalone]:
        forms = [form for one in subjects for form in await _with_and_without_plan(one, self._text, self._embed)]
        return [self._reading(_with_subject(self._text, form), self._text, form) for form in forms]

    def _reading(self, question: str, turn: str, subject: str = "") -> Standalone:
        return Standalone(question[:1].upper() + question[1:], turn, subject, self._cited)


async def _with_and_without_plan(subject: str, text: str, embed: Embed) -> list[str]:
    """After Acme Pro, the limits are those of Acme Pro, but the founder and the free plan are Acme's."""
    maker, _, last = subject.rpartition(" ")
    sorts = await sorts_of([last, *keywords(text)], embed) if maker and not subject.islower() else {}
    if sorts.pop(last, "") != "plan":
        return [subject]
    return [maker] if "plan" in sorts.values() or shape_of(text) != "plain" else [subject, maker]


async def _bare_change(text: str, embed: Embed) -> str:
    """ "Monthly?" and "ticketly?" need no "and"."""
    word = text.rstrip("?？ ")
    if not word.isalpha() or word == text or keywords(word) != [word]:
        return ""
    return word if (word.isascii() and not zipf_frequency(word, {"en"})) or await sorts_of([word], embed) else ""


def _referents(text: str, history: list[Report], subjects: list[Subject]) -> list[str]:
    """What its pronoun may mean."""
    people = [r.short_answer for r in reversed(history) if _is_named(r) and _asks(r, r"\bwho(?:m|se|s)?\b|谁")]
    if means_a_person(text):
        nearest = [subject.text for subject in subjects if subject.is_name and " " in subject.text]
        last = history[-1]
        in_last = [name for name in nearest if mentions(asked_in(last), name) and last.short_answer not in people]
        if found := [*in_last, *people]:
            return [str(found[0])]
    else:
        subjects = [subject for subject in subjects if subject.text not in people] or subjects
    if _is_named(history[-1]) and _asks(history[-1], r"\bwhich\b|\bwhat (?!is|are|was|were|do|does|did)|哪(?![里儿])"):
        return [str(history[-1].short_answer)]
    if not subjects:
        return list(filter(None, [topic(asked_in(history[-1]))]))
    return _nearest(subjects)


def _nearest(subjects: list[Subject]) -> list[str]:
    """What is unknown of one named thing is not sought of another."""
    return [subject.text for subject in subjects[: 1 if subjects[0].is_name else 2]]


def _is_named(report: Report) -> bool:
    answer = report.short_answer
    return bool(answer and (names(answer) or HAN.match(answer)) and not re.match(r"\W*\d|(?:Yes|No)$", answer))


def _asks(report: Report, word: str) -> bool:
    return bool(re.search(word, asked_in(report), re.IGNORECASE))


def _with_subject(text: str, subject: str) -> str:
    """Later parts of a question take their subject from the first."""
    first, mark, rest = text.partition("? ")
    if rest and not has_open_pronoun(text):
        return f"{with_subject(first + mark.strip(), subject)} {rest.strip()}"
    return with_subject(text, subject)


def _about_item(text: str, place: Place, items: dict[int, Item], subject: str) -> Standalone:
    if not (item := place.among(items)):
        ask = translate("That list ends at number {last}. Which one do you mean?", last=max(items))
        return Standalone(text, question_back=ask)
    name = item.name
    if not item.stands_alone and subject and not mentions(name, subject):
        name = f"{name} ({subject})"
    with_pronoun = _in_place(text, place, "" if HAN.search(text) else "that")
    if turn_of(with_pronoun) in ("more", "amends") or not keywords(with_pronoun):
        return Standalone(_tell_about(name), item.name, urls=item.urls, wants_more=True)
    return Standalone(_in_place(text, place, name), with_pronoun, item.name, item.urls)


def _in_place(text: str, place: Place, name: str) -> str:
    return text[: place.start] + name + text[place.end :]


def _tell_about(subject: str) -> str:
    return f"{subject}的详细情况" if HAN.search(subject) else f"Tell me about {subject}"


def _completed(text: str, before: str, answer: str | None) -> str:
    """ "For what?" after "Who won the prize?" is "Curie won the prize for what?", and "where?" replaces a "when"."""
    if (asked := re.fullmatch(r"(?:who|which \w+) (?!is|was|did|does|do\b)(.+?)\W*", before, re.I)) and answer:
        return f"{answer} {asked[1]} {text}"
    asked = re.fullmatch(r"(?:when|where|why) (.+)", before, re.IGNORECASE)
    return f"{text.rstrip('?. ')} {asked[1]}" if asked else ""


def _after_discussion(text: str, discussion: list[str]) -> Standalone:
    """ "Who is the CEO?" refers to what people were discussing, and "what is inflation?" does not."""
    if not (has_open_pronoun(text) or (discussion and turn_of(text) == "leans" and not names_in(text))):
        return Standalone(text)
    if subject := _discussed_name(discussion):
        return Standalone(with_subject(without_asides(text), subject))
    if has_open_pronoun(text) and len(keywords(text)) <= 2 and not subject_names(text):
        ask = translate("What are you asking about? Give me its name and I will look it up.")
        return Standalone(text, question_back=ask)
    return Standalone(text)


def _discussed_name(discussion: list[str]) -> str | None:
    """The name that the discussion is most about."""
    talk = " ".join(discussion)
    counts = Counter(name for message in discussion for name in names_in(message))
    # A capital that only ever opens a sentence may be an ordinary word.
    inner = set(re.findall(r"(?<=[\w,] )\w+", talk))
    counts.update({name: count for name, count in counts.items() if re.split(r"\W", name)[0] in inner})
    ranked = (name for name, _ in counts.most_common())
    return next(
        (name for name in ranked if name in inner or " " in name or zipf_frequency(name, {"en"}) < EVERYDAY), None
    )
