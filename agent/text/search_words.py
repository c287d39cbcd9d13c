"""Finds the words of a question that are worth searching for."""

import re

from agent.text.addresses import replace_addresses
from agent.text.language import HAN

WORD = re.compile(r"[^\W_]+(?:[.'’&/_-][^\W_]+|(?<=\d),\d{3}\b)*[+#]*")
FILLER = frozenset(
    """a about after all also am an and any anyone are as at be been before being between both but by can could did do
    does doing find for from get give had has have he her here him his how i i'm if in into is it it's its just know
    let like list look many me more most much my of on or our please really recently right she should show so some
    tell than that the their them then there these they this those to up us very want was we were what what's when
    where where's which while who who's whom whose why will with would you your""".split()  # noqa: SIM905
)
TIME_WORDS = frozenset(
    """current currently day days last lately latest month new newest news now past recent today week year
    yesterday""".split()  # noqa: SIM905
)
CHINESE_FILLER = re.compile(r"请问|是多少|是什么|是谁|有哪些|怎么样|如何|多少|什么|哪些|大家|最新|最近|[的吗呢了]")


def _is_filler(word: str) -> bool:
    return word.lower().replace("’", "'") in FILLER and not (len(word) > 1 and word.isupper())


def keywords(text: str) -> list[str]:
    """The words that carry meaning, in order and as written."""
    words = WORD.findall(CHINESE_FILLER.sub(" ", replace_addresses(text, " ")))
    return list(dict.fromkeys(re.sub(r"['’]s$", "", word) for word in words if not _is_filler(word)))


def topic(text: str, without: re.Pattern[str] | None = None) -> str:
    """What a question is about, once the words that say what kind of answer it wants are taken out."""
    rest = without.sub(" ", text) if without else text
    return " ".join(word for word in keywords(rest) if word.lower() not in TIME_WORDS)


def names(text: str) -> list[str]:
    """Runs of words that look like names: capitalised, or with digits or a slash in them."""
    runs: list[list[str]] = []
    end = -2
    text = HAN.sub("，", replace_addresses(text, "，"))
    for match in WORD.finditer(text):
        word = re.sub(r"['’]s$", "", match[0])
        joins = match.start() == end + 1 and text[end] == " "
        named = (
            word != word.lower() or bool(re.match(r"[^a-z]*+[a-z][^\d/]*+[\d/]", word)) or (joins and word[0].isdigit())
        )
        if not named or _is_filler(word) or word.lower() in TIME_WORDS:
            continue
        if joins:
            runs[-1].append(word)
        else:
            runs.append([word])
        end = match.start() + len(word)
    return list(dict.fromkeys(map(" ".join, runs)))
