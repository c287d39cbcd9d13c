"""Gives an answer its confidence: what its measured rate earns, as far as its sources allow."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from agent.document import Page
from agent.evidence.confidence import Backing, assess, is_from_maker, is_primary
from agent.evidence.extractive.calibration import Signals, level_for, rate_of
from agent.evidence.extractive.finding import Answer, Finding
from agent.evidence.look_alikes import names_missing, text_around
from agent.evidence.questions import QuestionShape
from agent.evidence.timing import is_old
from agent.passage import Passage
from agent.report import RISING_CONFIDENCE
from agent.text import domain_of
from agent.text.messages import translate

MAX_SUPPORTING = 3
GUESS = 0.5


def weighed_finding(question: QuestionShape, found: Answer, pages: list[Page], today: date) -> Finding:
    asked, passages = question.asked, found.supporting
    backing = assess(asked, passages, today, found.contradicting)
    if found.is_own_price:
        backing = Backing(
            "high", translate("the shop's own page ({url})", url=domain_of(passages[0].url)), 1, "primary_source"
        )
    missing = _names_never_mentioned(question, [*passages, *filter(None, [found.via])], pages)
    signals = found.signals | {
        "first_hand": float(any(is_primary(asked, p) or is_from_maker(p) for p in passages[:MAX_SUPPORTING])),
        "old": float(all(is_old(asked, passage.published, today) for passage in passages)),
    }
    backing = _held_to_rate(backing, rate := rate_of(signals), is_quoted=found.answer is None)
    if found.answer is None and question.form != "open" and (found.way != "turn" or question.expects != "thing"):
        # It may well be in there, but it was not picked out.
        backing = replace(backing, confidence="low", settled=None)
    if missing:
        reason = f"{backing.reason}; " + translate("none names {missing}", missing=missing)
        backing = replace(backing, confidence=backing.short_of_high, reason=reason, settled=None)
    # A cell or a price may be spread over several passages of one page.
    own = [p for p in passages if found.answer is None or (found.statement and p.url == passages[0].url)]
    return Finding(
        status="disputed" if found.rival else "answered",
        short_answer=found.answer,
        statement=found.statement,
        deciding=found.deciding,
        supporting=list(dict.fromkeys(passage.number for passage in own + _to_show(question, passages))),
        via=found.via.number if found.via else None,
        explaining=[passage.number for passage in found.explaining],
        rival_answer=found.rival,
        contradicting=[passage.number for passage in _to_show(question, found.contradicting)[:2]],
        confidence=backing.confidence,
        confidence_reason=backing.reason,
        settled=backing.settled,
        origins=backing.origins,
        likelihood=found.likelihood,
        is_entailed=found.is_entailed,
        signals=signals,
        rate=rate,
    )


def _held_to_rate(backing: Backing, rate: float, is_quoted: bool = False) -> Backing:
    """However good its sources are, an answer is no surer than answers like it have proved to be."""
    level = min(backing.confidence, level_for(rate), key=RISING_CONFIDENCE.index)
    if is_quoted:
        doubt = translate("quoted, not compared")
    elif level == backing.confidence:
        return backing
    else:
        doubt = translate("a loose match, so a guess") if rate < GUESS else translate("open to another reading")
    return replace(backing, confidence=level, reason=f"{backing.reason}; {doubt}", settled=None)


def over_several(findings: Sequence[Finding], signals: Signals, lead: str) -> tuple[Backing, float]:
    """Of an answer that needs all these findings, with its rate. `lead` comes before the weakest one's reason."""
    weakest = min(findings, key=lambda finding: RISING_CONFIDENCE.index(finding.confidence))
    reason, rate = f"{lead} {weakest.confidence_reason.partition(';')[0]}", rate_of(signals)
    return _held_to_rate(Backing(weakest.confidence, reason, weakest.origins, None), rate), rate


def _to_show(question: QuestionShape, passages: list[Passage]) -> list[Passage]:
    """The primary source, then one of each origin, then separate pages."""
    ordered = sorted(passages, key=lambda passage: not is_primary(question.asked, passage))
    by_origin = list({passage.origin: passage for passage in reversed(ordered)}.values())
    by_page = list({passage.url: passage for passage in reversed(ordered)}.values())
    shown = [p for p in ordered if p in by_origin][: 2 * MAX_SUPPORTING]
    return shown + [p for p in ordered if p in by_page and p not in shown][: max(0, MAX_SUPPORTING - len(shown))]


def _names_never_mentioned(question: QuestionShape, supporting: list[Passage], pages: list[Page]) -> str:
    by_url = {page.url: page for page in pages}
    texts = {text_around(passage, by_url[passage.url]) for passage in supporting if passage.url in by_url}
    lacking = [set(names_missing(question, text)) for text in texts]
    return ", ".join(sorted(set.intersection(*lacking))) if lacking else ""
