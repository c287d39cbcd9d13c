"""The words, in markup and in text, that hint at whether a block is content."""

import re
import sys
from functools import lru_cache

from agent.reading.html.blocks import Block
from agent.reading.html.tree import Element

ROLES = {
    "navigation": "nav navbar navigation menu menus megamenu submenu breadcrumb breadcrumbs crumbs pagination "
    "pager skip",
    "header": "header masthead topbar banner",
    "footer": "footer foot contentinfo copyright colophon legal disclaimer",
    "aside": "aside sidebar side complementary rail widget widgets",
    "related": "related recommended recommend recommendations recs popular trending similar more latest recent upsell "
    "next prev previous also hot suggested",
    "comments": "comment comments respond disqus commentlist",
    "overlay": "cookie cookies consent gdpr modal popup dialog overlay drawer tooltip popover toast dropdown onetrust",
    "promotion": "newsletter subscribe subscription signup promo cta ad ads advert advertisement sponsor sponsored",
    "social": "share sharing social follow like likes reactions vote actions toolbar controls",
    "byline": "author byline bio meta date time tags tag categories username user avatar signature",
    "form": "form search filter filters facet facets sort login cart label button btn",
    "contents": "toc contents",
    "caption": "figure figcaption caption credit gallery",
    "unseen": "hidden hide sr visually screen invisible mobile",
    "main": "main",
    "article": "article entry story post blog",
    "body": "content body text prose rich richtext markdown rte wysiwyg description",
    "post": "message reply answer question cooked postbody thread topic",
    "product": "product products price spec specs specifications features details",
    "card": "card cards item tile teaser grid carousel slider slide swiper",
    "review": "review reviews testimonial testimonials rating",
    "folded": "faq faqs accordion tab tabs tabpanel collapse panel summary",
    "quote": "blockquote quote",
    "table": "table",
    "list": "ul ol dl",
    "references": "references footnotes footnote reflist citation bibliography ref",
}
_ROLE_BITS = {word: 1 << n for n, words in enumerate(ROLES.values()) for word in words.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
# Utility and taxonomy classes describe looks or subject, not the element's part in the page.
_NOT_A_NAME = re.compile(r"(?<!\S)(?:(?:tag|category|has|with|no|overflow|text|justify)-|[\w-]*[:\[])\S*")
WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|\d+")
_WORDS_READ = 16
_NAMING = frozenset({"id", "role", "itemprop", "data-testid"})


def role_mask(*roles: str) -> int:
    return sum(1 << list(ROLES).index(role) for role in roles)


def names_of(element: Element) -> tuple[frozenset[str], int]:
    """The words in an element's tag, class, id and role, and a bit for each of ROLES that they suggest."""
    attributes = element.keys()
    if _NAMING.isdisjoint(attributes):  # most have a class and no more
        return _names(element.tag, element.get("class", "")[:300] if attributes else "")
    get = element.get
    names = f"{get('class', '')} {get('id', '')} {get('role', '')} {get('itemprop', '')} {get('data-testid', '')}"
    return _names(element.tag, names[:300])


@lru_cache(8192)
def _names(tag: str, names: str) -> tuple[frozenset[str], int]:
    words = {word.lower() for word in _NAME_WORD.findall(f"{tag} {_NOT_A_NAME.sub('', names)}")}
    roles = 0
    for word in words:
        roles |= _ROLE_BITS.get(word, 0)
    return frozenset({f"<{tag}>", *words}), roles


def cues_of(block: Block) -> tuple[str, ...]:
    """A block's opening words and the names on its inline elements."""
    words = ["0" if word.isdigit() else word for word in WORD.findall(block.text[:160].lower())[:_WORDS_READ]]
    inline = {f"i:{name}" for element in block.inline[:4] for name in names_of(element)[0]}
    cues = [*{f"w:{word}" for word in words}, *(f"first:{word}" for word in words[:1]), *inline]
    return tuple(map(sys.intern, cues))  # a long page has the same few cues many thousand times
