"""PubMed: abstracts of medical research."""

import re
from datetime import date, datetime
from xml.etree.ElementTree import Element, fromstring

from agent.sources.pacing import Rate
from agent.sources.primary.base import PrimarySource, about, cue
from agent.sources.query import Hit, Query
from agent.sources.source import SourceError

PMID = re.compile(r"(?:pmid:?\s*|pubmed\.ncbi\.nlm\.nih\.gov/|^(?=\d{5,9}$))(\d{1,9})", re.IGNORECASE)
NAMED = cue(
    r"pubmed|(?:clinical trials|randomi[sz]ed (?:controlled )?trials|meta-analys[ei]s) (?:of|on|for|about|says?)"
)
STUDIES = cue(r"(?:studies|papers|research|evidence|literature) (?:on|about|for|that|says?|shows?)|论文|研究表明")
MEDICAL = cue(
    r"patients?|diseases?|cancers?|diabetes|vaccines?|therap(?:y|ies)|treatments?|drugs?|symptoms?|clinical|dementia|"
    r"depression|obesity|blood|heart|sleep|diets?|supplements?|infections?|mortality|syndrome|alzheimer|"
    r"\w+(?:mab|tide|statin|itis|formin)|疾病|治疗|患者|癌症?"
)
CUES = cue(f"{NAMED.pattern}|{STUDIES.pattern}|studies|papers|articles|shows?|关于")
CAVEATS = {"Retracted Publication": "retracted", "Preprint": "preprint"}


class PubMed(PrimarySource):
    name, title = "pubmed", "PubMed"
    address = "https://eutils.ncbi.nlm.nih.gov"
    rates = (Rate(3, 1),)
    usage = "a few English medical terms, or a PMID, for abstracts of medical studies"

    def route(self, question: str) -> list[str]:
        if pmid := PMID.search(question):
            return [f"PMID {pmid[1]}"]
        wanted = NAMED.search(question) or (STUDIES.search(question) and MEDICAL.search(question))
        return about(question, CUES) if wanted else []

    async def find(self, query: Query) -> list[Hit]:
        ids = PMID.findall(query.text) or await self._search(query)
        if not ids:
            return []
        params = {"db": "pubmed", "tool": "footnote", "retmode": "xml", "id": ",".join(ids)}
        hits = self.parse((await self.request("/entrez/eutils/efetch.fcgi", params)).body)
        return sorted(hits, key=lambda hit: [pmid not in hit.url for pmid in ids])

    async def _search(self, query: Query) -> list[str]:
        params = {"db": "pubmed", "tool": "footnote", "term": query.text, "retmax": "6", "sort": "relevance"}
        if query.since or query.today < self.context.now().date():
            first = query.since or date(1800, 1, 1)
            params |= {"datetype": "edat", "mindate": f"{first:%Y/%m/%d}", "maxdate": f"{query.today:%Y/%m/%d}"}
        return parse_ids((await self.request("/entrez/eutils/esearch.fcgi", params)).body)

    def parse(self, body: bytes) -> list[Hit]:
        return [self._article_hit(article) for article in fromstring(body).findall("PubmedArticle")]

    def _article_hit(self, article: Element) -> Hit:
        title = _text(article.find(".//ArticleTitle"))
        abstract = [_text(part) for part in article.findall(".//Abstract/AbstractText")]
        authors = [
            _text(author.find("CollectiveName")) or f"{author.findtext('ForeName', '')} {author.findtext('LastName')}"
            for author in article.findall(".//AuthorList/Author")
        ]
        caveats = [CAVEATS[kind.text] for kind in article.findall(".//PublicationType") if kind.text in CAVEATS]
        return self.hit(
            f"https://pubmed.ncbi.nlm.nih.gov/{article.findtext('MedlineCitation/PMID')}/",
            title,
            [title, *abstract],
            "article",
            authors=[author.strip() for author in authors],
            published=_day(article.find(".//ArticleDate")) or _day(article.find(".//PubDate")),
            labels=[*caveats, "abstract only" if abstract else "title only"],
        )


def parse_ids(body: bytes) -> list[str]:
    result = fromstring(body)
    if result.find("IdList") is None:
        raise SourceError("unsupported", f"PubMed refused the query: {result.findtext('ERROR', 'no reason')[:100]}")
    return [_text(each) for each in result.findall("IdList/Id")]


def _text(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext())


def _day(element: Element | None) -> date | None:
    """Only a whole date: an issue's "Spring 1990" names no day."""
    parts = [element.findtext(part, "") for part in ("Year", "Month", "Day")] if element is not None else [""]
    if not all(parts):
        return None
    return datetime.strptime(" ".join(parts), "%Y %m %d" if parts[1].isdigit() else "%Y %b %d").date()
