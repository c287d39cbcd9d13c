"""Finds what the passages say in answer to a question, without a language model."""

import asyncio
from datetime import date

from agent.document import Page
from agent.evidence.confidence import asks_for_judgement, yields_to_maker
from agent.evidence.extractive import sentence_answers
from agent.evidence.extractive.calibration import MEDIUM, rate_of
from agent.evidence.extractive.candidates import FIGURES, AnswerCandidate
from agent.evidence.extractive.direct import direct_answer
from agent.evidence.extractive.disputes import ENTAILED, find_rival
from agent.evidence.extractive.finding import Answer, Finding
from agent.evidence.extractive.scoring import Effort, ScoredCandidate, score_candidates
from agent.evidence.extractive.spans import clean_span, spelled_out, with_region
from agent.evidence.extractive.thread_fit import FITS, FITS_WELL, Fit, Thread, fits_of, share_of_new
from agent.evidence.extractive.weighing import MAX_SUPPORTING, weighed_finding
from agent.evidence.extractive.yes_no import yes_or_no
from agent.evidence.look_alikes import are_before_the_event, in_asked_month, is_in_another_currency, is_look_alike
from agent.evidence.lookups import ASKS_PRICE
from agent.evidence.overrides import RETRACTED
from agent.evidence.questions import QuestionShape, analyse
from agent.evidence.ranking import in_context
from agent.evidence.reliability import UNRELIABLE
from agent.evidence.selection import choose_varied, log_odds
from agent.evidence.timing import is_about_the_past, is_old, time_window
from agent.inference.calls import Inference
from agent.inference.predictions import ModelKind
from agent.passage import Passage
from agent.text import language_of, letters_and_digits, overlap, quantities_in, term_overlap, terms
from agent.text.messages import translate

MIN_LIKELIHOOD, MIN_FROM_NEWS = 0.13, 0.25
"""For every event that is asked about, the news has several like it."""
FAIRLY_SURE = 0.3
WORTH_SHOWING = 0.3
"""The rate at which passages are shown in place of a short answer that was not found."""
MAX_RELATED = 8
WORTH_PICKING, FEW_WORDS = 0.5, 3
"""In a thread, the rate below which a few words give way to the passages that they are from."""
HOPELESS, NEARLY_AS_GOOD = 0.15, 0.25
"""In a thread: the fit below which no passage is read, and how far one may trail the best and still be shown."""


async def find_answer(
    inference: Inference,
    asked: str,
    passages: list[Passage],
    pages: list[Page],
    today: date,
    effort: Effort,
    thread: Thread | None = None,
) -> Finding:
    question = analyse(asked)
    usable = await asyncio.to_thread(usable_passages, question, passages, pages, today)
    direct = await asyncio.to_thread(direct_answer, question, usable, pages)
    if thread and direct and direct.supporting and _is_off_the_point(question, thread, direct.supporting[0]):
        direct = None
    found, ranked = direct if direct and direct.supporting else None, list[ScoredCandidate]()
    if usable and not direct and thread and question.english:
        fits = await fits_of(inference, question, thread, usable, pages)
        found, ranked = await _answer_in_thread(inference, question, thread, fits, usable, today, effort)
    elif usable and not direct:
        found, ranked = await _answer(inference, question, usable, today, effort)
    elif found and question.form == "short":
        await _narrow_to_figure(inference, question, found)
        found.supporting += await _said_elsewhere(inference, question, found, usable, today)
    if found and are_before_the_event(question, found.supporting + found.contradicting, pages, today):
        found = None
    total = sum(scored.likelihood for scored in ranked) or 1
    possible = [(scored.likelihood / total, {p.number for p in scored.candidate.found_in}) for scored in ranked]
    if found is None:
        finding = Finding(status="not_found", confidence_reason=translate("nothing that was read answers it"))
        if direct and not direct.supporting:
            finding.confidence_reason = translate("the table has no value there")
        elif passages and not usable:
            finding.confidence_reason = translate("what was read is satire, or about something similar but different")
        # Look-alikes are listed too: they show the asker what there was instead.
        usable = [passage for passage in passages if passage.rating.reliability > UNRELIABLE]
    else:
        finding = await asyncio.to_thread(weighed_finding, question, found, pages, today)
    cited = [p for p in usable if p.number in (*finding.supporting, *finding.contradicting)]
    related = choose_varied(asked, [p for p in usable if p not in cited], MAX_RELATED, cited, possible)
    finding.related = [passage.number for passage in related]
    return finding


def _is_off_the_point(question: QuestionShape, thread: Thread, passage: Passage) -> bool:
    """A row may be named by the thread's subject alone, and say nothing of what is asked now."""
    held = set(terms(f"{in_context(passage)} {passage.text} {passage.url}"))
    return question.form == "keywords" and not ASKS_PRICE.search(question.text) and not share_of_new(thread, held)


