"""The phrases that English schedules are made of: "every two weeks", "on Monday", "from 9 to 17"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal["period", "days", "place", "time", "window", "part", "minute", "except"]

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = {word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split(), 1)}
_VALUES |= {"once": 1, "twice": 2, "thrice": 3, "other": 2, "alternate": 2, "alternating": 2, "fourteen": 14}
_VALUES |= {"fifteen": 15, "fifteenth": 15, "twentieth": 20, "thirty": 30}

NUMBER = rf"(?:\d{{1,4}}|{_CARDINALS.replace(' ', '|')}|fourteen|fifteen|thirty)"
_COUNTED = rf"(?:\d{{1,2}}(?:st|nd|rd|th)|{_ORDINALS.replace(' ', '|')}|fifteenth|twentieth)"
ORDINAL = rf"(?:{_COUNTED}|last|final)"
UNIT = r"(?:hours?|hrs?|h|days?|weeks?|wks?|fortnights?|months?|quarters?|years?|min(?:ute)?s?|sec(?:ond)?s?)"
DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day(?:'?s)?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
GROUP = r"(?:week ?days?|work(?:ing)? ?days?|business days?|weekends?|m-f)\b"
TO = r"(?: ?[-–] ?| to | through | thru | until | till )"
PART = r"(?:morning|afternoon|evening|night)"
CLOCK = (
    r"(?:(?:12 ?)?(?:noon|midday|midnight)|(?:(?:a )?(?:half past|quarter past|quarter to) )?"
    rf"(?:\d{{1,4}}(?:[:.h]\d{{1,2}}(?::00)?)?|{_CARDINALS.replace(' ', '|')})"
    rf"(?: ?[ap]\.?m\b\.?| ?o'?clock| ?h\b| uhr)?(?: (?:in the|at) {PART})?)"
)
_COUNT = rf"(?P<count>once|twice|thrice|{NUMBER} ?(?:times?|x|days?(?= (?:a|per) )))"
_LIST = rf"{ORDINAL}(?:(?:, and |, ?| and | & |/)(?:on )?(?:the )?{ORDINAL}){{0,9}}"
_EVERY = r"(?:every|each)"

# No pattern repeats without a bound, so trying them all at each word is linear. The longest match wins, then the first.
_GRAMMAR: list[tuple[Kind, str]] = [
    (
        "period",
        rf"(?:{_COUNT} )?(?P<lead>(?:of |in )?{_EVERY} ?|(?:on )?(?=alternat))(?:single )?"
        rf"(?:(?P<n>{NUMBER}|other|alternate|alternating|{_COUNTED}(?! \w{{3,5}} of)) ?)?(?P<unit>{UNIT})",
    ),
    ("period", rf"{_COUNT}(?: an? | per | ?/ ?| in an? )(?:(?P<n>{NUMBER}) )?(?P<unit>{UNIT})"),
    ("period", r"(?P<of>of|in) (?:the |a )?(?P<unit>month|quarter)"),
    (
        "period",
        rf"(?:{_COUNT}[ -]|(?P<lead>on an? )(?=\S{{1,12}} basis))?(?:(?P<n>\d\d?)-|(?P<prefix>bi|semi|tri|half)[- ]?)?"
        r"(?P<unit>hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually)(?: basis)?",
    ),
    (
        "days",
        rf"(?P<lead>(?:on |once )?(?:{_EVERY} )?(?:(?P<n>other|alternate|alternating) )?|(?:on|at|over) the (?=weeke)"
        rf"|at (?=weeke)|from (?={DAY}{TO}{DAY}))(?P<days>{GROUP}|{DAY}(?:(?:{TO}|[/+&,]){DAY}){{0,6}})",
    ),
    (
        "place",
        rf"(?P<lead>(?:on )?(?:the |{_EVERY} )?)(?P<places>{_LIST})(?: (?P<days>{GROUP}|{DAY})| (?:calendar )?day)?",
    ),
    ("place", r"(?P<lead>(?:on )?day |on (?:the )?)(?P<places>\d\d?)"),
    ("place", r"(?P<lead>(?:at |on )?(?:the )?)(?P<places>start|beginning|end)(?= of)"),
    ("place", rf"(?P<lead>(?:at |on )?(?:{_EVERY} )?)(?P<unit>month|quarter)[- ](?P<places>end)"),
    (
        "window",
        rf"(?P<lead>from |(?P<between>between ))?(?!(?:19|20)\d\d)(?P<first>{CLOCK})(?(between)(?: and |{TO})|{TO})"
        rf"(?P<last>{CLOCK})",
    ),
    ("window", r"(?P<lead>during |in |within )(?:business|office|work(?:ing)?) hours"),
    ("minute", r"on the hour|on the half[ -]hour|at (?:half|(?:a )?quarter|\d\d?(?: minutes)?) past(?: the hour)?"),
    ("minute", r"at (?:xx)?:\d\d"),
    ("time", rf"(?P<lead>(?:starting )?at (?:about |around )?|@ ?|around )?(?P<first>{CLOCK})(?: sharp)?"),
    ("part", rf"(?P<lead>{_EVERY} |in the |at (?=night))?(?P<part>{PART})s?"),
    ("except", r"except(?: for)?|but not|but(?! only)|not|excluding|apart from|other than|skip(?:ping)?|without"),
]
_PATTERNS = [(kind, re.compile(rf"(?:{pattern})(?![\w/'-]|[.:]\w)", re.I)) for kind, pattern in _GRAMMAR]
_WORD_START = re.compile(r"(?<![\w/.:+'$€£#-])\w|@")
_JOIN = re.compile(r"""[ ,;:()"“”–—-]{0,4}(?P<and>(?:and|&|\+|plus) ?)?(?:(?:but )?only |also |again )?""", re.I)
_NAMED_DAY = re.compile(
    r"\b(?:black (?:mon|wednes|fri)|(?:cyber|easter|blue|whit) mon|(?:super|patch|giving|shrove|fat) tues|ash wednes"
    r"|maundy thurs|good fri|(?:business|holy) satur|(?:easter|palm|bloody|bowl) sun)days?\b",
    re.I,
)
_QUOTED = re.compile(r'["“„«][^"“”„«»]+["”“»]')


