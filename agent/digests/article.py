"""A page reduced to what is needed to tell what it reports, and whether that was reported before."""

import hashlib
import re
from datetime import date

from pydantic import BaseModel

from agent.document import Page
from agent.passage import MAX_QUOTE
from agent.text import canonical_address, overlap, sentence_spans, shortened, terms

KEPT_CHARACTERS = 6000
LONGEST_TITLE = 300
LEAD_SENTENCES = 3
OPENING_SENTENCES = 5

_NOT_NEWS = re.compile(
    r"editor['’]s note|version of this (?:story|article)|sign up|subscribe|newsletter|your inbox|click or tap"
    r"|(?:story|article) (?:has been|was) (?:updated|corrected)|privacy (?:policy|notice)|cookies|all rights reserved"
    r"|you agree to|your registration|corrections?(?: and |/| & )clarifications"
    r"|^(?:(?-i:By [A-Z]\w+ [A-Z])|photo:|image:|produced by)"
    r"|(?:opinions|views) expressed|this is a recap|this page recaps",
    re.IGNORECASE,
)
_DATELINE = re.compile(
    r"(?:[A-Z(][\w.()'’-]*,? ){1,7}[—–-]{1,2} |(?:[A-Z][\w.]*,? ){0,4}\([A-Z][\w ]{1,15}\) (?=[A-Z])"
)
_PUBLISHER = re.compile(r" [|｜] .*| [-–—] (?:[A-Z][\w.]*+ ?){1,3}$")
_EXPLAINS = re.compile(
    r"[?？]|(?:^|: )(?:how|why|what|when|where|who|here['’]s)\b|\bto know\b|\bexplain(?:ed|er)\b"
    r"|(?:^|: )(?:analysis|opinion|timeline)\b|\b(?:analysis|takeaways)(?::|$)",
    re.IGNORECASE,
)
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？][\"”’')」]*$")


class Article(BaseModel):
    url: str
    addresses: list[str]
    """Every address it is known by, in canonical form."""
    title: str
    published: date | None = None
    sentences: list[str]
    """Its opening prose. Each is an unbroken span of the page."""

    @property
    def lead(self) -> str:
        return " ".join(self._from_first_relevant[:LEAD_SENTENCES])[:700]

    @property
    def opening(self) -> list[str]:
        """The sentences in which its news is looked for."""
        return self._from_first_relevant[:OPENING_SENTENCES]

    @property
    def _from_first_relevant(self) -> list[str]:
        """From the first sentence that matches the title: captions, credits and anecdotes often come before."""
        wanted = set(terms(self.title))
        relevant = (n for n, text in enumerate(self.sentences[:15]) if overlap(wanted, set(terms(text))) >= 0.2)
        return self.sentences[next(relevant, 0) :]

    @property
    def gist(self) -> str:
        return f"{self.title}. {self.lead}"

    @property
    def explains(self) -> bool:
        """Its headline asks or answers a question, where a report's says what happened."""
        return bool(_EXPLAINS.search(self.title))

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    def key_sentence(self, topic: str = "") -> str:
        """The early sentence that shares most words with the title and topic."""
        wanted = set(terms(f"{self.title} {topic}"))
        early = list(enumerate(self.opening))
        return max(early, key=lambda pair: overlap(wanted, set(terms(pair[1]))) - 0.08 * pair[0])[1]


def address_key(url: str) -> str:
    """A feed's entries may be sections of one page, so a fragment counts."""
    fragment = url.partition("#")[2].partition(":~:")[0]
    return canonical_address(url) + (f"#{fragment}" if fragment[:1] not in ("", "/", "!") else "")


def article_of(page: Page) -> Article | None:
    """None for a page without words."""
    text = page.text[: 3 * KEPT_CHARACTERS]
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    title = page.title.strip()
    body = [line for line in lines if line != title and not _NOT_NEWS.search(line[:300])]
    prose = [line for line in body if len(line) > 25 and _ENDS_A_SENTENCE.search(line)]
    # Release notes and short feed entries have no full sentences.
    kept = "\n".join(prose or body or lines)
    sentences = [_quotable(kept[start:end]) for start, end in sentence_spans(kept) if start < KEPT_CHARACTERS]
    if not any(sentences):
        return None
    # Some sites name their front page as the canonical address of every page.
    canonical = page.canonical_url if page.canonical_url and page.canonical_url.strip("/").count("/") > 2 else None
    addresses = [address_key(url) for url in (page.url, page.final_url, canonical) if url]
    return Article(
        url=page.url,
        addresses=list(dict.fromkeys(addresses)),
        title=_PUBLISHER.sub("", shortened(page.title, LONGEST_TITLE)) or sentences[0][:100],
        published=page.published,
        sentences=[sentence for sentence in sentences if sentence],
    )


def _quotable(sentence: str) -> str:
    if dateline := _DATELINE.match(sentence):
        sentence = sentence[dateline.end() :]
    if len(sentence) > MAX_QUOTE:
        cut = sentence[:MAX_QUOTE]
        sentence = cut.rpartition(" ")[0] if " " in cut[MAX_QUOTE // 2 :] else cut
    return sentence.strip()


def fingerprint(sentence: str) -> str:
    """Equal for the same words. It is stored, so it must not depend on a stemmer or a list of stop words."""
    return hashlib.blake2s(" ".join(re.findall(r"\w+", sentence.casefold())).encode(), digest_size=5).hexdigest()
