"""The words, in markup and in text, that hint at whether a block is content."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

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
_ROLE_WORDS = frozenset(_ROLE_BITS)
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
# Utility and taxonomy classes describe looks or subject, not the element's part in the page.
_NOT_A_NAME = re.compile(r"(?:tag|category|has|with|no|overflow|text|justify)-|[\w-]*[:\[]")
WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|\d+")
_ASCII_WORD = re.compile(r"[a-z]+|[0-9]+")
"""The same in half the time."""
_WORDS_READ = 16
_NAMING = frozenset({"id", "role", "itemprop", "data-testid"})


def role_mask(*roles: str) -> int:
    return sum(1 << list(ROLES).index(role) for role in roles)


def names_of(element: Element) -> tuple[frozenset[str], int]:
    """The words in an element's tag, class, id and role, and a bit for each of ROLES that they suggest."""
    if element.names is None:
        element.names = _names(element.tag, _written_names(element)[:300])
    return element.names


def _written_names(element: Element) -> str:
    attributes = element.keys()
    if _NAMING.isdisjoint(attributes):  # most have a class and no more
        return element.get("class", "") if attributes else ""
    get = element.get
    return f"{get('class', '')} {get('id', '')} {get('role', '')} {get('itemprop', '')} {get('data-testid', '')}"


@lru_cache(8192)
def _names(tag: str, names: str) -> tuple[frozenset[str], int]:
    words = frozenset((f"<{tag}>",)).union(_words_in(tag), *map(_words_in, names.split()))
    roles = 0
    for word in _ROLE_WORDS & words:
        roles |= _ROLE_BITS[word]
    return words, roles


@lru_cache(8192)
def _words_in(name: str) -> tuple[str, ...]:
    return () if _NOT_A_NAME.match(name) else tuple(map(str.lower, _NAME_WORD.findall(name)))


class Cues(NamedTuple):
    """A block's opening words, the first of them, and the names on its inline elements."""

    w: frozenset[str]
    first: frozenset[str]
    i: frozenset[str]


def words_of(text: str) -> list[str]:
    """In lower case."""
    return (_ASCII_WORD if text.isascii() else WORD).findall(text.lower())


def cues_of(block: Block, words: list[str]) -> Cues:
    """`words` are its first ones, in lower case."""
    opening = ["0" if word.isdigit() else word for word in words[:_WORDS_READ]]
    names = [names_of(element)[0] for element in block.inline[:4]]
    return Cues(frozenset(opening), frozenset(opening[:1]), names[0] if len(names) == 1 else frozenset().union(*names))


class CueWeights:
    def __init__(self, weights: Mapping[str, float]) -> None:
        """Each key is a kind of cue and a word: "w:price", "in:footer". The empty one is the bias."""
        self.bias = weights.get("", 0.0)
        self._by_kind: dict[str, dict[str, float]] = defaultdict(dict)
        for cue, weight in weights.items():
            kind, _, word = cue.partition(":")
            self._by_kind[kind][word] = weight

    def worth(self, kind: str, sets: Sequence[frozenset[str]]) -> list[float]:
        """Of each set of words. A page has the same few sets many times."""
        weigh, zeros = self._by_kind[kind].get, repeat(0.0)
        known = {words: sum(map(weigh, words, zeros)) for words in set(sets)}
        return [known[words] for words in sets]
