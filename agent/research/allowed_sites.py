"""Which sites a request may use: none that is blocked and, if it is held to a list, only those on it."""

from agent.document import Page
from agent.failure import Failure
from agent.reading.joining import without_part
from agent.report import ATTACHED
from agent.request import Request
from agent.sources.filters import common_sites, extract_site_operators
from agent.sources.query import Query
from agent.text import host_of, is_web_address, on_site
from agent.text.messages import translate

SITES_NAMED = 5


def refusal_of(url: str, request: Request) -> Failure | None:
    if _is_on(url, request.blocked_domains):
        return _refused(translate("this site is blocked in this channel"))
    if not request.only_domains or _is_on(url, request.only_domains) or _is_own(url, request):
        return None
    return off_the_list(request)


def refusal_of_redirect(url: str, request: Request) -> Failure | None:
    """For the address at which another one ended."""
    if not refusal_of(url, request):
        return None
    if _is_on(url, request.blocked_domains):
        return _refused(translate("it leads to a site that is blocked in this channel"))
    return _refused(
        translate("it leads to {site}, and this channel is held to {sites}", site=host_of(url), sites=_named(request))
    )


def off_the_list(request: Request) -> Failure:
    return _refused(translate("this channel is held to {sites}", sites=_named(request)))


def allowed_part(page: Page, request: Request) -> Page | Failure:
    """The page without the frames and further pages that came from sites which may not be used."""
    if page.final_url and (refusal := refusal_of_redirect(page.final_url, request)):
        return refusal
    while part := next((group for group in page.groups if group.url and refusal_of(group.url, request)), None):
        page = without_part(page, part)
        page.labels.append(translate("its part from {site} may not be used in this channel", site=host_of(part.url)))
    return page


def aimed(query: Query, request: Request) -> Query | Failure:
    """The query, narrowed to the sites that the request is held to."""
    if not request.only_domains:
        return query
    query = extract_site_operators(query)
    sites = common_sites(query.sites or request.only_domains, request.only_domains)
    sites = [site for site in sites if not _is_on(site, [*request.blocked_domains, *query.excluded_sites])]
    # A blocked part of an allowed site would take up places among the results.
    blocked = [site for site in request.blocked_domains if _is_on(site, sites)]
    changes = {"sites": sites, "excluded_sites": [*blocked, *query.excluded_sites]}
    return query.model_copy(update=changes) if sites else off_the_list(request)


def held_to_notes(request: Request, found: bool) -> list[str]:
    if not request.only_domains:
        return []
    if all(_is_on(site, request.blocked_domains) for site in request.only_domains):
        return [translate("Every site that this channel is held to is also blocked here, so I could use none.")]
    if found:
        return [translate("This channel is held to {sites}, so I used no other site.", sites=_named(request))]
    return [translate("This channel is held to {sites}. Other sites may have more.", sites=_named(request))]


def _named(request: Request) -> str:
    sites = request.only_domains
    if len(sites) <= SITES_NAMED + 1:
        return ", ".join(sites)
    return translate("{sites} and {count} more", sites=", ".join(sites[:SITES_NAMED]), count=len(sites) - SITES_NAMED)


def _is_on(url: str, sites: list[str]) -> bool:
    return any(on_site(url, site) for site in sites)


def _is_own(url: str, request: Request) -> bool:
    """What the asker handed over is on no site, though Slack gives an attachment a web address."""
    if not is_web_address(url) or url in [page.url for page in request.documents] + [p.url for p in request.pictures]:
        return True
    return any(row.url == url and ATTACHED in row.labels for report in request.history for row in report.evidence)


def _refused(detail: str) -> Failure:
    return Failure(kind="not_allowed", detail=detail)
