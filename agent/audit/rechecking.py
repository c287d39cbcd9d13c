"""Whether a claim that held still does. It stops only if its source has changed in what bore it out."""

import asyncio
import re
from collections.abc import Sequence

from agent.audit.claim import Claim
from agent.audit.details import Detail, details_in, in_place_of, is_on_page
from agent.audit.judgement import Judgement
from agent.audit.statements import Matches, Statement, statements_of, statements_on
from agent.document import Page
from agent.evidence.denials import are_opposites
from agent.evidence.finder import EvidenceFinder
from agent.passage import Passage
from agent.report import SOURCE_FIELDS, AuditFinding, Evidence
from agent.text import ends_sentence, is_month_or_day, language_of, normalized, overlap, terms, unmatched_values
from agent.text.messages import translate

SAME_PLACE, SAME_WORDS = 0.5, 0.85
"""Of their words: a statement so like an old one is that one, edited; or edited in nothing but a detail."""
SUCCESSORS = 3
KEPT, REVERSED = 0.5, 0.95
_TYPOGRAPHY = re.compile(r"""['‘’"“”]|,(?= )""")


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
    details, kept, is_reworded = details_in(text), [], False
    for place, old in enumerate(_grounds(claim, details, rows)):
        if standing := next((one for one in statements if _is_same(one, old)), None):
            kept.append(standing)
            continue
        own = [one for one in statements if old.passage.url in (one.passage.url, one.passage.found_at)]
        if fallen := await _fallen(finder, text, old, own, now, decides=not place):
            return fallen.model_copy(update={"is_final": True})
        kept += sorted(own, key=lambda one: -_likeness(one, old))[:1]
        is_reworded = True
    if kept and (lost := await asyncio.to_thread(_vanished, details, rows, statements, pages)):
        reason = translate("The page no longer has {details}.", details=", ".join(lost))
        passages = [kept[0].passage]
        return Judgement(finding="partly", passages=passages, reason=reason, is_taken_back=True, is_final=True)
    # Only if its grounds are as they were must a contradiction come from something that was added.
    is_new = not (is_reworded or any(one.passage.text in quote.text for one in kept for quote in now.passages[:1]))
    if now.finding == "holds" or now.is_taken_back or (now.finding == "contradicted" and is_new):
        return now
    return Judgement(
        finding=was, passages=list({one.passage.start: one.passage for one in kept}.values()), is_final=True
    )


def _grounds(claim: Claim, details: list[Detail], rows: Sequence[Evidence]) -> list[Statement]:
    """What in the old quotes bore the claim out, the deciding one first. The rest of them may change freely."""
    statements: list[Statement] = []
    for row in rows:
        passage = Passage(text=row.quote, **{name: getattr(row, name) for name in SOURCE_FIELDS})
        statements += statements_of(passage, Page(url=row.url, title=row.title, text=""), language_of(row.quote))
    if not statements:
        return []
    matches = Matches(claim, statements)
    holding = [next((one for one in matches.best if detail.is_in(one)), None) for detail in details if detail.value]
    first = (one for one in matches.best if one.passage.text in rows[0].quote)
    deciding = max(first, key=lambda one: one in holding)  # Of a row, the cell with the claim's figure.
    return matches.covering([deciding, *filter(None, holding)], len(rows) + 1)


def _vanished(
    details: list[Detail], rows: Sequence[Evidence], statements: list[Statement], pages: Sequence[Page]
) -> list[str]:
    """The claim's names and figures that stood in or around the old quotes, and are now nowhere on their pages."""
    was = normalized("NFKC", "\n".join(f"{row.title}\n{row.before}{row.quote}{row.after}" for row in rows))

    def is_there(detail: Detail) -> bool:
        is_stated = any(is_on_page(detail, page) for page in pages) or any(map(detail.is_in, statements))
        return is_stated or any(detail.is_among(page.text) for page in pages)

    # "November" and "the other two" are soon written otherwise.
    firm = [
        one for one in details if (re.search(r"\d", one.text) if one.value else not is_month_or_day(one.text, "en"))
    ]
    return list(dict.fromkeys(one.text for one in firm if one.is_among(was) and not is_there(one)))


