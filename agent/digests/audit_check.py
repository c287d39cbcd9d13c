"""One check of a watched document. It has news only of claims that have stopped holding."""

from collections.abc import Sequence
from datetime import date

from agent.audit.auditing import Refused, check_claims, claims_of, model_judge, read_document, start_audit
from agent.audit.checking import Checker
from agent.audit.claim import Claim
from agent.audit.findings import Findings
from agent.audit.judgement import Checked, Judgement
from agent.audit.rechecking import reconciled
from agent.audit.reporting import gaps_of
from agent.digests.audit_memory import AuditMemory, WatchedClaim, key_of
from agent.digests.digest import Digest, Story, WatchMemory
from agent.digests.subject import Subject
from agent.document import Page
from agent.failure import GaveUp
from agent.host import Host
from agent.llm.metering import Meter
from agent.request import Request
from agent.research.active_run import ActiveRun
from agent.researcher import Researcher
from agent.text import domain_of
from agent.text.messages import translate, translate_count, translate_stored

Known = dict[tuple[str, ...], WatchedClaim]


class _Rechecker(Checker):
    def __init__(self, run: ActiveRun, findings: Findings, own: Sequence[str], known: Known) -> None:
        super().__init__(run, own, model_judge(run, findings))
        self._known = known

    async def judge(
        self, claims: Sequence[Claim], pages: list[Page], meter: Meter
    ) -> tuple[list[Judgement], GaveUp | None]:
        judged, gave_up = await super().judge(claims, pages, meter)
        for number, claim in enumerate(claims):
            old = self._known.get(key_of(claim))
            if (
                old
                and _stood(old)
                and {row.url for row in old.rows} <= {url for page in pages for url in [page.url, *page.addresses]}
            ):
                finder = self.run.tools.finder
                judged[number] = await reconciled(finder, claim, old.finding, old.rows, judged[number], pages)
        return judged, gave_up


async def check_audit(
    researcher: Researcher, subject: Subject, memory: WatchMemory, request: Request, host: Host, today: date
) -> Digest:
    """A document with an address is read again. Of any other, the claims are checked as they were."""
    before = memory.audit or AuditMemory()
    known = {one.key: one for one in before.claims}
    run = await start_audit(researcher, request.model_copy(update={"question": subject.title}), host)
    digest = Digest(title=subject.title, since=today, day=today, notebook=memory.model_copy(), private=before.private)
    claims, document = [one.claim for one in before.claims], None
    if subject.addresses:
        try:
            document = await read_document(run, subject.addresses[0])
            claims, digest.private = await claims_of(run, document), document.private
        except Refused as why:
            return digest.model_copy(update={"failure": str(why), "usage": run.state.usage})
    findings = Findings([claim for claim in claims if claim.sources])
    await check_claims(run, findings, _Rechecker(run, findings, document.addresses if document else [], known))
    watched = []
    for claim in findings.claims:
        old, new = known.get(key_of(claim)), findings.of.get(claim)
        is_unknown = not new or new.finding == "unreadable" or (old and any(r.url in findings.unread for r in old.rows))
        if is_unknown or not new or not new.finding:
            watched += [old] if old else []
            continue
        watched.append(WatchedClaim(claim=claim, finding=new.finding, rows=new.rows))
        digest.stories += [_story(claim, old, new)] if _is_news(old, new) else []
    digest.notebook.audit = AuditMemory(claims=watched, private=digest.private)
    _describe(digest, run, findings, known, document)
    return digest


def _stood(claim: WatchedClaim) -> bool:
    return claim.finding in ("holds", "partly") and all(row.stance == "supports" for row in claim.rows)


def _is_news(old: WatchedClaim | None, new: Checked) -> bool:
    """Of a claim that was never borne out, only what its source plainly speaks against."""
    is_opposed = any(row.stance == "contradicts" for row in new.rows)
    if old is None or old.finding in ("unreadable", "not_on_page"):
        return is_opposed
    return _stood(old) and (is_opposed or new.finding in ("not_on_page", "uncited"))


def _story(claim: Claim, old: WatchedClaim | None, new: Checked) -> Story:
    url = new.cited or claim.sources[0]
    site = domain_of(url)
    if new.found:
        line = (
            translate(
                "Your document says {claimed}; {site} now says {found}.",
                claimed=new.claimed,
                site=site,
                found=new.found,
            )
            if old and old.rows
            else translate(
                "Your document says {claimed}; {site} says {found}.", claimed=new.claimed, site=site, found=new.found
            )
        )
    elif new.rows:
        line = new.reason or translate("{site} says otherwise.", site=site)
    else:
        line = translate("{site} no longer says so.", site=site)
    was = (
        next((row for row in old.rows if new.claimed and new.claimed in row.quote), old.rows[0])
        if old and old.rows
        else None
    )
    return Story(kind="stale", url=url, title=claim.text, line=line, evidence=new.rows[:1], was=was)


def _describe(digest: Digest, run: ActiveRun, findings: Findings, known: Known, document: Page | None) -> None:
    state, watched = run.state, digest.notebook.audit
    assert watched
    digest.unread, digest.usage = list(findings.unread.values()), state.usage
    digest.reasoner = run.models.judge.name if run.models and state.usage.output_tokens else "local"
    digest.stop_reason, digest.notes = state.ending or "reasoner_finished", gaps_of(state, document, findings)
    # A link that was dead from the start is no news week after week.
    relied_on = {row.url for one in known.values() if _stood(one) for row in one.rows}
    failures = [
        translate("Could not check {source}: {reason}.", source=one.url, reason=translate_stored(one.reason))
        for one in digest.unread
        if one.url in relied_on or not findings.sources
    ]
    if findings.open:
        left = len(findings.open)
        failures.append(translate_count(left, "{count} claim was not checked.", "{count} claims were not checked."))
    if not findings.claims:
        digest.failure = translate("The document cites no source that I can open.")
    elif not findings.sources:
        digest.failure = " ".join(failures[:3])
    digest.gaps = [] if digest.failure else failures
    standing = sum(one.finding == "holds" for one in watched.claims)
    news = translate_count(len(digest.stories), "{count} claim needs a look.", "{count} claims need a look.")
    digest.summary = " ".join(
        [
            news if digest.stories else translate("No change."),
            translate("Cited claims that hold: {holding} of {count}.", holding=standing, count=len(findings.claims)),
        ]
    )
