"""The part of a long quote that carries its claim, for tables that must be read at a glance."""

from agent.passage import MAX_QUOTE
from agent.report import Report
from agent.text import sentence_spans, split_sentences, terms, without_markers
from bot.presentation import citing
from bot.presentation.text import clip, split_citations

SHORT_ENOUGH = 180
# Below this share of the claim's words, the quote puts it in other words or another language, and matching is blind.
MIN_SHARED = 0.3
MIN_KEPT = 0.75


def excerpt(report: Report, number: int) -> str:
    """The shortest unbroken run of whole sentences with each claim's figures and most of its words; in doubt, all."""
    row = report.evidence[number - 1]
    quote = clip(row.quote, MAX_QUOTE)
    # Rows and code have no sentences.
    if len(quote.encode()) <= SHORT_ENOUGH or row.kind != "quote" or "\t" in quote or row.rows or row.code:
        return quote
    claims = [set(terms(one)) for claim in _claims_on(report, number) for one in split_sentences(claim)]
    claimed = set[str]().union(*claims)
    shared = claimed & set(terms(quote))
    if len(shared) < max(2, MIN_SHARED * len(claimed)):
        return quote
    # A table or a chart may give a figure in another scale than the quote does, so none of its figures can be spared.
    if any(number in numbers for _, numbers in citing.exhibited(report)):
        shared |= {word for word in terms(quote) if word[0].isdigit()}
    essential = {word for word in shared if word[0].isdigit()} | (shared & set(terms(report.short_answer or "")))
    needed = [shared, *(claim & shared for claim in claims)]
    spans = sentence_spans(quote)
    words = [shared.intersection(terms(quote[start:end])) for start, end in spans]
    runs = [quote]
    for first in range(len(spans)):
        kept: set[str] = set()
        for last in range(first, len(spans)):
            kept |= words[last]
            if essential <= kept and all(len(kept & own) >= MIN_KEPT * len(own) for own in needed):
                runs.append(quote[spans[first][0] : spans[last][1]])
                break
    shortest = min(runs, key=len)
    # A rebuttal ("That is false.") shares no words with what it rebuts, so only the answer can tell which part it is.
    return quote if row.stance == "contradicts" and shortest.rstrip(".。") not in report.answer else shortest


def _claims_on(report: Report, number: int) -> list[str]:
    """One row can back several statements, and its own `claim` is only the first."""
    rows = len(report.evidence)
    texts = [text for text in citing.all_words(report) if number in split_citations(text, rows)]
    sentences = [each for text in texts for each in split_sentences(text) if number in split_citations(each, rows)]
    claims = [claim.claim for claim in report.claims if number in claim.citations]
    values = [cell.value for cell in (report.matrix.cells if report.matrix else []) if number in cell.citations]
    values += [words for words, numbers in citing.exhibited(report) if number in numbers]
    return [report.evidence[number - 1].claim, *map(without_markers, sentences), *claims, *values]
