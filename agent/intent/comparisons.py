"""Reads the subjects and aspects of a comparison: "compare A and B on price", "A vs B"."""

import re

from agent.intent.list_items import place_in
from agent.intent.shapes import asks_for, shape_of, without_pleasantries
from agent.intent.situation import last_with_matrix, source_of
from agent.intent.syntax import looks_like_question
from agent.intent.turns import PREPOSITIONS, amendment_in, without_asides
from agent.report import Matrix
from agent.request import Comparison, Intent, Request
from agent.text import language_of, mentions, term_overlap, usual_case, without_addresses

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
_LISTING = re.compile(r"(?:^|.* )(?:and|n|&|\+|/|or|vs?\.?|versus|with|to|against|from|than)$|[,;]$", re.IGNORECASE)
_FOR_WHOM = re.compile(r" for (?:an?|our|my|use) [^,]*?(?= on |,|$)|,? and tell me .*")
_ASPECTS_LATER = re.compile(r"\b(?:on|their|about) (.+)", re.IGNORECASE)
_JOINERS = {",", ";", ":", "&", "+", "/", "n", "-", "–", "—", "nd"}
_COMMON_ASPECT = (
    r"pric(?:e|es|ing)|costs?|features?|support|security|privacy|compliance|sso|api|sla|gdpr|soc ?2|limits?|uptime|"
    r"integrations?|performance|speed|storage|licen[cs](?:e|ing)|hosting|warranty|reviews?|plans?|tiers?|trial|apps?|"
    r"size|weight|capacity|battery|revenue|funding|价格|功能|支持|性能"
)
_ASPECTS_FIRST = re.compile(
    rf"\b(?:compare|of|in) (?:the (?P<named>[a-z ,]{{2,60}}?) of|(?P<common>{_COMMON_ASPECT}) (?:of|for|between)) ",
    re.I,
)
_CLOSING_WORDS = re.compile(
    r" (?:too|as well|in there|(?:to|in) (?:the|this|that|a) (?:table|comparison|matrix))$", re.I
)


def requested_comparison(request: Request) -> Comparison | None:
    """The whole table that the message asks for, with the thread's earlier one if it extends that."""
    last = last_with_matrix(request.history)
    earlier = last.matrix if last else None
    if request.task == "continue":
        return (
            Comparison(subjects=earlier.subjects, aspects=earlier.aspects)
            if request.history[-1].matrix and earlier
            else None
        )
    message = without_pleasantries(without_addresses(request.question))
    sentences = [without_pleasantries(one) for one in _SENTENCE_END.split(message)[:MOST_SENTENCES]]
    found = (_new_comparison(_without_closing_words(text), sentences[n + 1 :]) for n, text in enumerate(sentences))
    new, intent = next(filter(None, found), None), request.intent or Intent(kind="question")
    if not (last and earlier):
        return new
    is_whole = new and (new.aspects != USUAL_ASPECTS or any(mentions(message, one) for one in earlier.subjects))
    if intent.kind == "table_change" and (intent.action == "remove" or not is_whole):
        return _changed(earlier, intent, message)
    if new or source_of(request.history[-1], request.history) is not last:
        return new
    # "What about Trello?" and "you left out support", right under the table.
    added = amendment_in(without_asides(message)).removeprefix("the ")
    is_listed = term_overlap(added, " ".join([*earlier.subjects, *earlier.aspects])) == 1
    if not added or is_listed or added.split()[0].lower() in PREPOSITIONS or place_in(message):
        return None
    return _changed(earlier, Intent(kind="table_change", action="add_column", about=added), message)


def _without_closing_words(text: str) -> str:
    end = len(text.rstrip(".?!。？ "))
    while trailer := _CLOSING_WORDS.search(text, max(0, end - 30), end):
        end = trailer.start()
    return text[:end]


def _new_comparison(text: str, later: list[str]) -> Comparison | None:
    if chinese := _CHINESE.fullmatch(text):
        subjects, aspects = _items(chinese[1], _SEPARATOR), _items(chinese[2], _ASPECT_SEPARATOR)
    elif shape_of(text) == "comparison":
        subjects, named = _subjects_and_rest(_FOR_WHOM.sub("", text))
        told_later = next(filter(None, map(_ASPECTS_LATER.search, later)), None)
        aspects = _items(named or (_without_closing_words(told_later[1]) if told_later else ""), _ASPECT_SEPARATOR)
        if _ASKS_WHICH_COSTS.search(text) and not any(re.match("pric|cost", aspect) for aspect in aspects):
            aspects = ["price", *(aspect for aspect in aspects if "billing" not in aspect)]
        aspects = aspects or USUAL_ASPECTS
    else:
        return None
    is_list = len(subjects) > 1 and aspects and all(len(item.split()) <= 5 for item in subjects + aspects)
    is_list = is_list and all(any(map(str.isalpha, subject)) for subject in subjects)
    return comparison_of(subjects, aspects) if is_list and not any(map(looks_like_question, aspects)) else None


