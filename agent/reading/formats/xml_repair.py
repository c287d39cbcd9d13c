"""Mends the slips of XML that was written by hand or by a careless template."""

import re
from html.entities import html5

_KEPT_OR_SLIP = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)(\w{1,40};)?|<(?=[\s\d=<$])",
    re.DOTALL,
)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def repaired(xml: str) -> str:
    """A bare & or < becomes text, and HTML's entities become characters. Any other entity is text, never expanded."""
    return _KEPT_OR_SLIP.sub(_mended, _CONTROLS.sub("", xml).strip())


def _mended(found: re.Match[str]) -> str:
    if found[0].startswith("<"):
        return "&lt;" if found[0] == "<" else found[0]
    if found[1] in html5:
        return "".join(f"&#{ord(character)};" for character in html5[found[1]])
    return f"&amp;{found[1] or ''}"
