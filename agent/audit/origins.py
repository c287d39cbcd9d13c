"""Which of a document's sources are not independent of each other."""

from agent.audit.findings import Findings
from agent.document import Page
from agent.passage import MAX_QUOTE, Passage
from agent.text import domain_of
from agent.text.messages import translate

SITES_NAMED = 6


def stand_ins(findings: Findings) -> list[Passage]:
    """For each source the passage by which its origin is judged: one that was quoted, or else its opening."""
    quoted = {one.url: one for checked in reversed(findings.of.values()) for one in reversed(checked.passages)}
    return [quoted.get(url) or _opening(page) for url, page in findings.sources.items()]


def _opening(page: Page) -> Passage:
    return Passage(text=page.text[:MAX_QUOTE], url=page.url, title=page.title, authors=page.authors)


def origin_notes(findings: Findings, origins: dict[str, int]) -> list[str]:
    """A site's several pages pass without remark, unless a claim or the whole document rests on them alone."""
    groups: dict[int, list[str]] = {}
    for url, origin in origins.items():
        groups.setdefault(origin, []).append(url)
    notes = []
    for urls in (urls for urls in groups.values() if len(urls) > 1):
        sites = list(dict.fromkeys(map(domain_of, urls)))
        named = ", ".join(sites[:SITES_NAMED]) + "…" * (len(sites) > SITES_NAMED)
        if len(groups) == 1:
            note = translate("All {count} sources that I read are one origin: {sites}.", count=len(urls), sites=named)
        elif len(sites) > 1:
            note = translate("{count} sources are one origin, and count as one: {sites}.", count=len(urls), sites=named)
        else:
            continue
        notes.append(note)
    for claim, checked in findings.of.items():
        if len(claim.urls) > 1 and None not in (own := {origins.get(url) for url in claim.urls}) and len(own) == 1:
            remark = translate("Its {count} sources are one origin.", count=len(claim.urls))
            checked.reason = f"{checked.reason} {remark}".strip()
    return notes
