"""Tells a request about what a channel holds from a question that names one in passing."""

import re

from agent.intent.local import RESEARCHED, read_locally
from agent.intent.situation import Situation
from agent.intent.syntax import looks_like_question
from agent.text import addresses_in, keywords, names
from agent.text.messages import translatable

CANNOT_READ = translatable(
    "I don't read or post in channels: I see only the thread where I am asked. Mention me in the thread that you "
    "mean, or forward its messages to me. If this is a question for the web, ask it without the channel."
)
NOT_READ = translatable("I don't read other messages in channels, so I am going by your question alone.")

_MARK = "\0"
_GOVERNED = re.compile(rf" ?(?:\b(?:for|in|from|on|at|to|with|via|cc) )?{_MARK}", re.I)
_AUDIENCE = re.compile(rf"\b(?:for|cc:?) (?:(?:the|our) (?:\w+ (?:in )?)?)?{_MARK}", re.I)
_AUDIENCE_APART = re.compile(rf"(?:^|(?<=[.?!,;:(-])) ?{_AUDIENCE.pattern}", re.I)
_RELATIVE = re.compile(rf" (?:that|which|we) (?:\w++ ){{1,4}}in {_MARK}", re.I)
# A clause ends at punctuation, and where a reported question begins: "#sales asked | when it opened".
_CLAUSE_BREAK = re.compile(
    r"(?<=[.?!,;:，。？])\s|\n|\s[-–—]\s|[()]"
    r"|\b(?:ask(?:s|ed|ing)?(?: me| us)?|wonder(?:s|ed|ing)?|to know|arguing about|debating) (?=wh|how|if)",
    re.I,
)
_PLACE_TO_LOOK = re.compile(
    rf"\W*(?:please |can you |could you )?(?:in|from|per|according to|based on|using|going by|{_MARK}\W*$"
    r"|check|read|search|look|see|scan|go through|catch|recap)",
    re.I,
)
_POINTS_AT_TALK = re.compile(
    r"\b(?:there(?=\W*$)|(?:that|this|the) (?:channel|thread|discussion)|(?:did|are|were) (?:we|they|people))\b", re.I
)


def is_about_a_channel(text: str, channels: list[str]) -> bool:
    """False when the question stands without the channel: it is asked in another clause, or only for that audience."""
    marked = _marked(text, channels)
    # Inside a question with no name, "for #ferry" is its subject: "what are the action items for #ferry?"
    marked = (_AUDIENCE if names(marked.partition(" ")[2]) else _AUDIENCE_APART).sub("", marked)
    # "the Harlow Bridge that we discussed in #ferry" names its subject without the clause.
    if (relative := _RELATIVE.search(marked)) and names(marked[: relative.start()].partition(" ")[2]):
        marked = marked[: relative.start()] + marked[relative.end() :]
    clauses = _CLAUSE_BREAK.split(marked)
    naming = [clause for clause in clauses if _MARK in clause]
    others = [clause for clause in clauses if _MARK not in clause]
    if any(looks_like_question(clause) or _PLACE_TO_LOOK.match(clause) for clause in naming):
        return True
    asking = [clause for clause in others if _asks(clause)]
    if naming and (not asking or any(map(_POINTS_AT_TALK.search, asking))):
        return True
    return len(keywords(" ".join(clauses).replace(_MARK, ""))) < 2 and not addresses_in(text)


def without_channels(text: str, channels: list[str]) -> str:
    """A channel's name means nothing to the web, and may be private."""
    lines = _GOVERNED.sub("", _marked(text, channels)).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines).strip(",:;-–— \n")


def _asks(clause: str) -> bool:
    return looks_like_question(clause) or clause.lower().startswith(("whether ", "if ")) or _is_request(clause)


def _is_request(clause: str) -> bool:
    return read_locally(clause, Situation(addressed=False)).kind in RESEARCHED


def _marked(text: str, channels: list[str]) -> str:
    known = set(channels)
    return re.sub(r"#[\w-]++", lambda found: _MARK if found[0] in known else found[0], text)
