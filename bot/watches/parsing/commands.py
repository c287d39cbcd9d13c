"""The `watch` commands, as the guide gives them. plain_words.py makes them of other wordings."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from agent.digests.subject import Subject
from agent.intent.shapes import without_pleasantries
from agent.intent.syntax import split_depth
from agent.text.messages import current_language, translate
from bot.watches.amendment import Amendment
from bot.watches.errors import WatchError
from bot.watches.parsing.conditions import refuse_other_conditions, split_condition, without_any_news
from bot.watches.parsing.foreign_schedules import split_foreign_schedule
from bot.watches.parsing.schedules import names_a_repeat, split_schedule
from bot.watches.parsing.sources import split_sources, with_topic
from bot.watches.parsing.subjects import split_amendment, split_focus, with_condition, with_focus
from bot.watches.parsing.zones import zone_named
from bot.watches.schedule import PartialSchedule
from bot.watches.watch import WatchSpec, usual_schedule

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
_SHOWING = "show|history|chart|status"
_SHOW = re.compile(rf"(?:watch (?:{_SHOWING})|show watch)(?: {_NUMBER})?|watch #?(?P<first>\d\d?) (?:{_SHOWING})", re.I)
_NO_SINGLE_NUMBER = re.compile(r"watch (run|pause|resume|delete) (?:[-#]?\d+(?:[ ,].*)?|\w+)", re.I)
_THANKS = re.compile(r"(?:,? (?:please|pls|for (?:me|us)|thanks|thx|thank you)){1,3}[.!]?$", re.I)
_LISTING = re.compile(r"watch ?(?:list|ls)|watches(?: list)?|(?:list|show)(?: my| the| all)? watches", re.I)


@dataclass(frozen=True)
class Create:
    subject: Subject
    requested: PartialSchedule
    sure: bool
    """False when the writer may have wanted a single answer, and so gets the choice."""

    def spec(self, zone: str) -> WatchSpec:
        schedule = self.requested.applied_to(usual_schedule(self.subject, zone))
        return WatchSpec(subject=self.subject, schedule=schedule, language=current_language())


@dataclass(frozen=True)
class Control:
    verb: Verb
    number: int


@dataclass(frozen=True)
class Reschedule:
    number: int
    requested: PartialSchedule


@dataclass(frozen=True)
class Change:
    """Of what is watched, and perhaps of when."""

    number: int
    amendment: Amendment
    requested: PartialSchedule = field(default_factory=PartialSchedule)


@dataclass(frozen=True)
class Show:
    number: int


class ListWatches:
    pass


class Help:
    pass


WatchCommand = Create | Control | Reschedule | Change | Show | ListWatches | Help


def is_about_watches(text: str) -> bool:
    try:
        return parse(text) is not None
    except WatchError:
        return True


def is_watch_command(text: str) -> bool:
    """Any but the request for a new watch, which is in the person's own words."""
    try:
        return not isinstance(parse(text), Create | None)
    except WatchError:
        return False


def parse(text: str, own_zone: str = "UTC") -> WatchCommand | None:
    """None for a text that is not about watches. Raises WatchError for one that is, but cannot be followed."""
    whole = " ".join(text.split())
    # Normalising takes quadratic time on a heap of accents, so what is plainly too long gets only its start normalised.
    text = _normalised(whole[: 2 * MAX_REQUEST])
    opening = re.match(r"watch\b(?![-'])[:,]? ?", text, re.I)
    if len(text) > MAX_REQUEST or len(whole) > 2 * MAX_REQUEST:
        if opening and not {"?", "？"} & set(whole):
            raise WatchError(translate("That request is too long. Keep it within {most} characters.", most=MAX_REQUEST))
        return None
    bare = without_pleasantries(text).rstrip(" .!?")
    if bare.lower() in ("watch", "watch help"):
        return Help()
    if _LISTING.fullmatch(bare):
        return ListWatches()
    if control := _CONTROL.fullmatch(bare):
        verb = _VERBS[(control["verb"] or control["first"] or "delete").lower()]
        if not control["number"]:
            raise WatchError(translate('Which one? Say "watch {verb} 1"; "watch list" shows the numbers.', verb=verb))
        return Control(verb, int(control["number"]))
    if change := _RESCHEDULE.fullmatch(bare):
        return _change(int(change["number"]), change["when"], own_zone)
    if shown := _SHOW.fullmatch(bare):
        if not (number := shown["number"] or shown["first"]):
            raise WatchError(translate('Which one? Say "watch {verb} 1"; "watch list" shows the numbers.', verb="show"))
        return Show(int(number))
    if mistyped := _NO_SINGLE_NUMBER.fullmatch(bare):
        raise WatchError(
            translate(
                'Give one watch\'s number, as in "watch {verb} 1"; "watch list" shows them.', verb=mistyped[1].lower()
            )
        )
    if numbered := re.fullmatch(rf"watch {_NUMBER} (?P<when>.+)", bare, re.I):
        requested, rest = split_schedule(numbered["when"], own_zone)
        if requested and not rest and int(numbered["number"]) < 100:
            return Reschedule(int(numbered["number"]), requested)
    return _command(text[opening.end() :], own_zone) if opening else None


