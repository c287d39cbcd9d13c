"""Whether a site belongs to the vendor asked about. Anyone can register a name, so other sites must link to it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agent.document import Page
from agent.evidence.sites import SiteTable
from agent.text import domain_of, letters_and_digits, on_site

TRUSTED_LINKER = 0.7
"""One link from a site that the table rates this high is enough."""
ORDINARY_LINKERS = 2


def is_named(name: str, question: str, as_proper_name: bool = False) -> bool:
    wanted = letters_and_digits(name)
    return len(wanted) > 2 and wanted in _names_in(question, as_proper_name)


@lru_cache(64)
def _names_in(question: str, proper: bool) -> frozenset[str]:
    words = re.findall(r"[A-Za-z0-9]+", question)
    runs = ("".join(words[n : n + size]) for size in (1, 2, 3) for n in range(len(words)))
    return frozenset(run.lower() for run in runs if not (proper and run.islower()))


def confirming_sites(home: str, name: str, pages: Sequence[Page], table: SiteTable) -> list[str]:
    """The independent sites that link to `home` (a domain, or host/account), if they are enough to tie it to `name`."""
    wanted, ordinary = letters_and_digits(name), []
    for page in pages:
        address = page.final_url or page.url
        domain, site = domain_of(address), table.find(address)
        # Anyone can leave a link in a post, or send us a document that has one.
        if page.posts or page.private or page.kind in ("forum", "data") or not domain or domain == domain_of(home):
            continue
        if not any(name.lower() in link.lower() and on_site(link, home) for link in page.links):
            continue
        if site and site.reliability >= TRUSTED_LINKER:
            return [domain]
        is_neutral = not site or (site.type != "community" and site.reliability >= 0.5)
        if is_neutral and wanted not in letters_and_digits(domain) and domain not in ordinary:
            ordinary.append(domain)
    # Where the table knows the vendor's address, links from unknown sites cannot confirm a second one.
    return ordinary if len(ordinary) >= ORDINARY_LINKERS and not table.vendor(name) else []
