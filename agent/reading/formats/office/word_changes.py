"""A Word document as it stands once its tracked changes are accepted."""

from lxml import etree

from agent.reading.formats.office.markup import Element, W

_REMOVED = (f"{W}del", f"{W}moveFrom")
_OLD_FORMATS = [f"{W}{name}Change" for name in ("pPr", "rPr", "tblPr", "trPr", "tcPr", "tblGrid", "sectPr")]


def accept_changes(root: Element) -> None:
    etree.strip_elements(root, *_OLD_FORMATS)
    for change in list(root.iter(*_REMOVED, f"{W}cellDel")):
        holder = change.getparent()
        if holder.tag in (f"{W}trPr", f"{W}tcPr"):
            _remove(holder.getparent())
        elif holder.tag == f"{W}rPr" and holder.getparent().tag == f"{W}pPr":
            _join_to_next(holder.getparent().getparent())
    etree.strip_elements(root, *_REMOVED)


def _join_to_next(paragraph: Element) -> None:
    """Its end was deleted, so it is no item of a list any more, and what is left of it opens the next one."""
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"), None)
    if following is not None and following.tag == f"{W}p":
        start = int(following.find(f"{W}pPr") is not None)
        following[start:start] = [child for child in paragraph if child.tag != f"{W}pPr"]
    if all(child.tag in (f"{W}pPr", *_REMOVED) for child in paragraph):
        _remove(paragraph)


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
