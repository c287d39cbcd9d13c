"""Finds a schedule in English words, and leaves "Black Friday", "Python 3.12" and "daily active users" alone."""

import re
from dataclasses import dataclass

from agent.text.messages import translate
from bot.watches.errors import WatchError
from bot.watches.parsing.combining import OFFERED, schedule_of
from bot.watches.parsing.phrases import Phrase, runs_in, with_names_hidden
from bot.watches.parsing.unread_timing import is_timing_after, is_timing_word, unread_before, unread_in_topic
from bot.watches.parsing.zones import zone_named
from bot.watches.schedule import PartialSchedule

MAX_PHRASES = 40
LONGEST_ZONE = 4
"""In words."""

_EDGES = ' ,.!;:()"“”–—-'
_HARMLESS_BEFORE = re.compile(r"(?<![\w-])(?:about|roughly|approximately|exactly|only|just|always)$")
_NOT_A_NOUN = re.compile(
    r"[,;(]|(?:about|after|and|as|at|before|between|but|by|during|except|excluding|for|from|if|ignoring|in|leav(?:e|ing)"
    r"|not|on|once|only|or|outside|over|since|starting|through(?:out)?|till?|unless|until|when(?:ever)?|while"
    r"|with(?:in|out)?)\b(?!-)"
)
_ASKS_FOR_POSTS = re.compile(r"\b(?:digest|updates?|news|summary|briefing|alert|me|us)$", re.I)


@dataclass(frozen=True)
class _Request:
    text: str
    """With names hidden."""
    follows_subject: bool

    def before(self, run: list[Phrase]) -> str:
        return self.text[: run[0].match.start()].rstrip(_EDGES)

    def after(self, run: list[Phrase]) -> str:
        return self.text[run[-1].match.end() :].lstrip(" )").rstrip(_EDGES)

    def word_before(self, phrase: Phrase) -> str:
        """Empty at the start, and after a comma."""
        word = self.text[: phrase.match.start()].rstrip().rpartition(" ")[2]
        return word if word[-1:].isalnum() else ""


def split_schedule(
    text: str, own_zone: str = "UTC", follows_subject: bool = False
) -> tuple[PartialSchedule | None, str]:
    """The schedule that the text names, and the text without it. Timing that cannot be followed is a WatchError.

    `follows_subject`: an address that came before the text has already said what to watch.
    """
    zone, text = _split_zone(text, own_zone)
    request = _Request(with_names_hidden(text), follows_subject)
    runs = runs_in(request.text)
    if sum(map(len, runs)) > MAX_PHRASES:
        raise WatchError(translate("That request names too many days, times or numbers for me to find its schedule."))
    runs = [kept for run in runs if (kept := _without_topic(request, run))]
    chosen = [run for run in runs if _is_schedule(request, run)]
    # "Every Monday ferry fares at 9" has a part at each end.
    if len(chosen) > 2 or (len(chosen) == 2 and (request.before(chosen[0]) or follows_subject)):
        raise _unread(text[chosen[0][0].match.start() :])
    if len(chosen) == 2 and re.match("[A-Z][a-z]+ [A-Z]", chosen[0][0].text) and schedule_of(chosen[1]).dates:
        del chosen[0]  # "Every Day Carry weekly"
    topic, hidden = text, request.text
    for run in reversed(chosen):
        _refuse_neighbours(request, run, is_last=run is chosen[-1])
        start, end = len(_HARMLESS_BEFORE.sub("", request.before(run))), run[-1].match.end()
        topic, hidden = (f"{_opening(whole, start)} {_closing(whole[end:])}".strip() for whole in (topic, hidden))
    requested = (
        schedule_of([phrase for run in chosen for phrase in run]).model_copy(update={"zone": zone}) if chosen else None
    )
    if unread := unread_in_topic(hidden, bool(requested and requested.dates), follows_subject):
        raise _unread(unread)
    return requested or (PartialSchedule(zone=zone) if zone else None), topic


