"""What a watch keeps of an audited document: its cited claims, and the quotes that bore each out."""

from pydantic import BaseModel

from agent.audit.claim import Claim
from agent.audit.claims import claims_in
from agent.report import AuditFinding, Evidence, Report


class WatchedClaim(BaseModel):
    claim: Claim
    finding: AuditFinding
    rows: list[Evidence] = []

    @property
    def key(self) -> tuple[str, ...]:
        return key_of(self.claim)


class AuditMemory(BaseModel):
    claims: list[WatchedClaim] = []
    private: bool = False


def key_of(claim: Claim) -> tuple[str, ...]:
    """It stays the same when the document around the claim is edited."""
    return claim.text, *claim.sources


def memory_of(report: Report) -> AuditMemory:
    """It blocks."""
    assert report.document
    found, watched = {checked.span: checked for checked in report.claims}, []
    for claim in claims_in(report.document):
        if claim.sources and (checked := found.get((claim.start, claim.end))) and checked.finding != "uncited":
            rows = [report.evidence[number - 1] for number in checked.citations]
            watched.append(WatchedClaim(claim=claim, finding=checked.finding or "unreadable", rows=rows))
    return AuditMemory(claims=watched, private=report.private)
