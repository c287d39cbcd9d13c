"""Takes apart a question that describes something in place of naming it: "Where was the director of Alien born?"."""

import re
from typing import NamedTuple

from agent.evidence.questions import analyse
from agent.text import RARE, zipf_frequency

MOST_READINGS = 3
LONGEST_QUESTION = 300

_BE, _DO = "is|are|was|were", "do|does|did|has|have|had"
_RELATIVE = r"(?:(?:in|for|on|at|to|with|from|by|after|of) (?:which|whom)|who|whom|whose|which|that|where)"
_PREPOSITION = "of|in|on|at|by|for|from|behind|with|to|as|after"
_PARTICIPLE = "[a-z]{3,}ed|born|known|built|written|made|led|held|shot|sold|set"
_NAME = r"[\"“A-Z\d]"
_LINK = rf"(?:{_RELATIVE}|{_PREPOSITION}|(?:{_PARTICIPLE}|[a-z]{{3,}}ing)(?= (?:(?:{_PREPOSITION}|the|an?) |{_NAME})))"
_DETERMINER = re.compile(r"(?:^(?:The|An?)|\b(?:one of the|the|an?)) (?!name of\b|same\b)")
_DESCRIPTION = re.compile(rf"(?P<head>(?:\S+ ){{0,4}}?(?!{_LINK} )[a-z][\w-]+),? (?P<link>{_LINK}) ")
_COMPOUND = re.compile(r"(?:[a-z]+ ){0,2}(?:[A-Z\d]\S* ){1,6}[a-z]")
"""The Alien director; the firm Ann Lee works for."""
_POSSESSIVE = re.compile(r"(?:[A-Z]\S* ){0,4}[A-Z]\S*?(?:['’]s|(?<=s)['’]) [a-z]")  # bounded
_PASSIVE_ENDING = re.compile(rf"(?<! was)(?<! is) (?:{_PARTICIPLE})(?: (?:{_PREPOSITION}))?$")
_EARLY_VERB = re.compile(rf" (?:{_PARTICIPLE})(?= {_RELATIVE} )")
_ACTIVE_ENDING = re.compile(rf" have [a-z ]+$| take place$| [a-z]+(?: (?:{_PREPOSITION}))?$")  # bounded


class Bridge(NamedTuple):
    description: str
    first: str
    """Asks for the thing that is described."""
    before: str
    after: str

    def second(self, name: str) -> str:
        """The question, with the name in the description's place."""
        return f"{self.before}{name}{self.after}?"


def bridges_in(question: str) -> list[Bridge]:
    """The ways to read it so, innermost first. Only the pages can show which is right, if any is."""
    shape = analyse(question)
    if (
        shape.form != "short"
        or not shape.english
        or not shape.slot
        or len(question) > LONGEST_QUESTION
        or " or " in question
    ):
        return []
    text = re.sub(r"(?i)^(wh\w+|how)['’]s ", r"\1 is ", shape.text.rstrip("?. "))
    if text.islower():  # In a hasty message, a name is a word that nobody knows.
        text = re.sub(r"[a-z]{4,}", lambda w: w[0] if zipf_frequency(w[0], {"en"}) >= RARE else w[0].title(), text)
    if len(text[: shape.slot[0]].split()) <= 2:
        found = _after_the_question_word(text, shape.slot[1])
    else:
        found = _before_the_question_word(text, shape.slot[0])
    return found[::-1][:MOST_READINGS]


def _after_the_question_word(text: str, asked: int) -> list[Bridge]:
    starts = [(found.start(), found.end()) for found in _DETERMINER.finditer(text, asked)]
    starts += [(found.start(), found.start()) for found in _POSSESSIVE.finditer(text, asked)]
    bridges = []
    for start, noun in sorted(starts):
        before = text[:start]
        description, after = _without_main_verb(
            before[asked:], text[start:], is_subject_asked=_is_subject_asked(before)
        )
        rest = description[noun - start :]
        is_described = start < noun and _DESCRIPTION.match(rest) and re.search(rf"(?:^| ){_NAME}", rest)
        ends_in_noun = re.search(r"[A-Z\d]\S*(?: [a-z][\w-]*){1,3}$", rest)  # bounded
        is_whole_question = not after and re.search(
            rf"^(?!when|where|how).*\b(?:{_BE}) (?:the name of )?$", before, re.I
        )
        if (
            not is_whole_question
            and not before.endswith(" as ")
            and (is_described or _POSSESSIVE.match(rest) or (_COMPOUND.match(rest) and ends_in_noun))
        ):
            bridges.append(Bridge(description, f"Who or what is {description}?", before, after))
    return bridges


def _is_subject_asked(before: str) -> bool:
    return bool(re.match(rf"(?:who|what|which) (?:{_BE}) ", before, re.IGNORECASE))


def _without_main_verb(before: str, description: str, is_subject_asked: bool) -> tuple[str, str]:
    """The verb that the question's "was" or "did" waits for is at the end, or else before a relative clause."""
    verb = None
    if re.search(r" (?:do|does|did) ", before) or re.search(r" (?:has|have|had) $", before):
        verb = _ACTIVE_ENDING.search(description)
    elif re.search(rf" (?:{_BE}) (?!(?:{_PARTICIPLE}|{_PREPOSITION}) )", before) and not is_subject_asked:
        verb = _PASSIVE_ENDING.search(description) or _EARLY_VERB.search(description)
    return (description[: verb.start()] + description[verb.end() :], verb[0]) if verb else (description, "")


def _before_the_question_word(text: str, asked: int) -> list[Bridge]:
    """ "Alien was scored by a man born in what year"."""
    bridges = []
    for found in _DETERMINER.finditer(text, 0, asked):
        before, described = text[: found.start()], _DESCRIPTION.match(text, found.end(), asked)
        if re.search(rf"\b(?:{_BE}) $", before) or re.search(r"\w{3}\W?\. ", text[found.end() : asked]):
            continue  # It only says more of the subject, or the question is in a later sentence.
        if described and described["link"] != "of" and re.search(rf"(?:^| ){_NAME}", before):
            first = f"{before}which {described['head']}?"
            rest = re.sub(r"^,? (?:that|who|which) ", " ", text[described.end("head") :])
            bridges.append(Bridge(f"{found[0]}{described['head']}", first, "", rest))
        elif described and not before:
            verb = re.compile(rf"(?:(?<=[\"”\d])|(?<= [A-Z])\S*)(?P<verb>),? (?:{_BE}|{_DO}|[a-z]{{3,}}(?:ed|s)) ")
            if ends := [one.start("verb") for one in verb.finditer(text, described.end() - 1, asked + 1)]:
                description = text[0].lower() + text[1 : ends[0]]
                bridges.append(Bridge(description, f"Who or what is {description}?", "", text[ends[0] :]))
    return bridges
