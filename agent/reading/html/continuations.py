"""Where a page's content goes on: in its frames, and on its next page."""

import re
from bisect import bisect_right
from itertools import accumulate, islice

from agent.reading.html.appearance.styles import style_of
from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.dom import Dom
from agent.reading.html.metadata import absolute
from agent.reading.html.tree import Element, is_hidden, short_text
from agent.text import domain_of

_BESIDE = role_mask("navigation", "footer", "aside", "related", "comments", "overlay", "promotion", "social")
_PLAYER = re.compile(r"autoplay|encrypted-media|picture-in-picture|fullscreen")
_SMALLEST_FRAME = 150
_WRAPPER = 1000
"""Characters of main text, below which a page may be there only for its frame."""
_WRAPPERS = 3
_MOST_PARAMETERS = 6
_PAGE_NUMBERS = [
    re.compile(rf"{before}(\d{{1,3}})(?=/?(?:\.\w+)?$|/?[?&])", re.IGNORECASE)
    for before in (r"[?&;/_,.-](?:pages?|paged|p|pg|seite|pagina)[=/_-]?", r"[/_,-]")
]
_NEXT = re.compile(r"\b(?:next|weiter|nächste|suivante?|siguiente)\b|下一[页頁]|次へ|次のページ|^\W$", re.IGNORECASE)


def frames_of(dom: Dom, chosen: list[int], has_offer: bool) -> list[tuple[str, int]]:
    """The addresses of frames among the main text, each with the number of the first block after it."""
    frames = {frame: _address(frame, dom.url) for frame in dom.root.iter("iframe", "embed", "object")}
    frames = {frame: url for frame, url in frames.items() if url and url != dom.url and _shows_document(frame)}
    if not frames:
        return []
    blocks = dom.outline.blocks
    holders = {box.element for n in chosen for box in (blocks[n].box, blocks[n].box.parent) if box}
    is_wrapper = not has_offer and sum(len(blocks[n].text) for n in chosen) < _WRAPPER
    found: dict[str, Element] = {}
    for frame, url in frames.items():
        is_among = not holders.isdisjoint(islice(frame.iterancestors(), _WRAPPERS))
        is_titled = frame.get("title") and "allowfullscreen" not in frame.attrib
        if is_wrapper or (is_among and (is_titled or domain_of(url) == domain_of(dom.url))):
            found[url] = frame
    order = {element: n for n, element in enumerate(dom.root.iter())} if found else {}
    starts = (order.get(block.inline[0] if block.inline else block.box.element, 0) for block in blocks)
    places = list(accumulate(starts, max)) if found else []
    return [(url, bisect_right(places, order[frame])) for url, frame in found.items()]


def _address(frame: Element, base: str) -> str:
    """Empty for an advert's, which describes the visitor and the slot at length."""
    url = absolute(base, frame.get("data-src") or frame.get("src") or frame.get("data") or "") or ""
    return url if url.count("&") < _MOST_PARAMETERS else ""


def _shows_document(frame: Element) -> bool:
    sizes = [(style_of(frame, side) or frame.get(side, "")).removesuffix("px") for side in ("width", "height")]
    if any(size.isdecimal() and int(size[:6]) < _SMALLEST_FRAME for size in sizes):
        return False
    if _PLAYER.search(frame.get("allow", "")) or (frame.tag != "iframe" and "pdf" not in frame.get("type", "")):
        return False
    around = [frame, *(x for x in frame.iterancestors() if x.tag not in ("html", "body"))]
    is_beside = any(names_of(x)[1] & _BESIDE for x in around[:3])
    return not is_beside and not any(is_hidden(x) or x.tag in ("noscript", "template", "nav", "footer") for x in around)


def next_page_of(dom: Dom) -> str | None:
    """A link that calls itself the next, or bears the next number, and whose address differs in that number alone."""
    wanted = {(stem, number + 1) for stem, number in _numberings(dom.url)}
    numbers = {str(number) for _, number in wanted}
    for link in dom.root.iter("link", "a"):
        target = link.get("href", "")
        if not any(number in target for number in numbers):
            continue
        words = f"{short_text(link, 80) or ''} {link.get('aria-label', '')}".strip()
        is_next = "next" in link.get("rel", "").split() or _NEXT.search(words) or numbers & set(words.split())
        if is_next and (url := absolute(dom.url, target)) and not wanted.isdisjoint(_numberings(url)):
            return url
    return None


def _numberings(url: str) -> list[tuple[str, int]]:
    """Each way to read an address as an article's and a page's number. The article's own may end in a number."""
    found = (match for pattern in _PAGE_NUMBERS for match in pattern.finditer(url))
    return [(_trimmed(url), 1), *((_trimmed(url[: one.start()] + url[one.end() :]), int(one[1])) for one in found)]


def _trimmed(url: str) -> str:
    return re.sub(r"/?(?:index)?(?:\.\w{3,5})?/?(?=$|[?&])|[?&]", "", url)
