"""Finds words about timing among what is left beside a schedule, so that they never become part of the topic.

A word with a capital belongs to a name ("USA Today", "After Effects"), unless it is a day, a month or a feast.
"""

import re

from rapidfuzz.distance import DamerauLevenshtein

from agent.text import month_numbers
from bot.watches.parsing.phrases import CLOCK, DAY, GROUP, NUMBER, ORDINAL, PART, UNIT, Phrase
from bot.watches.schedule import DAY_NAMES

_MONTH = "|".join(month_numbers("en"))
_CALENDAR = re.compile(
    rf"{_MONTH}|spring|summer|autumn|fall|winter|christmas|xmas|lent|advent|ramadan|easter|thanksgiving|q[1-4]|\d{{1,4}}[-/.][-/.\d]{{1,8}}"
    rf"|{ORDINAL}",
    re.I,
)
_TIMING = re.compile(
    rf"{UNIT}|{DAY}|{GROUP}|{PART}s?|(?=\S*[a-z:])(?!{NUMBER}$){CLOCK}|today|tomorrow|tonight|now|notice|holidays?|times"
    r"|paydays?|weeknights?|sunrise|sunset|dawn|dusk|breakfast|lunch(?:time)?|dinner|bedtime|daytime|midweek|eod|cob"
    r"|mid-?(?:day|week|month|morning|afternoon)|open(?:ing|s)?|clos(?:e|es|ing)|stand-?up|mwf|[ap]\.?m|intervals?"
)
_FILLER = re.compile(
    rf"{NUMBER}|the|an?|of|to|and|or|on|in|at|until|next|this|coming|every|each|other|few|couple|several|some|most|all"
    r"|odd|even|early|late|mid|middle|start|end|beginning|half|rest|further|public|bank|school|business|trading|market"
    r"|markets|working|work|peak|random|regular|certain|new|year's|-"
)
_LIMITS = "until till til starting beginning ending from after before during between outside through since by when once"
_PREPOSITIONS = "at on in for over within around throughout"
_VAGUE = re.compile(
    r"(?<![\w-])(?:(?:very |quite |more )?(?:often|regularly|frequently|occasionally|periodically|sometimes|constantly"
    r"|continu(?:ous|al)ly|tomorrow|tonight|overnight|once|twice|asap|24/7|all (?:day|week|the time)|in real[ -]time"
    r"|from time to time|now and (?:then|again)|a?round the clock|once in a while|first thing|mid-?(?:week|month)|mwf"
    rf"|(?:start|end|close) of (?:the )?(?:day|week|business|play)|times (?:an?|per|each|every) {UNIT}"
    r"|(?:mid(?:dle)?|week|weekend|half) (?:of|in) (?:the|a) (?:month|week|quarter))$"
    r"|as (?:often|frequently|soon) as\b.*|whenever\b.*|\* \*.*)"
)
_ONCE_ONLY = re.compile(
    rf"(?<![\w-])(?:today|(?:right )?now|(?:before|after) work|(?:next|this) (?:{UNIT}|{PART}|weekend))$"
)
_QUALIFIER = re.compile(
    r"(?<![\w-])(?:almost|nearly|at (?:least|most)|or|not|never|until|till|starting(?: from)?|beginning|ending"
    r"|before|after|past|except|unless|than|times)$"
)
_DAY_QUALIFIER = re.compile(
    rf"(?<![\w-])(?:next|this|coming|most|some|odd|even|early|late|mid|penultimate|random|certain|other|from|by|since"
    rf"|through|between|and|&|every|each|{ORDINAL}(?:[ -]to|[ -]to-last|-last| week(?: of)?)?)$"
)
# The "6" of "fares 6 hourly", but not the "11" of "Windows 11 weekly".
_MULTIPLE = re.compile(r"(?<!\S)[a-z]++ (?:[2346]|two|three|four|six)$")
_EVERY = re.compile(r"(?:(?<![\w-])(?P<object>of|on|for|about|in|from|to) )?(?<![\w-])(?:every|each|EVERY)\b.*")
_FOREIGN = re.compile(
    r"\b(?:alle|jede[nrs]?|tou(?:te)?s les|chaque|cada|tod[ao]s (?:l?[ao]s)|ogni|elke|кажд\w+|\w*mal (?:pro|im|die|am)"
    r"|fois par|veces (?:al|a la|por)|раза? в) (?:\S+ )?(?:stunde|\w*tag|woche|monat|quartal|jahr|mittwoch|heure|jour"
    r"|semaine|mois|hora|d[ií]a|semana|mes|giorn|settiman|uur|dag|maand|час|дн|ден|недел|месяц)\w{0,2}\b"
    r"|\b(?:stündlich|monatlich|vierteljährlich|jährlich|mensuellement|mensualmente|ежечасно|ежемесячно)\b"
    r"|(?:[每毎]隔?[\d两二三四半]{0,2}个?(?:小时|時間|天|[周週]|月|季度?|年)|隔[天日周週]|격주|매월)"
    r"(?:$| |[\d一两二三])"
    r"|(?:^| )[到至、和](?:[周週]|星期|\d)",
    re.I,
)
_CONDITION = re.compile(
    rf"(?:{_LIMITS.replace(' ', '|')}|unless|whenever|while|if|or|every|each|then|as long as"
    r"|only (?:on|in|if|when|during))\b(?!-)"
)
_LEAVING_OUT = re.compile(
    r"(?:but |and )?(?:leav(?:e|ing) out|exclud(?:e|ing)|except|ignor(?:e|ing)|skip(?:ping)?|not) "
)
_TOPIC_GOES_ON = re.compile(
    r"(?:about|regarding|concerning|for|in (?=(?:the )?(?-i:[A-Z]))|(?:and )?(?:tell|let|alert|notify|ping) (?:me|us))",
    re.I,
)
_DAYS = [name.lower() + ending for name in (*DAY_NAMES, "weekday", "weekend") for ending in ("", "s")]
_ADVERBS = ["hourly", "daily", "weekly", "fortnightly", "monthly", "quarterly"]
LONGEST_TIMING = 10
"""In words."""


