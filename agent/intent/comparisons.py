"""Reads "compare A and B on price"."""

import re

from agent.intent.triage import looks_like_question
from agent.report import Report
from agent.request import Comparison, Request
from agent.text import without_addresses

USUAL_ASPECTS = ["price", "features"]

# These meet text whose white space is single spaces.
_ON = r" (?:on|by|for|across|regarding|in terms of|with respect to) | ?: ?"
_COMPARE = re.compile(
    r"(?:(?:please|can you|could you) )*(?:compare|comparison of) (.+)|how do(?:es)? (.+) compare(.*)", re.I | re.S
)
_VERSUS = re.compile(r"\s(?:vs\.?|versus)\s", re.IGNORECASE)
_CHINESE = re.compile(r"请?(?:对比|比较)(?:一下)?(.+?)(?:的|在)(.+?)(?:方面.*)?", re.DOTALL)
_SEPARATOR = re.compile(r", (?:and )?|[,;、，和与]| (?:and|&|vs\.?|versus|with|to|against) ", re.IGNORECASE)
_ASPECT_SEPARATOR = re.compile(r", (?:and )?|,(?!\d)|[;、，和与]| (?:and|&) ", re.IGNORECASE)
_ADDITION = re.compile(
    r"(?:(?:and|now|please|can you|could you|ok),? )*"
    r"(?:(?P<aspects>(?:also )?compare them (?:on|by) |also (?:compare )?(?:on|by) |(?:再|也)(?:对比|比较))"
    r"|(?P<either>also compare |(?:what|how) about )"
    r"|(?:also )?(?:add|include) (?:(?:a|the) (?:column|row) for )?|再?加上)(?P<added>.+)",
    re.IGNORECASE,
)
_COMMON_ASPECT = (
    r"pric(?:e|es|ing)|costs?|features?|support|security|privacy|compliance|sso|api|sla|gdpr|soc ?2|limits?|uptime|"
    r"integrations?|performance|speed|storage|licen[cs](?:e|ing)|hosting|warranty|reviews?|plans?|tiers?|trial|apps?|"
    r"size|weight|capacity|battery|revenue|funding|价格|功能|支持|性能"
)
_CLOSING_WORDS = re.compile(r" (?:too|as well|please|to (?:the|this|that) (?:table|comparison|matrix))$", re.IGNORECASE)


def requested_comparison(request: Request) -> Comparison | None:
    """The whole table that the message asks for, with the thread's earlier one if it extends that."""
    last = last_with_matrix(request)
    earlier = last.matrix if last else None
    if request.task == "continue":
        return (
            Comparison(subjects=earlier.subjects, aspects=earlier.aspects)
            if request.history[-1].matrix and earlier
            else None
        )
    text = _without_closing_words(re.split(r"(?<!vs)(?<!Inc)[.?!] (?=[A-Z])", without_addresses(request.question))[0])
    if earlier and (more := _ADDITION.fullmatch(text)):
        added = _items(more["added"], _ASPECT_SEPARATOR)
        if added and all(len(item.split()) <= 4 for item in added):
            aspects = [item for item in added if _is_aspect(item, more)]
            subjects = [item for item in added if not _is_aspect(item, more)]
            return comparison_of(earlier.subjects + subjects, earlier.aspects + aspects)
    return _new_comparison(text)


def last_with_matrix(request: Request) -> Report | None:
    return next((report for report in reversed(request.history) if report.matrix), None)


def _without_closing_words(text: str) -> str:
    end = len(text.rstrip(".?!。？ "))
    while trailer := _CLOSING_WORDS.search(text, max(0, end - 30), end):
        end = trailer.start()
    return text[:end]


def _new_comparison(text: str) -> Comparison | None:
    if chinese := _CHINESE.fullmatch(text):
        subjects, aspects = _items(chinese[1], _SEPARATOR), _items(chinese[2], _ASPECT_SEPARATOR)
    else:
        asked = _COMPARE.fullmatch(text)
        if asked:
            text = asked[1] or asked[2] + asked[3]
        text = re.sub(r"(?s) for (?:an?|our|my|use) .*?(?= on |$)", "", text)  # who it is for is no aspect
        last = None if re.search(_ON, text, re.I) else re.search(rf"(?i)(?:['’]s)? ({_COMMON_ASPECT})$", text)
        if last and re.search(r"(?i). (?:and|vs\.?|with) .", text[: last.start()]):
            text = f"{text[: last.start()]} on {last[1]}"
        listed, *rest = re.split(_ON, text, maxsplit=1, flags=re.IGNORECASE)
        if not asked and (not rest or not _VERSUS.search(listed) or looks_like_question(listed)):
            return None
        aspects = _items(rest[0], _ASPECT_SEPARATOR) if rest else USUAL_ASPECTS
        if not rest and (inverted := re.fullmatch(r"the (.+?) of (.+)", listed, re.I | re.S)):
            listed, aspects = inverted[2], _items(inverted[1], _ASPECT_SEPARATOR)
        subjects = _items(listed, _SEPARATOR)
    is_list = len(subjects) > 1 and aspects and all(len(item.split()) <= 5 for item in subjects + aspects)
    return comparison_of(subjects, aspects) if is_list and not any(map(looks_like_question, aspects)) else None


def _is_aspect(item: str, asked: re.Match[str]) -> bool:
    """ "Add" names a subject and "also compare" an aspect, unless the word itself says otherwise."""
    if asked["aspects"] or re.search(rf"(?<![a-z])(?:{_COMMON_ASPECT})(?![a-z])", item, re.IGNORECASE):
        return True
    return bool(asked["either"]) and item == item.lower()


def _items(text: str, separator: re.Pattern[str]) -> list[str]:
    items = (
        re.sub(r"^(?:the|their) ", "", item.strip(" \"'“”"), flags=re.IGNORECASE) for item in separator.split(text)
    )
    return [item for item in items if item]


def comparison_of(subjects: list[str], aspects: list[str]) -> Comparison:
    def distinct(items: list[str]) -> list[str]:
        firsts: dict[str, str] = {}
        for item in items:
            firsts.setdefault(item.casefold(), item)
        return list(firsts.values())

    return Comparison(subjects=distinct(subjects), aspects=distinct(aspects))
