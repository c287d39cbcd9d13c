"""What a watch says of its condition and its figures."""

from typing import Literal

from agent.digests.figures.condition import Condition, Test
from agent.digests.figures.memory import Reading, Track
from agent.digests.figures.sightings import Sighting
from agent.text import shortened
from agent.text.messages import translatable, translate

LONGEST_NAME = 80

Told = Literal["figure", "alert"]

_BILLED = {"yearly": translatable("{plan}, billed yearly"), "monthly": translatable("{plan}, billed monthly")}
_ALREADY: dict[Test, str] = {
    "below": translatable("{figure}: {value}, which is already below {threshold}."),
    "above": translatable("{figure}: {value}, which is already above {threshold}."),
    "at most": translatable("{figure}: {value}, which is already {threshold} or less."),
    "at least": translatable("{figure}: {value}, which is already {threshold} or more."),
    "reaches": translatable("{figure}: {value}, so it has already reached {threshold}."),
}
_REACHED = translatable("{figure}: has reached {threshold}. It is now {value}, from {before} on {day}.")
_CROSSED: dict[Test, str] = {
    "below": translatable("{figure}: fell below {threshold}. It is now {value}, from {before} on {day}."),
    "above": translatable("{figure}: rose above {threshold}. It is now {value}, from {before} on {day}."),
    "at most": _REACHED,
    "at least": _REACHED,
    "reaches": _REACHED,
}
_PROMISES: dict[Test, str] = {
    "below": translatable("Alert if it falls below {value}."),
    "at most": translatable("Alert if it falls to {value} or less."),
    "above": translatable("Alert if it rises above {value}."),
    "at least": translatable("Alert if it rises to {value} or more."),
    "reaches": translatable("Alert if it reaches {value}."),
    "changes": translatable("Alert if it changes by {value} or more."),
    "falls": translatable("Alert if it falls by {value} or more."),
    "rises": translatable("Alert if it rises by {value} or more."),
}
_ANY_MOVE: dict[Test, str] = {
    "changes": translatable("Alert if it changes."),
    "falls": translatable("Alert if it falls."),
    "rises": translatable("Alert if it rises."),
}


def promise_of(condition: Condition) -> str:
    sentence = (_ANY_MOVE if condition.value is None else _PROMISES)[condition.test]
    return translate(sentence, value=condition.written)


def name_of(one: Sighting, words: str) -> str:
    """As its page names it. A sentence gives no name, so there the asker's words serve."""
    place, offer = one.place, one.page.declared.offer
    name = ", ".join(dict.fromkeys(name.rstrip(":：") for name in place.names))
    if one.offer and offer:
        name = offer.product or one.page.title
    elif place.kind == "card" and place.wording:
        name = translate(_BILLED[place.wording], plan=name)
    elif place.kind == "text" and name and (said := place.wording.replace("§", "…").replace("#", "…")) != "…":
        name = f"{name}, {said}"
    return shortened(name or words or one.page.title or one.page.url, LONGEST_NAME)


def first_look(name: str, now: Reading, condition: Condition, holds: bool) -> str:
    if holds:
        return translate(_ALREADY[condition.test], figure=name, value=now.written, threshold=condition.written)
    return translate("{figure}: {value}.", figure=name, value=now.written)


def alert(name: str, now: Reading, before: Reading, condition: Condition) -> str:
    facts = {"figure": name, "value": now.written, "before": before.written, "day": before.at.date()}
    if condition.is_threshold:
        return translate(_CROSSED[condition.test], threshold=condition.written, **facts)
    line = (
        translate("{figure}: rose to {value}, from {before} on {day}.", **facts)
        if now.value > before.value
        else translate("{figure}: fell to {value}, from {before} on {day}.", **facts)
    )
    return f"{line} ({(now.value - before.value) / abs(before.value):+.1%})" if before.value else line


def found_again(was: str, name: str, now: Reading) -> str:
    if name.startswith(was):
        return translate("{figure}: found again, at {value}.", figure=name, value=now.written)
    return translate("I now take {figure}, at {value}, for what was {was}.", figure=name, value=now.written, was=was)


def lost(track: Track, url: str) -> str:
    last = track.history[-1]
    return translate(
        "I can no longer find “{figure}” on {page}, so I cannot say that it is unchanged. It was {value} on {day}.",
        figure=track.name,
        page=url,
        value=last.written,
        day=last.at.date(),
    )


def not_found(words: str, condition: Condition, address: str, examples: list[Sighting]) -> str:
    sought = " ".join(filter(None, [words, condition.written and f"({condition.written})"])) or "?"
    if not address:
        return translate("My search found no present figure for “{words}”. A page's address would help.", words=sought)
    if not examples:
        return translate("I find no figure at all on {page}.", page=address)
    listed = "; ".join(
        f"“{shortened(one.near, LONGEST_NAME)}”" if _is_sentence(one) else f"{name_of(one, '')}: {one.measure.text}"
        for one in examples
    )
    return translate(
        "I find no figure for “{words}” on {page}. Its name, currency or unit may differ. The page has: {figures}.",
        words=sought,
        page=address,
        figures=listed,
    )


def _is_sentence(one: Sighting) -> bool:
    return one.place.kind == "text" and not one.offer and one.place.wording != "§"


def summary_of(tracks: list[Track], has_alert: bool) -> str:
    values = "; ".join(f"{track.name}: {track.history[-1].written}" for track in tracks if not track.is_lost)
    if has_alert:
        return translate("Alert. {values}.", values=values)
    return values and translate("No alert. {values}.", values=values)
