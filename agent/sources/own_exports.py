"""Knows a file that Footnote exported, by what bot/export/ writes into each format."""

import re

from agent.document import Page

HEAD_BYTES = 2000

_LAST_LINE = re.compile(r"(?:^|\t)Footnote · ", re.MULTILINE)
_GENERATOR = b'<meta name="generator" content="Footnote">'
_CSV_HEADERS = (b"number,claim,quote,title,url,published,source_type,", b"summary,number,claim,finding,reason,cited,")


def is_own_export(data: bytes, page: Page) -> bool:
    head = data[:HEAD_BYTES].removeprefix(b"\xef\xbb\xbf")
    header = head.partition(b"\n")[0]
    is_comparison = header.startswith(b"option,") and b": quote" in header and b": url" in header
    return header.startswith(_CSV_HEADERS) or is_comparison or _GENERATOR in head or bool(_LAST_LINE.search(page.text))
