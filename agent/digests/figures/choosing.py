"""Which of the figures on some pages a request means, without a model. If its words fit none, none is chosen."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from rapidfuzz import fuzz

from agent.digests.figures.condition import Condition
from agent.digests.figures.sightings import Sighting, billing_in
from agent.document import Page
from agent.evidence.lookups.lookup import ASKS_PRICE, FILLER, PRICE_WORDS, named_by
from agent.text import domain_of, spells, terms, uncached_terms, without_addresses

_BILLING = frozenset(terms("monthly annual annually yearly billed billing"))
_VAGUE = FILLER | frozenset(terms("figure number amount count value level latest average total many s"))
_LOOSE = frozenset(terms("limit rate size"))
"""They help to find a figure, though pages often do without them."""
_FORECAST = re.compile(
    r"\b(?:will|would|could|may|might|expect\w*|forecast\w*|predict\w*|project(?:s|ed)|targets?|goals?|aims?)\b"
)
_PRIORS = {"card": 3.0, "latest": 2.5, "cell": 1.0, "text": 0.0}
_OFFER_PRIORS = {"shown and declared": 5.0, "shown": 4.0, "declared": 4.0, "guessed": 2.0, "": 0.0}


@dataclass
class Sought:
    words: str
    condition: Condition
    today: date

    @cached_property
    def is_price(self) -> bool:
        return bool(ASKS_PRICE.search(self.words) or self.condition.sought.currency)

    @cached_property
    def names(self) -> set[str]:
        """The terms that say which figure it is."""
        return set(terms(ASKS_PRICE.sub(" ", without_addresses(self.words)))) - _VAGUE - PRICE_WORDS - _BILLING

    def admits(self, one: Sighting) -> bool:
        """By its currency and unit, which no model may overrule."""
        wanted, found = self.condition.sought, one.measure.dimension
        if not any(found) and ASKS_PRICE.search(" ".join([*one.place.names, one.near]).replace("_", " ")):
            return wanted._replace(currency="").admits(found)  # data often names its currency elsewhere
        if wanted.per and not found.per and one.place.kind == "text":
            return False
        return wanted.admits(found) and (bool(found.currency) or not self.is_price)

    def held_by(self, one: Sighting) -> set[str]:
        """Those of its terms that the figure's own place has."""
        return self._held(
            " ".join([*one.place.names, *one.place.under, one.place.wording, one.period, one.measure.text])
        )

    def score(self, one: Sighting) -> float:
        place, value = one.place, one.measure.value
        own = " ".join([*place.names, one.near])
        score = max(_PRIORS[place.kind], _OFFER_PRIORS[one.offer] * (self.is_price or not self.names))
        # All on a page is about its maker, and about what its title names, whether a sentence repeats that or not.
        site, titled = _site(one.page), named_by(one.page) if place.kind == "text" else set()
        for held, weight in ((self._held(own), 3), (self.held_by(one), 1)):
            score += weight * sum(0.1 if name in titled else 1 for name in held - site)
        score += 1.0 * (self.is_price and bool(ASKS_PRICE.search(own)) and place.kind != "card")
        if self.names and place.kind != "text":  # "Pro" before "Pro Plus"
            is_named = [name for name in place.names if self._held(name)]
            score -= 0.2 * len(set(terms(" ".join(is_named))) - self.names - PRICE_WORDS - _BILLING)
        if billing := billing_in(self.words):
            score += 4 * (one.billing == billing) - 4 * (one.billing not in ("", billing))
        elif not one.is_first and not self.condition.is_any_change:
            score -= 0.5
        if self.condition.is_threshold and (typed := self.condition.beside(one.measure).value):
            threshold = abs(typed)
            score -= 2 * (not threshold / 20 <= abs(value) <= threshold * 20) * (not value or place.kind != "card")
        return score - 6 * one.measure.is_year - 0.5 * (not value)

    def _held(self, text: str) -> set[str]:
        have = set(terms(text.replace("_", " ")))
        return {
            name
            for name in self.names
            if name in have or spells(text, name) or any(_is_slip(name, word) for word in have)
        }


