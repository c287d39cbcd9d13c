"""A source's type and reliability, from the table of sites and from general signals."""

import re

from agent.evidence.sites import Site, SiteTable, load_table, path_parts
from agent.page import Page
from agent.passage import Rating, SourceType
from agent.reading.addresses import domain_of, host_of

OWN_WORD = "maker's own word"
USERS_TEST = "user's test"
OWN_DOCUMENT = "your document"
ESTABLISHED = 0.75
CREDIBLE = 0.5

_ORIGIN_RULES = {"by-author", "by-account"}
_FORUM_HOST = re.compile(r"(?:forums?|community|discuss(?:ions?)?|discourse|answers|bbs|users)\.")
_FORUM_FOLDERS = {"forum", "forums", "threads", "issues", "discussions", "pull", "community"}
_MAKER_FOLDERS = {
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
    ({"sponsored", "sponsor-story", "advertorial", "paid-content", "partner-content"}, "sponsored", 0.35),
    ({"press-release", "press-releases"}, "press release", 0.55),
    ({"opinion", "opinions", "commentisfree", "op-ed"}, "opinion", 0.6),
]
_SATIRE = re.compile(
    r"\b(?:this (?:article|story|site|website) is|is a work of) (?:a )?(?:satire|satirical|parody)", re.I
)
_TESTED = re.compile(
    r"\b(?:I|we) (?:have |just )?(?:tested|measured|benchmarked|ran|tried)\b|\bmy (?:tests?|benchmarks?)\b|实测"
)


def rate(url: str, question: str = "", page: Page | None = None, table: SiteTable | None = None) -> Rating:
    """Works from the address alone, to order reading; the page adds signals."""
    address = (page and page.final_url) or url
    if is_own_document(address, page):
        labels = [OWN_DOCUMENT, *(page.labels if page else [])]
        return Rating(reliability=0.7, reason="a document that you supplied", labels=labels)
    site = (table or load_table()).find(address)
    if page and page.kind == "data":
        # A host is the official record of its own counts and releases.
        is_record = site is not None and (site.type == "official" or "by-account" in site.labels)
        kind: SourceType = "official" if is_record else "other"
        return Rating(source_type=kind, reliability=0.85, reason="values from the service's API", labels=page.labels)
    rating = _by_speaker(address, question, page, site)
    folders = {part.lower() for part in path_parts(address)[:-1]}
    for names, label, ceiling in _SECTIONS:
        if folders & names and rating.source_type in ("news", "other"):
            _lower(rating, label, ceiling, f"filed under {label}")
    if page:
        if _SATIRE.search(page.text[:1500] + page.text[-1500:]):
            _lower(rating, "satire", 0.05, "calls itself satire")
        if "retracted" in page.labels:
            _lower(rating, "retracted", 0.05, "the paper was retracted")
        if "preprint" in page.labels:
            _lower(rating, "preprint", 0.65, "a preprint, not peer-reviewed")
        if rating.source_type == "community" and _TESTED.search(page.text[:20_000]):
            rating.labels.append(USERS_TEST)
        rating.labels = list(dict.fromkeys(rating.labels + page.labels))
    return rating


def is_own_document(url: str, page: Page | None) -> bool:
    return not url.lower().startswith(("http://", "https://")) or bool(page and "attached file" in page.labels)


def _by_speaker(url: str, question: str, page: Page | None, site: Site | None) -> Rating:
    folders = {part.lower() for part in path_parts(url)}
    is_forum = bool(_FORUM_HOST.match(host_of(url)) or (page and page.kind == "forum"))
    if site and site.type == "community":
        is_owner = "by-account" in site.labels and any(_is_named(part, question) for part in path_parts(url)[:1])
        if is_owner and not is_forum and not folders & _FORUM_FOLDERS:
            return Rating(source_type="vendor", reliability=0.7, reason="the maker's own account", labels=[OWN_WORD])
    elif is_forum or (not site and folders & {"forum", "forums", "threads"}):
        return Rating(
            source_type="community", reliability=0.45, reason="forum posts by users", labels=["user-generated"]
        )
    name = domain_of(url).partition(".")[0]
    if site:
        labels = [label for label in site.labels if label not in _ORIGIN_RULES]
        if site.type == "vendor" and any(_is_named(word, question) for word in site.names):
            labels.append(OWN_WORD)
        return Rating(source_type=site.type, reliability=site.reliability, reason=site.reason, labels=labels)
    sells = bool(folders & _MAKER_FOLDERS or host_of(url).startswith("docs.") or (page and page.kind == "product"))
    # A common word in a domain (weather.example) makes no maker, unless it is written as a name.
    if _is_named(name, question, as_proper_name=not sells):
        reason = "the site bears the name of what was asked about"
        return Rating(source_type="vendor", reliability=0.7, reason=reason, labels=[OWN_WORD])
    if page and page.kind == "product":
        return Rating(source_type="vendor", reason="a seller's page on an unknown site")
    if page and page.kind == "article" and page.published and ("news" in folders or "news" in host_of(url)):
        return Rating(source_type="news", reason="a dated news article on an unknown site")
    return Rating()


def _is_named(name: str, question: str, as_proper_name: bool = False) -> bool:
    wanted = re.sub(r"[\W_]", "", name).lower()
    words = re.findall(r"[A-Za-z0-9]+", question)
    runs = ["".join(words[n : n + size]) for size in (1, 2, 3) for n in range(len(words))]
    return len(wanted) > 2 and any(run.lower() == wanted and not (as_proper_name and run.islower()) for run in runs)


def _lower(rating: Rating, label: str, ceiling: float, reason: str) -> None:
    if label not in rating.labels:
        rating.labels.append(label)
    if rating.reliability > ceiling:
        rating.reliability, rating.reason = ceiling, reason
