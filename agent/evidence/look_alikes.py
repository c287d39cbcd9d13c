"""Whether a passage is about what was asked, and not about a look-alike: another model, year or namesake."""

import re
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise

from agent.document import Page
from agent.evidence.questions import QuestionShape
from agent.evidence.timing import time_window
from agent.evidence.wording import labelled
from agent.passage import Passage
from agent.text import (
    STOP_WORDS,
    fold,
    is_month_or_day,
    language_of,
    month_numbers,
    stem,
    terms,
    with_periods_named,
    years_in,
)

NEAR_YEARS = 4
KNOWN_AHEAD = timedelta(183)
"""Much is announced months before it happens. What is older than this is more often last year's."""
WHOLE_PAGE = 200_000
OPENING, AROUND = 30_000, 10_000
"""A longer page covers many subjects, so a passage's is sought in the opening and on either side of it."""

CURRENCY_SIGNS = {"euro": "€", "eur": "€", "dollar": "$", "usd": "$", "gbp": "£"}

_TITLES = """president vice former prime minister king queen prince princess pope senator governor mayor secretary dr mr
mrs ms sir ceo us uk american british new north south east west republican democrat actor singer"""
_NOT_NAMES = frozenset(_TITLES.split()) | STOP_WORDS
_TITLE_TERMS = frozenset(terms(_TITLES))
_CODE = re.compile(r"(?<![a-z\d])([a-z]+)[- ]?(\d+(?:\.\d+)*)(?![\d,%]|st|nd|rd|th)")
_IN_MONTH = re.compile(r"\b(?:in|during) ([A-Za-z]{3,9})\b")
_BEFORE_NAME = re.compile(r"\b(\w++) (?=([A-Z][a-z]+))")
_AFTER_NAME = re.compile(r"\b([A-Z][a-z]++) (?=(\w+))")


def is_look_alike(question: QuestionShape, passage: Passage, page: Page | None) -> bool:
    near = f"{passage.title}\n{passage.heading}\n{with_periods_named(labelled(passage), passage.published)}"
    whole = text_around(passage, page) if page else f"{near}\n{passage.url}"
    return (
        _is_another_year(question, passage, near, whole)
        or _has_other_codes(question, near)
        or _lacks_every_name(question, whole)
        or _is_namesake(question, near, whole)
    )


def are_before_the_event(question: QuestionShape, passages: list[Passage], pages: list[Page], today: date) -> bool:
    """Articles from long before "this week" cannot report what happened then, only an earlier event like it."""
    if not (since := time_window(question.event, today)):
        return False
    limit = since - KNOWN_AHEAD
    unrevised = {page.url for page in pages if page.kind == "article" and (page.declared.modified or date.min) < limit}
    return all(one.url in unrevised and (one.published or today) < limit for one in passages)


def in_asked_month(question: QuestionShape, passages: list[Passage]) -> list[Passage]:
    """If the question names a month, those that name it or date from it. All of them, if none does."""
    if not (asked := _asked_months(question)):
        return passages
    kept = [
        passage
        for passage in passages
        if not passage.published
        or asked & {passage.published.month, *_months_in(with_periods_named(passage.text, passage.published))}
    ]
    return kept or passages


def _asked_months(question: QuestionShape) -> set[int]:
    return _months_among(_IN_MONTH.findall(question.text)) if question.english else set()


def _months_in(text: str) -> set[int]:
    return _months_among(re.findall(r"\b[A-Z][a-z]{2,8}\b", text))


def _months_among(words: list[str]) -> set[int]:
    return {number for word in words if (number := month_numbers("en").get(word.lower()))}


def text_around(passage: Passage, page: Page) -> str:
    """The text that says what a passage of this page is about."""
    text = page.text
    if len(text) > WHOLE_PAGE:
        start = passage.start - passage.start % AROUND  # so that neighbours share one text, and its cached words
        text = f"{text[:OPENING]}\n{text[max(OPENING, start - AROUND) : start + 2 * AROUND]}"
    return f"{page.title}\n{text}\n{page.url}"


