"""Tells whether a message in a thread that mentions nobody is meant for the bot or for a colleague."""

import re
from typing import Literal

from agent.intent.triage import fact_check_material, is_thanks, looks_like_question
from bot.slack.parsing.commands import Command, parse_command

ThreadState = Literal["idle", "working", "plan_open", "awaiting_reply"]
"""With `plan_open`, deep research is under way and has asked for changes to its plan."""


_EMOJI = re.compile(r"(?<!\w):[a-z0-9_+'-]+:")
_LEAD_IN = re.compile(
    r"^(?:(?:ok(?:ay)?|thanks?(?: you)?|thx|great|nice|cool|got it|hmm+|oh|ah|wait|sorry|actually|please|now|so)"
    r"\b[\s,.!]*)+",
    re.I,
)
_TO_THE_ROOM = re.compile(
    r"\b(?:what do (?:people|others) think|any(?:one|body) (?:here|else|know|have|seen|tried|want)|thoughts\?|fyi"
    r"|wdyt|let's (?:discuss|talk|meet|sync|chat|go with)|you (?:guys|all|two|both)|y'all)(?!\w)"
    r"|^(?:hey |hi )?(?:team|folks|guys|everyone|all)[,:!]|, (?:team|folks|guys|everyone)\W*$|^cc\b|大家",
    re.I,
)
_TO_A_COLLEAGUE = re.compile(
    r"\b(?:(?:do|did|are|were|have|would) you|(?:shall|should|can|could) we|how about you|your"
    r"|(?:can|could|will) you (?:please )?(?:send|share|book|join|call|ask|forward|set up|take|put|ping|review))\b|你",
    re.I,
)
_BY_NAME = re.compile(
    r"^(?:[Hh](?:ey|i) )?(?!(?:Footnote|And|Also|But|Then|Well|Yes|No|Next|First|Right|Good|Perfect|Interesting)\b)"
    r"(?!What|How|Where|When|Why|Which|Who|Please)"
    r"[A-Z][a-z]+(?:[,:] .*\b(?:you|your|we)| (?:can|could|will|would) you)\b"
)
_ENDS_WITH_A_NAME = re.compile(r", (?!Footnote)[A-Z][a-z]+\?$")
_WANTS_MORE = re.compile(
    r"(?:no,? |but )?(?:i (?:also |still )?(?:need|want|wonder|would like|asked)|i'd (?:also )?like|i'm looking for)\b"
    r"(?! to (?:talk|think|ask|run|go|leave|send|tell|discuss))"
    r"|(?:no,? |but )?(?:that|this|it)(?:'s| is| was| looks| seems) (?:wrong|incorrect|outdated|out of date|too old"
    r"|not (?:right|correct|what))",
    re.I,
)
_CARRIES_ON = re.compile(
    r"(?:and|also|but|in|for|with|from|since|more|watch)\b|.*(?:\bplease\b|https?://)", re.I | re.S
)
_STATES = re.compile(r"\b(?:is|are|was|were|will|has|have|i|we|me|my|our|us)\b", re.I)
_REQUEST = re.compile(
    r"(?:also |and |then )?(?:add|compare|find|list|show|tell me|give me|explain|summari[sz]e|search|check|read"
    r"|look (?:up|for|into)|translate|research|what about|how about|same for)\b|(?:quick|deep|standard):"
    r"|再|加上|比较|查",
    re.I,
)
_GRATEFUL = re.compile(r"\b(?:thanks?|thx|cheers)\b", re.I)
_STEERING = re.compile(
    r"(?!(?:only|just) (?:joking|kidding|do|a |curious|saying|checking|saw)|use (?:this|that|it|of)\b)"
    r"(?:(?:but |and |also )?(?:only|just|focus|stick to|ignore|skip|exclude|include|leave out|drop|prefer|use"
    r"|avoid|without|(?:don't|do not) (?:use|include|cite|search|look|read)|i mean|i meant|make sure"
    r"|limit (?:it )?to|restrict)\b|.{0,40}\bonly\W*$|只|不要)",
    re.I,
)
_POLITE_STEERING = re.compile(r"(?:can|could) you (?:please )?(?:only|focus|ignore|skip|exclude|leave out)\b", re.I)
_PART = re.compile(r"(?<!\bat )(?<!\bby )(?<!\bin )(?<![\w$€£.,:/-])[1-8](?![\w%/-]|[.,:]\d| ?(?:[ap]m|mins?)\b)", re.I)
"""The number of a plan's part, and not a time or an amount."""
_OBJECTS = re.compile(r"n't\b|\b(?:not|no|but|also|too|only|instead|rather|should|must|needs?(?! to))\b| [A-Z][a-z]")
"""What sets a wish apart from a reaction: a negation, a contrast, a modal verb or a name."""
_COMMENT = re.compile(
    r"(?:i|we|it|that|this|those|these|they|he|she|you|there|here|wow|whoa|lol|haha+|huh|yes|yeah|yep|nope|sure|agreed?"
    r"|interesting|good|looks|sounds|seems|makes sense|fair|will|let's|let me|sharing|forwarding|noted|see you|brb"
    r"|no (?:way|worries|problem)|exactly|indeed|true|same here|done|on it|(?:one|a) (?:sec|second|min|minute|moment)"
    r"|hang on|hold on|(?:going|heading|off|back) (?:to|out|in|home)|love|loving|amazing|impressive|crazy|wild|neat"
    r"|(?:only|just) (?:joking|kidding|do|a|saying|checking|saw)|use (?:this|that|it)"
    r"|(?:very|so|super|really|pretty) \w+$"
    r")\b|我|哈",
    re.I,
)


