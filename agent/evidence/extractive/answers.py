"""Finds what the passages say in answer to a question, without a language model."""

import asyncio
from dataclasses import replace
from datetime import date

from agent.document import Page
from agent.evidence.confidence import Assessment, assess, is_primary
from agent.evidence.extractive import sentence_answers as wording
from agent.evidence.extractive.candidates import Candidate
from agent.evidence.extractive.disputes import weigh_rivals
from agent.evidence.extractive.finding import Finding
from agent.evidence.extractive.sentence_answers import Reading
from agent.evidence.extractive.spans import spelled_out, with_region
from agent.evidence.extractive.voting import Ballot, vote
from agent.evidence.questions import Question, analyse
from agent.evidence.ranking import in_context
from agent.evidence.selection import choose_varied, merit
from agent.evidence.subjects import is_look_alike, names_missing, setting_of
from agent.evidence.timing import is_old, time_window
from agent.inference.calls import Inference
from agent.passage import Passage
from agent.report import Confidence
from agent.text.language import language_of
from agent.text.similarity import overlap
from agent.text.words import terms

WORTH_SAYING = 0.13
FAIRLY_SURE = 0.3
SURE = 0.4
MOST_SUPPORTING = 3
MOST_RELATED = 8
UNRELIABLE = 0.15


async def find_answer(
    inference: Inference, asked: str, passages: list[Passage], pages: list[Page], today: date
) -> Finding:
    question = analyse(asked)
    usable = await asyncio.to_thread(usable_passages, question, passages, pages)
    reading, ballots = await _read(inference, question, usable, today) if usable else (None, [])
    total = sum(ballot.likelihood for ballot in ballots) or 1
    possible = [(ballot.likelihood / total, set(_numbers(ballot.candidate.holders))) for ballot in ballots]
    if reading is None:
        reason = "nothing that was read answers it"
        if passages and not usable:
            reason = "what was read is satire, or about something similar but different"
        # Look-alikes are listed too: they show the asker what there was instead.
        serious = [passage for passage in passages if passage.rating.reliability > UNRELIABLE]
        closest = choose_varied(asked, serious, MOST_RELATED, answers=possible)
        return Finding(status="not_found", related=_numbers(closest), confidence_reason=reason)
    supporting = _representatives(question, reading.supporting)
    contradicting = _representatives(question, reading.contradicting)[:2]
    standing = _tempered(assess(asked, reading.supporting, today, reading.contradicting), reading)
    if missing := await asyncio.to_thread(_never_named, question, reading.supporting, pages):
        level: Confidence = "medium" if standing.confidence == "high" else "low"
        standing = replace(standing, confidence=level, reason=f"{standing.reason}; none names {missing}", settled=None)
    cited = supporting + contradicting
    related = choose_varied(asked, [p for p in usable if p not in cited], MOST_RELATED, cited, possible)
    return Finding(
        status="disputed" if reading.rival else "answered",
        short_answer=reading.answer,
        supporting=_numbers(supporting),
        rival_answer=reading.rival,
        contradicting=_numbers(contradicting),
        related=_numbers(related),
        confidence=standing.confidence,
        confidence_reason=standing.reason,
        settled=standing.settled,
        origins=standing.origins,
        likelihood=reading.likelihood,
    )


def usable_passages(question: Question, passages: list[Passage], pages: list[Page]) -> list[Passage]:
    by_url = {page.url: page for page in pages}
    serious = [passage for passage in passages if passage.rating.reliability > UNRELIABLE]
    return [passage for passage in serious if not is_look_alike(question, passage, by_url.get(passage.url))]


async def _read(
    inference: Inference, question: Question, passages: list[Passage], today: date
) -> tuple[Reading | None, list[Ballot]]:
    if question.form == "open":
        return await wording.best_telling(inference, question, passages), []
    if question.form == "yes_no":
        return await wording.yes_or_no(inference, question, passages), []
    best = max(passages, key=lambda passage: passage.score)
    if not question.english or language_of(best.text) != "en":
        return await wording.by_pattern(inference, question, passages), []
    ballots = await vote(inference, question, [p for p in passages if language_of(p.text) == "en"], today)
    is_answered = bool(ballots) and _is_worth_saying(question, ballots[0], today)
    return _elected(question, ballots, today) if is_answered else None, ballots


