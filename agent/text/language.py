"""Tells a text's language from its script and its commonest words. It must cope with a five-word question."""

import re
from collections import Counter

SCRIPTS = {
    "ja": r"[\u3040-\u30ff]",
    "ko": r"[\uac00-\ud7af]",
    "zh": r"[\u4e00-\u9fff]",
    "ru": r"[\u0400-\u04ff]",
    "ar": r"[\u0600-\u06ff]",
    "he": r"[\u0590-\u05ff]",
    "hi": r"[\u0900-\u097f]",
    "th": r"[\u0e00-\u0e7f]",
    "el": r"[\u0370-\u03ff]",
}
HAN = re.compile(SCRIPTS["zh"])
HIRAGANA = re.compile("[\u3041-\u3096]")
_ANY_SCRIPT = re.compile("|".join(SCRIPTS.values()))
_LETTERS = "[a-zà-ÿā-žơ-ưạ-ỹ]"
_WHOLE_WORD = re.compile(rf"(?<![\w/])(?<!\w\.){_LETTERS}++(?![\w/]|\.\w)")
"""The "com" of an address is not Portuguese, nor is the "e" of "e4f2"."""
_COMMON = {
    "en": "the of and to in is was are were for that with which what who when where how why does did has have this it"
    " on by from at be will a an as do no not or can much many per i",
    "de": "der die das und ist nicht ein eine von mit für auf den dem wer wie wann wo warum welche welcher welches"
    " hat wurde sind im zu viel viele was in kostet gibt es",
    "fr": "le la les des est et une du que qui dans pour quel quelle quels combien où quand pourquoi sont au de un en"
    " été sur pas ce il a",
    "es": "el la los las es y una del que en por para cuál cuánto cuántos cuándo dónde quién qué cómo fue de un con se"
    " a no",
    "pt": "o os as é e uma do da dos que em para qual quanto quantos quando onde quem foi não de um com no na a",
    "it": "il lo gli è e una di che per quale qual quanto quanti quando dove chi sono della del la un non ha in a",
    "nl": "de het een van en is niet dat voor wie wat waar wanneer hoeveel welke zijn werd op met in",
    "pl": "i w na z się jest nie że do kto co gdzie kiedy ile jaki jaka czy",
    "tr": "ve bir bu için ile ne kim nerede kaç nedir kimdir hangi mi zaman",
    "sv": "och är att det som på för med av vem vad när hur vilken inte en",
    "id": "yang dan di dari untuk dengan adalah apa siapa kapan berapa ini itu tidak",
    "vi": "của và là có không được trong những ai gì nào bao nhiêu",
}
COMMON_WORDS = {language: frozenset(words.split()) for language, words in _COMMON.items()}


def language_of(text: str) -> str:
    """An ISO 639-1 code; "en" when nothing points elsewhere. A shared script gives its largest language."""
    sample = text[:1000]
    words = re.findall(f"{_LETTERS}+", sample.lower())
    if _ANY_SCRIPT.search(sample):
        counts = {language: len(re.findall(script, sample)) for language, script in SCRIPTS.items()}
        if counts["ja"]:
            counts["ja"] += counts.pop("zh")
        script = max(counts, key=counts.__getitem__)
        if counts[script] > len(words) / 2 and counts[script] > 2 * sum(word in COMMON_WORDS["en"] for word in words):
            return script
    counted = Counter(_WHOLE_WORD.findall(sample.lower()))
    votes = Counter(
        {language: sum(counted[w] for w in common & counted.keys()) for language, common in COMMON_WORDS.items()}
    )
    language, count = votes.most_common(1)[0]
    # One foreign word, however often, is as likely to be part of a name: "Los Angeles population", "Open AI, Meta AI".
    enough = 2 if "".join(words).isascii() and "¿" not in sample else 1
    is_varied = len(COMMON_WORDS[language] & counted.keys()) >= enough
    return language if count > votes["en"] and is_varied and count >= len(words) / 12 else "en"


def all_english(required: list[str], others: list[str]) -> bool:
    """Whether the English models will do: up to a tenth of `others` may be foreign, by size, since scraps mislead."""
    sizes = [len(text.encode(errors="replace")) for text in others]
    foreign = sum(size for text, size in zip(others, sizes, strict=True) if language_of(text) != "en")
    return all(language_of(text) == "en" for text in required) and foreign <= sum(sizes) / 10
