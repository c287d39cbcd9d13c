"""What a page's own tags and words say of it as a scholarly work: a paper, a preprint, or a notice about one."""

import re
from collections.abc import Sequence

from agent.document import Page
from agent.text import fold, mentions, quantities_in, split_sentences, term_overlap

OPENING = 3000
PREPRINT_REGISTRANTS = {"48550", "2139", "21203", "20944", "26434", "31234", "31219", "36227"}
"""Of the DOIs of arXiv, SSRN, Research Square, Preprints.org, ChemRxiv, PsyArXiv, OSF and TechRxiv."""

_PREPRINT_SERVER = re.compile(r"preprint|rxiv|\bssrn\b|research square|working paper", re.IGNORECASE)
_NOT_REVIEWED = re.compile(
    r"\bthis (?:\w+ ){0,7}not (?:yet )?(?:been |undergone )?(?:certified by )?peer[- ]review|^not peer[- ]reviewed",
    re.IGNORECASE | re.MULTILINE,
)
_NOTICE = re.compile(
    r"\W*(?:(?:notice|statement) of retraction|retraction(?: note| notice| statement|(?: to)? ?[:—–]|$))", re.I
)
_WORK = re.compile(
    r"\b(?:articles?|papers?|study|studies|preprint|manuscript|research|retraction)\b|\b10\.\d{4}|撤稿", re.I
)
_MARKED_RETRACTED = re.compile(r"\W*(?:retracted|withdrawn)(?: article| paper)?\s*[:\]]", re.IGNORECASE)
_RETRACTS = re.compile(
    r"\bretract(?:ed|s|ion|ing)\b|\b(?:article|paper|study)\b.{0,40}\bwithdrawn\b|撤稿", re.IGNORECASE
)
_NOT_YET = re.compile(
    r"\b(?:not?|never|calls?|called|urged?|should|may|might|could|whether|to be|refus\w+)\b|n['’]t\b", re.I
)
_THIS_WORK = re.compile(r"\bthis (?:article|paper|study|preprint) (?:has been|was|is) (?:retracted|withdrawn)", re.I)


def opening_of(page: Page) -> str:
    return f"{page.title}\n{page.text[:OPENING]}"


def is_paper(page: Page) -> bool:
    return bool(page.declared.doi or page.declared.journal)


def is_preprint(page: Page) -> bool:
    declared = page.declared
    is_said = is_paper(page) and bool(_NOT_REVIEWED.search(page.text[:OPENING]))
    return (
        is_said
        or bool(_PREPRINT_SERVER.search(declared.journal))
        or declared.doi[3:].partition("/")[0] in PREPRINT_REGISTRANTS
    )


def is_marked_retracted(page: Page) -> bool:
    if "retracted" in page.labels:
        return True
    return is_paper(page) and bool(_MARKED_RETRACTED.match(page.title) or _THIS_WORK.search(page.text[:OPENING]))


def is_notice(page: Page) -> bool:
    return bool(_NOTICE.match(page.title))


def retracting_sentence(page: Page) -> str | None:
    """Where the page says that a work has been retracted, and not only that it should be."""
    if not _RETRACTS.search(page.text, 0, OPENING):
        return None
    sentences = [
        s
        for s in split_sentences(page.text[:OPENING])
        if (found := _RETRACTS.search(s)) and _WORK.search(s)
        if not _NOT_YET.search(s[max(0, found.start() - 40) : found.start()])
    ]
    return min(
        sentences, key=lambda sentence: sentence in page.title or not sentence.endswith((".", "。")), default=None
    )


def notice_for(paper: Page, pages: Sequence[Page]) -> Page | None:
    """The page that announces this paper's retraction. It may be the paper's own."""
    if retracting_sentence(paper) and not is_marked_retracted(paper):
        return None  # It is a notice itself, or reports one.
    for page in pages:
        sentence = retracting_sentence(page) if page.url != paper.url and not page.posts else None
        # A later paper may cite several, and mention that one of them was retracted.
        said = opening_of(page) if is_notice(page) else sentence
        is_older = page.published and paper.published and page.published < paper.published
        if sentence and said and not is_older and refers_to(said, paper, opening_of(page)):
            return page
    return paper if is_marked_retracted(paper) else None


def refers_to(text: str, paper: Page, around: str = "") -> bool:
    """By its DOI, its title, or its first authors. One author's name needs some of the title in the text `around`."""
    if paper.declared.doi and re.search(rf"{re.escape(paper.declared.doi)}(?![.-]?\w)", text, re.IGNORECASE):
        return True
    if len(paper.title) > 20 and fold(paper.title) in fold(text):
        return True
    surnames = [surname_of(author) for author in paper.authors[:2]]
    if not surnames or not mentions(text, surnames[0]):
        return False
    is_cited = re.search(rf"{re.escape(surnames[0])} (?:et al|and colleagues)", text)
    return bool(is_cited and term_overlap(paper.title, around or text) >= 0.3) or (
        len(surnames) > 1 and mentions(text, surnames[1])
    )


def relays(page: Page, paper: Page) -> bool:
    """Whether a page that is no paper itself reports this one: it names it, or has one of its own figures."""
    if is_paper(page) or (page.published and paper.published and page.published < paper.published):
        return False
    opening = opening_of(page)
    if refers_to(opening, paper):
        return True
    figures = _figures(opening)
    if figures & _figures(paper.title) and term_overlap(paper.title, opening) >= 0.6:
        return True
    names = [*map(surname_of, paper.authors), paper.declared.journal]
    is_named = any(mentions(opening, name) for name in names) and term_overlap(paper.title, opening) >= 0.3
    return is_named and bool(figures & _figures(paper.text[:OPENING]))


def _figures(text: str) -> set[tuple[object, str, str]]:
    return {(one.value, one.kind, one.unit) for one in quantities_in(text) if one.kind not in ("year", "number")}


def surname_of(author: str) -> str:
    return author.partition(",")[0].strip() if "," in author else author.rpartition(" ")[2]
