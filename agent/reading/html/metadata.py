"""A page's title, authors, canonical address and links."""

import html
import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import urldefrag, urljoin

from agent.reading.html.blocks import Block, Outline
from agent.reading.html.cues import names_of
from agent.reading.html.structured import StructuredData, Thing, as_list
from agent.reading.html.tree import Element
from agent.text import one_line

_MAX_LINKS = 500
_NEAR_HEADLINE = (*range(1, 6), -1, -2, *range(6, 13), -3, -4)
_LAST_SEPARATOR = re.compile(r"(?: [-–—·»:]+ | ?[|｜_] ?)$")
_AUTHOR_TAGS = ("author", "article:author", "parsely-author", "dc.creator", "dcterms.creator", "sailthru.author", "byl")
_BY = re.compile(r"(?:(?:written |posted )?by\b|author:|von\b|par\b|por\b|作者[:：]|记者[:： ])\s*", re.IGNORECASE)
_NAME = r"[A-ZÀ-Þ][\w.'’-]*(?: (?:[A-ZÀ-Þ][\w.'’-]*|de|van|von|der|da|bin)){1,3}"
_BYLINE = re.compile(
    rf"(?:Written by|Posted by|By|by|BY):? ({_NAME}(?:(?:, | and | & ){_NAME})*)|作者[:：] ?(\w{{2,8}})"
)
_NOT_A_NAME = re.compile(r"https?:|www\.|@\w+\.|\d{4}|^(?:admin\w*|staff|editor|author|unknown|null|none|user)$", re.I)


def title_of(root: Element, outline: Outline, data: StructuredData) -> str:
    """The headline, without the site's name that title tags add."""
    tagged = one_line(next((tag.text or "" for tag in root.iter("title") if tag.getparent().tag != "svg"), ""))
    stated = [data.first("citation_title"), data.first("og:title", "twitter:title")]
    stated += [thing["headline"] for thing in data.articles() if isinstance(thing.get("headline"), str)]
    titles = [one_line(html.unescape(title)) for title in (*stated, tagged) if title]
    site = data.first("og:site_name", "application-name")
    headlines = [block.text for block in outline.blocks if block.box.element.tag == "h1" and block.text != site]
    for headline in headlines[:5]:
        if any(headline in title and len(headline) >= len(title) * 0.35 for title in titles):
            return headline
    title = titles[0] if titles else next(iter(headlines), "")
    if site and title[-len(site) :].lower() == site.lower():
        separator = _LAST_SEPARATOR.search(title, max(0, len(title) - len(site) - 20), len(title) - len(site))
        return title[: separator.start()] if separator else title
    return title


def around_headline(outline: Outline, title: str, main: list[Block]) -> list[Block]:
    """The blocks where a byline or dateline may be, likeliest first."""
    blocks = [block for block in outline.blocks if not block.box.hidden]
    lead = next((block.text for block in main if len(block.text.encode()) > 150), None)
    start = next((n for n, block in enumerate(blocks) if block.text == lead), len(blocks))
    named = [n for n, block in enumerate(blocks) if len(block.text) * 2 > len(title) and block.text in title]
    first_rank = [n for n, block in enumerate(blocks) if block.box.element.tag == "h1"]
    candidates = sorted(set(named) & set(first_rank)) or [n for n in named if n <= start] or first_rank
    headline = max((n for n in candidates if n <= start), default=next(iter(candidates), max(0, start - 6)))
    places = [headline + step for step in _NEAR_HEADLINE] + [start - step for step in (1, 2, 3) if lead]
    return [blocks[n] for n in dict.fromkeys(places) if 0 <= n < len(blocks) and not blocks[n].in_margin]


def authors_of(data: StructuredData, things: list[Thing], opening: list[Block]) -> list[str]:
    if scholars := data.meta.get("citation_author"):
        return clean_names(" ".join(reversed(name.split(", ", 1))) for name in scholars)
    by_id = {thing["@id"]: thing for thing in data.things if isinstance(thing.get("@id"), str) and "name" in thing}
    stated = []
    for thing in things:
        for author in as_list(thing.get("author") or thing.get("authors")):
            if isinstance(author, dict):
                author = author.get("name") or by_id.get(str(author.get("@id")), {}).get("name")
            stated += [name for name in as_list(author) if isinstance(name, str)]
    candidates = (stated, *(data.meta.get(name, []) for name in _AUTHOR_TAGS), _bylines(opening))
    return next(filter(None, map(clean_names, candidates)), [])


def _bylines(opening: list[Block]) -> Iterable[str]:
    for block in opening:
        if len(block.text) > 200:
            continue
        marked = [x for x in block.inline if x.get("rel") == "author" or "author" in names_of(x)[0]]
        if names := [name for x in marked if 0 < len(name := one_line(x.text_content())) < 40 and not len(x)]:
            return names
        if byline := _BYLINE.match(block.text):
            return [byline[1] or byline[2]]
    return []


def clean_names(names: Iterable[str]) -> list[str]:
    cleaned = []
    for name in names:
        name = one_line(html.unescape(name))
        name = name[by.end() :] if (by := _BY.match(name)) and by[0].lower().strip() not in ("von", "par") else name
        parts = re.split(r",? and |, | & |; ", name)
        # "Lee, Ann" and "Ann Lee, PhD" are one person; "Ann Lee, Bo Chen" are two.
        for part in parts if all(" " in part for part in parts) else [name]:
            if 1 < len(part := part.strip(" ,|")) <= 80 and not _NOT_A_NAME.search(part):
                cleaned.append(part)
    return list(dict.fromkeys(cleaned))


def canonical_of(root: Element, url: str) -> str | None:
    stated = next((x.get("href", "") for x in root.iter("link") if x.get("rel") == "canonical"), "")
    return absolute(url, stated) if stated.strip() else None


def base_of(root: Element, url: str) -> str:
    return absolute(url, next(filter(None, (x.get("href") for x in root.iter("base"))), "")) or url


def links_of(root: Element, main: list[Block], url: str) -> list[str]:
    base = base_of(root, url)
    targets = (x.get("href", "") for block in main for x in block.inline if x.tag == "a")
    links = (absolute(base, target) for target in targets if target and not target.startswith("#"))
    return list(dict.fromkeys(islice((link for link in links if link and link != url), _MAX_LINKS)))


def absolute(base: str, target: str) -> str | None:
    try:
        link = urldefrag(urljoin(base, target.strip())).url
    except ValueError:
        return None
    return link if link.startswith(("http://", "https://")) else None
