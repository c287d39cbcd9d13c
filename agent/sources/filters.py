"""Filters hits by a query's sites and dates, since not every service can."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from agent.sources.query import Hit, Query
from agent.text import EDIT_DATE_MARGIN, bare_site, canonical_address, is_web_address, on_site, one_line

SITE_OPERATOR = re.compile(r"(?:\bOR\s+)?\(?(?<![\w-])(-?)site:([^\s()]+)\)?", re.IGNORECASE)


def extract_site_operators(query: Query) -> Query:
    """Moves `site:` operators from the text to the fields, so that they work on every provider."""
    operators = SITE_OPERATOR.findall(query.text)
    return query.model_copy(
        update={
            "text": one_line(SITE_OPERATOR.sub(" ", query.text)),
            "sites": _bare([*query.sites, *(site for minus, site in operators if not minus)]),
            "excluded_sites": _bare([*query.excluded_sites, *(site for minus, site in operators if minus)]),
        }
    )


def _bare(sites: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(bare_site, sites))))


def common_sites(these: Sequence[str], those: Sequence[str]) -> list[str]:
    """What is on both lists. Of a site and a part of it, that is the part."""
    pairs = [(these, those), (those, these)]
    return _bare([site for mine, others in pairs for site in mine if any(on_site(site, other) for other in others)])


def keep_matching(hits: list[Hit], query: Query) -> list[Hit]:
    """The first hit for each address, within the query's sites and dates. Undated hits stay."""
    kept: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        if is_web_address(hit.url) and _within_sites(hit, query) and _within_dates(hit, query):
            # A feed's entries may be sections of one page, each with a text of its own.
            section = urlsplit(hit.url).fragment if hit.page else ""
            first = kept.setdefault((canonical_address(hit.url), section), hit)
            first.published = first.published or hit.published
    return list(kept.values())


def _within_dates(hit: Hit, query: Query) -> bool:
    if hit.published is None:
        return True
    return (query.since is None or hit.published >= query.since) and hit.published <= query.today + EDIT_DATE_MARGIN


def _within_sites(hit: Hit, query: Query) -> bool:
    if any(on_site(hit.url, site) for site in query.excluded_sites):
        return False
    return not query.sites or any(on_site(hit.url, site) for site in query.sites)
