"""A source cut into what it states one by one: sentences, lines and cells. These are set against a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from agent.audit.claim import Claim
from agent.document import Page
from agent.evidence.cutting import cut_for_reading, passage_at
from agent.evidence.long_pages import best_parts
from agent.evidence.wording import current, named_on, plain_wording, tick_in_words
from agent.passage import MAX_QUOTE, Passage
from agent.research.checks.figures import under_header
from agent.text import ends_sentence, language_of, line_spans, normalized, rarities, terms

ABOVE, BESIDE, IN_TITLE = 0.9, 0.4, 0.6
"""What a claim's word counts for in a statement's heading, in its neighbours and in its page's title."""
OF_PLACE = 0.4
"""What a word of the claim's own heading counts for."""
SHORT_LINE = 40
LEAST_GAIN = 0.06


@dataclass(eq=False)
class Statement:
    passage: Passage
    """What to quote for it: a cell's row, or a short line with the next."""
    words: str
    """As a sentence, in NFKC form."""
    page: Page
    heading: str = ""
    beside: list["Statement"] = field(default_factory=list)

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.words))

    @property
    def in_context(self) -> str:
        """A line such as "$27" means nothing without its heading."""
        is_bare = self.passage.rows or len(self.words) < SHORT_LINE or not ends_sentence(self.words)
        words = self.words if self.passage.rows else current(self.passage.text).replace("\n", " ")
        return f"{self.heading}: {words.rstrip('.')}." if is_bare and self.heading else words


def statements_on(page: Page, claims: Sequence[Claim]) -> list[Statement]:
    """Of a very long page, only the parts that have the claims' words. It blocks."""
    language, found = language_of(page.text[:5000]), {}
    for start, end in sorted(best_parts(page.text, [word for claim in claims for word in terms(claim.text)])):
        for passage in cut_for_reading(page, max(0, start), end):
            found[passage.start] = statements_of(passage, page, language)
    statements = [one for start in sorted(found) for one in found[start]]
    for n, one in enumerate(statements):
        near = [] if one.passage.rows else [*statements[max(0, n - 1) : n], *statements[n + 1 : n + 2]]
        one.beside = [other for other in near if other.passage.heading == one.passage.heading]
    offer = page.declared.offer
    if offer and offer.price and offer.basis != "guessed":  # A shop's page says what it costs only by its layout.
        price = passage_at(page, offer.start, offer.start + len(offer.price))
        statements.append(Statement(price, normalized("NFKC", f"{offer.product} costs {offer.price}."), page))
    return statements


def _heading(passage: Passage) -> str:
    return ", ".join(passage.heading.split(" › ")[-2:])


def statements_of(passage: Passage, page: Page, language: str) -> list[Statement]:
    return [*(_cells(passage, page) if passage.rows else _sentences(passage, page, language))]


def _cells(passage: Passage, page: Page) -> Iterator[Statement]:
    for row in passage.rows:
        heading, name = ", ".join(filter(None, [_heading(passage), row.band])), current(row.name).rstrip(":：")
        cells = [cell._replace(value=current(cell.value)) for cell in row.cells if current(cell.value)]
        if not name or not all(cell.column for cell in cells) or not cells:
            yield Statement(passage, normalized("NFKC", plain_wording(passage)), page, heading)
            continue
        for cell in cells:
            # The unit of a column, a row or the whole table goes to the figure, where claims have it.
            named = f"{name}, {cell.column} {row.unit}".strip()
            value = under_header(named, cell.value).removeprefix(f"{named}: ")
            words = tick_in_words(name, cell.column, value) or f"{name}, {cell.column}: {value}"
            yield Statement(passage, normalized("NFKC", words), page, heading)


def _sentences(passage: Passage, page: Page, language: str) -> Iterator[Statement]:
    text, offset = passage.text, 0
    spans: list[tuple[int, int]] = []
    for line in text.split("\n"):
        spans += line_spans(line, language, offset)
        offset += len(line) + 1
    for n, (start, end) in enumerate(spans):
        words = normalized("NFKC", current(text[start:end]))
        is_short = end - start < SHORT_LINE / 2 and not ends_sentence(words) and n + 1 < len(spans)
        if is_short and (text[spans[n + 1][0]].islower() or text[spans[n + 1][0]] == "/"):
            end = min(spans[n + 1][1], start + MAX_QUOTE)  # "$27" and "a month"
        quoted = passage.model_copy(update={"text": text[start:end], "start": passage.start + start})
        yield from [Statement(quoted, words, page, _heading(passage))] * bool(words)


class Matches:
    """How much of one claim's words each statement has. Rare words count most, and figures not at all."""

    def __init__(self, claim: Claim, statements: Sequence[Statement]) -> None:
        self.statements = statements
        own = {word for word in terms(claim.text) if not word[0].isdigit()}
        placed = {word for word in terms(" ".join(claim.place[-2:])) if not word[0].isdigit()} - own
        headings = {heading: set(terms(heading)) for heading in {one.heading for one in statements}}
        pages = {one.page.url: one.page for one in statements}
        self._titles = {url: set(terms(about(page))) for url, page in pages.items()}
        self._headings = headings
        held = [one.terms | headings[one.heading] for one in statements]
        on_page = set().union(*held, *self._titles.values())
        rare = rarities(own | placed, held)
        # A word that the page lacks may be a synonym, so it counts for no more than a fairly rare one.
        usual = sorted(rare[word] for word in own & on_page)[len(own & on_page) // 2] if own & on_page else 1
        self._own = {word: rare[word] if word in on_page else usual for word in own}
        self._all = self._own | {word: OF_PLACE * rare[word] for word in placed & on_page}
        self.of = {one: self._share(self._all, [one]) for one in statements}
        self.best = sorted(statements, key=lambda one: -self.of[one])

    def covered_by(self, chosen: Sequence[Statement], words: str = "") -> float:
        """The share of the claim's words that they have between them, or of these of its words."""
        weights = {word: self._own[word] for word in terms(words) if word in self._own} if words else self._own
        return self._share(weights, chosen, whole=True)

    def covering(self, chosen: list[Statement], most: int) -> list[Statement]:
        """The chosen ones, and then whichever adds most."""
        chosen = list(dict.fromkeys(chosen))
        while len(chosen) < most:
            had = self.covered_by(chosen)
            near = {other for one in chosen for other in one.beside}
            gains = {one: self.covered_by([*chosen, one]) - had for one in [*self.best[:40], *near]}
            best = max(gains, key=lambda one: gains[one] * (1.5 if one in near else 1) + self.of[one] / 20)
            if gains[best] < LEAST_GAIN:
                break
            chosen.append(best)
        return chosen

    def _share(self, weights: dict[str, float], chosen: Sequence[Statement], whole: bool = False) -> float:
        def found(word: str, one: Statement) -> float:
            if word in one.terms:
                return 1
            if word in self._headings[one.heading]:
                return 1 if whole else ABOVE
            if word in self._titles[one.page.url]:
                return 1 if whole else IN_TITLE
            return 0 if whole else BESIDE * any(word in other.terms for other in one.beside)

        total = sum(weight * max((found(word, one) for one in chosen), default=0) for word, weight in weights.items())
        return total / (sum(weights.values()) or 1)


def about(page: Page) -> str:
    """What a page says of itself outside its text."""
    return " ".join([page.title, named_on(page.url), *page.authors, page.declared.journal])
