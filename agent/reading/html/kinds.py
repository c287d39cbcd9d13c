"""Recognises the kind of a page from general signals."""

import re
from urllib.parse import urlsplit

from agent.reading.html.blocks import Block
from agent.reading.html.structured import StructuredData
from agent.reading.html.tree import Element

KINDS = ("article", "documentation", "forum", "product", "listing")

_FORUM_TYPES = {"DiscussionForumPosting", "QAPage", "SocialMediaPosting"}
_ARTICLE_TYPES = {"Article", "NewsArticle", "BlogPosting", "ScholarlyArticle", "ReportageNewsArticle", "Recipe"}
_LIST_TYPES = {"CollectionPage", "SearchResultsPage", "OfferCatalog"}
_FORUM_SOFTWARE = re.compile(r"discourse|phpbb|vbulletin|xenforo|discuz|mybb|flarum|nodebb|invision|vanilla", re.I)
_DOCS_SOFTWARE = re.compile(r"sphinx|docutils|mkdocs|docusaurus|gitbook|vitepress|rustdoc|doxygen|mintlify", re.I)
_FORUM_ADDRESS = re.compile(
    r"^(?:forums?|community|discuss\w*|bbs|boards?)\.|/(?:forums?|threads?|topic|questions?|discussions?|comments)/"
    r"|/t/[^/]+/\d|viewtopic|showthread|/thread-\d"
)
_DOCS_ADDRESS = re.compile(
    r"^(?:docs?|developers?|wiki|learn|support|help|man\w*)\.|/(?:docs?|documentation|manual|reference|api|man)/"
)
_PRODUCT_ADDRESS = re.compile(r"/(?:products?|dp|p|item|itm)/[^/]+/?$")
_LIST_ADDRESS = re.compile(r"/(?:collections?|categor(?:y|ies)|tags?|search|shop|catalog)(?:/|$)")
PRICE = re.compile(r"[$€£¥₹]\s?\d|\d\s?(?:€|元|USD|EUR)")


def kind_scores(root: Element, data: StructuredData, url: str) -> dict[str, float]:
    """How strongly the markup and the address suggest each kind."""
    parts = urlsplit(url.lower())
    address = parts.netloc + parts.path
    software = f"{data.first('generator')} {root.get('id', '')} {root.xpath('string(body/@id)')}"
    graph_type = data.first("og:type").lower()
    return {
        "article": 2 * bool(data.types & _ARTICLE_TYPES)
        + 0.5 * (graph_type == "article")
        + 0.5 * ("article:published_time" in data.meta),
        "documentation": 3 * bool(_DOCS_SOFTWARE.search(software))
        + 2 * bool(data.types & {"TechArticle", "APIReference"})
        + 2 * bool(_DOCS_ADDRESS.search(address)),
        "forum": 3 * bool(data.types & _FORUM_TYPES)
        + 3 * bool(_FORUM_SOFTWARE.search(software))
        + 2.2 * bool(_FORUM_ADDRESS.search(address)),
        "product": 1.5 * bool(data.types & {"Product", "ProductGroup"})
        + 2 * ("product" in graph_type and "group" not in graph_type)
        + bool(_PRODUCT_ADDRESS.search(address)),
        "listing": 2 * bool(data.types & _LIST_TYPES)
        + 0.5 * ("ItemList" in data.types)
        + 2 * bool(_LIST_ADDRESS.search(parts.path) and not _PRODUCT_ADDRESS.search(address)),
    }


def kind_of(suggested: dict[str, float], main: list[Block], post_count: int) -> str:
    """Adds what the main text looks like to the signals."""
    size = sum(len(block.text) for block in main) or 1
    prose = sum(len(block.text) for block in main if len(block.text) > 150) / size
    linked = sum(block.linked for block in main) / size
    prices = sum(bool(PRICE.search(block.text)) for block in main if len(block.text) < 60)
    listings = sum(block.box.element.tag == "pre" for block in main)
    scores = dict(suggested)
    scores["article"] += 0.9 + 0.3 * (prose > 0.5)
    scores["documentation"] += 1.5 * (listings > 2)
    scores["forum"] += 1.5 * (post_count > 1)
    scores["product"] += 0.5 * (0 < prices < 6)
    scores["listing"] += 2 * (len(main) > 8 and linked > 0.4 and prose < 0.3) + 1.5 * (prices >= 6 and prose < 0.25)
    return max(KINDS, key=scores.__getitem__)