async def _narrow_to_figure(inference: Inference, question: QuestionShape, found: Answer) -> None:
    """A cell may hold a paragraph, with the figure that was asked for somewhere in it."""
    is_wordy = found.answer is None or len(quantities_in(found.answer)) > 2
    if is_wordy and question.expects in FIGURES and question.english and found.details.get("place_alone"):
        [spans] = await inference.read(question.text, [found.statement])
        texts = (clean_span(question, found.statement, span.start, span.end) for span in spans)
        found.answer = next((text for text in texts if 0 < len(quantities_in(text)) <= 2), found.answer)


async def _said_elsewhere(
    inference: Inference, question: QuestionShape, found: Answer, passages: list[Passage], today: date
) -> list[Passage]:
    """The prose of other sources that, read by itself, gives what a cell or card does."""
    origins = {passage.origin for passage in found.supporting}
    prose = [passage for passage in passages if passage.origin not in origins and not passage.rows]
    if not (found.answer and prose):
        return []
    told, _ = await _answer(inference, question, prose, today, "glance")  # Agreeing with the cell is the check.
    agrees = told and letters_and_digits(told.answer or "") == letters_and_digits(found.answer)
    return told.supporting if told and agrees else []


def models_needed(question: QuestionShape) -> tuple[list[ModelKind], list[ModelKind]]:
    """Those that it takes, in the order that they are used, and those that it may take."""
    if question.form == "yes_no":
        return ["rank", "entail"], []
    return (["rank", "read", "embed"], ["entail"]) if question.form != "open" and question.english else (["rank"], [])


def usable_passages(question: QuestionShape, passages: list[Passage], pages: list[Page], today: date) -> list[Passage]:
    """Retracted ones stay, so that an answer can say what became of them."""
    by_url = {page.url: page for page in pages}
    serious = [p for p in passages if p.rating.reliability > UNRELIABLE or RETRACTED in p.rating.labels]
    fitting = [passage for passage in serious if not is_look_alike(question, passage, by_url.get(passage.url))]
    return without_outdated(question.asked, in_asked_month(question, fitting), today)


def without_outdated(asked: str, passages: list[Passage], today: date) -> list[Passage]:
    """On what a product costs and does, its maker's current page displaces what others wrote over a year ago."""
    if is_about_the_past(asked, today) or asks_for_judgement(asked):
        return passages
    best = max(map(log_odds, passages), default=0)
    close = [passage for passage in passages if log_odds(passage) > best - 2]
    return [passage for passage in passages if not any(yields_to_maker(passage, maker, today) for maker in close)]


async def _answer(
    inference: Inference, question: QuestionShape, passages: list[Passage], today: date, effort: Effort
) -> tuple[Answer | None, list[ScoredCandidate]]:
    found, ranked = None, list[ScoredCandidate]()
    is_english = question.english and language_of(max(passages, key=lambda passage: passage.score).text) == "en"
    if question.form == "yes_no":
        found = await yes_or_no(
            inference, question, await sentence_answers.relevant_among(inference, question, passages)
        )
    elif question.form != "open" and not is_english:
        found = await sentence_answers.by_pattern(inference, question, passages)
    elif question.form != "open":
        english = [passage for passage in passages if language_of(passage.text) == "en"]
        ranked = await score_candidates(inference, question, english, today, effort)
        if ranked and (effort == "name" or _is_likely_enough(question, ranked[0], today)):
            found = _winning_answer(question, ranked, today)
    if found:
        return found, ranked
    shown = await sentence_answers.open_answer(inference, question, passages)
    if question.form == "short" and is_english and not (shown and _will_do(question, shown, today)):
        return None, ranked
    return shown, ranked


async def _answer_in_thread(
    inference: Inference,
    question: QuestionShape,
    thread: Thread,
    fits: list[Fit],
    passages: list[Passage],
    today: date,
    effort: Effort,
) -> tuple[Answer | None, list[ScoredCandidate]]:
    """A short answer from a page that fits, or else the passages that do."""
    close = [fit for fit in fits if fit.likelihood >= max(FITS, fits[0].likelihood - NEARLY_AS_GOOD)]
    fitting = [fit for fit in close if not fit.is_beside_the_point]
    found, ranked = None, list[ScoredCandidate]()
    if question.form != "open" and (thread.may_change_subject or any(fit.likelihood >= HOPELESS for fit in fits)):
        unfit = {fit.passage.url for fit in fits} - {fit.passage.url for fit in close or fits}
        read = [passage for passage in passages if thread.may_change_subject or passage.url not in unfit]
        found, ranked = await _answer(inference, question, read, today, effort)
    if found and found.answer and _stands(question, thread, found, close, bool(fitting)):
        if not _wants_one_thing(question) and (question.form == "yes_no" or rate_of(found.signals) < MEDIUM):
            found.explaining = [fit.passage for fit in fitting if fit.likelihood >= FITS_WELL]
        return found, ranked
    if question.form == "short" and _wants_one_thing(question):
        # No name or figure was found in them, so most are merely on the subject.
        fitting = [fit for fit in fitting if fit.likelihood >= FITS_WELL and fit.share > 0.9]
    if not fitting:
        return None, ranked
    if thread.already_shown:
        fitting.sort(key=lambda fit: term_overlap(fit.passage.text, thread.already_shown) > 0.8)
    return Answer("turn", None, [fit.passage for fit in fitting], fitting[0].likelihood), ranked


