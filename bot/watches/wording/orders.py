"""Turns a message into what its writer wants done."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from agent.digests.subject import Subject
from bot.watches.errors import WatchError
from bot.watches.schedule import Wish
from bot.watches.wording.free_words import split_foreign_schedule, watched_topic, without_politeness, without_thanks
from bot.watches.wording.sources import split_sources, with_topic
from bot.watches.wording.when import names_a_repeat, split_schedule
from bot.watches.wording.zones import zone_named

MAX_REQUEST = 1500

Verb = Literal["run", "pause", "resume", "delete"]
_VERBS: dict[str, Verb] = {
    "run": "run",
    "check": "run",
    "pause": "pause",
    "stop": "pause",
    "resume": "resume",
    "unpause": "resume",
    "delete": "delete",
    "remove": "delete",
    "cancel": "delete",
}
_VERB = "|".join(_VERBS)
_CHANGE = "change|edit|schedule|reschedule|move|set"
_NUMBER = r"(?:#|no\.? ?|number )?(?P<number>\d{1,9})"
_CONTROL = re.compile(rf"(?:watch (?P<verb>{_VERB})|(?P<first>{_VERB}) watch|unwatch)(?: {_NUMBER})?(?: now)?", re.I)
_RESCHEDULE = re.compile(rf"(?:watch (?:{_CHANGE})|(?:{_CHANGE}) watch) {_NUMBER}\b:?(?: to)? ?(?P<when>.*)", re.I)
_NO_SINGLE_NUMBER = re.compile(r"watch (run|pause|resume|delete) (?:[-#]?\d+(?:[ ,].*)?|\w+)", re.I)
_LISTING = re.compile(r"watch ?(?:list|ls)|watches(?: list)?|(?:list|show)(?: my| the| all)? watches", re.I)


@dataclass(frozen=True)
class Create:
    subject: Subject
    wish: Wish
    sure: bool
    """False when the writer may have wanted a single answer, and so gets the choice."""


@dataclass(frozen=True)
class Control:
    verb: Verb
    number: int


@dataclass(frozen=True)
class Change:
    number: int
    wish: Wish


class Listing:
    pass


class Help:
    pass


Order = Create | Control | Change | Listing | Help


def is_about_watches(text: str) -> bool:
    try:
        return parse(text) is not None
    except WatchError:
        return True


def parse(text: str, own_zone: str = "UTC") -> Order | None:
    """None for a text that is not about watches. Raises WatchError for one that is, but cannot be followed."""
    whole = " ".join(text.split())
    # Normalising takes quadratic time on a heap of accents, so what is plainly too long gets only its start tidied.
    text = _tidy(whole[: 2 * MAX_REQUEST])
    command = re.match(r"watch\b(?![-'])[:,]? ?", text, re.I)
    if len(text) > MAX_REQUEST or len(whole) > 2 * MAX_REQUEST:
        if command and not {"?", "？"} & set(whole):
            raise WatchError(f"That request is too long. Keep it within {MAX_REQUEST} characters.")
        return None
    bare = without_politeness(text.rstrip(" .!?"))
    if bare.lower() in ("watch", "watch help"):
        return Help()
    if _LISTING.fullmatch(bare):
        return Listing()
    if control := _CONTROL.fullmatch(bare):
        verb = _VERBS[(control["verb"] or control["first"] or "delete").lower()]
        if not control["number"]:
            raise WatchError(f'Which one? Say "watch {verb} 1"; "watch list" shows the numbers.')
        return Control(verb, int(control["number"]))
    if change := _RESCHEDULE.fullmatch(bare):
        return Change(int(change["number"]), _new_schedule(change["when"], own_zone))
    if mistyped := _NO_SINGLE_NUMBER.fullmatch(bare):
        raise WatchError(f'Give one watch\'s number, as in "watch {mistyped[1].lower()} 1"; "watch list" shows them.')
    if numbered := re.fullmatch(rf"watch {_NUMBER} (?P<when>.+)", bare, re.I):
        wish, rest = split_schedule(numbered["when"], own_zone)
        if wish and not rest and int(numbered["number"]) < 100:
            return Change(int(numbered["number"]), wish)
    return _command(text[command.end() :], own_zone) if command else _free_request(text, own_zone)


def _tidy(text: str) -> str:
    text = (
        re.sub("[，、；。]", r"\g<0> ", text) if "://" in text else text
    )  # once narrow, they would not end an address
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("\ufeff", "").replace("\u200b", "")
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split()).strip("`*")


def _new_schedule(words: str, own_zone: str) -> Wish:
    is_hour = re.match(r"[\d.]+(?:$|,| (?!times|days|to ))", words)
    wish, rest = split_schedule(f"at {words}" if is_hour else words, own_zone)
    if wish and not rest:
        return wish
    if zone := zone_named(words, own_zone):
        return Wish(zone=zone)
    raise WatchError('I could not read that schedule. For example: "watch change 1 every weekday at 8:00".')


def _command(text: str, own_zone: str) -> Create | None:
    subject, rest = split_sources(text.rstrip("? "))
    is_question, repeats = text.endswith("?"), names_a_repeat(rest)
    if is_question and not repeats:
        return None
    follows_subject = bool(subject.followed) and not text.startswith(rest)
    foreign, rest = (None, rest) if repeats else split_foreign_schedule(rest)
    wish, rest = split_schedule(without_thanks(rest), own_zone, follows_subject)
    if is_question and not wish:
        return None
    sure = bool(wish and wish.dates) and not is_question
    return Create(with_topic(subject, rest), _joined(foreign, wish) or Wish(), sure)


def _free_request(text: str, own_zone: str) -> Create | None:
    subject, rest = split_sources(text.rstrip("? "))
    stand_in = " …" if subject.followed else ""  # "keep an eye on URL" has lost its object, and perhaps its "on"
    foreign, rest = split_foreign_schedule(rest)
    repeats = bool(foreign) or names_a_repeat(rest)
    try:
        wish, rest = split_schedule(without_thanks(rest), own_zone)
    except WatchError:
        if watched_topic(rest + stand_in, scheduled=bool(foreign)):
            raise
        return None
    wish = _joined(foreign, wish)
    rest, repeats = rest.strip(" ,"), repeats and bool(wish and wish.dates)
    asked = watched_topic(rest + stand_in, repeats) or (stand_in and watched_topic(f"{rest} on …", repeats))
    # Without a schedule or a "could you", a question mark means a question: "监控摄像头哪个好?"
    if not asked or (
        text.endswith("?") and not wish and not re.match(r"(can|could|would|will|keep|please) ", text, re.I)
    ):
        return None
    topic, often = asked
    wish = _joined(split_schedule(often)[0], wish) or Wish()
    return Create(with_topic(subject, topic.replace("…", "")), wish, sure=False)


def _joined(first: Wish | None, second: Wish | None) -> Wish | None:
    """As of "a weekly digest of fusion news at 8". The second has the last word."""
    if not (first and second):
        return first or second
    return first.model_copy(update={name: value for name, value in second if value})