def _site(page: Page) -> set[str]:
    return set(terms(domain_of(page.url).partition(".")[0]))


def _is_slip(typed: str, word: str) -> bool:
    return len(typed) > 5 and typed.isalpha() and typed[0] == word[0] and fuzz.ratio(typed, word) >= 85


def choose_on(page: Page, sightings: list[Sighting], sought: Sought) -> list[Sighting]:
    """Several if the words fit several plans or cells alike, as "the price" does on a page of plans."""
    names = sought.names - named_by(page, page.declared.offer.product if page.declared.offer else "") - _LOOSE
    is_wanted = bool(_FORECAST.search(sought.words))
    present = [one for one in sightings if is_wanted or one.offer or not is_forecast(one, sought.today)]
    admitted = [(one, sought.held_by(one)) for one in present if sought.admits(one)]
    fitting = [one for one, held in admitted if names <= held]
    if not fitting:
        # A word that the page never uses is the asker's own for something, unless it is a name.
        proper = set(terms(" ".join(re.findall(r"(?<!^)\b[A-Z]\w+", sought.words))))
        names &= proper | set(uncached_terms(page.text))
        fitting = [one for one, held in admitted if names and names <= held]
    if not (sought.names or sought.is_price or any(sought.condition.sought)):
        fitting = [one for one in fitting if one.offer or one.place.kind in ("card", "latest")] or fitting
    elif sought.names and not sought.is_price:
        fitting = [one for one in fitting if one.offer or sought.held_by(one) or any(sought.condition.sought)]
    return _best(fitting, sought.score)


def choose_among(sightings: list[Sighting], sought: Sought, trust: dict[str, float]) -> list[Sighting]:
    """Of pages that a search found, each with how far it is to be trusted on this, from 0 to 1.

    The subject's own site comes first, and then what is recent and plainly named. A forecast is no figure.
    """
    by_page: dict[str, list[Sighting]] = {}
    for one in sightings:
        if sought.admits(one) and not is_forecast(one, sought.today) and _is_named(one, sought):
            by_page.setdefault(one.page.url, []).append(one)

    def worth(chosen: list[Sighting]) -> float:
        one = chosen[0]
        is_own = one.page.kind == "data" or bool(sought.names & _site(one.page))
        day = stated_on(one)
        age = min(3.0, (sought.today - day).days / 365) if day else 0.0 if is_own else 1.0
        prior = max(_PRIORS[one.place.kind], _OFFER_PRIORS[one.offer]) / 2
        share = len(sought.held_by(one)) / (len(sought.names) or 1)
        return 4 * is_own + prior + share + 3 * trust[one.page.url] - age

    return max((_best(found, sought.score) for found in by_page.values()), key=worth, default=[])


def stated_on(one: Sighting) -> date | None:
    """The day that it speaks of, as far as its page tells."""
    return min(filter(None, [one.as_of, one.page.published]), default=None)


def is_forecast(one: Sighting, today: date) -> bool:
    is_later = bool(one.as_of and one.as_of.year > today.year)
    return is_later or (one.place.kind == "text" and bool(_FORECAST.search(one.place.wording)))


def _is_named(one: Sighting, sought: Sought) -> bool:
    """A page's title can stand for a card's or a cell's subject. A sentence must name at least half of its own."""
    page, held, names = one.page, sought.held_by(one), sought.names - _LOOSE
    if not names <= held | named_by(page, page.declared.offer.product if page.declared.offer else ""):
        return False
    is_structured = one.offer or one.place.kind == "card" or names & _site(page)
    return bool(is_structured) or 2 * len(held & names) >= len(names)


def _best(fitting: list[Sighting], score: Callable[[Sighting], float]) -> list[Sighting]:
    scored = [(score(one), one) for one in fitting]
    top = max((points for points, _ in scored), default=0)
    best = [one for points, one in scored if points > top - 0.01]
    return best[:1] if best and best[0].place.kind == "text" and not best[0].place.names else best
