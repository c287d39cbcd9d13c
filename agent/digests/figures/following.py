"""Finds a figure again on its page. In doubt it is lost, since a neighbour's value would make a false alert."""

import re

from rapidfuzz import fuzz

from agent.digests.figures.choosing import Sought
from agent.digests.figures.memory import Track
from agent.digests.figures.sightings import Sighting, billing_in
from agent.evidence.lookups.lookup import FILLER, PRICE_WORDS
from agent.text import is_month_or_day, terms

SAME_SENTENCE, SAME_PRODUCT = 70, 80
"""How alike, out of 100, a reworded sentence and a renamed product must be."""


def keys_of(sightings: list[Sighting]) -> list[str]:
    """Of their places, and of their values, by which a shop's other products are known."""
    return sorted({key for one in sightings for key in (one.place.key, _value_key(one))})


def comparable(track: Track, sightings: list[Sighting]) -> list[Sighting]:
    return [one for one in sightings if one.measure.dimension.is_same(track.place.dimension)]


def follow(track: Track, sightings: list[Sighting], seen: set[str], sought: Sought) -> Sighting | None:
    """`seen` has the keys of the page's figures at the last check."""
    alike = comparable(track, sightings)
    offer = next((one for one in sightings if one.offer), None) if track.product else None
    if offer and fuzz.token_sort_ratio(product_of(offer), track.product) < SAME_PRODUCT:
        return None  # the address now shows something else
    if offer and "declared" in offer.offer and not _is_another(offer, track, seen):
        return offer if offer in alike else None
    if same := [one for one in alike if one.place.key == track.place.key]:
        number, count = track.place.twin
        return same[number] if len(same) == count else None
    if offer and offer in alike and offer.measure.value == track.history[-1].value:
        return offer
    if offer and offer in alike and offer.offer == track.basis == "shown" and seen.isdisjoint(keys_of([offer])):
        return offer
    moved = [one for one in alike if _has_moved_to(track, one, sought) and not _was_a_neighbour(one, track, seen)]
    new = [one for one in moved if one.place.key not in seen]
    return new[0] if len(new) == 1 and (len(moved) == 1 or new[0].place.under == track.place.under) else None


def product_of(one: Sighting) -> str:
    offer = one.page.declared.offer
    return (offer.product or one.page.title or one.page.url) if offer and one.offer else ""


def _is_another(offer: Sighting, track: Track, seen: set[str]) -> bool:
    """A shop declares its other products and sizes too, and one of those is left when the price is gone."""
    if offer.place.key == track.place.key or offer.measure.value == track.history[-1].value:
        return False
    return offer.offer == "declared" or _value_key(offer) in seen


def _was_a_neighbour(one: Sighting, track: Track, seen: set[str]) -> bool:
    """When a sentence or a cell loses one of its figures, the others' places change with it."""
    if "#" not in track.place.wording + one.place.wording:
        return False
    leads = [
        terms(wording.partition("§")[0].rpartition("#")[2])[-1:] for wording in (track.place.wording, one.place.wording)
    ]
    is_known = one.measure.value != track.history[-1].value and _value_key(one) in seen
    has_fewer = one.place.wording.count("#") < track.place.wording.count("#")
    return is_known or leads[0] != leads[1] or (has_fewer and not leads[0])


def _value_key(one: Sighting) -> str:
    return f"={one.measure.value.normalize():f}"


def _has_moved_to(track: Track, one: Sighting, sought: Sought) -> bool:
    was, now = track.place, one.place
    billings = {billing_in(" ".join([*was.names, was.wording])), billing_in(" ".join([*now.names, now.wording]))}
    if not set(track.named_by) <= sought.held_by(one) or billings == {"yearly", "monthly"}:
        return False
    if _own_names(was.names) != _own_names(now.names) or (was.kind == "latest") != (now.kind == "latest"):
        return False
    if was.kind != "text" or now.kind != "text":
        return bool(_own_names(was.names)) and "text" not in (was.kind, now.kind)
    is_identified = bool(was.names or _own_names((was.wording,)) or was.under == now.under)
    has_same_names = _capitalised(was.wording) == _capitalised(now.wording)
    return is_identified and has_same_names and fuzz.ratio(was.wording, now.wording) >= SAME_SENTENCE


def _own_names(names: tuple[str, ...]) -> set[str]:
    """A card "Pro" and a row "Pro plan" in a column "Price" are one place."""
    return set(terms(" ".join(names))) - FILLER - PRICE_WORDS


def _capitalised(wording: str) -> set[str]:
    return _own_names(tuple(word for word in re.findall(r"\b[A-Z]\w*", wording) if not is_month_or_day(word)))
