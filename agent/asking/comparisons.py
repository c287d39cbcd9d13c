"""Reads "compare A and B on price", and plans the searches for its cells."""

import re

from agent.actions import Comparison, Search
from agent.asking.text import mentions, without_addresses
from agent.asking.triage import looks_like_question
from agent.report import Cell, Matrix
from agent.request import Request
from agent.state import State

USUAL_ASPECTS = ["price", "features"]
PASSAGES_A_CELL = 4
PAGES_A_SUBJECT = 6
MOST_CELLS, MOST_ASPECTS = 300, 30

# These meet text whose white space is single spaces.
_ON = r" (?:on|by|for|across|regarding|in terms of|with respect to) | ?: ?"
_COMPARE = re.compile(
    r"(?:(?:please|can you|could you) )*(?:compare|comparison of) (.+)|how do(?:es)? (.+) compare(.*)", re.I | re.S
)
_VERSUS = re.compile(r"\s(?:vs\.?|versus)\s", re.IGNORECASE)
_CHINESE = re.compile(r"请?(?:对比|比较)(?:一下)?(.+?)(?:的|在)(.+?)(?:方面.*)?", re.DOTALL)
_SEPARATOR = re.compile(r", (?:and )?|[,;、，和与]| (?:and|&|vs\.?|versus|with|to|against) ", re.IGNORECASE)
_ASPECT_SEPARATOR = re.compile(r", (?:and )?|,(?!\d)|[;、，和与]| (?:and|&) ", re.IGNORECASE)
_MORE = re.compile(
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
_TRAILER = re.compile(r" (?:too|as well|please|to (?:the|this|that) (?:table|comparison|matrix))$", re.IGNORECASE)


def requested_comparison(request: Request) -> Comparison | None:
    """The whole table that the message asks for, with the thread's earlier one if it extends that."""
    earlier = last_matrix(request)
    if request.task == "continue":
        return (
            Comparison(subjects=earlier.subjects, aspects=earlier.aspects)
            if request.history[-1].matrix and earlier
            else None
        )
    text = _without_trailer(re.split(r"(?<!vs)(?<!Inc)[.?!] (?=[A-Z])", without_addresses(request.question))[0])
    if earlier and (more := _MORE.fullmatch(text)):
        added = _items(more["added"], _ASPECT_SEPARATOR)
        if added and all(len(item.split()) <= 4 for item in added):
            aspects = [item for item in added if _is_aspect(item, more)]
            subjects = [item for item in added if not _is_aspect(item, more)]
            return _comparison(earlier.subjects + subjects, earlier.aspects + aspects)
    return _new_comparison(text)


def last_matrix(request: Request) -> Matrix | None:
    return next((report.matrix for report in reversed(request.history) if report.matrix), None)


def extended(state: State, subjects: list[str], aspects: list[str]) -> Comparison:
    """What a model asked for, added to the table that it has begun in this run."""
    begun = next((r.decision.comparison for r in reversed(state.rounds) if r.decision.comparison), None)
    return _comparison((begun.subjects if begun else []) + subjects, (begun.aspects if begun else []) + aspects)


def kept_cell(request: Request, subject: str, aspect: str) -> Cell | None:
    """The thread's earlier result for a cell, unless a limit or an unreadable page left it open."""
    earlier = last_matrix(request)
    goal = cell_goal(subject, aspect).casefold()
    for cell in earlier.cells if earlier else []:
        same = cell_goal(cell.subject, cell.aspect).casefold() == goal
        if same and (cell.status == "found" or (cell.status == "not found" and request.depth != "deep")):
            return cell
    return None


def within_limits(comparison: Comparison) -> Comparison:
    """The part of the table that is researched. Its cells are a product, so a short message can ask for millions."""
    aspects = comparison.aspects[:MOST_ASPECTS]
    return Comparison(subjects=comparison.subjects[: MOST_CELLS // (len(aspects) or 1)], aspects=aspects)


def open_cells(state: State, comparison: Comparison) -> list[tuple[str, str]]:
    comparison = within_limits(comparison)
    cells = ((subject, aspect) for subject in comparison.subjects for aspect in comparison.aspects)
    return [cell for cell in cells if not kept_cell(state.request, *cell)]


def cell_goal(subject: str, aspect: str) -> str:
    return f"{subject} {aspect}"


def cells_named_in(text: str, comparison: Comparison) -> list[tuple[str, str]]:
    comparison = within_limits(comparison)
    aspects = [aspect for aspect in comparison.aspects if mentions(text, aspect)]
    return [(s, a) for s in comparison.subjects if mentions(text, s) for a in aspects or comparison.aspects]


def subject_searches(state: State, comparison: Comparison) -> list[Search]:
    """One search for each subject, ranked for each of its cells that nothing has been searched for yet."""
    waiting: dict[str, list[str]] = {}
    for subject, aspect in open_cells(state, comparison):
        if not state.searches_for(cell_goal(subject, aspect)):
            waiting.setdefault(subject, []).append(aspect)
    return [
        cell_search(subject, aspects, " ".join([subject, *aspects, *state.steering]))
        for subject, aspects in waiting.items()
    ]


def cell_search(subject: str, aspects: list[str], query: str) -> Search:
    goals = [cell_goal(subject, aspect) for aspect in aspects]
    return Search(query=query, goals=goals, passages=PASSAGES_A_CELL, pages=PAGES_A_SUBJECT)


def _without_trailer(text: str) -> str:
    end = len(text.rstrip(".?!。？ "))
    while trailer := _TRAILER.search(text, max(0, end - 30), end):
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
    return _comparison(subjects, aspects) if is_list and not any(map(looks_like_question, aspects)) else None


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


def _comparison(subjects: list[str], aspects: list[str]) -> Comparison:
    def distinct(items: list[str]) -> list[str]:
        firsts: dict[str, str] = {}
        for item in items:
            firsts.setdefault(item.casefold(), item)
        return list(firsts.values())

    return Comparison(subjects=distinct(subjects), aspects=distinct(aspects))
