"""The sentences of a passage that an answer shows."""

import re

from agent.evidence.extractive.candidates import contains_answer
from agent.evidence.wording import cell_lines, current, plain_wording, row_line, ticks_line
from agent.passage import Passage
from agent.text import overlap, split_sentences, term_overlap, terms

_REFERS_BACK = re.compile(r"(?:It|Its|He|She|They|This|That|These|Those|One of them|But|And|However)\b")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")


def sentences_of(passage: Passage) -> list[str]:
    sentences = cell_lines(passage) or split_sentences(plain_wording(passage))
    return [" ".join(sentence.split()) for sentence in sentences] or [passage.text]


def sentence_with(question: str, answer: str, passages: list[Passage], deciding: str = "") -> tuple[str, Passage]:
    """The sentence that gives the answer most plainly, so that the reader sees it in its sense, and its passage."""
    asked = set(terms(question))
    answer = re.sub(r" \([A-Z]{2,4}\)$", "", answer)

    def plainness(option: tuple[str, Passage]) -> float:
        sentence, passage = option
        return (
            20 * (sentence == deciding)
            + 10 * contains_answer(sentence, answer)
            + overlap(asked, set(terms(sentence)))
            - 0.5 * bool(_FIRST_PERSON.search(sentence))
            - 0.5 * bool(_REFERS_BACK.match(sentence))
            - 1.0 * _is_title(sentence, passage)
            - 2.0 * (not asked.intersection(terms(sentence)) and sentence[-1].isalpha())
            - 0.25 * passages.index(passage)
        )

    def lines_of(passage: Passage) -> list[str]:
        """One cell of a row of ticks would hide the others."""
        if answer not in ("Yes", "No") or not any(map(ticks_line, passage.rows)):
            return sentences_of(passage)
        return [ticks_line(row) or current(row_line(row)) for row in passage.rows]

    sentence, passage = max(((s, passage) for passage in passages for s in lines_of(passage)), key=plainness)
    if contains_answer(sentence, answer) and answer not in ("Yes", "No", "是", "否"):
        return _quoted_if_first_person(sentence), passage
    return f"{answer}: {_quoted_if_first_person(sentence)}", passage


def excerpt_of(question: str, passage: Passage, most: int | None = None, without: str = "") -> str:
    """The passage from its sentence closest to the question, less a leading title. Of a table, that one row."""
    if passage.rows:
        rows = [ticks_line(row) or current(row_line(row)) for row in passage.rows]
        return max(reversed(rows), key=lambda line: term_overlap(question, line))
    sentences = sentences_of(passage)
    sentences = [sentence for sentence in sentences if not _is_title(sentence, passage)] or sentences
    sentences = sentences[
        next((n for n, one in enumerate(sentences) if one.endswith((".", "。", ":")) and not one.endswith("...")), 0) :
    ]
    asked = set(terms(question))
    first = max(range(len(sentences)), key=lambda n: overlap(asked, set(terms(sentences[n]))))
    return _quoted_if_first_person(" ".join(one for one in sentences[first:][:most] if one not in without))


def _is_title(sentence: str, passage: Passage) -> bool:
    return sentence in f"{passage.title} › {passage.heading}" and not sentence.endswith((".", "。", ":"))


def _quoted_if_first_person(text: str) -> str:
    """Quotation marks keep a source's "we" from reading as ours."""
    return f"“{text}”" if _FIRST_PERSON.search(text) and not re.search(r"[\"“”]", text) else text
