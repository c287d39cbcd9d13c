"""Specialised sources. To add one, write its file and list its class in `SOURCES`."""

from agent.sources.primary.arxiv import Arxiv
from agent.sources.primary.base import PrimarySource
from agent.sources.primary.currency import Currency
from agent.sources.primary.discourse import Discourse
from agent.sources.primary.feed import Feed
from agent.sources.primary.github import GitHub
from agent.sources.primary.hackernews import HackerNews
from agent.sources.primary.huggingface import HuggingFace
from agent.sources.primary.mastodon import Mastodon
from agent.sources.primary.openfda import OpenFda
from agent.sources.primary.pubmed import PubMed
from agent.sources.primary.stocks import Stocks
from agent.sources.primary.wikipedia import Wikipedia
from agent.sources.rate_limits import Rate

__all__ = ["SOURCES", "PrimarySource", "Rate"]

SOURCES: list[type[PrimarySource]] = [
    GitHub,
    HuggingFace,
    Arxiv,
    PubMed,
    OpenFda,
    Wikipedia,
    HackerNews,
    Mastodon,
    Discourse,
    Feed,
    Stocks,
    Currency,
]
