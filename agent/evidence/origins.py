"""Groups passages that are not independent of each other: one publisher, one author, copies, or one cited source."""

import re
from collections.abc import Hashable
from functools import cache, lru_cache
from itertools import combinations

from agent.document import Page
from agent.evidence import papers
from agent.evidence.attribution import cited_sources, credited_sources
from agent.evidence.reliability import in_library, is_own_document
from agent.evidence.sites import SiteTable
from agent.passage import Passage
from agent.text import canonical_address, domain_of, fold, host_of, path_parts, shares_wording, shingles

COPIED_PAGE = 0.4
COPIED_PASSAGE = 0.6
COMPARED_CHARACTERS = 12_000

_SHARED_FOLDERS = {"datasets", "spaces", "api", "repos", "models"}


def mark_origins(passages: list[Passage], pages: list[Page], table: SiteTable) -> list[Passage]:
    by_url = {page.url: page for page in pages}
    groups = _Groups()
    best: dict[tuple[str, ...], Passage] = {}
    for n, passage in enumerate(passages):
        page = by_url.get(passage.url)
        for key in _publisher_keys(passage, page, table):
            groups.join(n, key)
        source = (passage.url, *passage.authors)
        if source not in best or passage.score > best[source].score:
            best[source] = passage
    publishers = groups.members()
    for n, passage in enumerate(passages):
        # A page counts as repeating another source only if its best passage cites that source.
        if best[(passage.url, *passage.authors)] is passage:
            credited = _credited_keys(passage, by_url.get(passage.url), table)
            # A page that cites several of the other sources must not make them one.
            others = sorted({key for key in credited if key in publishers and groups.find(key) != groups.find(n)})
            for key in set(credited) - set(others[1:]):
                groups.join(n, key)
    _join_copies(groups, passages, by_url)
    _join_reports_of_papers(groups, passages, by_url)
    numbers: dict[Hashable, int] = {}
    return [
        passage.model_copy(update={"origin": numbers.setdefault(groups.find(n), len(numbers) + 1)})
        for n, passage in enumerate(passages)
    ]


def _publisher_keys(passage: Passage, page: Page | None, table: SiteTable) -> list[str]:
    url = (page and page.final_url) or passage.url
    if is_own_document(url, page):
        # A page that was saved from the web may still say where from.
        original = domain_of(page.canonical_url or "") if page and in_library(page) else ""
        return [f"page:{url}", *([f"site:{original}"] if original else [])]
    site = table.find(url)
    rules = site.labels if site else []
    publisher = (site and site.publisher) or domain_of(url)
    authors = [_name_key(author) for author in passage.authors if _name_key(author)]
    is_post = bool(page and (page.posts or page.kind == "forum"))
    if (site and site.type == "academic" and "by-author" in rules) or (page and papers.is_paper(page) and authors):
        # A paper and its preprint, or two papers of one group, are one origin wherever they appear. A journal is not.
        doi = [f"doi:{page.declared.doi.lower()}"] if page and page.declared.doi else []
        return [
            *(f"scholar:{_author_key(author)}" for author in passage.authors),
            *doi,
            f"page:{canonical_address(url)}",
        ]
    if "by-account" in rules and site and not (is_post and authors):
        blog = host_of(url).removeprefix("www.").removesuffix(site.site).rstrip(".")
        folders = [part for part in path_parts(url) if part not in _SHARED_FOLDERS]
        account = _name_key(blog if blog not in ("", "api", "gist", "blog", "m") else "".join(folders[:1]))
        named = [f"name:{account}"] if len(account) > 3 else []
        return [f"author:{publisher}:{account}", *named]
    if authors and (is_post or "by-author" in rules):
        return [f"author:{publisher}:{author}" for author in authors]
    keys = [f"site:{publisher}", f"name:{_name_key(publisher.partition('.')[0])}"]
    if page and page.canonical_url and (original := domain_of(page.canonical_url)):
        keys.append(f"site:{original}")
    return keys


