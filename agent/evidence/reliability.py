"""A source's type and reliability, from the table of sites and from general signals."""

import re
from collections.abc import Sequence

from agent.document import Page
from agent.evidence import papers
from agent.evidence.overrides import RETRACTED
from agent.evidence.sites import SiteTable, load_table
from agent.evidence.vendor_sites import TRUSTED_LINKER, confirming_sites, is_named
from agent.passage import Passage, Rating, SourceType
from agent.report import ATTACHED, Evidence
from agent.text import domain_of, host_of, path_parts
from agent.text.library_files import LIBRARY
from agent.text.messages import translatable

VENDOR_STATEMENT = translatable("maker's own word")
UNCONFIRMED = translatable("owner not confirmed")
USERS_TEST = translatable("user's test")
OWN_DOCUMENT = translatable("your document")
ESTABLISHED = 0.75
KNOWN = 0.65
CREDIBLE = 0.5
UNRELIABLE = 0.15

_ORIGIN_RULES = {"by-author", "by-account"}
_FORUM_HOST = re.compile(r"(?:forums?|community|discuss(?:ions?)?|discourse|answers|bbs|users)\.")
_FORUM_FOLDERS = {"forum", "forums", "threads", "issues", "discussions", "pull", "community"}
_VENDOR_FOLDERS = {
    "pricing",
    "plans",
    "docs",
    "documentation",
    "products",
    "product",
    "changelog",
    "releases",
    "support",
}
_SECTIONS = [
    ({"satire", "humor", "humour", "parody"}, "satire", 0.05),
    ({"sponsored", "sponsor-story", "advertorial", "paid-content", "partner-content"}, translatable("sponsored"), 0.35),
    ({"press-release", "press-releases"}, translatable("press release"), 0.55),
    ({"opinion", "opinions", "commentisfree", "op-ed"}, translatable("opinion"), 0.6),
]
_SATIRE = re.compile(
    r"\b(?:this (?:article|story|site|website) is|is a work of) (?:a )?(?:satire|satirical|parody)", re.I
)
_TESTED = re.compile(
    r"\b(?:I|we) (?:have |just )?(?:tested|measured|benchmarked|ran|tried)\b|\bmy (?:tests?|benchmarks?)\b|实测"
)


def rate_source(
    url: str, question: str = "", page: Page | None = None, table: SiteTable | None = None, others: Sequence[Page] = ()
) -> Rating:
    """Works from the address alone, to order reading. The page adds signals, and `others` may show whose site it is."""
    address = (page and page.final_url) or url
    if page and in_library(page):
        # Unlike a file that the asker hands over, it is not the primary source: notes on others go stale.
        return Rating(reliability=0.7, reason=translatable("the team's own document"), labels=page.labels)
    if is_own_document(address, page):
        labels = [OWN_DOCUMENT, *(page.labels if page else [])]
        return Rating(reliability=0.7, reason=translatable("a document that you supplied"), labels=labels)
    table = table or load_table()
    site = table.find(address)
    if page and page.kind == "data":
        # A host is the official record of its own counts and releases.
        is_record = site is not None and (site.type == "official" or "by-account" in site.labels)
        kind: SourceType = "official" if is_record else "other"
        return Rating(
            source_type=kind, reliability=0.85, reason=translatable("values from the service's API"), labels=page.labels
        )
    rating = _by_publisher(address, question, page, table, others)
    folders = {part.lower() for part in path_parts(address)[:-1]}
    for names, label, ceiling in _SECTIONS:
        if folders & names and rating.source_type in ("news", "other"):
            _cap_reliability(rating, label, ceiling, translatable("filed under {label}").format(label=label))
    if page:
        if _SATIRE.search(page.text[:1500] + page.text[-1500:]):
            _cap_reliability(rating, "satire", 0.05, translatable("calls itself satire"))
        if papers.is_marked_retracted(page):
            _cap_reliability(rating, RETRACTED, 0.05, translatable("the paper was retracted"))
        if "preprint" in page.labels or papers.is_preprint(page):
            _cap_reliability(rating, "preprint", 0.65 if site else 0.55, translatable("a preprint, not peer-reviewed"))
        if rating.source_type == "community" and _TESTED.search(page.text[:20_000]):
            rating.labels.append(USERS_TEST)
        rating.labels = list(dict.fromkeys(rating.labels + page.labels))
    return rating


def overridden_rating(rating: Rating, label: str) -> Rating:
    """A copy, as the passages of a page share one rating."""
    copy = rating.model_copy(deep=True)
    _cap_reliability(
        copy, label, 0.05 if label == RETRACTED else 1, translatable("it rests on a paper that was retracted")
    )
    return copy