def _subjects_and_rest(text: str) -> tuple[list[str], str]:
    """The subjects are the first list of things between the words that comparisons are asked with."""
    inverted = _ASPECTS_FIRST.search(text)
    runs = _runs(text, inverted.end() if inverted else 0)
    has_names = sum(_is_name(text[start:end].split()[0]) for start, end in runs) > 1
    listed: list[tuple[int, int]] = []
    before = [inverted["named"] or inverted["common"]] if inverted else []
    for start, end in runs:
        gap, word = text[listed[-1][1] : start].strip() if listed else "", text[start:end].split()[0]
        goes_on = _LISTING.match(gap) and not re.search(r"\b(?:between|of)\b", gap) and not _ON.search(gap)
        if len(listed) > 1 and (not goes_on or _is_common(word) or (has_names and gap == "," and not _is_name(word))):
            break
        if len(listed) == 1 and ":" in gap:
            return [], ""  # "Heat pumps: noise, and cost versus gas" is a topic with its parts.
        before += [text[start:end]] * (_is_common(word) and len(listed) < 2)
        listed = listed if _is_common(word) else [*(listed if goes_on else []), (start, end)]
    rest = text[listed[-1][1] :] if listed else ""
    marker = _ON.search(rest) or re.match(r",| [-–—] ", rest)
    subjects, after = [], [rest[marker.end() :]] if marker else []
    for words in (text[start:end].split() for start, end in listed):
        # "A vs B refresh rate", "A pricing vs B pricing"
        is_named = has_names and _is_name(words[0]) and not marker
        cut = next(
            (
                n
                for n, w in enumerate(words)
                if n and w.islower() and (_is_common(w) or (is_named and w != "of" and not _is_name(w)))
            ),
            None,
        )
        subjects.append(" ".join(words[:cut]))
        before += [" ".join(words[cut:]) + ("" if marker or len(subjects) < len(listed) else rest)] * bool(cut)
    named = (
        re.sub(r"^(?:and |the )|(?:^| )(?:comparison|side by side|compared?|plans)$", "", one.strip(" :,"))
        for one in before + after
    )
    is_asking = marker and marker[0] == "," and looks_like_question(after[0])
    subjects = _with_owner([one.strip("\"'“”?!") for one in subjects])
    return subjects, "" if is_asking else ", ".join(filter(None, named))


def _with_owner(subjects: list[str]) -> list[str]:
    """ "Acme's Team and Business" are both Acme's."""
    owner = re.match(r"(\S+)['’]s ", subjects[0]) if subjects else None
    whole = [f"{owner[1]} {one}" if owner and not re.search("['’]s", one) else one for one in subjects]
    return [re.sub(r"['’]s\b", "", one) for one in whole]


def _is_common(word: str) -> bool:
    return bool(re.fullmatch(_COMMON_ASPECT, word, re.IGNORECASE)) and not re.fullmatch("plan|tier|apps?", word)


def _runs(text: str, start: int) -> list[tuple[int, int]]:
    """Of words that say what is compared, and not how that is asked."""
    runs: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(text, start):
        word = token[0]
        is_capital = word != word.lower() and token.start() > 0 and word.lower() not in ("i", "v", "vs", "vs.")
        asks = word in _JOINERS or asks_for("comparison", word) or (not runs and len(word) < 3 and word.islower())
        if is_capital or not asks or re.fullmatch(_COMMON_ASPECT, word, re.IGNORECASE):
            gap = text[runs[-1][1] : token.start()].strip() if runs else None
            # "Johnson & Johnson vs Pfizer", "Notion for Teams and Coda"
            is_one_name = (
                gap in ("&", "for")
                and is_capital
                and re.match(r"(?: [A-Z]\S*)* (?:vs|versus|and|with)\b", text[token.end() :])
            )
            joins = gap in ("", "of") or (is_one_name and len(runs) == 1)
            runs.append((runs.pop()[0] if joins else token.start(), token.end()))
    return runs


def _is_name(word: str) -> bool:
    """By its capital, or in a hasty message by being no ordinary word."""
    bare = re.sub(r"['’]s$|\W+$", "", word)
    return not re.fullmatch(_COMMON_ASPECT, bare, re.IGNORECASE) and (not bare.islower() or usual_case(bare) != "lower")


def _changed(table: Matrix, intent: Intent, message: str) -> Comparison | None:
    """None if the message names nothing to add, or would leave no table."""
    if intent.action == "remove":
        place = place_in(message)
        said = (place and place.among(dict(enumerate(table.subjects, 1)))) or intent.about or message
        subjects, aspects = (
            [n for n in names if term_overlap(n, said) < 0.5] for names in (table.subjects, table.aspects)
        )
        is_smaller = len(subjects + aspects) < len(table.subjects + table.aspects)
        return comparison_of(subjects, aspects) if is_smaller and subjects and aspects else None
    if not (added := _items(_without_closing_words(intent.about), _ASPECT_SEPARATOR)):
        return None
    aspects = [item for item in added if _is_aspect(item, intent)]
    return comparison_of(table.subjects + [item for item in added if item not in aspects], table.aspects + aspects)


def _is_aspect(item: str, intent: Intent) -> bool:
    """One message may add both: "add Trello and pricing". A name is a subject, and ordinary words are an aspect."""
    words, is_column = item.split(), intent.action == "add_column"
    if re.search(rf"(?<![a-z])(?:{_COMMON_ASPECT})(?![a-z])", item, re.IGNORECASE) and (
        is_column or not words[0].istitle()
    ):
        return True
    if not item.isascii() or language_of(intent.about) != "en" or (item.isupper() and len(words) == 1):
        return is_column
    if any(_is_name(word) and not word.isupper() for word in words):
        return is_column and len(words) > 1 and not _is_name(words[-1])  # "Slack integration"
    return is_column or (len(words) > 1 and words[0] != "the")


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
