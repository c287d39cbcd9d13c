"""Finds the figure or date in a sentence that a question asks for, in languages that the reader model does not know."""

import re

from agent.evidence.questions import QuestionShape
from agent.text import find_dates, language_of, normalized, quantities_in, terms


def figure_in(question: QuestionShape, sentence: str) -> tuple[str, str] | None:
    """The one of the right kind that stands closest after the question's own words, and its unit."""
    sentence = normalized("NFKC", sentence)
    figures = [
        one for one in quantities_in(sentence) if not re.match(r"[A-Za-z第]", sentence[one.start - 1 : one.start])
    ]
    if question.expects == "date":
        options = [(day.text, "") for day in find_dates(sentence)[0]]
        options += [(one.text, "") for one in figures if one.kind == "year"]
    else:
        if question.expects != "number":
            figures = [one for one in figures if one.kind == question.expects]
        elif re.search("多久|多长时间", question.text):
            figures = [one for one in figures if one.kind == "duration"]
        options = [
            (one.text, one.unit)
            for one in figures
            if one.kind not in ("year", "percent") or one.kind == question.expects
        ]
        if language_of(sentence) == "zh":  # Chinese counts with a measure word; a bare number is a label.
            options = [(figure, unit) for figure, unit in options if not figure[-1].isdigit()]
    asked = set(terms(question.text))

    def closeness(option: tuple[str, str]) -> float:
        figure, unit = option
        start = sentence.find(figure)
        before = re.split(r"[;。]|,(?!\d)", sentence[:start])[-1]
        after = re.split(r"[;。、]|,(?!\d)", sentence[start + len(figure) :])[0][:12]
        return (
            len(asked & set(terms(before[-8:] + " " + after)))
            + 0.5 * len(asked & set(terms(before[-24:])))
            + 0.25 * len(asked & set(terms(sentence[max(0, start - 40) : start])))
            + (not figure[-1].isdigit())
            + bool(unit and figure[-1] in question.text)
        )

    return max((option for option in options if option[0] not in question.text), key=closeness, default=None)
