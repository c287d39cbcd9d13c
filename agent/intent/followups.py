"""Makes a question stand on its own, and splits one that asks several things."""

import re
from collections import Counter
from dataclasses import dataclass

from agent.intent.shapes import without_pleasantries
from agent.intent.triage import doubts_last_answer, looks_like_question
from agent.report import Report
from agent.request import Request
from agent.text import (
    EVERYDAY,
    HAN,
    is_month_or_day,
    keywords,
    mentions,
    names,
    term_overlap,
    topic,
    without_addresses,
    zipf_frequency,
)

MAX_PARTS = 5
LONGEST_SWAP = 4

_LEAD_IN = re.compile(
    r"^(?:(?:and|also|so|but|ok|okay|then|thanks|thank you|great)\b[,!.\s]*|那么?|还有)+", re.IGNORECASE
)
_PRONOUN = re.compile(
    r"\b(?:(?P<owner>its|their|his|her(?= \w))|(?-i:[Ii]t)|they|them|he|she|him|her"
    r"|(?:this|that)(?= (?:cost|happen|work|mean)\b|\W*$)|(?<!is )(?<!are )there(?=\W*$))\b|它们?|(?<!其)他们?|她",
    re.IGNORECASE,
)
_PERSON = ("he", "she", "him", "his", "her", "他", "她")
_IMPERSONAL = re.compile(
    r"\bit(?:['’]s| is)? (?:(?:still |really )?(?:true|legal|illegal|safe|possible|better|ok|okay|normal|worth it)"
    r" (?:to|that|for)|takes? to|costs? to)|\b(?:time|day|date|year) is it\b|\bwhat do they call\b"
    r"|\bit(?:['’]s| is)? (?:going to |gonna )?(?:be )?(?:rain|snow|sunny|cloudy|windy|(?:hot|cold|warm|dark) in\b)",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"[a-z ]{2,20}(?:['’]?s| is| are| was| were) the [a-z]+\W*", re.IGNORECASE)
