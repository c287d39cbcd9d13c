"""Specialised sources. To add one, write its file and give it a line in `_CLASSES`."""

from pkgutil import resolve_name

from agent.sources.primary.base import PrimarySource
from agent.sources.rate_limits import Rate

__all__ = ["SOURCES", "PrimarySource", "Rate"]

_CLASSES = [
    "github:GitHub",
    "huggingface:HuggingFace",
    "arxiv:Arxiv",
    "pubmed:PubMed",
    "openfda:OpenFda",
    "wikipedia:Wikipedia",
    "hackernews:HackerNews",
    "mastodon:Mastodon",
    "discourse:Discourse",
    "feed:Feed",
    "stocks:Stocks",
    "currency:Currency",
]
SOURCES: list[type[PrimarySource]] = [resolve_name(f"{__name__}.{name}") for name in _CLASSES]
