"""The works that a report cites, as BibTeX."""

import re
import unicodedata
from collections import Counter
from urllib.parse import quote, unquote, urlsplit

from agent.report import ATTACHED, Evidence, Report
from agent.text import STOP_WORDS, on_site
from bot.presentation import citing, evidence_rows
from bot.presentation.links import source_name, web_address
from bot.presentation.text import one_line

# BibTeX counts braces even after a backslash, so those are named.
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}", "|": r"\textbar{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
)
_ARXIV = re.compile(r"/(?:abs|pdf|html)/([0-9]{4}\.[0-9]{4,5}|[A-Za-z.-]{1,30}/[0-9]{7})")
_PUBMED = re.compile(r"/([0-9]{1,9})/?$")
_DOI = re.compile(r"10\.[0-9]{4,9}/\S+")


def to_bibtex(report: Report) -> str:
    entries, used = [], Counter[str]()
    for rows in _works(report):
        stem = _key(rows[0])
        used[stem] += 1
        entries.append(_entry(stem if used[stem] == 1 else f"{stem}-{used[stem]}", rows))
    return "\n".join(entries) or "% This report cites no works.\n"


def _works(report: Report) -> list[list[Evidence]]:
    """The cited rows of each work, the best described first. A paper is one work at all its addresses."""
    works: list[tuple[set[str], list[Evidence]]] = []
    for number in sorted(citing.cited_rows(report)):
        row = report.evidence[number - 1]
        if not row.url:
            continue
        names = {row.url.partition("#")[0], *(f"{kind}:{name.lower()}" for kind, name in _identifiers(row).items())}
        same = [work for work in works if work[0] & names]
        at = works.index(same[0]) if same else len(works)
        works = [work for work in works if not work[0] & names]
        works.insert(at, (names.union(*(work[0] for work in same)), [*(r for work in same for r in work[1]), row]))
    return [
        sorted(rows, key=lambda row: (row.kind == "derived", not row.journal, not row.authors)) for _, rows in works
    ]


def _identifiers(row: Evidence) -> dict[str, str]:
    address = web_address(row.url) or ""
    path = unquote(urlsplit(address).path)
    found = {}
    if doi := _DOI.search(row.doi or (path if on_site(address, "doi.org") else "")):
        found["doi"] = quote(one_line(doi[0]), safe="/:;()<>[]+,=@")
    if on_site(address, "arxiv.org") and (paper := _ARXIV.match(path)):
        found["eprint"] = paper[1]
    if on_site(address, "pubmed.ncbi.nlm.nih.gov") and (paper := _PUBMED.match(path)):
        found["pmid"] = paper[1]
    return found


def _entry(key: str, rows: list[Evidence]) -> str:
    row = rows[0]
    identifiers = {kind: name for each in reversed(rows) for kind, name in _identifiers(each).items()}
    eprint = identifiers.get("eprint")
    journal = one_line(row.journal) or (f"arXiv preprint arXiv:{eprint}" if eprint else "")
    is_paper = bool(journal or identifiers)
    published = next((each.published for each in rows if each.published), None)
    caveats = dict.fromkeys(label for each in rows for label in each.labels if label != evidence_rows.BACKGROUND)
    fields = {
        "author": " and ".join(_name(author) for author in map(one_line, row.authors) if author),
        # The inner braces keep a style from changing its capitals.
        "title": "{" + _escape(row.title or source_name(row.url)) + "}",
        "journal": _escape(journal),
        "howpublished": "" if is_paper else _escape(source_name(row.url)),
        "year": str(published.year) if published else "",
        **identifiers,
        "archiveprefix": "arXiv" if eprint else "",
        "url": "" if ATTACHED in row.labels else web_address(row.url) or "",
        "urldate": f"{row.retrieved_at:%Y-%m-%d}" if row.retrieved_at else "",
        "note": _escape(", ".join(caveats)),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{'article' if is_paper else 'misc'}{{{key},\n{lines}}}\n"


def _name(author: str) -> str:
    """What cannot be one person's name is kept whole, or BibTeX would make several people of it."""
    words = author.lower().split()
    is_whole = "and" in words or len(words) > 4 or author.count(",") > 1 or author.strip(",") != author
    return "{" + _escape(author) + "}" if is_whole else _escape(author)


def _key(row: Evidence) -> str:
    """Such as vaswani2017attention."""
    names = _words(row.authors[0].partition(",")[0]) if row.authors else []
    who = names[-1:] or _words(source_name(row.url).rpartition(".")[0])[-1:] or ["source"]
    what = [word for word in _words(row.title) if word not in STOP_WORDS and word not in who][:1]
    return "".join([*who, str(row.published.year) if row.published else "", *what])[:60]


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower())


def _escape(text: str) -> str:
    return one_line(text).translate(_ESCAPES)
