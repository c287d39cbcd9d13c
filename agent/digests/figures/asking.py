"""With a model: it says which figure is meant. It gives only numbers from a list, so every value is the page's own."""

from pydantic import BaseModel

from agent.digests.figures.choosing import Sought
from agent.digests.figures.sightings import Sighting
from agent.digests.figures.wording import promise_of
from agent.llm.chat import Chat
from agent.llm.metering import Meter
from agent.llm.prompts import render
from agent.llm.structured import ask_for
from agent.text import shortened

MOST_SHOWN, MOST_OF_ONE_PAGE = 120, 30


class Choice(BaseModel):
    figures: list[int]


async def ask_which(
    chat: Chat, meter: Meter, sightings: list[Sighting], sought: Sought, known: str = ""
) -> list[Sighting]:
    """All from one page. `known` describes a figure that is to be found again. Raises ModelError."""
    by_page: dict[str, list[Sighting]] = {}
    for one in sorted(sightings, key=lambda one: -sought.score(one)):
        by_page.setdefault(one.page.url, []).append(one)
    most = MOST_SHOWN if len(by_page) == 1 else MOST_OF_ONE_PAGE
    shown = [one for own in by_page.values() for one in sorted(own[:most], key=lambda one: one.span)][: 2 * MOST_SHOWN]
    pages = [
        (own[0].page, [(number, _line(one)) for number, one in enumerate(shown, 1) if one.page.url == url])
        for url, own in by_page.items()
    ]
    prompt = render(
        "agent.digests",
        "figure",
        words=sought.words,
        condition=promise_of(sought.condition),
        today=sought.today,
        known=known,
        pages=[(page, lines) for page, lines in pages if lines],
    )
    numbers = dict.fromkeys((await ask_for(Choice, prompt, chat, meter)).figures)
    chosen = [shown[number - 1] for number in numbers if 0 < number <= len(shown)]
    return [one for one in chosen if one.page is chosen[0].page]


def _line(one: Sighting) -> str:
    place = one.place
    where = " > ".join(dict.fromkeys([*place.under, *place.names]))
    marks = [f"newest: {one.period}"] * (place.kind == "latest") + ["the page's product"] * bool(one.offer)
    return f"{one.measure.text} ({'; '.join(filter(None, [where, *marks])) or 'text'}) in: {shortened(one.quote, 240)}"
