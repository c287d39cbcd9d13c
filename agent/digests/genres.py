"""Kinds of writing, as publishers mark them: a paper, an opinion piece, an advertisement, a press release."""

import re

from agent.document import Page
from agent.evidence import papers
from agent.passage import Rating
from agent.text import path_parts, terms

PAPER_SOURCES = {"arxiv": "arXiv", "pubmed": "PubMed"}

_NAMES = {
    "opinion": "opinion, op-ed, oped, editorial, commentary, column, columnist, commentisfree, meinung, kommentar, "
    "kolumne, 评论, 社论, 社説, オピニオン",
    "sponsored": "sponsored, advertorial, anzeige, sponsorisé, patrocinado",
    "press release": "press release, pressemitteilung, communiqué de presse, nota de prensa, 新闻稿, プレスリリース",
}
_ANY_WRITING = set(terms("piece article post story content"))
_TITLE_PARTS = re.compile(r"[:：|｜\[\]]| [-–—] ")
_PAPER_HOSTS = ("peer-reviewed journal", "publisher or index of scholarly papers")


def _key(name: str) -> str:
    return "".join(term for term in terms(name) if term not in _ANY_WRITING)


_GENRES = {_key(name): genre for genre, names in _NAMES.items() for name in names.split(", ")}


def genre_named(words: str) -> str | None:
    """ "Opinion pieces" names one; "opinion polls" does not."""
    return _GENRES.get(_key(words))


def is_filed_under(genre: str, page: Page) -> bool:
    """By a folder of its address, or a label in its title, as in "Opinion: …" and "… | Opinion"."""
    marks = [*path_parts(page.final_url or page.url)[:-1], *_TITLE_PARTS.split(page.title)]
    return genre in map(genre_named, marks)


def is_scholarly(page: Page, rating: Rating) -> bool:
    """A paper or preprint itself: not a list of them, a university's news of one, or a notice about one."""
    if page.kind == "listing" or papers.is_notice(page) or is_filed_under("opinion", page):
        return False
    is_on_their_site = rating.reason in _PAPER_HOSTS and "news" not in path_parts(page.final_url or page.url)
    return papers.is_paper(page) or "preprint" in rating.labels or is_on_their_site
