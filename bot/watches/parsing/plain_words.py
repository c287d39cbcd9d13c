"""Makes a watch command of a request in plain words, once it is known what kind of request that is."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple, cast

from agent.digests.figures.condition import Condition
from agent.digests.figures.measures import measures_in
from agent.digests.subject import Subject
from agent.intent.list_items import Place, latest_items, place_in
from agent.report import Report
from agent.request import Intent
from agent.text import addresses_in, mentions, term_overlap, terms, without_addresses
from agent.text.messages import translate
from bot.watches.amendment import Amendment
from bot.watches.errors import WatchError
from bot.watches.parsing.commands import Change, Control, Reschedule, Show, Verb, WatchCommand, parse
from bot.watches.parsing.conditions import is_about_a_figure, split_condition
from bot.watches.parsing.foreign_schedules import split_foreign_schedule
from bot.watches.parsing.phrases import runs_in, with_names_hidden
from bot.watches.parsing.schedules import split_schedule
from bot.watches.parsing.sources import split_left_out_words, split_sources
from bot.watches.schedule import PartialSchedule, Schedule
from bot.watches.watch import Watch, usual_schedule

_TESTS = {"below": "falls below", "above": "rises above", "at most": "is at most", "at least": "is at least"}
_REPORT = re.compile(r"\b(?:deep|in[- ]depth|full) (?:report|dive|research)s? (?:on|into|about) ", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:\bwatch|#|\bnumber|\bno\.) ?#?(\d{1,4})\b", re.IGNORECASE)


class Meant(NamedTuple):
    command: WatchCommand
    words: str
    """The command as it is typed."""


def new_watch(intent: Intent, text: str, zone: str) -> str:
    """The command. It is only ever offered, so that a wrong reading is seen before anything is scheduled."""
    if intent.action == "audit":
        if not (urls := addresses_in(text)):
            raise WatchError(translate("Have me audit the document first, and then press “Watch this document”."))
        requested = schedule_in(intent, text, zone)
        return f"watch audit {urls[0]} {requested.applied_to(usual_schedule(Subject(audit=True), zone))}"
    topic = intent.about
    condition = condition_in(intent, text) if intent.action == "figure" or addresses_in(text) else None
    around = text.replace(topic, " , ") if topic else text
    requested = schedule_in(intent, around, zone)
    if (
        condition
        and condition.figure
        and (not topic or max(term_overlap(condition.figure, topic), term_overlap(topic, condition.figure)) >= 0.5)
    ):
        topic, condition = condition.figure, condition.model_copy(update={"figure": ""})
    sources, rest = split_sources(around if not intent.terms else " ".join(addresses_in(around)))
    followed = [source.name for source in sources.followed if source.name not in topic]
    unwanted = [source.name for source in sources.left_out] + ([] if intent.terms else split_left_out_words(rest)[0])
    if _REPORT.search(text) and not condition and not topic.lower().startswith("deep:"):
        topic = f"deep: {_REPORT.split(topic)[-1]}"
    if not (topic or followed):
        raise WatchError(translate("What should I watch? For example: watch EU AI Act every weekday at 8:00"))
    named = [source.name if source.kind == "address" else f"from {source.name}" for source in sources.followed]
    words = " ".join(
        ["watch", topic, *["only"] * sources.only_followed, *(n for n in named if n.split()[-1] in followed)]
    )
    words += f" {requested.applied_to(Schedule(zone=zone))}" if requested != PartialSchedule() else ""
    words += f", {_as_typed(condition)}" if condition else ""
    return " ".join(words.split()) + (f", leave out {', '.join(unwanted)}" if unwanted else "")


def condition_in(intent: Intent, text: str) -> Condition | None:
    condition = split_condition(intent.terms or text)[0]
    if condition or intent.action not in ("figure", "threshold"):
        return (
            condition if condition and (intent.action == "this" or is_about_a_figure(condition, intent.about)) else None
        )
    # In words that the parser lacks, the value still shows. The offer names it, and either way of crossing counts.
    values = measures_in(without_addresses(split_foreign_schedule(text.replace(intent.about or "\0", " "))[1]))
    if values:
        return split_condition(f"tell me if it reaches {values[-1].text}")[0]
    return Condition(figure="", test="changes") if intent.action == "figure" else None


def _as_typed(condition: Condition) -> str:
    test = _TESTS.get(condition.test, condition.test)
    by = " by" if condition.written and not condition.is_threshold else ""
    return f"tell me if {condition.figure or 'it'} {test}{by} {condition.written}".strip()


def schedule_in(intent: Intent, text: str, zone: str) -> PartialSchedule:
    """Amid other words, the first timing counts, with any time of day after it."""
    words = intent.terms or text
    with suppress(WatchError):
        words = split_condition(words)[1]
    words = without_addresses(words)
    if foreign := split_foreign_schedule(words)[0]:
        return foreign
    with suppress(WatchError):
        if requested := split_schedule(words.strip(" ,.!?"), zone)[0]:
            return requested
    found = PartialSchedule()
    for run in runs_in(with_names_hidden(words)):
        timing = words[run[0].match.start() : run[-1].match.end()]
        try:
            part = split_schedule(timing, zone)[0] or PartialSchedule()
        except WatchError:
            if run[0].repeats or run[0].is_adverb:
                raise
            continue
        found = part.model_copy(update={name: value for name, value in found if value})
    return found


def watch_meant(intent: Intent, text: str, watches: list[Watch], own: int, user: str) -> tuple[Watch, bool]:
    """And whether that is plain. `own` is the number of the thread's watch."""
    if not watches:
        raise WatchError(translate("There are no watches here. Tell me what to keep an eye on, and I'll offer one."))
    by_number = {watch.number: watch for watch in watches}
    numbered = _NUMBERED.search(text) if intent.action != "leave_out" else None
    if watch := by_number.get(intent.watch or (int(numbered[1]) if numbered else 0)):
        return watch, True
    names_it = intent.action not in ("focus", "leave_out")
    words = text if names_it else text.replace(intent.about or "\0", " ")
    fits = {watch.number: _fit(watch, words, intent.about if names_it else "") for watch in watches}
    best = [number for number, fit in fits.items() if fit >= max(0.5, *fits.values())]
    names_another = bool(names_it and intent.about and not best)
    if len(best) == 1 and (own in (0, best[0]) or fits[best[0]] == 1):
        return by_number[best[0]], True
    if own in by_number:
        return by_number[own], not names_another
    if len(watches) == 1:
        return watches[0], not names_another
    if not (intent.about and names_it) and not best and (mine := [watch for watch in watches if watch.owner == user]):
        return mine[-1], False
    listed = "; ".join(f"{watch.number}. {watch.title[:60]}" for watch in watches)
    raise WatchError(translate("Which watch do you mean? Name it, or its number: {watches}.", watches=listed))


