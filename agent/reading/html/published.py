"""A page's publication date, from where the page states it. Nothing is guessed from copyright lines or prose."""

import re
from collections.abc import Iterator
from datetime import date

from agent.reading.html.blocks import Block
from agent.reading.html.cues import names_of
from agent.reading.html.structured import StructuredData, Thing, types_of
from agent.reading.html.tree import Element
from agent.text import find_publication_date, publication_date

_TAGS = (
    "article:published_time citation_publication_date citation_date citation_online_date datepublished "
    "og:published_time og:article:published_time article:published parsely-pub-date sailthru.date pubdate publishdate "
    "publish-date publish_date published_on published_time publication_date og:release_date "
    "dc.date.issued dcterms.issued "
    "dcterms.created prism.publicationdate"
)
_VAGUE_TAGS = ("dc.date", "dcterms.date", "date")
_KEYS = ("datePublished", "dateCreated", "publishedAt", "published_at", "publishDate", "publishedDate", "date")
_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?)[/-](\d\d?)(?=[/-])")
_OTHER_EVENT = re.compile(
    r"joined|registered|member since|since|until|through|deadline|expires|retrieved|accessed|as of|born|注册", re.I
)
_REVISED = re.compile(r"updated?|modified|edited|revised|reviewed|aktualisiert|mis à jour|更新|修改|最[新后]", re.I)
_PUBLISHED = re.compile(r"published|posted|released?|asked|发[布表稿]|投稿", re.IGNORECASE)
_REVISED_NAMES = frozenset({"modified", "updated", "update", "edited", "lastmod"})
_BARE_LABELS = ("", "date", "datum", "stand", "fecha", "日期", "日付")
_LONGEST_DATELINE = 130


def stated_date(data: StructuredData, things: list[Thing]) -> date | None:
    """From metadata that names it as an article's publication date."""
    values = [data.first(name) for name in _TAGS.split()]
    values += [value for thing in things for key in _KEYS if isinstance(value := thing.get(key), str)]
    return next(filter(None, map(publication_date, values)), None)


def shown_date(root: Element, opening: list[Block], data: StructuredData, url: str) -> date | None:
    """From the dateline among the blocks around the headline, nearest first, or else from weaker metadata."""
    marked = root.xpath("//*[@itemprop='datePublished']")
    if len(marked) == 1 and (day := _date_of_element(marked[0])):
        return day
    datelines = [found for block in opening for found in dates_in(block)]
    if first := next((day for day, revised in datelines if not revised), None):
        return first
    pages = (
        [thing for thing in data.things if "WebPage" in types_of(thing)] if data.first("og:type") == "article" else []
    )
    in_address = _IN_ADDRESS.search(url)
    values = ["-".join(in_address.groups()) if in_address else "", *(data.first(name) for name in _VAGUE_TAGS)]
    values += [str(thing.get("datePublished")) for thing in pages]
    return next(filter(None, map(publication_date, values)), None)


def revision_date(opening: list[Block]) -> date | None:
    return next((day for block in opening for day, revised in dates_in(block) if revised), None)


def dates_in(block: Block) -> Iterator[tuple[date, bool]]:
    """The dates of a dateline, each with whether it is a revision's. A sentence that mentions a date is no dateline."""
    text = block.text
    if len(text) > _LONGEST_DATELINE and not block.row:
        return
    found = find_publication_date(text[:300])
    label = text[max(0, found[1] - 25) : found[1]] if found else text
    if _OTHER_EVENT.search(label) or (_is_sentence(text) and not _PUBLISHED.search(label)):
        return
    revised = bool(_REVISED.search(label)) and not _PUBLISHED.search(label)
    for element in block.inline:
        if element.tag == "time" and (day := _date_of_element(element)):
            names = names_of(element)[0]
            yield day, revised or (bool(names & _REVISED_NAMES) and "published" not in names)
    if found:
        yield found[0], revised


def date_on_line(line: str) -> date | None:
    """For a line at the top of a file that has no markup to go by: a date alone, or one labelled as the file's own."""
    if len(line) > _LONGEST_DATELINE or _is_sentence(line) or not (found := find_publication_date(line)):
        return None
    label = line[: found[1]].strip(" *_:：")
    return found[0] if label.lower() in _BARE_LABELS or _REVISED.search(label) or _PUBLISHED.fullmatch(label) else None


def _date_of_element(element: Element) -> date | None:
    """What the reader sees comes first: the attribute is often in UTC, and so a day off."""
    values = (element.text_content()[:100], element.get("datetime"), element.get("content"), element.get("title"))
    return next((day for value in values if value and (day := publication_date(value))), None)


def _is_sentence(text: str) -> bool:
    lower_words = len(re.findall(r"\b[a-z]{2,}\b", text))
    return (
        text.endswith("。")
        or "，" in text
        or lower_words > 6
        or (lower_words > 1 and bool(re.search(r"[^mM]\.$", text)))
    )
