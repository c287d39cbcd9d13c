"""Whether a claim that held still does. It stops only if its source has changed in what bore it out."""

import asyncio
from collections.abc import Sequence

from agent.audit.claim import Claim
from agent.audit.details import Detail, details_in, in_place_of
from agent.audit.judgement import Judgement
from agent.audit.notices import is_notice
from agent.audit.statements import Matches, Statement, statements_of, statements_on
from agent.document import Page
from agent.evidence.denials import is_negated
from agent.evidence.finder import EvidenceFinder
from agent.passage import Passage
from agent.report import SOURCE_FIELDS, AuditFinding, Evidence
from agent.text import ends_sentence, language_of, normalized, overlap, terms, unmatched_values
from agent.text.messages import translate

SAME_PLACE = 0.6
"""Of their words: a statement so like an old one is that one, edited."""
SUCCESSORS = 3
CONTRADICTED, KEPT, LOST = 0.8, 0.5, 0.1


async def reconciled(
    finder: EvidenceFinder,
    claim: Claim,
    was: AuditFinding,
    rows: Sequence[Evidence],
    now: Judgement,
    pages: Sequence[Page],
) -> Judgement:
    """`now` is today's judgement, which may differ from the old one by chance; `rows` are the quotes of the old one."""
    statements = await asyncio.to_thread(lambda: [one for page in pages for one in statements_on(page, [claim])])
    text = normalized("NFKC", claim.wording or claim.text)
    details, kept = details_in(text), []
    for old in _grounds(claim, details, rows):
        if standing := next((one for one in statements if _is_same(one, old)), None):
            kept.append(standing)
            continue
        own = [one for one in statements if old.passage.url in (one.passage.url, one.passage.found_at)]
        if moved := _moved(text, old, own):
            reason = translate("The page now has it under “{heading}”.", heading=moved.heading)
            return Judgement(finding="contradicted", passages=[moved.passage], reason=reason)
        likest = sorted(own, key=lambda one: -_likeness(one, old))[:SUCCESSORS]
        held = [detail for detail in details if detail.is_in(old)]
        if fallen := await _fallen(finder, text, details, held, old, likest, now):
            return fallen
        kept += likest[:1]
    is_new = (now.found and not _is_among(now, kept)) or any(map(is_notice, now.passages[:1]))
    if now.finding == "holds" or now.is_taken_back or (now.finding == "contradicted" and is_new):
        return now
    return Judgement(finding=was, passages=list({one.passage.start: one.passage for one in kept}.values()))


def _grounds(claim: Claim, details: list[Detail], rows: Sequence[Evidence]) -> list[Statement]:
    """What in the old quotes bore the claim out. The rest of them may change freely."""
    statements: list[Statement] = []
    for row in rows:
        passage = Passage(text=row.quote, **{name: getattr(row, name) for name in SOURCE_FIELDS})
        statements += statements_of(passage, Page(url=row.url, title=row.title, text=""), language_of(row.quote))
    if not statements:
        return []
    matches = Matches(claim, statements)
    holding = (next((one for one in matches.best if detail.is_in(one)), None) for detail in details if detail.value)
    return matches.covering(list(filter(None, holding)) or matches.best[:1], len(rows) + 1)


def _is_same(one: Statement, old: Statement) -> bool:
    """A whole sentence may move. "$27" under another plan's name says something else."""
    is_same_quote = one.passage.text == old.passage.text and not old.passage.rows
    if not is_same_quote and one.words.casefold().split() != old.words.casefold().split():
        return False
    return one.heading == old.heading or (ends_sentence(old.words) and len(old.terms) > SUCCESSORS * 2)


def _moved(claim: str, old: Statement, statements: list[Statement]) -> Statement | None:
    """To another plan or section, from one that the claim names and that is still there."""
    named = set(terms(old.heading.rpartition(", ")[2])) & set(terms(claim))
    if not named or not any(one.heading == old.heading for one in statements) or any(map(str.isdigit, old.words)):
        return None
    same = [one for one in statements if one.words == old.words]
    return same[0] if same and not any(named <= set(terms(one.heading)) for one in same) else None


def _likeness(one: Statement, old: Statement) -> float:
    def words(statement: Statement) -> set[str]:
        return {word for word in {*statement.terms, *terms(statement.heading)} if not word[0].isdigit()}

    new, was = words(one), words(old)
    has_figures = [any(map(str.isdigit, each.words)) for each in (one, old)]
    return (2 * overlap(was, new) + overlap(new, was)) / 3 - 0.1 * (has_figures[0] != has_figures[1])


def _is_among(now: Judgement, kept: list[Statement]) -> bool:
    return any(now.found in one.words for one in kept)


async def _fallen(
    finder: EvidenceFinder,
    claim: str,
    details: list[Detail],
    held: list[Detail],
    old: Statement,
    likest: list[Statement],
    now: Judgement,
) -> Judgement | None:
    """None if the page still says, in other words, what the claim took from this statement."""
    gone = now if now.finding == "contradicted" else Judgement(finding="not_on_page")
    if not likest:
        return gone
    figures = [one for one in held if one.value]
    if now.finding == "holds" and not old.passage.rows:
        if any(old.passage.text == one.text for one in now.passages):
            return None  # Only its heading has changed.
        in_place = " ".join(one.text for one in now.passages if one.heading == old.passage.heading != "")
        if figures and all(one.is_among(in_place) for one in figures) and not ends_sentence(old.words):
            return None  # A card's line is reworded.
    successor, is_edited = likest[0], _likeness(likest[0], old) >= SAME_PLACE
    for detail in (one for one in held if not one.is_in(successor)):
        was_there = [*details, *details_in(old.words)]
        # A sentence may have been split, or its figure written otherwise, and still stand under its heading.
        is_nearby = any(detail.is_in(one) for one in [*likest, *successor.beside] if one.heading == old.heading)
        is_gone = is_edited and not (is_nearby and now.finding == "holds")
        rival = in_place_of(detail, f"{claim} {old.words}", successor, was_there) if is_gone else None
        if rival:
            found = rival[0].text
            return Judgement(finding="contradicted", passages=[successor.passage], claimed=detail.text, found=found)
        if detail.value and now.finding != "holds" and not any(map(detail.is_in, [*likest, *successor.beside])):
            return gone
    has_turned = is_negated(successor.words) != is_negated(old.words)
    # "Nearly doubled" rests on figures that the claim does not give.
    has_other_figures = not figures and unmatched_values(old.words, [successor.words])
    if now.finding == "holds" and not ((is_edited and has_turned) or has_other_figures):
        return None
    around = " ".join(one.in_context for one in dict.fromkeys([*likest, *successor.beside]))
    pairs = [(successor.in_context, claim), (old.in_context, claim), (around, old.in_context)]
    new, before, whole = await finder.entail(pairs, for_pages=True)
    if (is_edited or has_other_figures) and new.contradicts >= CONTRADICTED > before.contradicts:
        return Judgement(finding="contradicted", passages=[successor.passage])
    if has_other_figures and before.entails >= KEPT and max(new.entails, whole.entails) < LOST:
        return Judgement(finding="contradicted", passages=[successor.passage]) if is_edited else gone
    wanted = old.terms & set(terms(claim))
    has_its_words = is_edited and wanted <= successor.terms and not has_turned
    return None if now.finding == "holds" or has_its_words or max(whole.entails, new.entails) >= KEPT else gone
