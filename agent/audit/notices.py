"""A correction or an update that was added to a page, whose text may well still say the old thing."""

import re
from collections.abc import Sequence
from itertools import islice

from agent.audit.details import Detail, details_in
from agent.document import Page
from agent.evidence.changes import CHANGE, SEARCHED_CHARACTERS
from agent.evidence.cutting import passage_at
from agent.passage import MAX_QUOTE, Passage
from agent.text import normalized, terms

MOST_NOTICES, SHARED_WORDS, WORDS_BEFORE = 30, 2, 200

_NOTICE = re.compile(
    r"(?:^|(?<=[.!?] ))\W{0,2}(?:corrections?|corrected|clarification|errat(?:um|a)|corrigendum|revision|update"
    r"|editor['’]s note|korrektur|rectificatif|corrección|更正|訂正)\b[^.:：\n]{0,30}(?:[.:：]\n?|\n)([^\n]{20,600})",
    re.IGNORECASE | re.MULTILINE,
)


def is_notice(passage: Passage) -> bool:
    return bool(_NOTICE.search(passage.text))


def _counted(detail: Detail) -> list[str] | None:
    """What it counts: nothing, for "The number is 8,400." None for a figure of another kind."""
    if not detail.value or detail.value.kind not in ("count", "number"):
        return None
    return [detail.value.unit] if detail.value.unit else [] if detail.after[:1] == "." else terms(detail.after)[:1]


def _replaces(others: list[Detail], old: Detail) -> bool:
    """A count of patients corrects no count of clinics."""
    if (own := _counted(old)) is None:
        return any(map(old.is_like, others))
    counted = [noun for noun in map(_counted, others) if noun is not None]
    return own in counted if any(counted) else bool(counted)


def notice_on(claim: str, quote: Passage, pages: Sequence[Page]) -> Passage | None:
    """One on the claim's subject, with no figure or another of a kind that the claim or its quote gives. It blocks."""
    wanted = {word for word in terms(f"{claim} {quote.text}") if word[0].isalpha()} - set(terms(quote.title))
    # "Nearly a third" rests on the quote's "31%".
    given = [one for text in (claim, normalized("NFKC", quote.text)) for one in details_in(text) if one.value]
    for page in (page for page in pages if not page.posts and not is_notice(quote)):
        for found in islice(_NOTICE.finditer(page.text, 0, SEARCHED_CHARACTERS), MOST_NOTICES):
            # Within a paragraph it need not name its subject: "Update: it is postponed to March."
            start = max(page.text.rfind("\n", 0, found.start()) + 1, found.start() - WORDS_BEFORE)
            shared = len(wanted & set(terms(page.text[start : found.end()])))
            if not shared:
                continue
            words = normalized("NFKC", found[1])
            others = [
                one
                for one in details_in(words)
                if one.value and (one.value.kind not in ("date", "year") or CHANGE.search(words))
            ]
            differs = any(not old.is_among(words) and _replaces(others, old) for old in given)
            corrects = not found[0].lower().startswith("update")
            is_in_words = not others and shared > SHARED_WORDS and corrects
            if is_in_words or (differs and (corrects or shared >= SHARED_WORDS or CHANGE.search(found[0]))):
                return passage_at(page, found.start(), min(found.end(), found.start() + MAX_QUOTE))
    return None
