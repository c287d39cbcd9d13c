"""Splits a question that asks several things."""

import re

from agent.intent.pronouns import has_open_pronoun, subject_names, with_subject
from agent.intent.subjects import names_in
from agent.intent.syntax import looks_like_question
from agent.intent.turns import turn_of, without_asides
from agent.text import HAN, mentions, term_overlap, topic

MAX_PARTS = 5
TOPIC_WORDS = 4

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


def split_parts(question: str) -> list[str]:
    """ "When was Acme founded and who runs it?" is two questions, and the second gets its subject from the first."""
    if both := _TWO_ATTRIBUTES.fullmatch(question):
        verb = "is" if both[1] in ("is", "are") else "was"
        return [f"What {verb} the {attribute} {both[4].rstrip('?')}?" for attribute in (both[2], both[3])]
    pieces = _PART_BREAK.split(question)
    if not 1 < len(pieces) <= MAX_PARTS or _SETS_SCENE.match(question):
        return [question]
    pieces = [without_asides(piece.strip()) for piece in pieces]
    if not all(map(_asks, pieces)):
        return [question]
    if any(len(piece.split()) < 3 and not HAN.search(piece) for piece in pieces):
        return [question]
    subject = next(iter(subject_names(pieces[0])), topic(pieces[0]))
    parts = pieces[:1] + [_later_part(piece, subject, pieces[0]) for piece in pieces[1:]]
    return [part[0].upper() + part[1:] + ("" if part.endswith(("?", "？")) else "?") for part in parts]


def _asks(piece: str) -> bool:
    return looks_like_question(re.sub(r"(?i)^(?:in|on|at|for) (?=what )|(?<=^what)s\b", "", piece))


def _later_part(piece: str, subject: str, first: str) -> str:
    """One that names nothing is about the same matter as the first."""
    lacks_subject = turn_of(piece) == "leans" and (HAN.search(piece) or mentions(piece, "the")) and not names_in(piece)
    # "They" may be anyone in the story, and is better left to the pages.
    if (has_open_pronoun(piece) or lacks_subject) and not mentions(piece, "they"):
        return with_subject(piece, subject)
    if names_in(piece) or HAN.search(piece) or term_overlap(subject, piece) > 0.5:
        return piece
    return f"{piece.rstrip('? ')} ({' '.join(topic(first).split()[:TOPIC_WORDS])})"
