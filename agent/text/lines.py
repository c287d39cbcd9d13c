"""Lines of text: cleaning their white space, joining wrapped ones, and shortening them."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_NO_SPACES = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_STARTS_BLOCK = re.compile(r"\s*(?:[-*+•▪◦>|]\s|#{1,6}\s|\d{1,3}[.)]\s|[-=]{3,}\s*$|\|)")
_ENDS_SENTENCE = re.compile(r"""[.!?:。！？][)"'”’]?$""")


def one_line(text: str | None) -> str:
    """With single spaces, and no control or invisible characters."""
    return " ".join(_CONTROLS.sub("", text or "").split())


def shortened(text: str, limit: int) -> str:
    """On one line of at most `limit` characters, cut between words unless that would lose half."""
    text = one_line(text)
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1].rstrip(",;:") + "…"


def clean_code(text: str) -> str:
    """Keeps lines and indentation. Tabs become spaces, since a tab parts table cells."""
    return "\n".join(line.rstrip() for line in _CONTROLS.sub("", text).expandtabs(4).splitlines() if line.strip())


def pieces(text: str, size: int) -> list[str]:
    """Of about `size` characters, cut between words. No other thread runs while a pattern works on a long text."""
    return re.findall(rf"(?s).{{1,{size}}}\S{{0,100}}", text)


def unwrap(lines: list[str]) -> list[str]:
    """Joins lines that were broken only because they were full, so that a sentence stays on one line."""
    lengths = sorted(len(line) for line in lines if line.strip())
    width = lengths[int(len(lengths) * 0.8)] if lengths else 0
    blocks: list[list[str]] = []
    previous = ""
    for line in map(one_line, lines):
        if line and previous and not _STARTS_BLOCK.match(line) and _continues(previous, line, width):
            blocks[-1].append(line if _NO_SPACES.match(line) and _NO_SPACES.match(previous[-1]) else f" {line}")
        elif line:
            blocks.append([line])
        previous = line
    return ["".join(block) for block in blocks]


def _continues(previous: str, line: str, width: int) -> bool:
    if previous.startswith(("#", "|")) or _ENDS_SENTENCE.search(previous[-2:]):
        return False
    wide = 25 if _NO_SPACES.search(previous) else 45
    return len(previous) >= max(wide, width * 0.8) or (line[0].islower() and previous.count(" ") > 2)
