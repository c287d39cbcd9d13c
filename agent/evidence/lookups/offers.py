"""The price of the product that a shop's page is about."""

from agent.document import Page
from agent.evidence.lookups.lookup import AMBIGUOUS, FILLER, Lookup, lines_around, named_by

_LIKELIHOODS = {"shown and declared": 0.95, "shown": 0.4, "declared": 0.35, "guessed": AMBIGUOUS}


def offer_price(page: Page, asked: set[str]) -> list[Lookup]:
    """None if the question has more to it, such as shipping or another product."""
    offer = page.declared.offer
    if not offer or asked - FILLER - named_by(page, offer.product):
        return []
    start, end = lines_around(page.text, offer.start, offer.start + len(offer.price))
    statement = f"{page.title}: {offer.price}" if offer.basis != "declared" else page.text[start:end]
    return [Lookup(start, end, offer.price, statement, _LIKELIHOODS[offer.basis], is_offer=True)]