def unread_in_topic(topic: str, repeats: bool, follows_subject: bool = False) -> str:
    """The timing that a topic ends with, if any. With no schedule that `repeats`, more is taken for timing."""
    topic = topic.strip(" ,.!;:()")
    if found := _VAGUE.search(topic) or _FOREIGN.search(topic) or (not repeats and _ONCE_ONLY.search(topic)):
        return found[0].strip()
    words = topic.split()
    for start in range(max(0, len(words) - LONGEST_TIMING), len(words) - 1):
        opener, rest = _as_typed(words[start]), words[start + 1 :]
        is_limit = opener in f"{_LIMITS} except excluding".split()
        may_open = (start or follows_subject) and (is_limit or opener in _PREPOSITIONS.split())
        # "Flights in June" is a topic; "until June" is not.
        if may_open and _is_timing(rest, dates_count=is_limit or (opener == "on" and not repeats)):
            return " ".join(words[start:])
    if len(words) + follows_subject > 1 and _is_mistyped(words[-1], [*_DAYS, "every", *([] if repeats else _ADVERBS)]):
        return words[-1]
    if repeats:
        return ""
    if (every := _EVERY.search(topic)) and (every.start() or follows_subject) and not every["object"]:
        return every[0]
    return ""


def unread_before(before: str, first: Phrase) -> str:
    """A word that changes the meaning of the schedule after it: "almost", or the "next" of "next Friday"."""
    found = _QUALIFIER.search(before)
    if first.kind != "period" and not first["lead"]:
        found = found or _DAY_QUALIFIER.search(before)
    elif first.text in ("hourly", "weekly", "monthly"):
        found = found or _MULTIPLE.search(before)
    return found[0] if found else ""


def is_timing_after(after: str, follows_subject: bool) -> bool:
    """Once the subject has been named, whatever comes after the schedule is about timing, unless it is plainly not."""
    words = after.split()
    if leaving := _LEAVING_OUT.match(after.lower()):
        rest = after[leaving.end() :]
        return bool(re.match(r"(?:for )?(?:on|in|at|during|when|if)\b", rest)) or _is_timing(rest.split()[-1:], True)
    if _CONDITION.match(after) or _is_timing(words, follows_subject):
        return True
    if not follows_subject:
        return False
    goes_on = _TOPIC_GOES_ON.match(after)
    return not goes_on or (
        goes_on[0].lower() == "for" and bool(re.match(r"for (?:a while|as long|the dur|ever)", after))
    )


def is_timing_word(word: str) -> bool:
    return _is_timing([word], dates_count=False) or _is_mistyped(word, _DAYS + _ADVERBS) or word[0].isdigit()


def _as_typed(word: str) -> str:
    """Capitals throughout make no name."""
    word = word.strip(",.;:()")
    return word.lower() if word.isupper() or re.fullmatch(DAY, word, re.I) else word


def _is_timing(words: list[str], dates_count: bool) -> bool:
    words = [_as_typed(word) for word in words]
    known = [word for word in words if _TIMING.fullmatch(word) or (dates_count and _CALENDAR.fullmatch(word))]
    return bool(known) and all(word in known or _FILLER.fullmatch(word) or _CALENDAR.fullmatch(word) for word in words)


def _is_mistyped(word: str, known: list[str]) -> bool:
    """A letter too many, missing or swapped. One replaced makes other words: "dairy"."""
    if word.istitle():  # "Daly", "Frida" and "The Weeknd" are names
        known = [meant for meant in known if meant.endswith(("day", "days")) and not meant.startswith(word.lower())]
    word = word.strip(",.").lower()
    return word not in (*known, "ever", "quarter") and any(
        word[:1] == meant[0]
        and (len(word) != len(meant) or sorted(word) == sorted(meant))
        and DamerauLevenshtein.distance(word, meant, score_cutoff=1) == 1
        for meant in known
    )
