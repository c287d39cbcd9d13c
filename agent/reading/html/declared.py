"""What a page declares about itself for machines: its product and offer, its DOI and journal, its last change."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from agent.document import Declared
from agent.reading.html.index import ElementIndex
from agent.reading.html.structured import StructuredData, Thing, as_list, types_of
from agent.reading.html.tree import short_text
from agent.text import one_line, publication_date, shortened
from agent.text.addresses import DOI
from agent.text.money import price_value

_PRODUCT = re.compile(r"Product|Book|Vehicle|Car$|Application|Game", re.IGNORECASE)
_FIGURE = re.compile(r"\d(?:[\d.,]| (?=\d{3})){0,20}")
_MOST_OFFERS = 200


@dataclass
class DeclaredOffer:
    product: str
    prices: list[Decimal]
    """Likeliest first. There are several where it has variants, or the page disagrees with itself."""
    currency: str
    availability: str


def declared_offer(index: ElementIndex, data: StructuredData) -> DeclaredOffer:
    products = [thing for thing in data.things if any(map(_PRODUCT.search, types_of(thing)))]
    # Many products are a catalogue, with no one price.
    products = products if len({str(thing.get("name")) for thing in products}) <= 2 else []
    offers = [offer for product in products for offer in _offers(product)][:_MOST_OFFERS]
    marked = index.where("itemprop", "price", "lowPrice") if "Offer" in str(data.types) else []
    marked = marked if len(marked) <= 4 or "ItemList" not in data.types else []
    stated = [offer.get("price") or offer.get("lowPrice") for offer in offers]
    stated += [data.first("product:sale_price:amount"), data.first("product:price:amount", "og:price:amount")]
    stated += [x.get("content") or short_text(x, 40) for x in marked[:2]]
    currencies = [offer.get("priceCurrency") for offer in offers]
    currencies.append(data.first("product:price:currency", "og:price:currency", "pricecurrency"))
    states = [offer.get("availability") for offer in offers] + [data.first("product:availability", "og:availability")]
    states += [x.get("href") or x.get("content") for x in index.where("itemprop", "availability")[:1] if marked]
    return DeclaredOffer(
        product=_first([product.get("name") for product in products]),
        prices=list(dict.fromkeys(filter(None, map(_price, stated)))),
        currency=_first(currencies).upper()[:3],
        availability=re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _first(states).rpartition("/")[2]).lower(),
    )


def declared_details(data: StructuredData) -> Declared:
    articles = data.articles()
    names = [data.first("citation_doi", "prism.doi", "bepress_citation_doi"), *data.meta.get("dc.identifier", [])]
    names += [str(thing.get(key)) for thing in articles for key in ("identifier", "sameAs", "@id")]
    doi = next(filter(None, map(DOI.search, names)), None)
    parts = [part for thing in articles if doi for part in as_list(thing.get("isPartOf")) if isinstance(part, dict)]
    changes = [data.first("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")]
    changes += [str(thing.get("dateModified")) for thing in articles]
    return Declared(
        doi=doi[0].rstrip(".,;'}]") if doi else "",
        journal=_first(
            [data.first("citation_journal_title", "prism.publicationname"), *(p.get("name") for p in parts)]
        ),
        modified=next(filter(None, map(publication_date, changes)), None),
    )


def _offers(holder: Thing, depth: int = 0) -> Iterator[Thing]:
    for key in ("offers", "priceSpecification", "hasVariant") if depth < 3 else ():
        for part in as_list(holder.get(key)):
            if isinstance(part, dict) and not re.search("Strikethrough|ListPrice", str(part.get("priceType"))):
                yield part
                yield from _offers(part, depth + 1)


def _price(stated: object) -> Decimal | None:
    text = str(stated)
    if re.fullmatch(r"[0-9]{1,12}\.(?:[0-9]{1,2}|[0-9]{4,20})", text):
        return round(Decimal(text), 2)
    return price_value(figure[0].rstrip(".,")) if stated and (figure := _FIGURE.search(text)) else None


def _first(values: list[object]) -> str:
    return next(
        (shortened(one_line(html.unescape(value)), 200) for value in values if value and isinstance(value, str)), ""
    )
