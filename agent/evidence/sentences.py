"""Sentence boundaries, in any language."""

from sentencex import get_sentence_boundaries

from agent.evidence.language import language_of


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Offsets of each sentence, without the space around it. A line break always ends a sentence."""
    language = language_of(text)
    spans = []
    offset = 0
    for line in text.encode("utf-8", "replace").decode().split("\n"):
        position = 0
        for boundary in get_sentence_boundaries(language, line) if line.strip() else []:
            sentence = boundary["text"].strip()
            if sentence and (start := line.find(sentence, position)) >= 0:
                position = start + len(sentence)
                spans.append((offset + start, offset + position))
        offset += len(line) + 1
    return spans
