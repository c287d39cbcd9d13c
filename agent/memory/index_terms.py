"""Which reports are remembered, and by which terms. They are made here so that both databases find the same."""

import re

from Stemmer import Stemmer

from agent.report import Report, cited_evidence, question_of
from agent.text import HAN, STOP_WORDS, fold, terms, without_markers

LONGEST_TERM, MOST_TERMS = 24, 10_000
"""Together they stay within the megabyte that PostgreSQL allows."""
_LATIN_WORD = re.compile("[a-z]{4,}")
_STEMMED = ("de", "fr", "es")


def is_remembered(report: Report) -> bool:
    """What only retells is not. A challenge that found nothing is, since it withdraws the answer before it."""
    if report.purpose == "challenge" and report.status == "not_found":
        return True
    is_own = report.purpose not in ("rewrite", "recap", "recall")
    return is_own and report.status in ("answered", "disputed") and bool(report.evidence)


def forms_of(word: str, language: str) -> set[str]:
    """A term as `terms` gives it, and its stem in the language, by which "Kunden" meets "Kunde"."""
    stems = [Stemmer(language, 0).stemWord(word)] if language in _STEMMED and word.isalpha() else []
    return {form.casefold()[:LONGEST_TERM] for form in (word, *stems)}


def spellings(text: str) -> set[str]:
    """Its words with only a plural's s cut off. By its stem, the firm Holded would be found in "holds"."""
    words = set(_LATIN_WORD.findall(fold(text))) - STOP_WORDS
    return {word.removesuffix("s")[:LONGEST_TERM] for word in words}


def index_terms(text: str, language: str) -> set[str]:
    """With each Han character, as one may be a whole word, and with the spellings that names are known by."""
    found = {form for word in set(terms(text)) for form in forms_of(word, language)}
    return found | set(HAN.findall(fold(text))) | spellings(text)


def in_question(term: str) -> str:
    return f"q.{term}"


def terms_of(report: Report) -> list[str]:
    asked = index_terms(f"{question_of(report)}\n{report.title}", report.language)
    texts = [report.answer, report.short_answer or "", *(f"{part.heading}\n{part.text}" for part in report.sections)]
    texts += [checked.claim for checked in report.claims]
    texts += [f"{c.subject} {c.aspect} {c.value}" for c in (report.matrix.cells if report.matrix else [])]
    texts += [" ".join([table.title, *table.columns, *row.values]) for table in report.tables for row in table.rows]
    texts += [f"{chart.title} {series.name}" for chart in report.charts for series in chart.series]
    texts += [f"{row.title}\n{row.heading}" for row in cited_evidence(report)]
    said = index_terms("\n".join(map(without_markers, texts)), report.language)
    return [*map(in_question, sorted(asked)), *sorted(asked), *sorted(said - asked)][:MOST_TERMS]
