"""Takes apart a question about two named things, so that each can be looked up alone."""

import re
from typing import Literal, NamedTuple

LONGEST_QUESTION = 250

_WORD = r"[^\sa-z,?][^\s,?]*"
_NAME = rf"{_WORD}(?:(?: (?:of|the|from|in|for|de|la|van|von))* {_WORD})*"
_LEAD = r"(?:the (?:[a-z]+ ){0,2})?"
_CHOICE = re.compile(  # bounded
    rf"(?<=[ :])({_NAME}),? or {_LEAD}({_NAME})|^(?:[Bb]etween|[Oo]f|Out of) {_LEAD}({_NAME}) and {_LEAD}({_NAME})"
)
_BOTH = re.compile(
    rf"(?i:(are|were|do|did|have|can)) (?P<early>both )?{_LEAD}({_NAME}) and {_LEAD}({_NAME}),? (?P<rest>.+?)\W*"
)
_SAME = re.compile(r"(?P<link>.*?) ?\b(?:the )?same (?P<kind>[a-z ]+)")  # bounded
_KIND = r"(?:which|who|what)(?: [a-z]+){0,2}"
_BY_AGE = re.compile(
    rf"(?:{_KIND} (?:is|was)|is|was)(?: the)? (?P<order>(?:old|eld|young|new)e(?:r|st))(?: [a-z]+)?", re.I
)
_BY_EVENT = re.compile(
    rf"{_KIND} (?:(?:was|were) (?P<event>born|built|written|made|[a-z]+ed)|(?P<died>died)|came(?: out)?|started|opened)"
    r" (?P<order>first|earlier|last|later|(?:more|most) recently)\b.*",
    re.IGNORECASE,
)
_BY_COUNT = re.compile(
    rf"{_KIND} (?:has|have|had|(?!is|was)[a-z]+s)(?: you| the)? (?P<order>more|most|fewer|fewest)"
    r" (?P<noun>(?:\w+ ){0,2}[a-z]+s)",
    re.I,
)
_LESSER = ("old", "eld", "first", "earl", "few")
_SINGULAR = {"are": "Is", "were": "Was", "do": "Does", "have": "Has"}


class Pair(NamedTuple):
    names: tuple[str, str]
    questions: tuple[str, str]
    rule: Literal["least", "most", "both", "same"]
    """The name with the lesser or greater figure wins; or it is yes if both are, or if they are alike."""


def pair_in(question: str) -> Pair | None:
    text = " ".join(question.split())
    if len(text) > LONGEST_QUESTION:
        return None
    if both := _BOTH.fullmatch(text):
        names, rest = (both[3], both[4]), re.sub(r"\bboth ", "", both["rest"])
        verb = _SINGULAR.get(both[1].lower(), both[1].title())
        if verb != "Can" and (same := _SAME.fullmatch(rest)):
            return _pair(names, f"What {same['kind']} {verb.lower()} {{}} {same['link']}".strip() + "?", "same")
        return _pair(names, f"{verb} {{}} {rest}?", "both") if both["early"] or rest != both["rest"] else None
    if not (choice := _CHOICE.search(text)):
        return None
    first, second = (name.strip('"“”.') for name in choice.groups() if name)
    rest = " ".join(re.sub(r"[,:?]", " ", text[: choice.start()] + " " + text[choice.end() :]).split())
    if count := _BY_COUNT.fullmatch(rest):
        asked, order = f"How many {count['noun']} does {{}} have?", count["order"]
    elif event := _BY_EVENT.fullmatch(rest):
        asked = "When did {} die?" if event["died"] else f"When was {{}} {event['event'] or 'founded or born'}?"
        order = event["order"]
    elif age := _BY_AGE.fullmatch(rest):
        asked, order = f"When was {{}} {'born' if rest.lower().startswith('who') else 'founded or born'}?", age["order"]
    else:
        return None
    return _pair((first, second), asked, "least" if order.lower().startswith(_LESSER) else "most")


def _pair(names: tuple[str, str], question: str, rule: Literal["least", "most", "both", "same"]) -> Pair:
    return Pair(names, (question.replace("{}", names[0], 1), question.replace("{}", names[1], 1)), rule)
