"""Keeps what colleagues said to each other out of public search queries."""

import re
from collections.abc import Sequence

from agent.asking.text import addresses_in, mentions
from agent.evidence.sentences import split_sentences
from agent.sources.words import names

COPIED_WORDS = 7

_IDENTIFIER = re.compile(
    r"[\w.+-]+@[\w-]+\.[\w.]+"  # an email address
    r"|\b[A-Z]{2,6}-\d{3,}\b(?!-)"  # a ticket
    r"|[$€£¥]\s?\d[\d,.]*\d?[kKmMbB]?|\b\d[\d,.]*[kKmM]\b|\b\d[\d,]{4,}\b"  # money and other long figures
    r"|\b(?=[\w-]*\d)[\w-]{24,}\b"  # a key
    r"|\b(?i:project|codename) [A-Z]\w+"
)
_CONFIDING = re.compile(
    r"\b(?:confidential|internal(?:ly)?|code ?name|secret|nda|unannounced|(?:keep|stays?) (?:\w+ )?private"
    r"|between us|embargo|(?:do not|don['’]t) share|our (?:customer|client|deal|offer|launch))\b|机密|内部|保密",
    re.IGNORECASE,
)


def internal_details(discussion: Sequence[str]) -> list[str]:
    """Identifiers and figures, and the names in any sentence that says it is confidential."""
    details = [found.rstrip(",.") for message in discussion for found in _IDENTIFIER.findall(message)]
    details += [found.split()[-1] for found in details if " " in found]
    sentences = [sentence for message in discussion for sentence in split_sentences(message)]
    open_talk = " ".join(sentence for sentence in sentences if not _CONFIDING.search(sentence))
    for sentence in filter(_CONFIDING.search, sentences):
        details += [name for name in names(sentence) if not mentions(open_talk, name) and not _CONFIDING.match(name)]
    return details + [url for message in discussion for url in addresses_in(message)]


def leaked_detail(query: str, discussion: Sequence[str], public: str) -> str | None:
    """What the query would give away. Whatever the asker put in `public`, they meant to have searched."""
    for detail in internal_details(discussion):
        if mentions(query, detail) and not mentions(public, detail):
            return detail
    words = query.split()
    runs = (" ".join(words[n : n + COPIED_WORDS]) for n in range(len(words) - COPIED_WORDS + 1))
    return next((run for run in runs if not mentions(public, run) and any(mentions(m, run) for m in discussion)), None)