def _elected(question: Question, ballots: list[Ballot], today: date) -> Reading:
    leader, rival = weigh_rivals(question, ballots, today)
    backing = _backing(question, leader.candidate)
    texts = [passage.text for passage in backing]
    answer = spelled_out(with_region(question, leader.candidate.text, texts[:MOST_SUPPORTING]), texts)
    if rival is None:
        # An answer that a newer or better source displaced took likelihood that belongs to its successor.
        return Reading(answer, backing, leader.likelihood + (ballots[0].likelihood if leader is not ballots[0] else 0))
    against = [p for p in _backing(question, rival.candidate) if p is not backing[0]]
    return Reading(answer, [p for p in backing if p not in against], leader.likelihood, rival.candidate.text, against)


def _is_worth_saying(question: Question, ballot: Ballot, today: date) -> bool:
    """However relevant its passage, an answer is dropped when both models doubt it."""
    is_doubted = max(mention.margin for mention in ballot.candidate.mentions) < 0 and ballot.entailed < 0.1
    # A guess at "this week" from old pages is nearly always about another event.
    is_stale = time_window(question.asked, today) is not None and all(
        is_old(question.asked, passage.published, today) for passage in ballot.candidate.holders
    )
    return ballot.likelihood >= (FAIRLY_SURE if is_stale else WORTH_SAYING) and not is_doubted


def _backing(question: Question, candidate: Candidate) -> list[Passage]:
    """To contain the answer is not enough: it must be read as the answer there, or stand among the question's words."""
    best, asked = candidate.best_passage, set(terms(question.text))
    read = [m.passage for m in candidate.mentions if m.share >= 0.1 and m.passage in candidate.holders]
    close = [passage for passage in candidate.holders if overlap(asked, set(terms(in_context(passage)))) >= 0.5]
    agreeing = [passage for passage in read + close if merit(passage) > merit(best) - 5]
    return list({passage.number: passage for passage in [best, *agreeing]}.values())


def _representatives(question: Question, passages: list[Passage]) -> list[Passage]:
    """The rows to show: the primary source, then one of each origin, then separate pages."""
    ordered = sorted(passages, key=lambda passage: not is_primary(question.asked, passage))
    by_origin = list({passage.origin: passage for passage in reversed(ordered)}.values())
    by_page = list({passage.url: passage for passage in reversed(ordered)}.values())
    shown = [p for p in ordered if p in by_origin][: 2 * MOST_SUPPORTING]
    return shown + [p for p in ordered if p in by_page and p not in shown][: max(0, MOST_SUPPORTING - len(shown))]


def _tempered(standing: Assessment, reading: Reading) -> Assessment:
    """Good sources cannot make up for doubt about what they say."""
    if reading.rival:
        return standing
    if reading.answer is None:
        level: Confidence = "low" if standing.confidence == "low" or reading.likelihood < FAIRLY_SURE else "medium"
        return replace(standing, confidence=level, reason=f"{standing.reason}; quoted, not compared", settled=None)
    if reading.likelihood < FAIRLY_SURE:
        reason = f"{standing.reason}; a loose match, so a guess"
        return replace(standing, confidence="low", reason=reason, settled=None)
    if reading.likelihood < SURE and standing.confidence == "high":
        reason = f"{standing.reason}; open to another reading"
        return replace(standing, confidence="medium", reason=reason, settled=None)
    return standing


def _never_named(question: Question, supporting: list[Passage], pages: list[Page]) -> str:
    by_url = {page.url: page for page in pages}
    texts = {setting_of(passage, by_url[passage.url]) for passage in supporting if passage.url in by_url}
    lacking = [set(names_missing(question, text)) for text in texts]
    return ", ".join(sorted(set.intersection(*lacking))) if lacking else ""


def _numbers(passages: list[Passage]) -> list[int]:
    return [passage.number for passage in passages]