def with_maker_marked(passages: list[Passage], thread: str, table: SiteTable) -> list[Passage]:
    """A follow-up that names nothing is about the maker that its thread names, if that is just one."""
    urls = {passage.url for passage in passages if passage.rating.source_type == "vendor"}
    named = {url for url in urls if VENDOR_STATEMENT in rate_source(url, thread, table=table).labels}
    if len(set(map(domain_of, named))) != 1:
        return passages

    def marked(passage: Passage) -> Passage:
        labels = list(dict.fromkeys([*passage.rating.labels, VENDOR_STATEMENT]))
        return passage.model_copy(update={"rating": passage.rating.model_copy(update={"labels": labels})})

    return [marked(passage) if passage.url in named else passage for passage in passages]


def may_be_vendor(rating: Rating) -> bool:
    """The site has the vendor's name, and no other is known to be the vendor's. That is a hint, not proof."""
    return rating.source_type == "vendor" and UNCONFIRMED in rating.labels


def in_library(source: Page | Passage | Evidence) -> bool:
    return LIBRARY in (source.rating.labels if isinstance(source, Passage) else source.labels)


def is_own_document(url: str, page: Page | None) -> bool:
    return not url.lower().startswith(("http://", "https://")) or bool(page and ATTACHED in page.labels)


def _by_publisher(url: str, question: str, page: Page | None, table: SiteTable, others: Sequence[Page]) -> Rating:
    site = table.find(url)
    folders = {part.lower() for part in path_parts(url)}
    is_forum = bool(_FORUM_HOST.match(host_of(url)) or (page and page.kind == "forum"))
    if site and site.type == "community":
        account = "".join(path_parts(url)[:1]) if "by-account" in site.labels else ""
        may_be_owner = is_named(account, question) and not is_forum and not folders & _FORUM_FOLDERS
        if may_be_owner and (linkers := confirming_sites(f"{site.site}/{account}", account, others, table)):
            return _vendor_rating(translatable("the maker's own account, as links from {sites} show"), linkers)
    elif is_forum or (not site and folders & {"forum", "forums", "threads"}):
        return Rating(
            source_type="community", reliability=0.45, reason="forum posts by users", labels=["user-generated"]
        )
    name = domain_of(url).partition(".")[0]
    if site:
        labels = [label for label in site.labels if label not in _ORIGIN_RULES]
        names = site.names or ([name] if site.reliability >= TRUSTED_LINKER else [])
        # A manual's address names its product, which the table may not list.
        if page and page.kind == "documentation":
            names = [*names, *re.findall(r"[a-z\d]+", "".join(path_parts(url)[:1]).lower())]
        if site.type == "vendor" and any(is_named(word, question) for word in names):
            labels.append(VENDOR_STATEMENT)
        return Rating(source_type=site.type, reliability=site.reliability, reason=site.reason, labels=labels)
    if page and papers.is_paper(page):
        # Anyone can put these tags on a page, so they do not make it established.
        journal = page.declared.journal
        reason = (
            translatable("a paper in {journal}, by the page's own tags").format(journal=journal)
            if journal
            else translatable("a paper, by the page's own tags")
        )
        return Rating(source_type="academic", reliability=KNOWN, reason=reason)
    sells = bool(folders & _VENDOR_FOLDERS or host_of(url).startswith("docs.") or (page and page.kind == "product"))
    # A common word in a domain (weather.example) does not name a vendor, unless it is written as a name.
    if is_named(name, question, as_proper_name=not sells):
        if linkers := confirming_sites(domain_of(url), name, others, table):
            return _vendor_rating(translatable("the maker's own site, as links from {sites} show"), linkers)
        if vendor := table.vendor(name):
            reason = translatable("bears the name asked about, but the maker's known site is {site}").format(
                site=domain_of(vendor.site)
            )
            return Rating(reason=reason, labels=[UNCONFIRMED])
        reason = translatable("bears the name asked about, but nothing independent shows that it is the maker's")
        return Rating(source_type="vendor", reason=reason, labels=[UNCONFIRMED])
    if page and page.kind == "product":
        return Rating(source_type="vendor", reason=translatable("a seller's page on an unknown site"))
    if page and "news" in folders and len(name) > 3 and re.match(rf"{re.escape(name)}\b", page.title, re.IGNORECASE):
        return Rating(
            source_type="vendor",
            reason=translatable("a company's news of itself"),
            labels=[translatable("press release")],
        )
    if page and page.kind == "article" and page.published and ("news" in folders or "news" in host_of(url)):
        return Rating(source_type="news", reason=translatable("a dated news article on an unknown site"))
    return Rating()


def _vendor_rating(why: str, linkers: list[str]) -> Rating:
    reason = why.format(sites=" and ".join(linkers[:2]))
    return Rating(source_type="vendor", reliability=0.7, reason=reason, labels=[VENDOR_STATEMENT])


def _cap_reliability(rating: Rating, label: str, ceiling: float, reason: str) -> None:
    if label not in rating.labels:
        rating.labels.append(label)
    if rating.reliability > ceiling:
        rating.reliability, rating.reason = ceiling, reason
