"""Every place where a document gives an address: a link, an address written out, a DOI, or a paper's number."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from agent.document import Page
from agent.text import canonical_address
from agent.text.addresses import address_spans

_IDENTIFIERS = {
    re.compile(r"(?:\b(?i:doi)\W{0,2}|(?<![\w/]))(10\.\d{4,9}/[^\s<>\"，。]++)"): "https://doi.org/",
    re.compile(r"\barXiv: ?(\d{4}\.\d{4,5}(?:v\d++)?)", re.IGNORECASE): "https://arxiv.org/abs/",
    re.compile(r"\bPMID:? ?(\d{5,9})\b"): "https://pubmed.ncbi.nlm.nih.gov/",
    re.compile(r"(?<![^\s(\[])((?:[a-z\d-]++\.){1,5}[a-z]{2,}+/[a-z\d][^\s<>\"，。]*+)"): "https://",
}


class Link(NamedTuple):
    start: int
    end: int
    url: str
    is_written_out: bool
    """Its text is the address, and so no part of what the document says."""


def links_in(page: Page) -> list[Link]:
    """In order, and none within another. A link's target counts before its text, which may be cut or wrapped."""
    links: list[Link] = []
    for link in [*(Link(*anchor, False) for anchor in page.anchors), *_written_out(page.text)]:
        place = bisect_right(links, link.start, key=lambda one: one.start)
        near = range(max(0, place - 1), min(place + 1, len(links)))
        shared = [n for n in near if links[n].start < link.end and link.start < links[n].end]
        if not shared:
            links.insert(place, link)
        elif link.is_written_out and not (known := links[shared[0]]).is_written_out:
            links[shared[0]] = Link(min(known.start, link.start), max(known.end, link.end), known.url, True)
    return _with_wrapped_joined(links, page.text)


def _written_out(text: str) -> Iterator[Link]:
    yield from (Link(start, end, text[start:end], True) for start, end in address_spans(text))
    for pattern, prefix in _IDENTIFIERS.items():
        for found in pattern.finditer(text):
            [(_, length)] = address_spans(url := prefix + found[1])[:1]
            yield Link(found.start(), found.end() - len(url) + length, url[:length], True)


def _with_wrapped_joined(links: list[Link], text: str) -> list[Link]:
    """A PDF has a link for each line, and an editor may make one for each style."""
    joined: list[Link] = []
    for link in links:
        last = joined[-1] if joined else None
        is_next = last and text[last.end : link.start] in ("", " ")
        if last and is_next and canonical_address(last.url) == canonical_address(link.url):
            is_address = last.is_written_out and link.is_written_out
            if is_address or not link.is_written_out:
                joined[-1] = last._replace(end=max(last.end, link.end))
                continue
        joined.append(link)
    return joined
