"""Splits material into claims that can be checked one by one."""

import re

from agent.document import Page
from agent.intent.local import is_pleasantry
from agent.text import canonical_address, mentions, names, overlap, shingles, split_sentences, terms, without_addresses

MAX_CLAIMS = 8
LONGEST_CLAIM = 300
"""For a claim that a person types on its own. One found in a text is kept whole, or half would get the verdict."""
LONGEST_SUBJECT = 80
COPY_TERMS, COPY_SHARE = 20, 0.7
"""A page is a copy if it has this share of the material's wording. Shorter material recurs by chance."""
MATERIAL_COMPARED, PAGE_COMPARED = 20_000, 200_000
"""Only this many characters of each are compared."""

_PREAMBLE = re.compile(
    r"^(?:[-*•>]+\s+|\d+[.)]\s+|(?:is (?:this|it) true|fact[- ]?check)(?: that)?(?:[:?\s]|[-–—] )+"
    r"|(?:fyi|btw|psa|also|and|but|apparently|reportedly)\b[:,!\s]+|(?:heads up|breaking|wow)[:,!]+\s*"
    r"|(?:i |(?=heard ))(?:just )?(?:heard|read|saw|think|believe)(?: that)?\s+)+",
    re.IGNORECASE,
)
_ASKED_CLAIM = re.compile(
    r"^(?:did you know|is it (?:true|correct|right|the case))(?: that)? (.+?)(?<!\?)\?+$", re.IGNORECASE
)
_ASKING_WORDS = frozenset(["true", "false", "verify", "check", "confirm", "claim", "legit"])
_TAG_QUESTION = re.compile(r"[,;] (?:is (?:that|this|it) \w+|right|true)\?+$", re.IGNORECASE)
_NO_CLAIM = re.compile(r"(?:i (?:feel|love|hate|hope|wish)|let['’]s|we should|please|check this|see(?= |$))\b", re.I)
_CLAUSE_BREAK = re.compile(r"[;；]\s*|,? (?:and|but) (?=(?:it|its|they|their|he|she) )|, (?:and|but) (?=[A-Z]\w+ \w+ )")
_PRONOUN = re.compile(
    r"(?:(it|they|he|she)|its|their|his|her)\b(?! (?:is (?:true|said|possible|legal|illegal)|takes|took|seems))",
    re.IGNORECASE,
)


def split_claims(text: str, most: int | None = MAX_CLAIMS) -> list[str]:
    claims: list[str] = []
    subject, naming = "", ""
    for line in text.splitlines():
        for sentence in split_sentences(without_addresses(line)):
            for clause in _CLAUSE_BREAK.split(_PREAMBLE.sub("", _without_asking(sentence))):
                clause = clause.strip(' "“”')
                pronoun = _PRONOUN.match(clause) if subject else None
                if pronoun and len(_parties(naming)) > 1:
                    # A guess at who is meant would check what nobody said, so the pronoun keeps its context.
                    clause = f"{naming.rstrip('.')}. {clause[0].upper()}{clause[1:]}"
                elif pronoun:
                    clause = subject + ("" if pronoun[1] else "'s") + clause[pronoun.end() :]
                if _is_checkable(clause):
                    if not pronoun and (named := [name for name in names(clause) if len(name) <= LONGEST_SUBJECT]):
                        subject, naming = named[0], clause[:LONGEST_CLAIM]
                    claims.append(clause)
    return list(dict.fromkeys(claims))[:most]


def repeats_material(page: Page, material: Page) -> bool:
    if material.url and _addresses(page) & _addresses(material):
        return True
    own = shingles(material.text[:MATERIAL_COMPARED])
    return len(own) >= COPY_TERMS and overlap(own, shingles(page.text[:PAGE_COMPARED])) >= COPY_SHARE


def _parties(clause: str) -> list[str]:
    """Its names, but for those of places, days and sums."""
    named = (name for name in names(clause) if name[0].isalpha())
    return [name for name in named if not any(mentions(clause, f"{word} {name}") for word in ("in", "on", "at"))]


def _without_asking(sentence: str) -> str:
    """Without the words that ask for the check: "True or false: …", "…, is that so?"."""
    lead, colon, rest = sentence.partition(": ")
    words = lead.lower().split()
    if colon and len(words) <= 6 and _ASKING_WORDS.intersection(words):
        sentence = rest
    return _ASKED_CLAIM.sub(r"\1.", _TAG_QUESTION.sub(".", sentence))


def _is_checkable(clause: str) -> bool:
    is_statement = not clause.endswith(("?", "？", ":")) and not _NO_CLAIM.match(clause) and not is_pleasantry(clause)
    return is_statement and len(terms(clause)) >= (2 if len(clause.split()) > 2 else 3)


def _addresses(page: Page) -> set[str]:
    return {canonical_address(url) for url in (page.url, page.final_url, page.canonical_url) if url}