def is_only_thanks(text: str) -> bool:
    """Also a bare reaction: emoji, or nothing but "ok, great"."""
    words = _LEAD_IN.sub("", _EMOJI.sub("", text).strip())
    return is_thanks(text) or not re.search(r"\w", words)


def is_for_the_bot(text: str, state: ThreadState, others_spoke: bool) -> bool:
    """`others_spoke`: somebody else has written in the thread since the bot was last addressed."""
    command = parse_command(text)
    if command == Command("stop"):
        return state in ("working", "plan_open") or (not others_spoke and text.lower().startswith("stop"))
    if command or fact_check_material(text) is not None:
        # To a colleague, "go on", "is that right?" and "forget this" are ordinary talk.
        return is_plain_forget(text) or (not others_spoke and bool(re.search(r"\w", text)))
    if state == "awaiting_reply" and not others_spoke:
        return not is_only_thanks(text)
    words = _core(text)
    if is_only_thanks(text) or _TO_THE_ROOM.search(words) or _names_somebody(words):
        return False
    if others_spoke and _TO_A_COLLEAGUE.search(words):
        return False
    if is_steering(text) or _WANTS_MORE.match(words):
        return state != "idle" or not others_spoke
    if is_new_question(text):
        return True
    if state == "plan_open":
        return _answers_plan(words, is_grateful=bool(_GRATEFUL.search(text)), others_spoke=others_spoke)
    if _COMMENT.match(words) or _GRATEFUL.search(text) or (others_spoke and state != "awaiting_reply"):
        return False
    # What is left is a fragment ("in euros", "price per seat") or a statement, which matters only to open work.
    is_fragment = len(words.split()) <= 6 and not _STATES.search(words)
    return state != "idle" or is_fragment or bool(_CARRIES_ON.match(words))


def _answers_plan(words: str, is_grateful: bool, others_spoke: bool) -> bool:
    """Somebody who is alone with the bot, and was asked to reply, means the bot unless they only react."""
    is_remark = bool(_COMMENT.match(words))
    after_subject = words.partition(" ")[2] if is_remark else ""  # "let's add Japan"
    if _STEERING.match(after_subject) or _REQUEST.match(after_subject) or _PART.search(words):
        return not (others_spoke and is_remark)
    if is_grateful or others_spoke:
        return not is_remark and bool(_CARRIES_ON.match(words))
    return not is_remark or bool(_OBJECTS.search(after_subject))


def is_steering(text: str) -> bool:
    """Plainly a direction for research, such as "only EU vendors"."""
    words = _core(text)
    return bool(_POLITE_STEERING.match(words) or (_STEERING.match(words) and not words.endswith(("?", "？"))))


def is_plain_forget(text: str) -> bool:
    return text.strip("`.! ").lower() == "forget"


def is_new_question(text: str) -> bool:
    """During a run: True to queue the text as a follow-up, False to steer the run with it."""
    words = _core(text)
    if is_steering(text):
        return False
    return words.endswith(("?", "？")) or bool(_REQUEST.match(words)) or looks_like_question(words)


def is_direction(text: str) -> bool:
    """Steering, or a fragment that cannot stand as a question ("in euros"). Stricter than not being a question."""
    return is_steering(text) or bool(re.match(r"(?:in|for|with|from|since|not|no)\b[^?？]*$", _core(text), re.I))


def continues_earlier(text: str) -> bool:
    """For a DM outside any thread: does it carry on from the question before it?"""
    return bool(re.match(r"(?:and|also|what about|how about|add|same for)\b|那", _core(text), re.I))


def _names_somebody(words: str) -> bool:
    last_line = words.rpartition("\n")[2]
    return bool(_BY_NAME.match(words) or (_ENDS_WITH_A_NAME.search(last_line) and re.search(r"\byou\b", last_line)))


def _core(text: str) -> str:
    return _LEAD_IN.sub("", _EMOJI.sub("", text).replace("’", "'").strip()).strip()
