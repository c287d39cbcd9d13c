"""Small operations on what people and models write."""

import re

_ADDRESS = re.compile(r"https?://[^\s<>|\"“”，。？；、）]+", re.IGNORECASE)
_CITED_NUMBERS = re.compile(r"\d+(?:\s*[,–-]\s*\d+)*")


def addresses_in(text: str) -> list[str]:
    return list(dict.fromkeys(_trimmed(found) for found in _ADDRESS.findall(text)))


def without_addresses(text: str, replacement: str = "") -> str:
    return " ".join(_ADDRESS.sub(lambda found: replacement + found[0][len(_trimmed(found[0])) :], text).split())


def without_markers(text: str) -> str:
    """Removing one can join another, as in [[1]2], so open brackets are kept track of."""
    kept: list[str] = []
    opened: list[int] = []
    for piece in re.findall(r"[\[\]]|[^\[\]]+", text):
        if piece == "]" and opened and _CITED_NUMBERS.fullmatch("".join(kept[opened[-1] + 1 :])):
            del kept[opened.pop() :]
            while kept and not kept[-1].rstrip():
                kept.pop()
            kept[-1:] = [last.rstrip() for last in kept[-1:]]
            continue
        if piece == "[":
            opened.append(len(kept))
        elif piece == "]":
            opened.clear()
        kept.append(piece)
    return "".join(kept)


def mentions(text: str, name: str) -> bool:
    """As a whole word, in any case. Scripts without spaces have no word edges to ask for."""
    pattern = r"[\s-]*+".join(map(re.escape, name.replace("-", " ").split()))
    return bool(pattern) and bool(re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", text, re.IGNORECASE))


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    return (head.rpartition(" ")[0] or head).rstrip(",;:") + "…"


def _trimmed(address: str) -> str:
    """Without the sentence's own punctuation. A bracket stays if the address opened it, as Wikipedia's do."""
    end, unopened = len(address), address.count(")") - address.count("(")
    while address[end - 1] in ".,;:!?'’]" or (address[end - 1] == ")" and unopened > 0):
        end -= 1
        unopened -= address[end] == ")"
    return address[:end]
