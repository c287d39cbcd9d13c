"""Makes the reader model's raw span into an answer that can stand alone."""

import re

from agent.evidence.extractive.places import COUNTRIES, STATES, find_places
from agent.evidence.questions import QuestionShape
from agent.text import STOP_WORDS, find_dates, fold, quantities_in, stem, terms, unit_after, years_in

_EDGES = " \t\n,;:!?\"“”‘’'—–-()[]"
_SCALE = re.compile(r" (?:(?:m|b|tr)illion|percent(?:age points?)?)\b")


def clean_span(question: QuestionShape, context: str, start: int, end: int) -> str:
    # The model's tokens can end inside a word or a figure.
    while start > 0 and re.fullmatch(r"[A-Za-z\d$€£][A-Za-z\d]", context[start - 1 : start + 1]):
        start -= 1
    while end < len(context) and re.match(r"[A-Za-z\d]{2}|\d[.,]\d|[.,]\d|\d%", context[end - 1 : end + 2]):
        end += 1
    if re.fullmatch(r"\.[A-Z]\.", context[max(0, end - 2) : end + 1]):
        end += 1
    if re.search(r"[\n\t]", context[start:end]):
        return max(re.split(r"[\n\t]", context[start:end]), key=len).strip(_EDGES)
    start, end = _with_its_kind(question, context, *_narrowed(question, context, start, end))
    text = re.sub(r"([$€£¥][\d.,]+)[⁰¹²³⁴-⁹]+", r"\1", context[start:end].strip(_EDGES))  # a footnote's mark
    text = re.sub(r"(?<![A-Z])(?<!Jr)(?<!Inc)\.$", "", text).strip(_EDGES)
    if re.search(r"['’]s$", text) and (" " in text or re.search(rf"{re.escape(text[:-2])}\b(?!['’])", context)):
        text = text[:-2]
    if text.count("(") > text.count(")"):
        text = f"{text})" if context[end : end + 1] == ")" else text.rpartition("(")[0].strip()
    return re.sub(r"[\"“”]", "", text) if len(re.findall(r"[\"“”]", text)) % 2 else text


def with_region(question: QuestionShape, answer: str, texts: list[str]) -> str:
    """Richmond becomes "Richmond, Virginia" if a passage puts it so."""
    if question.expects != "place" and not question.focus.endswith(("city", "town")):
        return answer
    for text in texts:
        for match in re.finditer(rf"{re.escape(answer)}(?:(?: (?:in|at) [A-Z][\w ]{{2,24}})?, | in )", text):
            places = find_places(text[match.end() :][:40], COUNTRIES | STATES)
            if places and places[0].start() == 0:
                return match[0] + places[0][0]
            if district := re.match(r"D\.?C\b\.?", text[match.end() :]):
                return match[0] + district[0]
    return answer


def spelled_out(answer: str, texts: list[str]) -> str:
    """GM becomes "General Motors (GM)" if a passage has a name with those initials."""
    if not re.fullmatch(r"[A-Z]{2,4}", answer):
        return answer
    name = re.search(r"\b" + " ".join(rf"{letter}[a-z]+" for letter in answer), "\n".join(texts))
    return f"{name[0]} ({answer})" if name else answer


def abbreviates(short: str, name: str) -> bool:
    initials = "".join(word[0] for word in name.split() if word.lower() not in STOP_WORDS)
    return len(short) > 1 and short.isupper() and short == initials.upper()


def _narrowed(question: QuestionShape, context: str, start: int, end: int) -> tuple[int, int]:
    """To the date, if one was asked for, and in any case to one sentence."""
    text = context[start:end]
    if question.expects == "date" and len(text.split()) > 4:
        days = [(day.start, day.start + len(day.text)) for day in find_dates(text)[0]]
        if len(found := days or [year.span() for year in re.finditer(r"\b[12]\d{3}\b", text)]) == 1:
            return start + found[0][0], start + found[0][1]
    stop = re.search(r"(?<=[a-z\d]{4})[.?!] | ?(?:\.\.\.|…)", text)
    return (start, start + stop.start()) if stop and stop.start() else (start, end)


def _with_its_kind(question: QuestionShape, context: str, start: int, end: int) -> tuple[int, int]:
    """Takes in the unit after a figure, the noun that was asked for, a title before a name, or an acronym."""
    text, kinds = context[start:end], set(terms(question.focus)[-1:])
    following = re.match(r" ([A-Za-z]+)\b", context[end:])
    word = following[1] if following else ""
    is_bare = any(one.kind == "number" for one in quantities_in(text.rpartition(" ")[2]))
    is_counted = is_bare and word.islower() and word.endswith(("s", "people")) and stem(word) in terms(question.text)
    if following and (stem(fold(word)) in kinds or is_counted):
        end += following.end()
    elif text[-1:].isdigit() and (scale := _SCALE.match(context, end)):
        end = scale.end()
    elif text[-1:].isdigit() and not years_in(text) and (unit := unit_after(context, end)):
        end = unit[0]
    elif acronym := re.match(r" \([A-Z]{2,6}\)", context[end:]):
        end += acronym.end()
    title = re.search(r"\b([A-Z][a-z]+) $", context[:start])
    if title and stem(fold(title[1])) in kinds:
        start = title.start()
    return start, end
