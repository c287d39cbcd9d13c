"""Turns an audit's findings into its report."""

import asyncio
from collections import Counter

from agent.audit.checking import gaps_in
from agent.audit.claim import Claim
from agent.audit.findings import Findings
from agent.audit.judgement import Checked
from agent.audit.later_word import retraction_notes
from agent.audit.origins import origin_notes, stand_ins
from agent.document import Page
from agent.report import FAULTS, AuditFinding, CheckedClaim, Evidence, Report
from agent.research.active_run import ActiveRun
from agent.research.state import State
from agent.text import one_line, shortened, without_markers
from agent.text.labels import FINDINGS, WITHOUT_MODEL
from agent.text.messages import translate, translate_stored

FAULTS_NAMED, LONGEST_NAMED = 5, 200
_VERDICTS: dict[AuditFinding | None, str] = {
    "holds": "supported",
    "contradicted": "refuted",
    "partly": "unsupported",
    "not_on_page": "unsupported",
}


def failed_audit(state: State, why: str) -> Report:
    return Report(
        id=state.request.id,
        question=state.question,
        status="failed",
        answer=why,
        stop_reason="stopped" if state.ending == "stopped" else "error",
        usage=state.usage,
        private=state.question_is_private or bool(state.request.documents),
        question_is_private=state.question_is_private or bool(state.request.documents),
        purpose="audit",
    )


async def audit_report(run: ActiveRun, document: Page, findings: Findings) -> Report:
    state, pages = run.state, list(findings.sources.values())
    retractions = await asyncio.to_thread(retraction_notes, pages)
    origins = {one.url: one.origin for one in await run.tools.finder.mark_origins(stand_ins(findings), pages)}
    name = one_line(document.title) or state.question
    report = Report(
        id=state.request.id,
        question=state.question,
        title=translate("Audit: {document}", document=shortened(name, 120)),
        status="answered",
        answer="",
        unread=list(findings.unread.values()),
        stop_reason=state.ending if state.ending and findings.open else "reasoner_finished",
        usage=state.usage.model_copy(update={"seconds": round(state.usage.seconds, 2)}),
        reasoner=run.models.judge.name if run.models and state.usage.output_tokens else "local",
        notes=[*retractions, *origin_notes(findings, origins), *gaps_of(state, document, findings)],
        document=document,
        private=document.private or any(page.private for page in pages),
        question_is_private=state.question_is_private or bool(state.request.documents),
        purpose="audit",
    )
    for claim in findings.claims:
        if (checked := findings.of.get(claim)) is None or checked.finding:
            report.claims.append(_listed(claim, checked, report.evidence, origins))
    report.answer = summary(report.claims)
    return report


def _listed(claim: Claim, checked: Checked | None, evidence: list[Evidence], origins: dict[str, int]) -> CheckedClaim:
    """Adds its quotes to the evidence."""
    checked = checked or Checked(finding=None, cited=next(iter(claim.urls), None))
    citations = []
    for row in checked.rows:
        # What an earlier run quoted has no page here, so it is an origin of its own.
        origin = origins.setdefault(row.url, max(origins.values(), default=0) + 1)
        keys = [(one.url, one.quote, one.heading, one.stance) for one in evidence]
        if (key := (row.url, row.quote, row.heading, row.stance)) not in keys:
            evidence.append(row.model_copy(update={"origin": origin}))
        citations.append([*keys, key].index(key) + 1)
    differs = checked.found and translate(
        "The document says {claimed}; the page says {found}.", claimed=checked.claimed, found=checked.found
    )
    return CheckedClaim.model_validate(
        {
            "claim": claim.text,
            "verdict": _VERDICTS.get(checked.finding, "not checked"),
            "citations": list(dict.fromkeys(citations)),
            "cited": checked.cited,
            "finding": checked.finding,
            "reason": f"{differs} {checked.reason}".strip(),
            "span": (claim.start, claim.end),
        }
    )


def gaps_of(state: State, document: Page | None, findings: Findings) -> list[str]:
    notes = [
        translate("About the document: {remark}.", remark=translate_stored(label))
        for label in (gaps_in(document) if document else [])
    ]
    if findings.gave_up:
        cause = translate(WITHOUT_MODEL[findings.gave_up.cause])
        notes.append(translate("{cause}, so the local models judged some of the claims.", cause=cause))
    if state.ending == "time_limit" and findings.open:
        notes.append(
            translate(
                "I reached the time limit ({limits.seconds:g} seconds), so this rests on what I had by then.",
                limits=state.limits,
            )
        )
    return notes


def summary(claims: list[CheckedClaim]) -> str:
    """What is wrong, then the rest, and then a line for each of the worst faults."""
    counts, total = Counter[str | None](claim.finding for claim in claims), len(claims)
    wrong = sum(counts[finding] for finding in FAULTS)
    if wrong:
        lead = translate("Not borne out by their sources: {wrong} of {total} claims.", wrong=wrong, total=total)
    elif counts["holds"] == total:
        lead = translate("All {count} claims hold.", count=total) if total > 1 else translate("Its one claim holds.")
    elif counts["holds"]:
        lead = translate("Nothing that I could check is wrong.")
    elif counts["uncited"] == total:
        lead = translate("It cites no source for its claims. To have them looked up on the web, ask for a fact check.")
    else:
        lead = translate("I could check none of its claims.")
    tally = " · ".join(f"{translate(FINDINGS[finding])}: {counts[finding]}" for finding in FINDINGS if counts[finding])
    faults = [claim for finding in FAULTS for claim in claims if claim.finding == finding][:FAULTS_NAMED]
    lines = [
        f"- {translate(FINDINGS[claim.finding])}: “{shortened(without_markers(claim.claim), LONGEST_NAMED)}” "
        f"{without_markers(claim.reason)} {''.join(f'[{number}]' for number in claim.citations[:1])}"
        for claim in faults
    ]
    return "\n".join([lead if counts["holds"] == total else f"{lead} {tally}", *map(one_line, lines)])
