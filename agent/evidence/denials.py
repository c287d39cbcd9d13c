"""Whether a text has a claim only to deny it or to pass it on as a rumour. The entailment model misses both."""

import re

from agent.text import fold, split_sentences, stem, term_overlap

SAME_CLAIM = 0.6

_FALSE = r"(?:\w+ )?(?:false|untrue|not true|incorrect|unfounded|baseless|a hoax)"
_REPORT = r"(?:claims?|reports?|rumou?rs?|stor(?:y|ies)|posts?|allegations?|suggestions?)"
_DENIES_WHAT_FOLLOWS = re.compile(
    rf"\b(?:(?:den(?:y|ies|ied|ying)|debunk(?:s|ed)?|dismiss(?:es|ed)|no truth (?:to|in))"
    rf" (?:(?:the |a )?{_REPORT} )?that"
    rf"|(?:is|was) {_FALSE} that|falsely (?:\w+ ){{0,2}}that|false {_REPORT} that)\b|否认|辟谣",
    re.IGNORECASE,
)
_DENIES_WHAT_IT_NAMES = re.compile(
    rf"\b{_REPORT} that (?P<claim>.{{5,300}}?) (?:is|are|was|were) {_FALSE}", re.IGNORECASE
)
_BARE_DENIAL = re.compile(
    rf"^\W*(?:that|this|it|the(?:se)? {_REPORT}) (?:is|are|was|were) {_FALSE}"
    rf"|\bden(?:y|ies|ied) (?:this|it|the {_REPORT})\b(?! that)|no truth (?:to|in) (?:this|it|that)|(?:消息|传闻)不实",
    re.IGNORECASE,
)
_ATTRIBUTED = re.compile(rf"\b(?:said|says|claim(?:ed|ing)|reported(?:ly)?|according to|{_REPORT})\b|称", re.IGNORECASE)
_HEARSAY = re.compile(
    rf"\b(?:rumou?r(?:s|ed)? (?:that|to|of|has|say)"
    rf"|(?:anonymous|unconfirmed|unverified|viral) (?:\w+ )?(?:{_REPORT}|sources?)"
    r"|purportedly|asked not to be named)\b|传闻|网传",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"\b(?:not?|never|den(?:y|ies|ied)|false|untrue)\b|n['’]t\b|否认", re.IGNORECASE)
_NOT = re.compile(r"\b(?:no longer|never|not(?! (?:only|just)\b)|no(?= [a-z]))\b|n['’]t\b")
_CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not"}
_COMES_WITH_NOT = {"do", "does", "did", "a", "an", "any", "yet", "now", "still"}


def are_opposites(one: str, other: str) -> bool:
    """The same words, but only one says "not". The entailment model can overlook that in a long sentence."""
    (words, nots), (other_words, other_nots) = _without_nots(one), _without_nots(other)
    return len(words) > 2 and words == other_words and abs(nots - other_nots) == 1


def _without_nots(text: str) -> tuple[list[str], int]:
    text = re.sub("|".join(_CONTRACTED), lambda found: _CONTRACTED[found[0]], fold(text).replace("’", "'"))
    text, count = _NOT.subn(" ", text)
    return [stem(word) for word in re.findall(r"\w+", text) if word not in _COMES_WITH_NOT], count


def is_negated(text: str) -> bool:
    return bool(_NEGATED.search(text))


def denial_of(claim: str, text: str) -> str | None:
    """The words that deny it. A short denial comes with the next sentence, which says what is true instead."""
    if is_negated(claim):
        return None
    sentences = split_sentences(text)
    for n, sentence in enumerate(sentences):
        follows, named = _DENIES_WHAT_FOLLOWS.search(sentence), _DENIES_WHAT_IT_NAMES.search(sentence)
        # "Acme denied that it sells data" names its subject before the denial.
        is_denied = (
            follows
            and term_overlap(claim, sentence) >= SAME_CLAIM
            and term_overlap(claim, sentence[follows.end() :]) >= 0.5
        )
        reported = (
            [s for s in sentences[max(0, n - 2) : n] if _ATTRIBUTED.search(s)] if _BARE_DENIAL.search(sentence) else []
        )
        if is_denied or any(
            term_overlap(claim, said) >= SAME_CLAIM for said in [*reported, *([named["claim"]] if named else [])]
        ):
            return " ".join(sentences[n : n + 1 + (len(sentence) < 60)])
    return None


def is_hearsay(claim: str, text: str) -> bool:
    closest = max(split_sentences(text), key=lambda sentence: term_overlap(claim, sentence), default="")
    return bool(_HEARSAY.search(closest)) and not _HEARSAY.search(claim)
