"""Sentence boundaries, in any language."""

from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from agent.text.language import language_of

WINDOW = 3000
"""sentencex takes quadratic time and holds the interpreter's lock, so it is given a long line this much at a time."""
LOOK_AHEAD = 500
"""A boundary this near the end of a window is left to the next, which sees what follows it."""


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Offsets of each sentence, without the space around it. A line break always ends a sentence."""
    language = language_of(text)
    spans: list[tuple[int, int]] = []
    offset = 0
    for line in text.split("\n"):
        spans += line_spans(line, language, offset)
        offset += len(line) + 1
    return spans


def line_spans(line: str, language: str, offset: int) -> Iterator[tuple[int, int]]:
    """The sentences of one line, which begins at `offset`. Between them they hold all of its text."""
    start = 0
    for end in _ends(line, language) if line.strip() else ():
        if sentence := line[start:end].strip():
            first = offset + line.index(sentence[0], start)
            yield first, first + len(sentence)
        start = end


def _ends(line: str, language: str) -> Iterator[int]:
    start = 0
    while len(line) - start > WINDOW:
        ends = [end for end in _ends_within(line[start : start + WINDOW], language) if end <= WINDOW - LOOK_AHEAD]
        yield from (start + end for end in ends)
        if ends and ends[-1] > LOOK_AHEAD:
            start += ends[-1]
        else:  # Deep in one sentence. Go on from a space, since half a word may read as a sentence's end.
            space = line.rfind(" ", start + WINDOW // 2, start + WINDOW - LOOK_AHEAD)
            start = space if space > 0 else start + WINDOW - LOOK_AHEAD
    yield from (start + end for end in _ends_within(line[start:], language))
    yield len(line)


def _ends_within(window: str, language: str) -> Iterator[int]:
    window, position = window.encode("utf-8", "replace").decode(), 0
    for boundary in get_sentence_boundaries(language, window):
        sentence = boundary["text"].strip()
        if sentence and (start := window.find(sentence, position)) >= 0:
            position = start + len(sentence)
            yield position
