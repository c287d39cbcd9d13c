"""What a watch keeps of its figures: where each stands, and every value that it had."""

from datetime import date, datetime
from decimal import Decimal

from pydantic import BaseModel

from agent.digests.figures.condition import Condition
from agent.digests.figures.sightings import Place
from agent.report import Chart, Point, Series
from agent.text.messages import translate

MOST_READINGS = 1000
MOST_POINTS = 120


class Reading(BaseModel):
    at: datetime
    value: Decimal
    written: str
    url: str


class Track(BaseModel):
    """One figure."""

    name: str
    place: Place
    product: str = ""
    """If it is the price of the product that its page is about."""
    basis: str = ""
    """How that was known."""
    named_by: list[str] = []
    """The terms of the request that its place had. Wherever it moves, it must keep them."""
    as_of: date | None = None
    history: list[Reading] = []
    baseline: Reading | None = None
    """What a move is measured from."""
    holds: bool = False
    """It is past the threshold, and people have been told."""
    is_lost: bool = False

    def add(self, reading: Reading) -> None:
        """When it is full, a reading between two equal ones goes first, since it adds nothing."""
        self.history.append(reading)
        if len(self.history) > MOST_READINGS:
            values = [one.value for one in self.history]
            idle = (n for n in range(1, len(values) - 1) if values[n - 1] == values[n] == values[n + 1])
            del self.history[next(idle, 0)]

    @property
    def changes(self) -> list[Reading]:
        """The first reading, and each that differs from the one before."""
        return [now for n, now in enumerate(self.history) if not n or now.value != self.history[n - 1].value]


class FigureMemory(BaseModel):
    words: str = ""
    """What the tracks were chosen by."""
    condition: Condition | None = None
    """What their states are about."""
    url: str = ""
    is_data: bool = False
    """An API gave it, such as a share price, so the address is for people and is not read."""
    tracks: list[Track] = []
    seen: list[str] = []
    """The keys of all places on that page at the last check. None of the others can turn out to be a watched figure."""
    not_found: str = ""
    """Words for which no figure was found, and people have been told."""


def chart_of(tracks: list[Track]) -> Chart | None:
    """Each day's last value, or each check's while there are few days. None until there are two points."""
    tracks = [track for track in tracks if track.place.dimension.is_same(tracks[0].place.dimension)]
    days = {reading.at.date() for track in tracks for reading in track.history}
    checks = {reading.at for track in tracks for reading in track.history}
    form = "%Y-%m-%d %H:%M" if len(days) < 3 and len(checks) > len(days) else "%Y-%m-%d"
    labels = sorted({f"{at:{form}}" for at in checks})
    if len(labels) < 2:
        return None
    shown = set(labels[-MOST_POINTS:])
    series = [
        Series(name=track.name, points=[Point(x=x, y=float(y)) for x, y in values.items() if x in shown])
        for track in tracks
        for values in [{f"{reading.at:{form}}": reading.value for reading in track.history}]
    ]
    dimension = tracks[0].place.dimension
    return Chart(
        title=tracks[0].name if len(tracks) == 1 else translate("Watched figures"),
        unit=dimension.in_words,
        series=series if len(series) > 1 else [series[0].model_copy(update={"name": translate("Value")})],
        caveat=translate("(the last {count} points)", count=MOST_POINTS) if len(labels) > MOST_POINTS else "",
    )