def _is_same(one: Statement, old: Statement) -> bool:
    """A whole sentence may move. "$27" under another plan's name says something else."""
    is_same_quote = one.passage.text == old.passage.text and not old.passage.rows
    if not is_same_quote and _bare(one.words) != _bare(old.words):
        return False
    return one.heading == old.heading or (ends_sentence(old.words) and len(old.terms) > SUCCESSORS * 2)


def _bare(words: str) -> list[str]:
    return _TYPOGRAPHY.sub("", words).casefold().split()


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


async def _fallen(
    finder: EvidenceFinder, claim: str, old: Statement, statements: list[Statement], now: Judgement, decides: bool
) -> Judgement | None:
    """None if the page still says, in other words, what the claim took from this statement."""
    gone = now if now.finding == "contradicted" else Judgement(finding="not_on_page")
    if moved := _moved(claim, old, statements):
        reason = translate("The page now has it under “{heading}”.", heading=moved.heading)
        return Judgement(finding="contradicted", passages=[moved.passage], reason=reason)
    if not (likest := sorted(statements, key=lambda one: -_likeness(one, old))[:SUCCESSORS]):
        return gone
    successor, held = likest[0], [detail for detail in details_in(claim) if detail.is_in(old)]
    if decides and successor.heading == old.heading and are_opposites(successor.words, old.words):
        return Judgement(finding="contradicted", passages=[successor.passage])
    figures = [one for one in held if one.value]
    # A sentence may have been split, or reworded past recognition but for its figure.
    in_section = [one for one in statements if one.heading == old.heading] or statements
    holders = [one for one in in_section if figures and figures[0].is_in(one)]
    around = list(dict.fromkeys([successor, *holders[:1], *likest, *successor.beside]))
    around = [one for one in around if one is successor or not old.passage.rows or one in holders[:1]]
    if now.finding == "holds" and not old.passage.rows and any(old.passage.text == one.text for one in now.passages):
        return None  # Only its heading has changed.
    swap = _swapped(claim, held, old, successor)
    if swap and _likeness(successor, old) >= SAME_WORDS:
        return swap
    window = " ".join(one.in_context for one in sorted(around, key=statements.index))
    pairs = [(window, old.in_context), (window, claim), (old.in_context, claim)]
    same, new, before = await finder.entail(pairs, for_pages=True)
    is_lost = not all(any(map(figure.is_in, around)) for figure in figures)
    if same.entails >= KEPT and not is_lost:
        return None
    if swap and (is_lost or new.entails < KEPT):
        return swap
    is_edited = _likeness(successor, old) >= SAME_PLACE
    if new.contradicts - before.contradicts >= KEPT:
        return Judgement(finding="contradicted", passages=[successor.passage]) if is_edited else gone
    # "Nearly doubled" rests on figures that the claim does not give.
    has_other_figures = not figures and before.entails >= KEPT and unmatched_values(old.words, [window])
    # The model could not tie the claim to the old words, so the new ones can be set only against those.
    is_reversed = decides and not figures and before.entails < KEPT and is_edited and same.contradicts >= REVERSED
    if not (is_lost or has_other_figures or is_reversed or before.entails - new.entails >= KEPT):
        return None
    if not is_edited:
        return None if now.finding == "holds" and not (is_lost or has_other_figures) else gone
    reason = translate("The page has changed the passage that this rests on.")
    return Judgement(finding="partly", passages=[successor.passage], reason=reason, is_taken_back=True)


def _swapped(claim: str, held: list[Detail], old: Statement, successor: Statement) -> Judgement | None:
    was_there = [*details_in(claim), *details_in(old.words)]
    for detail in (one for one in held if not one.is_in(successor) and _likeness(successor, old) >= SAME_PLACE):
        if rival := in_place_of(detail, claim, successor, was_there, besides=old.words):
            found = rival[0].text
            return Judgement(finding="contradicted", passages=[successor.passage], claimed=detail.text, found=found)
    return None