def _fit(watch: Watch, text: str, named: str) -> float:
    if mentions(text, watch.spec.subject.title):
        return 1
    return max(
        term_overlap(watch.spec.subject.title, text), term_overlap(named, watch.title) * 0.9 if terms(named) else 0
    )


def _headlines(intent: Intent, text: str, digest: Report) -> list[str]:
    """Of the stories that "less like the third one" points at. "Less of this" means them all."""
    stories = {n: story.name for n, story in latest_items([digest.model_copy(update={"posted_on": date.min})]).items()}
    place = Place(int(intent.about), 0, 0) if intent.about.isdecimal() else place_in(text)
    if not place:
        return [] if intent.about else list(stories.values())
    if (headline := place.among(stories)) is None:
        raise WatchError(translate("That digest has no story {number}.", number=place.number))
    return [headline]


def change_meant(intent: Intent, text: str, number: int, zone: str, digest: Report | None) -> Meant:
    """`digest` is the one of this watch under which the message stands."""
    action, change = intent.action, f"watch change {number}"
    if action == "show":
        return Meant(Show(number), f"watch show {number}")
    if action in ("pause", "resume", "delete", "run"):
        return Meant(Control(cast(Verb, action), number), f"watch {action} {number}")
    if action == "leave_out" and digest and (unlike := _headlines(intent, text, digest)):
        return Meant(Change(number, Amendment(unlike=unlike)), f"{change} leave out {'; '.join(unlike)}")
    if (
        action == "reschedule"
        and (requested := schedule_in(intent, text.replace(intent.about or "\0", ","), zone)) != PartialSchedule()
    ):
        return Meant(Reschedule(number, requested), f"{change} {requested.applied_to(Schedule(zone=zone))}")
    words = ""
    if action == "threshold" and (condition := condition_in(intent, text)):
        words = _as_typed(condition.model_copy(update={"figure": ""}))
    elif action in ("focus", "leave_out") and intent.about:
        is_site = bool(split_sources(f"from {intent.about}")[0].followed)
        words = f"{'leave out' if action == 'leave_out' else 'only from' if is_site else 'only'} {intent.about}"
    if words and (command := parse(f"{change} {words}", zone)):
        return Meant(command, f"{change} {words}")
    raise WatchError(
        translate(
            "What should change in watch {number}? For example: “make it Fridays at 16:00”, “only funding news”, "
            "“leave out example.com” or “tell me if it falls below $60”.",
            number=number,
        )
    )
