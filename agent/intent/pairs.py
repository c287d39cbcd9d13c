"""Takes apart a question about two named things, so that each can be looked up alone."""

import re
from typing import Literal, NamedTuple

LONGEST_QUESTION = 250

_WORD = r"[\"“]?[^\sa-z,?][^\s,?]*"
_NAME = rf"{_WORD}(?:(?: (?:of|the|from|in|for|de|la|van|von|&))* {_WORD})*"
_LEAD = r"(?:the (?:[a-z]+ ){0,2})?"
_CHOICE = re.compile(
    rf"(?<=[ :])({_NAME}),? or {_LEAD}({_NAME})|^(?:[Bb]etween|[Oo]f|Out of) {_LEAD}({_NAME}) and {_LEAD}({_NAME})"
)
_BOTH = re.compile(
    rf"(?i:(are|were|do|did|have|can)) (?P<early>both )?{_LEAD}({_NAME}) and {_LEAD}({_NAME}),? (?P<rest>.+?)\W*"
)
_SAME = re.compile(r"(?P<link>.*?) ?\b(?:the )?same (?P<kind>[a-z ]+)")
_EARLIER = re.compile(r"\b(?:first|earlie(?:r|st)|(?:old|eld)e(?:r|st)|before)\b", re.IGNORECASE)
_LATER = re.compile(r"\b(?:last|late(?:r|st)|(?:young|new)e(?:r|st)|(?:more|most) recent(?:ly)?)\b", re.IGNORECASE)
_EVENT = re.compile(r"\b(?:born|built|written|made|[a-z]{2,}ed)\b")
_COUNT = re.compile(r"\b(more|most|fewer|fewest|less) (?!recent)([a-z]+s)\b")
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
        if same := _SAME.fullmatch(rest):
            return _pair(names, f"What {same['kind']} {verb.lower()} {{}} {same['link']}".strip() + "?", "same")
        return _pair(names, f"{verb} {{}} {rest}?", "both") if both["early"] or rest != both["rest"] else None
    if not (choice := _CHOICE.search(text)):
        return None
    first, second = (name.strip('"“”.') for name in choice.groups() if name)
    rest = text[: choice.start()] + text[choice.end() :]
    if count := _COUNT.search(rest):
        return _pair((first, second), f"How many {count[2]} does {{}} have?", "most" if count[1][0] == "m" else "least")
    if not (_EARLIER.search(rest) or _LATER.search(rest)):
        return None
    event = (
        found[0] if (found := _EVENT.search(rest)) else "born" if re.match(r"who\b", rest, re.I) else "founded or born"
    )
    asked = "When did {} die?" if event == "died" else f"When was {{}} {event}?"
    return _pair((first, second), asked, "least" if _EARLIER.search(rest) else "most")


def _pair(names: tuple[str, str], question: str, rule: Literal["least", "most", "both", "same"]) -> Pair:
    return Pair(names, (question.replace("{}", names[0], 1), question.replace("{}", names[1], 1)), rule)