def names_a_repeat(text: str) -> bool:
    """True for "every Monday", "Mondays" and "weekly"; false for "on Monday", which may be one day."""
    return any(phrase.repeats or phrase.is_adverb for run in runs_in(with_names_hidden(text)) for phrase in run)


def _opening(text: str, length: int) -> str:
    """A topic keeps the bracket that it opened."""
    return text[: length + (text[length : length + 1] == ")")].strip()


def _closing(after: str) -> str:
    return re.sub(r"^only\b", "", after.lstrip(_EDGES).rstrip(" ,.!")).strip()


def _unread(words: str) -> WatchError:
    return WatchError(
        translate(
            'I can\'t read "{words}" as part of a schedule. {offered} It starts now and runs until it is '
            "paused. If those words belong to the topic, put the topic in quotation marks.",
            words=words.strip(_EDGES)[:80],
            offered=translate(OFFERED),
        )
    )


def _split_zone(text: str, own_zone: str) -> tuple[str | None, str]:
    """A zone counts only beside timing: "rents daily in Berlin" is about Berlin."""
    runs = runs_in(with_names_hidden(text))[-MAX_PHRASES:]
    starts = {run[0].match.start() for run in runs}
    for run in reversed(runs):
        last, end = run[-1], run[-1].match.end()
        if all(phrase.is_bare_number or phrase.kind in ("except", "place") for phrase in run):
            continue
        words = list(re.finditer(r"[^\s,]+", text[end : end + 80]))[:LONGEST_ZONE]
        for word in reversed(words):
            name, rest = text[end : end + word.end()].strip(" ,()"), text[end + word.end() :]
            stands_alone = not rest.strip(_EDGES) or len(text) - len(rest.lstrip(" ,")) in starts or rest[0] == ","
            is_plain = "/" in name or name.lower().endswith(("time", "zone")) or (name.isupper() and name != "UK")
            is_timed = last.kind in ("time", "window")
            fits = (is_plain or is_timed or name.lower() == "utc") if stands_alone else (is_plain and is_timed)
            if fits and (zone := zone_named(name, own_zone)):
                return zone, text[:end] + rest
    for run in runs:
        start = run[0].match.start()
        named = re.search(r"\b(?:UTC|GMT|[A-Z]\w+/[A-Z]\w+|[A-Z]\w+ time),? $", text[max(0, start - 40) : start])
        if named and run[0].kind == "time" and not run[0].is_bare_number and (zone := zone_named(named[0], own_zone)):
            return zone, text[: start - len(named[0])] + text[start:]
    return None, text


def _without_topic(request: _Request, run: list[Phrase]) -> list[Phrase]:
    """The run without the topic's own last words ("Windows 11 daily"), or its first ("daily 737 news")."""
    while run and (
        run[-1].kind == "except" or (len(run) == 2 and run[-1].is_bare_number and _opens_topic(request, run))
    ):
        run = run[:-1]
    while run and _ends_topic(request, run):
        run = run[1:]
    return run


def _opens_topic(request: _Request, run: list[Phrase]) -> bool:
    return bool(request.after(run)) and not request.before(run) and not request.follows_subject