def _credited_keys(passage: Passage, page: Page | None, table: SiteTable) -> list[str]:
    names = cited_sources(passage.text) | {author for author in passage.authors if table.outlet(author)}
    if page and not page.posts:
        names |= credited_sources(page.text)
    outlets = {name: table.outlet(name) for name in names}
    return [
        f"site:{site.publisher or site.site}" if site else f"name:{_name_key(name)}" for name, site in outlets.items()
    ]


def _join_copies(groups: "_Groups", passages: list[Passage], pages: dict[str, Page]) -> None:
    quotes = [shingles(passage.text) for passage in passages]
    urls = {passage.url for passage in passages if passage.kind == "quote"} & pages.keys()
    wholes = {url: _wording(pages[url].text[:COMPARED_CHARACTERS]) for url in urls if not pages[url].posts}
    copied = {
        frozenset(pair)
        for pair in combinations(wholes, 2)
        if shares_wording(wholes[pair[0]], wholes[pair[1]], COPIED_PAGE)
    }
    is_quoting = cache(lambda url, other: _is_quoting(pages.get(url), pages.get(other)))
    alike, quotations = _Groups(), list[tuple[bool, float, int, int]]()
    for (n, first), (m, second) in combinations(enumerate(passages), 2):
        is_same = shares_wording(quotes[n], quotes[m], COPIED_PASSAGE)
        if not (is_same or frozenset((first.url, second.url)) in copied):
            continue
        is_one_site = domain_of(first.url) == domain_of(second.url)
        if is_one_site or is_quoting(first.url, second.url) == is_quoting(second.url, first.url):
            groups.join(n, m)
            if not is_one_site or is_own_document(first.url, None):
                alike.join(first.url, second.url)
        else:
            taker, giver = (n, m) if is_quoting(first.url, second.url) else (m, n)
            quotations.append((not is_same, -passages[taker].score, taker, giver))
    # A page that quotes several others must not make them one. It joins the one that its best passage is from.
    joined: set[Hashable] = set()
    for *_, taker, giver in sorted(quotations):
        if (page := alike.find(passages[taker].url)) not in joined:
            joined.add(page)
            groups.join(taker, giver)


def _is_quoting(page: Page | None, other: Page | None) -> bool:
    """Whether their shared words came to `page` from `other`. Where nothing shows it, `page` may be the original."""
    if not (page and other) or is_own_document(other.url, other):
        return False
    if is_own_document(page.url, page):
        return True
    is_later = page.published and other.published and page.published > other.published
    return bool(is_later) or canonical_address(other.url) in map(canonical_address, page.links)


def _join_reports_of_papers(groups: "_Groups", passages: list[Passage], pages: dict[str, Page]) -> None:
    """News of one paper is that paper's word. A page that reports several must not make them one."""
    places = {passage.url: n for n, passage in enumerate(passages) if passage.url in pages}
    works = [url for url in places if papers.is_paper(pages[url])]
    for url, n in places.items():
        if len(reported := [work for work in works if papers.relays(pages[url], pages[work])]) == 1:
            groups.join(n, places[reported[0]])


@lru_cache(maxsize=48)
def _wording(text: str) -> frozenset[tuple[str, ...]]:
    """Origins are marked anew after each round."""
    return frozenset(shingles(text))


def _name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"^the ?|,? (?:inc|ltd|corp)\b", "", fold(name)))


def _author_key(author: str) -> str:
    """The same for "Ada Lovelace" and "Lovelace, Ada"."""
    return " ".join(sorted(re.findall(r"\w{2,}", fold(author)))) or author


class _Groups:
    def __init__(self) -> None:
        self._parent: dict[Hashable, Hashable] = {}

    def find(self, item: Hashable) -> Hashable:
        while (parent := self._parent.get(item, item)) != item:
            item = parent
        return item

    def members(self) -> set[Hashable]:
        return {*self._parent, *self._parent.values()}

    def join(self, first: Hashable, second: Hashable) -> None:
        self._parent[self.find(first)] = self.find(second)
