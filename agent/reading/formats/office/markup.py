"""What the XML of the three formats has in common."""

from typing import Any

from lxml import etree

Element = Any
"""Of lxml, which has no types."""

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


def attribute(element: Element | None, path: str, name: str, default: str = "") -> str:
    """Of the first element at the path."""
    found = None if element is None else element.find(path)
    return default if found is None else found.get(name, default)


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def choose_alternatives(root: Element) -> None:
    """Keeps one form of what is saved twice, for new programs and for old ones, as a text box is."""
    for alternatives in list(root.iter(f"{_MC}AlternateContent")):
        # Only the older form of an emoji is text.
        forms = [form for form in alternatives if form.get("Requires") != "w16se"]
        alternatives[:] = forms[:1]
    etree.strip_tags(root, f"{_MC}AlternateContent", f"{_MC}Choice", f"{_MC}Fallback")