def is_about_another(question: QuestionShape, sentence: str) -> bool:
    """A sentence that names only another year, month or model, on a page that covers several."""
    asked, stated = years_in(question.text), years_in(sentence)
    is_near = any(abs(year - other) <= NEAR_YEARS for year in asked for other in stated) and question.expects != "date"
    if asked and stated and not asked & stated and (is_near or question.expects in ("number", "money", "percent")):
        return True
    if (months := _asked_months(question)) and (named := _months_in(sentence)) and not months & named:
        return True
    return _has_other_codes(question, sentence)


def is_in_another_currency(asked: str, answer: str) -> bool:
    wanted = {sign for name, sign in CURRENCY_SIGNS.items() if stem(name) in terms(asked)}
    given = {sign for sign in CURRENCY_SIGNS.values() if sign in answer}
    return bool(wanted and given) and not wanted & given


def names_held(question: QuestionShape, text: str) -> float:
    """The share of the question's names that the text has; 1 if the question has none."""
    wanted = {word for name in question.names for word in terms(name) if word not in _TITLE_TERMS}
    return len(wanted & _term_set(text)) / len(wanted) if wanted else 1.0


def names_missing(question: QuestionShape, text: str) -> list[str]:
    """Only the start of each name is sought, so that Ukraine will do for Ukrainian."""
    if not question.english or language_of(text) != "en":
        return []
    starts = {word[:4] for word in _term_set(text)}
    return [word for word in _name_words(question) if stem(fold(word))[:4] not in starts]


@lru_cache(maxsize=64)
def _term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _is_another_year(question: QuestionShape, passage: Passage, near: str, whole: str) -> bool:
    asked = years_in(question.text)
    if not asked or asked & years_in(near) or re.search(r"\b(?:since|after|before) \d{4}", question.text):
        return False
    written = passage.published.year if passage.published else None
    if years_in(passage.title) or (written and written < min(asked) - 1 and not asked & years_in(whole)):
        return True
    # A page of that year or the next says "this year" or "last year" instead.
    is_of_the_time = written is not None and min(asked) <= written <= max(asked) + 1
    return bool(years_in(near)) and not is_of_the_time and not asked & years_in(whole)


@lru_cache(maxsize=64)
def _asked_codes(question: QuestionShape) -> list[tuple[str, str]]:
    """Such as X200, Pixel 9 and GPT-4, in any case. "in 2024" and "March 3" are none."""
    named = {word.lower() for name in question.names for word in re.findall(r"[A-Za-z]+", name)}
    text = fold(question.text)
    return [
        (match[1], match[2])
        for match in _CODE.finditer(text)
        if match[1] not in STOP_WORDS and not years_in(match[2]) and not is_month_or_day(match[1], "en")
        if " " not in match[0] or match[1] in named or (text == question.text and len(match[2]) < 5)
    ]


def _has_other_codes(question: QuestionShape, text: str) -> bool:
    asked = _asked_codes(question)
    numbers: dict[str, set[str]] = {}
    for word, number in _CODE.findall(fold(text)) if asked else ():
        numbers.setdefault(word, set()).add(f"{number}.")
    return any(
        word in numbers and not any(stated.startswith(f"{number}.") for stated in numbers[word])
        for word, number in asked
    )


def _lacks_every_name(question: QuestionShape, whole: str) -> bool:
    wanted = _name_words(question)
    return bool(wanted) and names_missing(question, whole) == wanted


def _name_words(question: QuestionShape) -> list[str]:
    words = [word for name in question.names if name not in question.focus for word in re.findall(r"[^\W\d]+", name)]
    return [w for w in words if len(w) > 3 and w.lower() not in _NOT_NAMES and not is_month_or_day(w, "en")]


def _is_namesake(question: QuestionShape, near: str, whole: str) -> bool:
    """One word of a name stands beside another capitalised word, and its own partner is nowhere on the page."""
    names = [[w for w in name.split() if w.isalpha() and w.lower() not in _NOT_NAMES] for name in question.names]
    pairs = [pair for words in names for pair in pairwise(words)]
    if not pairs:
        return False
    present = _term_set(whole)
    leading = {word for word, other in _BEFORE_NAME.findall(near) if other.lower() not in _NOT_NAMES}
    trailing = {word for other, word in _AFTER_NAME.findall(near) if other.lower() not in _NOT_NAMES}
    for first, second in pairs:
        has_first, has_second = (stem(fold(word)) in present for word in (first, second))
        if has_first != has_second and (first in leading if has_first else second in trailing):
            return True
    return False
