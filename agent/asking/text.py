"""Small operations on what people and models write."""

import re

_ADDRESS = re.compile(r"https?://[^\s<>|\"“”，。？；、）]+", re.IGNORECASE)
_MARKER = re.compile(r"\s*\[\d+(?:\s*[,–-]\s*\d+)*\]")


def addresses_in(text: str) -> list[str]:
    return list(dict.fromkeys(_trimmed(found) for found in _ADDRESS.findall(text)))


def without_addresses(text: str, replacement: str = "") -> str:
    return " ".join(_ADDRESS.sub(lambda found: replacement + found[0][len(_trimmed(found[0])) :], text).split())


def without_markers(text: str) -> str:
    while _MARKER.search(text):  # removing one can join another: [[1]2]
        text = _MARKER.sub("", text)
    return text


def mentions(text: str, name: str) -> bool:
    """As a whole word, in any case. Scripts without spaces have no word edges to ask for."""
    pattern = r"[\s-]*".join(map(re.escape, name.split()))
    return bool(pattern) and bool(re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", text, re.IGNORECASE))


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    return (head.rpartition(" ")[0] or head).rstrip(",;:") + "…"


def _trimmed(address: str) -> str:
    """Without the sentence's own punctuation. A bracket stays if the address opened it, as Wikipedia's do."""
    while address[-1] in ".,;:!?'’]" or (address[-1] == ")" and address.count(")") > address.count("(")):
        address = address[:-1]
    return address
