"""Whether a passage is about what was asked, and not about a look-alike: another model, year or namesake."""

import re
from functools import lru_cache
from itertools import pairwise

from agent.evidence.language import language_of
from agent.evidence.questions import Question
from agent.evidence.timing import years_in
from agent.evidence.words import STOP_WORDS, fold, stem, terms
from agent.page import Page
from agent.passage import Passage

SEARCHED_CHARACTERS = 200_000

_TITLES = """president vice former prime minister king queen prince princess pope senator governor mayor secretary dr mr
mrs ms sir ceo us uk american british new north south east west republican democrat actor singer"""
_NOT_NAMES = frozenset(_TITLES.split()) | STOP_WORDS
_CALENDAR = r"january|february|march|april|may|june|july|august|september|october|november|december|\w+day"
_CODE = re.compile(r"(?<![a-z\d])([a-z]+)[- ]?(\d+(?:\.\d+)*)(?![\d,%]|st|nd|rd|th)")


def is_look_alike(question: Question, passage: Passage, page: Page | None) -> bool:
    near = f"{passage.title}\n{passage.heading}\n{passage.text}"
    whole = f"{page.title}\n{page.text[:SEARCHED_CHARACTERS]}\n{page.url}" if page else f"{near}\n{passage.url}"
    return (
        _is_another_year(question, passage, near, whole)
        or _is_another_model(question, passage, near)
        or _lacks_every_name(question, whole)
        or any(_is_namesake(name, near, whole) for name in question.names)
    )


def speaks_of_another(question: Question, sentence: str) -> bool:
    """A sentence that names only another year or model, on a page that covers several."""
    asked, told = years_in(question.text), years_in(sentence)
    if asked and told and not asked & told and question.expects in ("number", "money", "percent"):
        return True
    return any(_other_codes(code, sentence) for code in _asked_codes(question))


def names_held(question: Question, text: str) -> float:
    """The share of the question's names that the text has; 1 if the question has none."""
    wanted = {word for name in question.names for word in terms(name) if word not in _NOT_NAMES}
    return len(wanted & words_of(text)) / len(wanted) if wanted else 1.0


def names_missing(question: Question, text: str) -> list[str]:
    """Only the start of each name is sought, so that Ukraine will do for Ukrainian."""
    if not question.english or language_of(text) != "en":
        return []
    starts = {word[:4] for word in words_of(text)}
    return [word for word in _name_words(question) if stem(fold(word))[:4] not in starts]


@lru_cache(maxsize=64)
def words_of(text: str) -> frozenset[str]:
    return frozenset(terms(text[:SEARCHED_CHARACTERS]))


def _is_another_year(question: Question, passage: Passage, near: str, whole: str) -> bool:
    asked = years_in(question.text)
    if not asked or asked & years_in(near) or re.search(r"\b(?:since|after|before) \d{4}", question.text):
        return False
    written = passage.published.year if passage.published else None
    if years_in(passage.title) or (written and written < min(asked) - 1 and not asked & years_in(whole)):
        return True
    # A page of that year or the next says "this year" or "last year" instead.
    is_of_the_time = written is not None and min(asked) <= written <= max(asked) + 1
    return bool(years_in(near)) and not is_of_the_time and not asked & years_in(whole)


def _is_another_model(question: Question, passage: Passage, near: str) -> bool:
    return any(_other_codes(code, near) for code in _asked_codes(question))


def _asked_codes(question: Question) -> list[tuple[str, str]]:
    """Such as X200, Pixel 9 and GPT-4, in any case. "in 2024" and "March 3" are none."""
    named = {word.lower() for name in question.names for word in re.findall(r"[A-Za-z]+", name)}
    text = fold(question.text)
    return [
        (match[1], match[2])
        for match in _CODE.finditer(text)
        if match[1] not in STOP_WORDS and not years_in(match[2]) and not re.fullmatch(_CALENDAR, match[1])
        if " " not in match[0] or match[1] in named or (text == question.text and len(match[2]) < 5)
    ]


def _other_codes(code: tuple[str, str], text: str) -> bool:
    numbers = [match[2] for match in _CODE.finditer(fold(text)) if match[1] == code[0]]
    return bool(numbers) and not any(f"{number}.".startswith(f"{code[1]}.") for number in numbers)


def _lacks_every_name(question: Question, whole: str) -> bool:
    wanted = _name_words(question)
    return bool(wanted) and names_missing(question, whole) == wanted


def _name_words(question: Question) -> list[str]:
    words = [word for name in question.names if name not in question.focus for word in re.findall(r"[^\W\d]+", name)]
    return [w for w in words if len(w) > 3 and w.lower() not in _NOT_NAMES and not re.fullmatch(_CALENDAR, w.lower())]


def _is_namesake(name: str, near: str, whole: str) -> bool:
    """One word of the name stands beside another capitalised word, and its own partner is nowhere on the page."""
    words = [word for word in name.split() if word.isalpha() and word.lower() not in _NOT_NAMES]
    present = words_of(whole)
    for first, second in pairwise(words):
        has_first, has_second = (stem(fold(word)) in present for word in (first, second))
        if has_first != has_second:
            beside = rf"\b{first} ([A-Z][a-z]+)" if has_first else rf"\b([A-Z][a-z]+) {second}\b"
            if any(other.lower() not in _NOT_NAMES for other in re.findall(beside, near)):
                return True
    return False