@dataclass(frozen=True)
class Phrase:
    kind: Kind
    match: re.Match[str]
    after_and: bool = False

    def __getitem__(self, group: str) -> str:
        """In lower case; empty if this phrase has no such part."""
        return (self.match.groupdict().get(group) or "").lower()

    @property
    def text(self) -> str:
        return self.match[0]

    @property
    def repeats(self) -> bool:
        """It says "every" or "twice", which no name or date does."""
        return bool(self["count"] or re.search("every|each|alternat", self["lead"] + self["n"]))

    @property
    def is_adverb(self) -> bool:
        """It repeats by its form, as "daily", "Mondays", "Mon-Fri" and "mornings" do."""
        is_plural = bool(self["days"] or self["part"]) and bool(
            re.search(r"(?:day|end|ing|oon|ght)s$", self.text, re.I)
        )
        return self["unit"].endswith("ly") or is_plural or bool(re.search(rf"\w(?:{TO}|[/+&,])\w", self["days"]))

    @property
    def is_of_period(self) -> bool:
        """Such as "of every month", which needs a day before it."""
        return self.kind == "period" and (self["of"] or self["lead"]).startswith(("of", "in"))

    @property
    def is_bare_number(self) -> bool:
        return self.kind == "time" and not self["lead"] and bool(re.fullmatch(rf"{NUMBER}(\.\d\d?)?", self["first"]))


def value_of(number: str) -> int:
    """Of "3", "3rd", "three", "third" or "three times"."""
    digits = re.match(r"\d+", number)
    return int(digits[0]) if digits else _VALUES[max(filter(number.startswith, _VALUES), key=len)]


def with_names_hidden(text: str) -> str:
    """Of the same length, with X for what is never timing: "Black Friday", and a topic in quotation marks."""

    def hide(found: re.Match[str]) -> str:
        return "X" * len(found[0])

    def hide_topic(found: re.Match[str]) -> str:
        is_quoted_schedule = found.start() > 0 and re.match(r".(?:every|each|daily|weekly|at) ", found[0])
        return found[0] if is_quoted_schedule else hide(found)

    return _NAMED_DAY.sub(hide, _QUOTED.sub(hide_topic, text))


def runs_in(text: str) -> list[list[Phrase]]:
    """The text's phrases, grouped where nothing but a comma or an "and" stands between them."""
    runs: list[list[Phrase]] = []
    for kind, match in _matches(text):
        if runs and (join := _JOIN.fullmatch(text, runs[-1][-1].match.end(), match.start())):
            runs[-1].append(Phrase(kind, match, bool(join["and"])))
        else:
            runs.append([Phrase(kind, match)])
    return runs


def _matches(text: str) -> Iterator[tuple[Kind, re.Match[str]]]:
    position = 0
    while word := _WORD_START.search(text, position):
        found = [(kind, match) for kind, pattern in _PATTERNS if (match := pattern.match(text, word.start()))]
        position = word.end()
        if found:
            kind, match = max(found, key=lambda pair: pair[1].end())
            position = match.end()
            yield kind, match
