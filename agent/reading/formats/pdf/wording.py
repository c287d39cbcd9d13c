"""What a line's own words show: the end of a sentence, a footnote, a caption."""

import re

from agent.text import STOP_WORDS

NOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹]{1,4}(?: |[A-Z][a-z ])|[*†‡]")
CAPTION = re.compile(
    r"(?i:tab(?:le|elle|leau|la|ella|ela|el)?|(?P<figure>fig(?:ure|ura)?|abb(?:ildung)?))\.? ?[A-Z]?[\dIVX]++"
    r"(?:[.-]\d+)*+(?!\.?$(?<=\.)|[,)]|\.?\)| [a-z])"
)
"""Not a sentence that mentions one: "Table 2 shows"."""
_SENTENCE_END = re.compile(r"""[.!?:。！？؟][)\]"'”’»]*[⁰¹²³⁴-⁹˒*†]*$""")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-12:]))


def is_unfinished(text: str) -> bool:
    """No heading or sentence ends so."""
    return text.endswith(",") or (" " in text and text.rpartition(" ")[2] in STOP_WORDS)
