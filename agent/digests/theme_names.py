"""Names a theme without a model: the short phrase, of its authors' own, that best says what all of them said."""

import re

from agent.evidence.finder import EvidenceFinder
from agent.text import UNSPACED_CHARACTER, one_line, shortened, terms

LONGEST_NAME = 70
EASY_WORDS = 6
PER_EXTRA_WORD, DEPENDENT = 0.02, 0.1
"""What a phrase loses, as a cosine, for each word beyond those, and for being unable to stand alone."""

_JOINING = "and|but|so|und|aber|denn|et|mais|donc|y|pero"
_DEPENDING = (
    "if|unless|although|because|since|once|when|whenever|while|which|until|even|than"
    "|dass|weil|wenn|obwohl|ob|si|quand|parce que|depuis|porque|cuando|aunque|如果|虽然"
)
# "And" also joins two nouns, so it ends a clause only after a comma or before a pronoun.
_CLAUSE_END = re.compile(
    rf"[,;:.!?…]+(?:\s|$)|[，；：。！？、()（）]|\s[-–—]\s|—"
    rf"|\s(?=(?:but|aber|mais|pero|and (?:I|we|it|they)|{_DEPENDING})\s)"
)
_JOINS = re.compile(rf"(?:{_JOINING})\s", re.IGNORECASE)
_DEPENDS = re.compile(rf"^(?:{_DEPENDING})(?![a-zäöü])|(?:ので|から|けど|[てでが])$", re.IGNORECASE)


async def name_of(finder: EvidenceFinder, examples: list[str], product: str) -> str:
    phrases = list(dict.fromkeys(phrase for example in examples for phrase in _phrases(example, product)))
    vectors = await finder.embed([without_name(text, product) for text in [*examples, *phrases]])
    cosines = (vectors[len(examples) :] @ vectors[: len(examples)].T).tolist()

    def fit(phrase: str, row: list[float]) -> float:
        # Its own sentence would favour a phrase for being long.
        others = [cosine for example, cosine in zip(examples, row, strict=True) if phrase not in one_line(example)]
        cost = PER_EXTRA_WORD * max(0, _words_in(phrase) - EASY_WORDS) + DEPENDENT * bool(_DEPENDS.search(phrase))
        return sum(others or row) / len(others or row) - cost

    name = shortened(max(zip(phrases, cosines, strict=True), key=lambda pair: fit(*pair))[0], LONGEST_NAME)
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def without_name(text: str, product: str) -> str:
    """Every opinion names the product, which would make them all alike."""
    name = "|".join(rf"(?<![a-z]){re.escape(word)}(?![a-z])" for word in product.split())
    return re.sub(name, "", text, flags=re.IGNORECASE)


def _phrases(sentence: str, product: str) -> list[str]:
    """Whole clauses only: a cut within one may lose a "not", or leave no sense."""
    sentence = one_line(sentence)
    clauses = [clause.strip() for clause in _CLAUSE_END.split(sentence)]
    clauses = [clause[joins.end() :] if (joins := _JOINS.match(clause)) else clause for clause in clauses]
    said = [c for c in clauses if _words_in(c) >= 3 and len(set(terms(without_name(c, product)))) >= 2]
    return said if not all(map(_DEPENDS.search, said)) else [sentence.rstrip(".。 ") or sentence]


def _words_in(text: str) -> float:
    """Where there are no spaces, words are counted by their usual length."""
    spaced, characters = UNSPACED_CHARACTER.subn(" ", text)
    return len(spaced.split()) + characters / 1.6