def _stands(question: QuestionShape, thread: Thread, found: Answer, close: list[Fit], has_passages: bool) -> bool:
    """Whether a short answer belongs in this thread, and says more than the passages around it would."""
    rate, own = rate_of(found.signals), [fit for fit in close if fit.passage.url == found.supporting[0].url]
    if is_in_another_currency(thread.turn, str(found.answer)):
        return False
    is_likely = rate >= WORTH_PICKING
    # Half a sentence explains less than its paragraph does.
    is_crisp = is_likely and len(str(found.answer).split()) <= FEW_WORDS
    is_wanted = _wants_one_thing(question) or question.form == "yes_no" or is_crisp or not has_passages
    belongs = any(found.is_entailed or not fit.is_beside_the_point for fit in own)
    is_new_start = thread.may_change_subject and found.way == "span" and (is_likely or found.is_entailed)
    return rate >= MEDIUM or (is_wanted and (belongs or is_new_start))


def _wants_one_thing(question: QuestionShape) -> bool:
    return question.expects != "thing" or bool(question.focus and not question.focus.endswith("s"))


def _will_do(question: QuestionShape, shown: Answer, today: date) -> bool:
    """Whether passages answer a question that seemed to want a few words, as "What can I do about …?" does not."""
    asked = set(terms(question.text)) - set(terms(" ".join(question.names)))
    is_on_it = not asked or bool(asked.intersection(terms(in_context(shown.supporting[0]))))
    if _wants_one_thing(question) or not is_on_it or _is_stale(question, shown.supporting[:1], today):
        return False
    return rate_of(shown.signals) >= WORTH_SHOWING


def _winning_answer(question: QuestionShape, ranked: list[ScoredCandidate], today: date) -> Answer:
    leader, rival = find_rival(question, ranked, today)
    supporters = _supporting(question, leader.candidate)
    texts = [passage.text for passage in supporters]
    text = spelled_out(with_region(question, leader.candidate.text, texts[:MAX_SUPPORTING]), texts)
    # When a newer or better source displaces the likeliest answer, the winner inherits its likelihood.
    likelihood = leader.likelihood + (ranked[0].likelihood if leader is not ranked[0] else 0)
    via = next((m.via for m in leader.candidate.mentions[:1] if m.passage is supporters[0]), None)
    answer = Answer("span", text, supporters, likelihood, via=via, is_entailed=leader.entailed >= ENTAILED)
    if rival:
        answer.rival = rival.candidate.text
        answer.contradicting = [p for p in _supporting(question, rival.candidate) if p is not supporters[0]]
        answer.supporting = [p for p in supporters if p not in answer.contradicting]
    return answer


def _is_likely_enough(question: QuestionShape, scored: ScoredCandidate, today: date) -> bool:
    """However relevant its passage, an answer is dropped when both models doubt it."""
    is_doubted = max(mention.margin for mention in scored.candidate.mentions) < 0 and scored.entailed < 0.1
    is_stale = _is_stale(question, scored.candidate.found_in, today)
    usual = MIN_FROM_NEWS if scored.candidate.best_passage.rating.source_type == "news" else MIN_LIKELIHOOD
    least = FAIRLY_SURE if is_stale or is_doubted or question.form == "keywords" else usual
    return scored.likelihood >= least


def _is_stale(question: QuestionShape, passages: list[Passage], today: date) -> bool:
    """A guess at "this week" from old pages is nearly always about another event."""
    is_timely = time_window(question.asked, today) is not None
    return is_timely and all(is_old(question.asked, passage.published, today) for passage in passages)


def _supporting(question: QuestionShape, candidate: AnswerCandidate) -> list[Passage]:
    """Passages where the reader model chose this answer, or that hold it and half of the question's words."""
    best, asked = candidate.best_passage, set(terms(question.text))
    read = [m.passage for m in candidate.mentions if m.share >= 0.1 and m.passage in candidate.found_in]
    close = [passage for passage in candidate.found_in if overlap(asked, set(terms(in_context(passage)))) >= 0.5]
    agreeing = [passage for passage in read + close if log_odds(passage) > log_odds(best) - 5]
    return list({passage.number: passage for passage in [best, *agreeing]}.values())
