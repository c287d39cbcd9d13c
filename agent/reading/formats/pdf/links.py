"""A PDF's links, which are boxes that lie over its words."""

import ctypes
from collections.abc import Iterator

from pypdfium2 import PdfPage, PdfTextPage, raw

from agent.reading.anchors import Link

_BEFORE = 120
"""Points: about 25 letters."""


def links_on(page: PdfPage, text: PdfTextPage) -> Iterator[Link]:
    position, link, box = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        size = raw.FPDFAction_GetURIPath(page.pdf, action, None, 0) if action else 0
        if not size or not raw.FPDFLink_GetAnnotRect(link, box):
            continue
        raw.FPDFAction_GetURIPath(page.pdf, action, address := ctypes.create_string_buffer(size), size)
        (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
        # Boxes are drawn generously, and touch the letters around them.
        margin = min(top - bottom, 12) / 4
        bottom, top = bottom + margin, top - margin
        words = text.get_text_bounded(left + 1, bottom, right - 1, top).strip()
        line = text.get_text_bounded(left - _BEFORE, bottom, right - 1, top).rstrip()
        before = line.removesuffix(words) if line.endswith(words) else ""
        yield Link(address.value.decode("utf-8", "replace"), words, before)