def _normalised(text: str) -> str:
    if "://" in text:  # NFKC makes these marks ASCII, and then they would not end an address.
        text = re.sub("[，、；。]", r"\g<0> ", text)
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("\ufeff", "").replace("\u200b", "")
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split()).strip("`*")


def _change(number: int, words: str, own_zone: str) -> Reschedule | Change:
    try:
        return Reschedule(number, _new_schedule(words, own_zone))
    except WatchError:
        amendment, rest = split_amendment(words)
        if amendment == Amendment():
            raise
    # "Daily except holidays" is timing that cannot be followed, and "leave out ads, weekly" ends in a schedule.
    if amendment.left_out_words and (split := split_schedule(words, own_zone))[0] and not rest:
        return Change(number, split_amendment(split[1])[0], split[0])
    return Change(number, amendment, _new_schedule(rest, own_zone) if rest else PartialSchedule())


def _new_schedule(words: str, own_zone: str) -> PartialSchedule:
    is_hour = re.match(r"[\d.]+(?:$|,| (?!times|days|to ))", words)
    requested, rest = split_schedule(f"at {words}" if is_hour else words, own_zone)
    if requested and not rest:
        return requested
    if zone := zone_named(words, own_zone):
        return PartialSchedule(zone=zone)
    raise WatchError(
        translate(
            'I could not read that change. For example: "watch change 1 every weekday at 8:00", "… only funding news", '
            '"… leave out example.com", "… tell me if it falls below $60" or "… everything".'
        )
    )


def _audit_command(text: str, own_zone: str) -> Create | None:
    """Without an address, "audit" is the start of a topic: "watch audit fees weekly"."""
    opening = re.match(r"(?:the |an )?audit(?: of| on)?:? (?=<?https?://|[\w-]+\.[\w.-]+/|www\.)", text, re.I)
    if not opening:
        return None
    sources, rest = split_sources(text[opening.end() :])
    requested, rest = split_schedule(_THANKS.sub("", rest), own_zone, follows_subject=True)
    if rest.strip(" ,.!") or not sources.addresses:
        raise WatchError(
            translate("Give one address and a schedule, as in: watch audit https://example.com/brief weekly")
        )
    return Create(sources.model_copy(update={"audit": True}), requested or PartialSchedule(), sure=bool(requested))


def _command(text: str, own_zone: str) -> Create | None:
    if audited := _audit_command(text, own_zone):
        return audited
    is_question = text.endswith("?")
    depth, plain = split_depth(text)
    condition, text = split_condition(without_any_news((plain if depth == "deep" else text).rstrip("? ")))
    subject, rest = split_sources(text)
    repeats = names_a_repeat(rest)
    if is_question and not (repeats or condition):
        return None
    refuse_other_conditions(text)
    follows_subject = bool(subject.followed) and not text.startswith(rest)
    focus, rest = split_focus(rest, opens=follows_subject)
    foreign, rest = (None, rest) if repeats else split_foreign_schedule(rest)
    requested, rest = split_schedule(_THANKS.sub("", rest), own_zone, follows_subject)
    if is_question and not (requested or condition):
        return None
    if condition and not subject.addresses and not any(map(str.isalnum, rest)):
        rest = condition.figure  # "ping me when bitcoin goes above 100k"
    subject = with_topic(subject, rest).model_copy(update={"deep": depth == "deep"})
    subject = with_focus(with_condition(subject, condition) if condition else subject, focus)
    sure = bool(condition or (requested and requested.dates)) and not is_question
    return Create(subject, _joined(foreign, requested) or PartialSchedule(), sure)


def _joined(first: PartialSchedule | None, second: PartialSchedule | None) -> PartialSchedule | None:
    """For "a weekly digest of fusion news at 8". Where both name a part, the second wins."""
    if not (first and second):
        return first or second
    return first.model_copy(update={name: value for name, value in second if value})
