"""PubMed: abstracts of medical research."""

import re
from datetime import date

from agent.reading.formats.xml_prose import Element, inline_text
from agent.reading.formats.xml_tree import parse as parse_xml
from agent.sources import Hit, Query
from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, cue, topic_queries
from agent.sources.source import SourceError
from agent.text import parse_date
from agent.text.messages import translatable

PMID = re.compile(r"(?:pmid:?\s*|pubmed\.ncbi\.nlm\.nih\.gov/|^(?=\d{5,9}$))(\d{1,9})", re.IGNORECASE)
NAMED = cue(
    r"pubmed|(?:clinical trials|randomi[sz]ed (?:controlled )?trials|meta-analys[ei]s) (?:of|on|for|about|says?)"
)
STUDIES = cue(r"(?:studies|papers|research|evidence|literature) (?:on|about|for|that|says?|shows?)|论文|研究表明")
MEDICAL = cue(
    r"patients?|diseases?|cancers?|diabetes|vaccines?|therap(?:y|ies)|treatments?|drugs?|symptoms?|clinical|dementia|"
    r"depression|obesity|blood|heart|sleep|diets?|supplements?|infections?|mortality|syndrome|alzheimer|"
    r"[a-z]{1,30}(?:mab|tide|statin|itis|formin)|疾病|治疗|患者|癌症?"
)
CUES = cue(f"{NAMED.pattern}|{STUDIES.pattern}|studies|papers|articles|shows?|关于")
CAVEATS = {"Retracted Publication": "retracted", "Preprint": "preprint"}

DATES = ("ArticleDate", "Journal/JournalIssue/PubDate", "DateRevised", "ContributionDate", "Book/PubDate")


class PubMed(PrimarySource):
    name, title = "pubmed", "PubMed"
    address = "https://eutils.ncbi.nlm.nih.gov"
    rates = (Rate(3, 1),)
    usage = "a few English medical terms, or a PMID, for abstracts of medical studies"

    def sites(self) -> list[str]:
        return ["pubmed.ncbi.nlm.nih.gov"]

    def route(self, question: str) -> list[str]:
        if pmids := PMID.findall(question):
            return [" ".join(f"PMID {pmid}" for pmid in dict.fromkeys(pmids))]
        wanted = NAMED.search(question) or (STUDIES.search(question) and MEDICAL.search(question))
        return topic_queries(question, CUES) if wanted else []

    async def find(self, query: Query) -> list[Hit]:
        ids = PMID.findall(query.text) or await self._search(query)
        if not ids:
            return []
        params = {"db": "pubmed", "tool": "footnote", "retmode": "xml", "id": ",".join(ids)}
        hits = self.parse((await self.request("/entrez/eutils/efetch.fcgi", params)).body)
        places = {pmid: place for place, pmid in enumerate(ids)}
        return sorted(hits, key=lambda hit: places.get(hit.url.split("/")[-2], len(ids)))

    async def _search(self, query: Query) -> list[str]:
        params = {
            "db": "pubmed",
            "tool": "footnote",
            "term": query.text,
            "retmax": str(query.most or 6),
            "sort": "relevance",
        }
        if query.since or query.today < self.context.now().date():
            first = query.since or date(1800, 1, 1)
            params |= {"datetype": "edat", "mindate": f"{first:%Y/%m/%d}", "maxdate": f"{query.today:%Y/%m/%d}"}
        return parse_ids((await self.request("/entrez/eutils/esearch.fcgi", params)).body)

    def parse(self, body: bytes) -> list[Hit]:
        records = parse_xml(body).findall("*/*")
        return [self._record_hit(record) for record in records if record.tag in ("MedlineCitation", "BookDocument")]

    def _record_hit(self, record: Element) -> Hit:
        """A journal's article, a book, or a chapter of one, such as an entry of GeneReviews."""
        work = next(record.iterfind("Article"), record)
        title = _text(work.find("ArticleTitle")) or _text(work.find("Book/BookTitle"))
        abstract = [_text(part) for part in work.findall("Abstract/AbstractText")]
        people = work.findall("AuthorList/Author") or work.findall("Book/AuthorList[@Type='authors']/Author")
        authors = [
            _text(author.find("CollectiveName")) or f"{author.findtext('ForeName', '')} {author.findtext('LastName')}"
            for author in people
        ]
        caveats = [CAVEATS[kind.text] for kind in work.iter("PublicationType") if kind.text in CAVEATS]
        return self.hit(
            f"https://pubmed.ncbi.nlm.nih.gov/{record.findtext('PMID')}/",
            title,
            [title, *abstract],
            "article",
            authors=[author.strip() for author in authors],
            published=next(filter(None, (_day(work.find(path)) for path in DATES)), None),
            labels=[*caveats, translatable("abstract only") if abstract else translatable("title only")],
        )


def parse_ids(body: bytes) -> list[str]:
    result = parse_xml(body)
    if result.find("IdList") is None:
        raise SourceError("unsupported", f"PubMed refused the query: {result.findtext('ERROR', 'no reason')[:100]}")
    return [_text(each) for each in result.findall("IdList/Id")]


def _text(element: Element | None) -> str:
    return "" if element is None else inline_text(element)


def _day(element: Element | None) -> date | None:
    """Only a whole date: an issue's "Spring 1990" names no day."""
    if element is None:
        return None
    year, month, day = (element.findtext(part, "") for part in ("Year", "Month", "Day"))
    return parse_date(f"{year}-{month}-{day}" if month.isdigit() else f"{day} {month} {year}")
