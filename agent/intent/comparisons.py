"""Reads the subjects and aspects of a comparison: "compare A and B on price", "A vs B"."""

import re

from agent.intent.shapes import asks_for, shape_of, without_pleasantries
from agent.intent.triage import looks_like_question
from agent.report import Report
from agent.request import Comparison, Request
from agent.text import usual_case, without_addresses

USUAL_ASPECTS = ["price", "features"]
MOST_SENTENCES = 4

# These meet text whose white space is single spaces.
_ON = re.compile(r"\b(?:on|(?<!side )by|for|across|regarding|re|terms of|with respect to|comes to)\b|:", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!vs)(?<!Inc)\. (?=[A-Z])|[?!] ")
_TOKEN = re.compile(r"[,;:&+/]|[^\s,;:]+")
_CHINESE = re.compile(r"请?(?:对比|比较)(?:一下)?(.+?)(?:的|在)(.+?)(?:方面.*)?", re.DOTALL)
_SEPARATOR = re.compile(r"[,;、，和与]")
_ASPECT_SEPARATOR = re.compile(r", (?:and |& )?|,(?!\d)|[;、，和与]| (?:and|n|&|\+|/|plus) ", re.IGNORECASE)
_ASKS_WHICH_COSTS = re.compile(r"\b(?:cheaper|dearer|expensive|do .{3,200} (?:cost|charge)$)\b", re.IGNORECASE)
_LISTING = re.compile(r"(?:,? ?(?:and|n|&|\+|/|or|vs?\.?|versus|with|to|against)|,)", re.IGNORECASE)
_JOINERS = {",", ";", ":", "&", "+", "/", "n", "-", "–", "—", "nd"}
_ADDITION = re.compile(
    r"(?:(?:and|now|please|can you|could you|ok),? )*"
    r"(?:(?P<aspects>(?:also )?compare them (?:on|by) |also (?:compare )?(?:on|by) |(?:再|也)(?:对比|比较))"
    r"|(?P<either>also compare |(?:what|how) about )"
    r"|(?:also )?(?:add|include|put(?=.* in\b)|throw in) "
    r"(?:(?:a|the) (?:(?P<column>column)|row) for )?|再?加上)(?P<added>.+)",
    re.IGNORECASE,
)
_COMMON_ASPECT = (
    r"pric(?:e|es|ing)|costs?|features?|support|security|privacy|compliance|sso|api|sla|gdpr|soc ?2|limits?|uptime|"
    r"integrations?|performance|speed|storage|licen[cs](?:e|ing)|hosting|warranty|reviews?|plans?|tiers?|trial|apps?|"
    r"size|weight|capacity|battery|revenue|funding|价格|功能|支持|性能"
)
_ASPECTS_FIRST = re.compile(
    rf"\b(?:compare|of|in) (?:the (?P<named>[a-z ,]{{2,60}}?) of|(?P<common>{_COMMON_ASPECT}) (?:of|for|between)) ",
    re.I,
)
_CLOSING_WORDS = re.compile(r" (?:too|as well|in there|(?:to|in) (?:the|this|that) (?:table|comparison|matrix))$", re.I)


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
    message = without_pleasantries(without_addresses(request.question))
    sentences = [without_pleasantries(one) for one in _SENTENCE_END.split(message)[:MOST_SENTENCES]]
    if earlier and (more := _ADDITION.fullmatch(sentences[0])):
        added = _items(_without_closing_words(more["added"]), _ASPECT_SEPARATOR)
        if added and all(len(item.split()) <= 4 for item in added):
            aspects = [item for item in added if _is_aspect(item, more)]
            subjects = [item for item in added if not _is_aspect(item, more)]
            return comparison_of(earlier.subjects + subjects, earlier.aspects + aspects)
    return next(filter(None, map(_new_comparison, map(_without_closing_words, sentences))), None)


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
    elif shape_of(text) == "comparison":
        text = re.sub(r"(?s) for (?:an?|our|my|use) .*?(?= on |$)", "", text)  # who it is for is no aspect
        subjects, named = _subjects_and_rest(text)
        aspects = ["price"] if _ASKS_WHICH_COSTS.search(text) else _items(named, _ASPECT_SEPARATOR) or USUAL_ASPECTS
    else:
        return None
    is_list = len(subjects) > 1 and aspects and all(len(item.split()) <= 5 for item in subjects + aspects)
    return comparison_of(subjects, aspects) if is_list and not any(map(looks_like_question, aspects)) else None


