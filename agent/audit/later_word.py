"""Where a retraction or a correction takes back what a claim's source says."""

from collections.abc import Sequence

from agent.audit.claim import Claim
from agent.audit.judgement import Checked
from agent.document import Page
from agent.evidence.cutting import passage_at
from agent.evidence.overrides import RETRACTED, REVISED, Override, override_of, retraction_of
from agent.evidence.reliability import overridden_rating
from agent.passage import MAX_QUOTE
from agent.research.compose.evidence_table import row_for
from agent.text import domain_of
from agent.text.messages import translate


def with_later_word(claim: Claim, checked: Checked, pages: Sequence[Page]) -> Checked:
    """Such a claim no longer simply holds. It blocks."""
    if checked.is_taken_back and checked.passages[1:]:  # Code may be able to say which figure took the place of which.
        plain = checked.model_copy(update={"passages": checked.passages[1:], "rows": checked.rows[1:]})
        override = override_of(claim.text, claim.text.lower(), plain.passages[0], pages)
        return _overridden(claim, plain, override) if override else checked
    if checked.finding not in ("holds", "partly") or not checked.passages or checked.rows[0].stance != "supports":
        return checked
    override = override_of(claim.text, claim.text.lower(), checked.passages[0], pages)
    return _overridden(claim, checked, override) if override else checked


def retraction_notes(pages: Sequence[Page]) -> list[str]:
    return [
        translate("A source rests on a paper that has been retracted: {source}", source=page.url)
        if notice.page.url != page.url and not page.declared.doi
        else translate("A source has been retracted: {source}", source=page.url)
        for page in pages
        if (notice := retraction_of(page, pages))
    ]


def _overridden(claim: Claim, checked: Checked, override: Override) -> Checked:
    later = passage_at(override.page, override.start, min(override.end, override.start + MAX_QUOTE))
    label = RETRACTED if override.kind == "retraction" else REVISED
    rows = [row.model_copy(update={"labels": [*row.labels, label]}) for row in checked.rows]
    own = [one.model_copy(update={"rating": overridden_rating(one.rating, label)}) for one in checked.passages]
    is_corrected = override.kind == "revision" and override.page.url == checked.passages[0].url
    if override.kind == "retraction":
        reason = translate("Its source has been retracted, or rests on a paper that has.")
    elif is_corrected:
        reason = translate("The page has corrected {old} to {new}.", old=override.old, new=override.new)
    else:
        site = domain_of(override.page.url)
        reason = translate(
            "Its source says so, but {site} has since changed {old} to {new}.",
            site=site,
            old=override.old,
            new=override.new,
        )
    return Checked(
        finding="contradicted" if is_corrected else "partly",
        passages=[later, *own],
        rows=[row_for(later, override.page, claim.text, "contradicts"), *rows],
        reason=reason,
        cited=checked.cited,
    )
