"""The marks of a message that are followed exactly: a depth, `fact check:`, `audit`, and a question's form."""

import re

from agent.request import Depth

_OPENS_QUESTION = re.compile(
    r"(?:(?:and|also|so|but|ok|okay|then),? )*"
    r"(?:who|whom|whose|what|when|where|why|which|how|is|are|was|were|do|does|did|can|could|will|would|should|has|have|"
    r"tell me|find|compare|explain|summari[sz]e|list|wer|wie|wann|wo|warum|welche[rsn]?|qui|quel(?:le)?s?|combien|"
    r"pourquoi|quién|qué|cuánto|cuándo|dónde)\b(?! not\b)",
    re.IGNORECASE,
)
_CHINESE_QUESTION = re.compile(r"什么|多少|哪|谁|怎么|如何|是否|[吗呢]$")
_FACT_CHECK = re.compile(r"(?:fact[- ]?check|is this true)(?:[?.!\s]*|\s*[?:：\n]+\s*(.+))", re.I | re.S)
_AUDIT = re.compile(r"audit(?: this| it)?(?:[?.!\s]*+|[ \t]*+[:：\n]\s*+(.+)|((?:\s++https?://\S++)++))", re.I | re.S)

_DEPTHS: dict[Depth, str] = {
    "quick": r"quick(?:ly)?(?: (?:question|check|look|answer|one))?|快速",
    "standard": r"standard",
    "deep": r"deep(?: (?:dive|research))?|in[- ]depth|深度(?:研究|调研)?",
}
_DEEP_PHRASE = re.compile(r"(?:do )?(?:a )?deep (?:dive|research) (?:on|into|about) ", re.IGNORECASE)


def looks_like_question(text: str) -> bool:
    text = text.strip()
    return "?" in text or "？" in text or bool(_OPENS_QUESTION.match(text) or _CHINESE_QUESTION.search(text))


def fact_check_material(text: str) -> str | None:
    """What follows `fact check:` or `is this true?`, which may be nothing. None for any other text."""
    found = _FACT_CHECK.fullmatch(text.strip())
    return (found[1] or "").strip() if found else None


def audit_material(text: str) -> str | None:
    """The link or the text that follows `audit` or `audit this:`, which may be nothing. None for any other text."""
    found = _AUDIT.fullmatch(text.strip())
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
