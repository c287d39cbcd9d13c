"""Finds figures and dates in a sentence by pattern, for languages that the reader model does not know."""

import re

from agent.evidence.questions import QuestionShape
from agent.text import find_dates, language_of, terms

_UNITS = (
    "%|‰|美元|欧元|日元|港元|元|人次|公里|千米|小时|分钟|个月|平方米|公斤|千克|毫升|[人名位个次家枚块辆架台吨米岁天年升克项座场倍]"
    "| ?(?:€|Euros?|euros?|Prozent|dollars?|Dollar|dólares|km|kg|Metern?|mètres|metros)"
)
_FIGURE = re.compile(
    r"(?<![A-Za-z\d.,])[$€£¥]?\d+(?:[.,]\d+| \d{3})*[多余]?(?:万亿|[万亿]| (?:Mill|mill)[a-z]+)?[多余]?"
    rf"(?:{_UNITS})?|(?<!第)[一两二三四五六七八九十][一二三四五六七八九十百千万]{{0,20}}"
    r"(?:个月|小时|[人名位次家枚年天岁])"
)
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d年?")
_DURATION = r"(?:年|个月|天|小时|分钟)$"
_FITS = {"percent": r"%|‰|Prozent", "money": r"[$€£¥元]|[Ee]uro|[Dd][oó]l"}


def unit_of(figure: str) -> str:
    return re.sub(r"[\d\s.,万亿多余一两二三四五六七八九十百千]", "", figure)


def figure_in(question: QuestionShape, sentence: str) -> str | None:
    """The figure of the right sort that stands closest after the question's own words."""
    days, rest = find_dates(sentence)
    figures = [match[0] for match in _FIGURE.finditer(rest)]
    if question.expects == "date":
        options = [day.text for day in days] + [figure for figure in figures if _YEAR.fullmatch(figure)]
    else:
        sort = _DURATION if re.search("多久|多长时间", question.text) else _FITS.get(question.expects, r"^[^%‰]*$")
        options = [figure for figure in figures if re.search(sort, figure) and not _YEAR.fullmatch(figure)]
        if language_of(sentence) == "zh":  # Chinese counts with a measure word; a bare number is a label.
            options = [figure for figure in options if not figure[-1].isdigit()]
    asked = set(terms(question.text))

    def closeness(option: str) -> float:
        start = sentence.find(option)
        before = re.split(r"[，；;。]|, ", sentence[:start])[-1]
        after = re.split(r"[，；;。、]|, ", sentence[start + len(option) :])[0][:12]
        around = sentence[max(0, start - 40) : start]
        unit = unit_of(option)
        return (
            len(asked & set(terms(before[-8:] + " " + after)))
            + 0.5 * len(asked & set(terms(before[-24:])))
            + 0.25 * len(asked & set(terms(around)))
            + bool(unit)
            + bool(unit and unit in question.text)
        )

    return max((option for option in options if option not in question.text), key=closeness, default=None)