def _ends_topic(request: _Request, run: list[Phrase]) -> bool:
    """Whether the run's first phrase belongs to the topic. One that "on", "at" or "every" leads never does."""
    first, rest, previous = run[0], run[1:], request.word_before(run[0])
    is_linked = any(one.after_and or one.is_of_period or one.kind == first.kind == "place" for one in rest[:1])
    if first.is_bare_number or re.fullmatch(r"at (?:2[5-9]|[3-9]\d)|(?:on|day) \d+", first.text, re.I):
        return not (first.kind == "place" and is_linked)  # "Windows 11", "Biden at 80"
    if first["lead"] or first.repeats or first.kind in ("time", "minute", "except") or is_linked:
        return False
    if first.kind == "window":
        return previous[:1].isupper() and not _attempt(run)  # "Dolly 9 to 5"
    is_name = first.text.istitle() and previous[:1].isupper()
    if not rest:
        is_day = bool(first["unit"] and first["places"]) or (first["days"].endswith("day") and not is_name)
        return bool(previous) and not (first.is_adverb or is_day)  # "Ruby Tuesday", "the weekend"
    if first.kind == "place" and first["days"] and not is_name:
        return False
    alone, second = _attempt(rest), rest[0]
    if not (alone and alone.dates and (second.repeats or second.kind == "period" or second["lead"].startswith("on"))):
        return first.is_of_period or (first.kind == "place" and is_name)
    # What follows is a schedule by itself.
    if first.is_adverb:
        return is_name and (second.text[0].islower() or not _attempt(run))  # "Publishers Weekly on Mondays"
    if not _completes(first, second) or not _attempt(run):
        return True  # "The Sun every Monday", "employee of the month daily"
    if is_name and first.kind == "days":
        raise _unread(f"{previous} {first.text} {second.text}")
    return previous[:1].isupper() and first.kind == "place"  # "America First monthly"


def _completes(day: Phrase, period: Phrase) -> bool:
    """Whether the phrase fills in the other's day: "weekly" and "Friday", "monthly" and "15th"."""
    if day.kind == "days":
        return day["days"].endswith("day") and period["unit"].startswith(("week", "fortnight", "h"))
    return day.kind == "place" and period["unit"].startswith(("month", "quarter"))


def _attempt(run: list[Phrase]) -> PartialSchedule | None:
    """None where these phrases make no schedule. Its reason is given once it is settled which phrases count."""
    try:
        return schedule_of(run)
    except WatchError:
        return None


def _is_schedule(request: _Request, run: list[Phrase]) -> bool:
    after, first = request.after(run), run[0]
    if not after or any(phrase.repeats for phrase in run):
        return True
    times = [phrase for phrase in run if phrase.kind in ("time", "window") and not phrase.is_bare_number]
    if times and (len(run) > 1 or re.match(r"(?:at|@) ?\d\d?[:.]|at .*[ap]\.?m", first.text, re.I)):
        return True
    if times and first["lead"].startswith("at"):
        return after[0].isupper() or "/" in after.split()[0]  # a zone that we do not know; not "at 20 degrees"
    if not (request.before(run) or request.follows_subject):
        return bool(first["lead"] and first.is_adverb) or (after[0] in ",:" and run[-1].is_adverb)
    # "Fares weekly until June" has a schedule; "Acme weekly sales" has none.
    is_timing = run[-1].is_adverb or (len(run) > 1 and not first["of"])
    is_name = first.text[0].isupper() and first.kind == "period" and not first.text.isupper()
    return (
        is_timing and not is_name and bool(_NOT_A_NOUN.match(after) or (not after.count(" ") and is_timing_word(after)))
    )


def _refuse_neighbours(request: _Request, run: list[Phrase], is_last: bool) -> None:
    before, after, first = request.before(run), _closing(request.after(run)), run[0]
    if unread := unread_before(before, first) if request.word_before(first) else "":
        raise _unread(f"{unread} {first.text}")
    if first.is_of_period:
        raise _unread(f"{' '.join(before.split()[-2:])} {first.text}")
    if not after:
        return
    follows_subject = bool(before or request.follows_subject) and is_last and not _ASKS_FOR_POSTS.search(before)
    if is_timing_after(after, follows_subject):
        if run[-1].kind == "time" and re.fullmatch(r"[A-Z]\S*|[^\s/]*/\S*|.* time|(?:UTC|GMT).*", after):
            raise WatchError(
                translate(
                    'I don\'t know the time zone "{after}". Use a name like Europe/Berlin, or UTC+2.', after=after
                )
            )
        raise _unread(after)