_WHAT_ABOUT = re.compile(r"(?:what|how) about (.+?)\W*|(.+?)呢\W*", re.IGNORECASE)
_NARROWING = re.compile(r"(?:in|for|on|at|with|without) (?!.*\b(?:who|what|when|where|why|which|how)\b)[^,]+", re.I)
_ELLIPSIS = re.compile(
    r"(?:(?:for|in|at|with|on|against|from|by) )?(?:(?:which|what) (?!about)\w+|when|where|whom)\W*", re.I
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_QUESTION_WORD = r"(?:who|what|when|where|why|which|how)\b"
_PART_BREAK = re.compile(
    rf"(?<=[?？])\s*(?=\S)|,? (?:and|&|plus)(?: also)? (?=(?:{_QUESTION_WORD}(?:['’]s)?|whats) \w+ \w)"
    rf"|[,;] (?=(?:how|what|why)(?:['’]?s)? \w+ \w|(?:in|on|at|for) what \w)"
    rf"|[,;:] (?={_QUESTION_WORD} (?:\w+ ){{0,2}}(?:is|are|was|were|do|does|did|will|has|have|can)\b)"
    r"|, (?=(?:who|which|where) \w+ (?:it|them)\b)"
    r"|,? and (?=(?:is|are|do|does|did|can) (?:it|they|there) )",
    re.IGNORECASE,
)
_TWO_ATTRIBUTES = re.compile(r"[Ww]hat (is|are|was|were) the ([a-z]+(?: [a-z]+)?) and the ([a-z]+(?: [a-z]+)?) (of .+)")
_SETS_SCENE = re.compile(r"when (?:I|we|you|an?|the|my) ", re.IGNORECASE)
_NOT_NAMES = re.compile(r"C[EFT]O|API|SSO|GDP|URL|PDF|FYI|I|Anyone|Hey|Hi|Yes|No|Maybe|Thanks|Looks|Seems")


@dataclass(frozen=True)
class Standalone:
    text: str
    hints: str = ""
    """Words of the earlier question that narrow a search, though the question does not need them."""
    follows_up: bool = False
    unclear: bool = False
    """It refers to something that nothing earlier names."""


def make_standalone(question: str, request: Request) -> Standalone:
    text = without_pleasantries(without_addresses(question))
    earlier = [r for r in request.history if r.status != "unresearched" or r.stop_reason == "needs_clarification"]
    if earlier and request.task != "continue":
        return _follow_up(text, earlier[-1])
    if not _refers_to_discussion(text):
        return Standalone(text)
    if subject := _discussed_name(request.discussion):
        return Standalone(_with_referent(_LEAD_IN.sub("", text), subject))
    return Standalone(text, unclear=bool(_PRONOUN.search(text)) and len(keywords(text)) <= 2 and not _names(text))


def split_parts(question: str) -> list[str]:
    """ "When was Acme founded and who runs it?" is two questions, and the second gets its subject from the first."""
    if both := _TWO_ATTRIBUTES.fullmatch(question):
        verb = "is" if both[1] in ("is", "are") else "was"
        return [f"What {verb} the {attribute} {both[4].rstrip('?')}?" for attribute in (both[2], both[3])]
    pieces = [_LEAD_IN.sub("", piece.strip()) for piece in _PART_BREAK.split(question)]
    if not 1 < len(pieces) <= MAX_PARTS or not all(map(_asks, pieces)) or _SETS_SCENE.match(question):
        return [question]
    if any(len(piece.split()) < 3 and not HAN.search(piece) for piece in pieces):
        return [question]
    subject = next(iter(_names(pieces[0])), topic(pieces[0]))
    parts = pieces[:1] + [_later_part(piece, subject, pieces[0]) for piece in pieces[1:]]
    return [part[0].upper() + part[1:] + ("" if part.endswith(("?", "？")) else "?") for part in parts]


def _asks(piece: str) -> bool:
    return looks_like_question(re.sub(r"(?i)^(?:in|on|at|for) (?=what )|(?<=^what)s\b", "", piece))


def _later_part(piece: str, subject: str, first: str) -> str:
    """One that names nothing is about the same matter as the first."""
    # "They" may be anyone in the story, and is better left to the pages.
    if (
        _refers_back(piece)
        and not mentions(piece, "they")
        and (_PRONOUN.search(piece) or HAN.search(piece) or _ATTRIBUTE.fullmatch(piece))
    ):
        return _with_referent(piece, subject)
    if any(map(_may_be_subject, _names(piece))) or HAN.search(piece) or term_overlap(subject, piece) > 0.5:
        return piece
    return f"{piece.rstrip('? ')} ({' '.join(topic(first).split()[:LONGEST_SWAP])})"


def _follow_up(text: str, last: Report) -> Standalone:
    before = last.standalone_question or without_addresses(last.question)
    if last.stop_reason == "needs_clarification":
        return Standalone(text if looks_like_question(text) else _with_referent(before, text.rstrip(".。")))
    bare = _LEAD_IN.sub("", text) or text
    if doubts_last_answer(bare):
        return Standalone(before, follows_up=True)
    if _ELLIPSIS.fullmatch(bare) and last.short_answer and (statement := _with_answer(before, last.short_answer)):
        return Standalone(f"{statement} {bare}", follows_up=True)
    swap = _WHAT_ABOUT.fullmatch(bare)
    is_fragment = not looks_like_question(bare.rstrip("?？")) and len(bare.split()) <= LONGEST_SWAP
    if swap or (is_fragment and (bare != text or _NARROWING.fullmatch(bare))):
        new = next(filter(None, swap.groups())) if swap else bare.rstrip("?？ ")
        if swapped := _swapped(before, new):
            return Standalone(swapped, follows_up=True)
        bare = f"{new}?"
    elif not _refers_back(bare):
        return Standalone(bare, topic(before), follows_up=True) if bare != text else Standalone(text)
    standalone = _with_referent(bare, _referent(bare, before, last.short_answer))
    hints = [word for word in topic(before).split() if not mentions(standalone, word)]
    return Standalone(standalone[0].upper() + standalone[1:], " ".join(hints), follows_up=True)


def has_open_pronoun(text: str) -> bool:
    """Whether it has a pronoun with nothing before it to refer to."""
    if _IMPERSONAL.search(text) or not (pronoun := _PRONOUN.search(text)):
        return False
    head = text[: pronoun.start()]
    return not _names(head) and len(keywords(head)) <= 2 and len(keywords(text)) <= 8


def _refers_back(text: str) -> bool:
    """It has an open pronoun, or is too short to have a subject of its own."""
    if _IMPERSONAL.search(text) or _PRONOUN.search(text):
        return has_open_pronoun(text)
    return not _names(text) and len(keywords(text)) <= 2 and len(text) <= (8 if HAN.search(text) else 45)


def _refers_to_discussion(text: str) -> bool:
    """Stricter than `_refers_back`: "who is the CEO?" refers to the discussion, "what is inflation?" does not."""
    return has_open_pronoun(text) or (_refers_back(text) and (not keywords(text) or bool(_ATTRIBUTE.fullmatch(text))))


def _referent(text: str, before: str, answer: str | None) -> str:
    pronoun = _PRONOUN.search(text)
    means_person = bool(pronoun) and pronoun[0].lower() in _PERSON  # type: ignore[index]
    asked_who = bool(re.search(r"\bwho(?:m|se)?\b|谁", before, re.IGNORECASE))
    asked_which = bool(re.search(r"\bwhich\b|\bwhat (?!is|are|was|were|do|does|did)|哪", before, re.IGNORECASE))
    is_name = bool(answer and (names(answer) or HAN.match(answer)) and not re.match(r"\W*\d", answer))
    if answer and is_name and ((asked_who and means_person) or asked_which):
        return answer
    if HAN.search(before):
        return re.split(r"的|是|在|有|于|什么|多少|哪", before)[0] or topic(before)
    return max(_names(before), key=lambda name: len(name.split()), default=topic(before))


def _with_referent(text: str, referent: str) -> str:
    if pronoun := _PRONOUN.search(text):
        return text[: pronoun.start()] + referent + ("'s" if pronoun["owner"] else "") + text[pronoun.end() :]
    if HAN.search(text):
        return referent + text
    return f"{text.rstrip('?. ')} {'of' if re.search(r'(?i)the [a-z ]{1,80}[?]?$', text) else 'for'} {referent}?"


def _with_answer(question: str, answer: str) -> str | None:
    """ "Who won the prize?" as "Curie won the prize", for a follow-up such as "for what?" to complete."""
    asked = re.fullmatch(r"(?:who|which \w+) (?!is|was|did|does|do\b)(.+?)\W*", question, re.IGNORECASE)
    return f"{answer} {asked[1]}" if asked else None


def _swapped(before: str, new: str) -> str | None:
    """ "What about 2023?" asks the last question again with another year, and "and Linear?" with another name."""
    if year := re.fullmatch(rf"(?:in |for )?({_YEAR.pattern})", new, re.IGNORECASE):
        return _YEAR.sub(year[1], before, count=1) if _YEAR.search(before) else f"{before.rstrip('?')} in {year[1]}?"
    if _NARROWING.fullmatch(new):
        word = new.split()[0].lower()
        return re.sub(rf"(?: {word} [A-Z][\w ]*)?\??$", lambda _: f" {word}{new[len(word) :]}?", before, count=1)
    old = _names(before)
    return before.replace(old[0], new, 1) if old and _names(new) and len(new.split()) <= LONGEST_SWAP else None


def _names(text: str) -> list[str]:
    return [name for name in names(text) if not _NOT_NAMES.fullmatch(name)]


def _discussed_name(discussion: list[str]) -> str | None:
    """The name that the discussion is most about."""
    talk = " ".join(discussion)
    counts = Counter(name for message in discussion for name in _names(message) if _may_be_subject(name))
    # A capital that only ever opens a sentence may be an ordinary word.
    inner = set(re.findall(r"(?<=[\w,] )\w+", talk))
    counts.update({name: count for name, count in counts.items() if re.split(r"\W", name)[0] in inner})
    ranked = (name for name, _ in counts.most_common())
    return next(
        (name for name in ranked if name in inner or " " in name or zipf_frequency(name, {"en"}) < EVERYDAY), None
    )


def _may_be_subject(name: str) -> bool:
    return not re.search(r"\d{3}|[$€£]", name) and not is_month_or_day(name)