def _subjects_and_rest(text: str) -> tuple[list[str], str]:
    """Subjects are what stands between the words that comparisons are asked with. The rest names the aspects."""
    inverted = _ASPECTS_FIRST.search(text)
    runs = _runs(text, inverted.end() if inverted else 0)
    has_names = sum(any(map(_is_name, text[start:end].split())) for start, end in runs) > 1
    subjects: list[str] = []
    named = [inverted["named"] or inverted["common"]] if inverted else []
    for (start, end), after in zip(runs, [*(start for start, _ in runs[1:]), len(text)], strict=False):
        words, gap = text[start:end].split(), text[end:after]
        own = next(
            (n for n, word in enumerate(words) if _begins_aspect(word, n > 0 and has_names and _is_name(words[0]))),
            None,
        )
        if own == 0 and len(subjects) < 2:  # "A pricing vs B", "price difference between A and B"
            named.append(text[start:end])
        elif own is not None and (own == 0 or subjects):
            subjects += [" ".join(words[:own])] * bool(own)
            named.append(" ".join(words[own:]) + text[end:])
            break
        elif own is not None:
            subjects.append(" ".join(words[:own]))
            named.append(" ".join(words[own:]))
        elif not has_names or any(map(_is_name, words)) or subjects or _LISTING.fullmatch(gap.strip()):
            subjects.append(text[start:end])
        if len(subjects) == 1 and ":" in gap:
            return [], ""  # "Heat pumps: noise, and cost versus gas" is a topic with its parts.
        if len(subjects) > 1 and (marker := _ON.search(gap)):
            named.append(text[end + marker.end() :].strip(" :"))
            break
    named = [re.sub(r" (?:comparison|side by side|compared?)$", "", one) for one in named]
    return [re.sub(r"['’]s$", "", one.strip("\"'“”?!")) for one in subjects], ", ".join(named)


def _runs(text: str, start: int) -> list[tuple[int, int]]:
    """Of words that say what is compared, and not how that is asked."""
    runs: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(text, start):
        word = token[0]
        is_capital = word != word.lower() and token.start() > 0 and word.lower() not in ("i", "v", "vs", "vs.")
        asks = word in _JOINERS or asks_for("comparison", word) or (not runs and len(word) < 3 and word.islower())
        if is_capital or not asks or re.fullmatch(_COMMON_ASPECT, word, re.IGNORECASE):
            joins = runs and text[runs[-1][1] : token.start()].strip() in ("", "of")
            runs.append((runs.pop()[0] if joins else token.start(), token.end()))
    return runs


def _is_name(word: str) -> bool:
    """By its capital, or in a hasty message by being no ordinary word."""
    bare = re.sub(r"['’]s$|\W+$", "", word)
    return not re.fullmatch(_COMMON_ASPECT, bare, re.IGNORECASE) and (not bare.islower() or usual_case(bare) != "lower")


def _begins_aspect(word: str, follows_name: bool) -> bool:
    is_common = bool(re.fullmatch(_COMMON_ASPECT, word, re.IGNORECASE)) and not re.fullmatch(
        "plans?|tiers?|apps?", word
    )
    return (is_common and not (follows_name and word.istitle())) or (
        follows_name and word != "of" and not _is_name(word)
    )


def _is_aspect(item: str, asked: re.Match[str]) -> bool:
    """A name is a further subject. Ordinary words are an aspect, unless "add" comes before just one."""
    if asked["aspects"] or re.search(rf"(?<![a-z])(?:{_COMMON_ASPECT})(?![a-z])", item, re.IGNORECASE):
        return True
    words = item.split()
    is_ordinary = words[-1].islower() and usual_case(words[-1]) == "lower" and not words[0].istitle()
    return is_ordinary and (bool(asked["either"]) or len(words) > 1 or bool(asked["column"]))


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
