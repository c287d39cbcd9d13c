"""Tells in which language somebody wants a reply, from a message that may be one sloppy word, or only a name."""

import re

from agent.text.addresses import without_addresses
from agent.text.language import COMMON_WORDS, HAN, HIRAGANA, language_of
from agent.text.word_frequency import zipf_frequency

# Portuguese, Italian and Dutch have no translations, but would otherwise pass for their neighbours.
_COMPARED = ("en", "de", "fr", "es", "pt", "it", "nl")
_FOREIGN = frozenset[str]().union(*(COMMON_WORDS[language] for language in _COMPARED[1:]))
_ONLY_FOREIGN = _FOREIGN - COMMON_WORDS["en"]
_ONLY_ENGLISH = COMMON_WORDS["en"] - _FOREIGN - {"on", "an", "will", "has"}
_NOT_THEIR_WORDS = re.compile(r'`[^`]{1,500}`|[“„"«「][^“”"»」]{1,300}[”“"»」]|[@#][\w.-]+|:[a-z_]{2,40}:')
_WORD = re.compile(r"[^\W\d_]+")
# These are in Zipf units, in which 1 means "used ten times as often".
_UNKNOWN, _ORDINARY = 3.0, 4.0
_CLEARLY_ENGLISH, _CLEARLY_FOREIGN, _CLOSE = 0.8, 1.5, 1.0


def asker_language(text: str, usual: str = "en") -> str:
    """`usual` is the thread's or the person's. It holds unless the message shows another."""
    return likeliest(languages_shown(text), usual)


def likeliest(shown: list[str], usual: str) -> str:
    return shown[0] if shown and usual not in shown else usual


def languages_shown(text: str) -> list[str]:
    """The likeliest first, and others only if it may as well be in them. It can block, to load lists of words."""
    whole = without_addresses(text[:1000], " ")
    own = _NOT_THEIR_WORDS.sub(" ", whole)
    sample = own if _WORD.search(own) else whole
    language, words = language_of(sample), _without_names(sample)
    if language not in COMMON_WORDS:
        return _chinese_or_japanese(sample) if language == "zh" else [language]
    if len(_ONLY_ENGLISH & words) > len(_ONLY_FOREIGN & words):
        return ["en"]
    if HIRAGANA.search(sample):  # Grammar among names in Latin letters: "Google Cloud Run は?"
        return ["ja"]
    return _by_frequency(words, list(dict.fromkeys([*_COMPARED, language]))) if words else []


def _without_names(text: str) -> set[str]:
    """Capitals mark a name, but not on a sentence's first word alone. A name says nothing of whoever writes it."""
    words = set()
    for sentence in re.split(r"[.!?:\n]", text.lower() if text.isupper() and text.count(" ") > 2 else text):
        found = _WORD.findall(sentence)
        for at, word in enumerate(found):
            opens = at == 0 and word.istitle() and not (found[1:] and found[1].istitle())
            if word.islower() or opens:
                words.add(word.lower())
    return words


def _by_frequency(words: set[str], languages: list[str]) -> list[str]:
    use = {each: [max(zipf_frequency(word, {each}), _UNKNOWN) for word in sorted(words)] for each in languages}
    totals = {each: sum(use[each]) for each in languages}
    best, *others = sorted(languages, key=lambda each: -totals[each])
    if max(use[best]) < _ORDINARY:
        return []
    if best == "en":
        return ["en"] if totals["en"] - totals[others[0]] >= _CLEARLY_ENGLISH else []
    # One foreign word beside an English one is part of a name: "des moines weather".
    leads = [own - english for own, english in zip(use[best], use["en"], strict=True)]
    if sum(leads) < _CLEARLY_FOREIGN or sum(lead > _CLOSE for lead in leads) <= sum(lead < -_CLOSE for lead in leads):
        return []
    close = [each for each in (best, *others) if totals[best] - totals[each] < _CLOSE]
    return sorted(close, key=lambda each: each not in ("de", "fr", "es"))


def _chinese_or_japanese(text: str) -> list[str]:
    """Without kana, only the forms of the characters tell: 价 is Chinese, 価 Japanese, and 人 both."""
    characters = HAN.findall(text)
    # Shift JIS has the kanji in everyday use before the rare ones.
    if not all(b"" < each.encode("shift_jis", "ignore") < b"\x98\x9f" for each in characters):
        return ["zh"]
    if any(not each.encode("gb2312", "ignore") and not each.encode("big5", "ignore") for each in characters):
        return ["ja"]
    return ["zh", "ja"] if all(each.encode("gb2312", "ignore") for each in characters) else ["ja", "zh"]
