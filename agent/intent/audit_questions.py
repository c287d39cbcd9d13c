"""What a message under an audit asks for: some of its findings, what the document says, or something else."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from agent.intent.classifier import Classifier
from agent.intent.shapes import without_pleasantries
from agent.report import FAULTS, CheckedClaim, Report
from agent.text import term_overlap

LEAST_SCORE, SAME_POINT = 0.4, 0.5
OF_FINDINGS = ("faults", "holds", "unreadable", "uncited", "claim")


def last_audit(history: Sequence[Report]) -> Report | None:
    return next((report for report in reversed(history) if report.document), None)


def asked_of_audit(message: str, audit: Report) -> str:
    """One of the kinds in audit_questions.toml."""
    scores = _classifier().scores(without_pleasantries(message))
    best = max(scores, key=scores.__getitem__)
    if scores[best] < LEAST_SCORE:
        return "other"
    shared = max(_shares(message, audit), default=0)
    if best == "document" and shared >= SAME_POINT:
        return "claim"  # What the document says on it, and whether that holds.
    return "other" if best == "claim" and not shared else best


def claims_asked(kind: str, message: str, audit: Report) -> list[CheckedClaim]:
    """`kind` is one of `OF_FINDINGS`."""
    if kind != "claim":
        return [one for one in audit.claims if one.finding in (FAULTS if kind == "faults" else (kind,))]
    shares = _shares(message, audit)
    return [one for one, share in zip(audit.claims, shares, strict=True) if share == max(shares) > 0]


def _shares(message: str, audit: Report) -> list[float]:
    """How much each claim has of the words that say which is meant."""
    words = [w for w in message.split() if not any(_classifier().is_used_by(k, w) for k in ("claim", "document"))]
    return [term_overlap(" ".join(words), one.claim) for one in audit.claims]


@cache
def _classifier() -> Classifier:
    return Classifier(tomllib.loads(files(__package__).joinpath("audit_questions.toml").read_text(encoding="utf-8")))
