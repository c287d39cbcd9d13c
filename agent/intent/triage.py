"""Tells what kind of message this is, before any research."""

import re
from typing import Literal

from agent.request import Depth
from agent.text import without_addresses

SmallTalk = Literal["greeting", "thanks", "about"]

_THANKS = (
    r"(?:many )?thanks?(?: you| a lot| so much| very much| a bunch| again| for (?:that|this|(?:the|your) \w+))*|thx|ty|"
    r"cheers|much appreciated|appreciate it|got it|ok(?:ay)?|cool|nice(?: one| work)?|great(?: job| work)?|perfect|"
    r"awesome|excellent|brilliant|wow|lol|interesting|good (?:to know|job|bot)|well done|makes sense|will do|noted|"
    r"(?:(?:that|this)(?:'s| is| was)? )?(?:very |really |super )?(?:helps|helpful|useful|great|perfect|all)|"
    r"(?:that's )?(?:exactly|just) what i (?:needed|wanted)|bye|"
    r"danke(?: schön| sehr)?|vielen dank|merci(?: beaucoup)?|(?:muchas )?gracias|obrigad[oa]|grazie|спасибо|"
    r"谢谢(?:你|啦)?|多谢|感谢|好的|收到|ありがとう(?:ございます)?"
)
_GREETING = (
    r"hi|hello|hey|yo|howdy|good (?:morning|afternoon|evening)|how are you(?: doing)?(?: today)?|how's it going|"
    r"what's up|are you there|hallo|guten (?:morgen|tag)|bonjour|salut|hola|buenos días|"
    r"привет|你好|您好|早上好|こんにちは"
)
_ABOUT = r"who are you|what are you|what(?:'s| is) your name|what (?:can|do) you do|你是谁|你能做什么"
_PADDING = r"footnote|there|bot|all|everyone|and|oh|ah"
_KINDS: dict[SmallTalk, str] = {"about": _ABOUT, "greeting": _GREETING, "thanks": _THANKS}
_ANY = re.compile(rf"(?:(?:{_THANKS}|{_GREETING}|{_ABOUT}|{_PADDING}) ?)++")  # bounded
_EMOJI_CODE = re.compile(r":[\w+-]+:")

_OPENS_QUESTION = re.compile(
    r"(?:(?:and|also|so|but|ok|okay|then),? )*"
    r"(?:who|whom|whose|what|when|where|why|which|how|is|are|was|were|do|does|did|can|could|will|would|should|has|have|"
    r"tell me|find|compare|explain|summari[sz]e|list|wer|wie|wann|wo|warum|welche[rsn]?|qui|quel(?:le)?s?|combien|"
    r"pourquoi|quién|qué|cuánto|cuándo|dónde)\b(?! not\b)",
    re.IGNORECASE,
)
_CHINESE_QUESTION = re.compile(r"什么|多少|哪|谁|怎么|如何|是否|[吗呢]$")

_SUMMARY = re.compile(
    r"(?:(?:please|pls|can you|could you|give me an?|what(?:['’]s| is| does| do)|the|this|these|it|of|for me|attached|"
    r"summari[sz]e|summary|tl;?dr|gist|read|about|say|page|article|link|file|document|pdf|paper|请|总结|概括|一下|这个|这篇|文章)"
    r"[\s,.:;?!？。]*)*+",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"(?:are you (?:sure|certain)|you sure|really|seriously|sources?|says who|how do you know|double[- ]check|"
    r"check again|try again|你确定|真的)(?: about)?(?: that| this| it|吗)?\W*",
    re.IGNORECASE,
)
_FACT_CHECK = re.compile(
    r"(?:(?:can|could) you |please )?(?:"
    r"is (?:this|that|it)(?: really| actually)? (?:true|accurate|correct|right)"
    r"|fact[- ]?check(?: this| that| it)?|(?:verify|check) (?:this|that)(?: claim)?|这是真的吗)"
    r"(?: please)?(?:[?？.!\s]*$|\s*[?？:：\n]+\s*(.+))|fact[- ]?check (.+)",
    re.I | re.S,
)

_DEPTHS: dict[Depth, str] = {
    "quick": r"quick(?:ly)?(?: (?:question|check|look|answer|one))?|快速",
    "standard": r"standard",
    "deep": r"deep(?: (?:dive|research))?|in[- ]depth|深度(?:研究|调研)?",
}
_DEEP_PHRASE = re.compile(r"(?:do )?(?:a )?deep (?:dive|research) (?:on|into|about) ", re.IGNORECASE)


def small_talk(text: str) -> SmallTalk | None:
    """The kind of pleasantry, when the message is nothing else."""
    if len(text) > 120:
        return None
    words = " ".join(re.findall(r"[\w']+", _EMOJI_CODE.sub(" ", text).replace("’", "'").casefold()))
    if not words or text.strip() == "+1":
        return "thanks" if text.strip() and "?" not in text else None
    if not _ANY.fullmatch(words):
        return None
    return next((kind for kind, said in _KINDS.items() if re.search(rf"(?<![a-z])(?:{said})(?![a-z])", words)), None)


def is_thanks(text: str) -> bool:
    return small_talk(text) == "thanks"


def looks_like_question(text: str) -> bool:
    text = text.strip()
    return "?" in text or "？" in text or bool(_OPENS_QUESTION.match(text) or _CHINESE_QUESTION.search(text))


def asks_for_summary(text: str) -> bool:
    """Of the links or files that come with it: "tl;dr?", or no words at all."""
    return bool(_SUMMARY.fullmatch(without_addresses(text)))


def doubts_last_answer(text: str) -> bool:
    return bool(_DOUBT.fullmatch(text.strip()))


def fact_check_material(text: str) -> str | None:
    """None if this asks for no fact check; empty if it points at another message ("is this true?")."""
    found = _FACT_CHECK.fullmatch(text.strip())
    return (found[1] or found[2] or "").strip() if found else None


def split_depth(text: str) -> tuple[Depth | None, str]:
    """Takes "deep: ..." or "... (quick)" apart. "Deep sea mining?" names no depth."""
    text = text.strip()
    if phrase := _DEEP_PHRASE.match(text):
        return "deep", text[phrase.end() :]
    for depth, word in _DEPTHS.items():
        marked = rf"(?:[(\[](?:{word})[)\]]|(?:--|—|depth ?[=:] ?)(?:{word})\b)"
        if found := re.match(rf"(?:(?:{word})\s*(?:[:：,，]| [-–—] )|{marked})\s*(?=\S)", text, re.IGNORECASE):
            return depth, text[found.end() :]
        if found := re.search(rf"(?<=\S)\s+{marked}$", text, re.IGNORECASE):
            return depth, text[: found.start()]
        if (found := re.match(rf"(?:{word})\s+", text, re.IGNORECASE)) and _OPENS_QUESTION.match(text, found.end()):
            return depth, text[found.end() :]
    return None, text
