"""What a message under an audit asks for: some of its findings, what the document says, or something else."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from agent.intent.classifier import Classifier
from agent.intent.shapes import without_pleasantries
from agent.report import FAULTS, CheckedClaim, Report
from agent.text import terms

LEAST_SCORE = 0.4
OF_FINDINGS = ("faults", "holds", "unreadable", "uncited", "claim")


def last_audit(history: Sequence[Report]) -> Report | None:
    return next((report for report in reversed(history) if report.document), None)


def asked_of_audit(message: str, audit: Report) -> str:
    """One of the kinds in audit_questions.toml."""
    scores = _classifier().scores(without_pleasantries(message))
    best = max(scores, key=scores.__getitem__)
    if scores[best] < LEAST_SCORE:
        return "other"
    if best in ("claim", "document") and claims_asked("claim", message, audit):
        return "claim"  # What the document says on it, and whether that holds.
    return "other" if best == "claim" else best


def claims_asked(kind: str, message: str, audit: Report) -> list[CheckedClaim]:
    """`kind` is one of `OF_FINDINGS`."""
    if kind != "claim":
        return [one for one in audit.claims if one.finding in (FAULTS if kind == "faults" else (kind,))]
    words = [w for w in message.split() if not any(_classifier().is_used_by(one, w) for one in (kind, "document"))]
    named = set(terms(" ".join(words)))
    shared = [len(named & set(terms(one.claim))) for one in audit.claims]
    return [
        one for one, count in zip(audit.claims, shared, strict=True) if count == max(shared) >= max(1, len(named) / 2)
    ]


@cache
def _classifier() -> Classifier:
    return Classifier(tomllib.loads(files(__package__).joinpath("audit_questions.toml").read_text(encoding="utf-8")))
