"""Whether asking a question again changed a checked fact, on evidence that is new."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from agent.digests.digest import Story
from agent.evidence.finder import EvidenceFinder
from agent.report import Evidence, Report, question_of, rows_numbered
from agent.text import find_values, fold, overlap, term_overlap, terms, unmatched_values
from agent.text.messages import translatable, translate

NO_ANSWER = translatable("No answer found")

_TITLES = frozenset(terms("mr mrs ms miss dr prof professor sir president minister senator ceo inc ltd corp"))


@dataclass(frozen=True)
class Fact:
    about: str
    old: str
    new: str
    evidence: list[Evidence]


async def corrections(
    finder: EvidenceFinder, old: Report, new: Report, superseded: Sequence[Evidence] = ()
) -> list[Story]:
    if new.status not in ("answered", "disputed"):
        return []
    # Two undated pages that disagree would otherwise take turns at correcting each other.
    cited = {row.url for row in old.evidence}
    superseded_rows = {(row.url, row.quote) for row in superseded if row.url not in cited}
    stories = []
    for fact in await _facts(finder, old, new):
        fresh = [row for row in fact.evidence if is_new(row, old) and (row.url, row.quote) not in superseded_rows]
        if fresh and await differs(finder, fact.about, fact.old, fact.new):
            stories.append(
                Story(
                    kind="correction",
                    url=fresh[0].url,
                    title=fact.about,
                    line=fact.new,
                    before=fact.old,
                    evidence=fresh[:3],
                )
            )
    return stories


async def _facts(finder: EvidenceFinder, old: Report, new: Report) -> list[Fact]:
    """What the two reports say about the same things, with the new one's evidence."""
    question = question_of(old)

    if old.claims:
        verdicts = {checked.claim: checked.verdict for checked in old.claims}
        return [
            Fact(checked.claim, verdicts[checked.claim], checked.verdict, rows_numbered(new, checked.citations))
            for checked in new.claims
            if checked.claim in verdicts and checked.verdict in ("supported", "refuted", "disputed")
        ]
    if new.status == "disputed":
        if old.status == "disputed":
            return []
        rivals = [row for row in new.evidence if not old.short_answer or not _states(row, old.short_answer)]
        return [Fact(question, old.short_answer or translate(NO_ANSWER), translate("Sources now disagree"), rivals)]
    supporting = [row for row in new.evidence if row.stance == "supports"]
    if new.short_answer and (old.short_answer or not old.evidence or old.status != "answered"):
        stating = [row for row in supporting if _states(row, new.short_answer)]
        return [Fact(question, old.short_answer or translate(NO_ANSWER), new.short_answer, stating)]
    return await _overturned_claims(finder, question, old, supporting)


async def _overturned_claims(finder: EvidenceFinder, question: str, old: Report, rows: list[Evidence]) -> list[Fact]:
    """For answers in prose: the old claims that a new quote refutes."""
    facts = []
    for claim in dict.fromkeys(row.claim for row in old.evidence if row.stance == "supports"):
        words = set(terms(claim))
        for row in rows:
            if overlap(words, set(terms(row.claim))) >= 0.5 and await finder.check(claim, row.quote) == "refuted":
                facts.append(Fact(question, claim, row.claim, [row]))
                break
    return facts


def _states(row: Evidence, answer: str) -> bool:
    if any(find_values(answer)):
        return not unmatched_values(answer, [row.quote])
    # "Yes", or an answer in another language than its source, is in no quote; the answer's own checks vouch for it.
    return term_overlap(answer, f"{row.quote} {row.claim}") >= 0.5 or len(answer) <= 3


def is_new(row: Evidence, old: Report) -> bool:
    """Neither something the old answer's pages already said, nor older than they are."""
    quote = fold(row.quote)
    if any(quote in fold(f"{seen.before}{seen.quote}{seen.after}") for seen in old.evidence):
        return False
    if same_page := [seen for seen in old.evidence if seen.url == row.url]:
        # Another sentence of an unchanged page is not new; an edit of the quoted one, or a redated page, is.
        around = fold(f"{row.before}{row.quote}{row.after}")
        edited = any(
            fold(seen.quote) not in around and fuzz.token_set_ratio(seen.quote, row.quote) >= 50 for seen in same_page
        )
        return edited or row.published != same_page[0].published
    dates = [seen.published for seen in old.evidence if seen.published and old.status != "not_found"]
    return not (row.published and dates and row.published < max(dates))


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isupper())


async def differs(finder: EvidenceFinder, about: str, was: str, now: str) -> bool:
    """In more than wording."""
    if any(find_values(was)) and any(find_values(now)):
        # "3 March" and "3 March 2025" agree: one holds all the values of the other.
        return bool(unmatched_values(now, [was]) and unmatched_values(was, [now]))
    old, new = set(terms(was)) - _TITLES, set(terms(now)) - _TITLES
    if _initials(was) == now.replace(".", "") or _initials(now) == was.replace(".", ""):
        return False
    if fold(was).strip(" .") == fold(now).strip(" ."):
        return False
    negated = [bool({"no", "not"} & set(fold(text).replace(",", " ").split())) for text in (was, now)]
    if old and new and (old <= new or new <= old) and negated[0] == negated[1]:
        return False
    return await finder.check(f"{about} {was}.", f"{about} {now}.") != "supported"
