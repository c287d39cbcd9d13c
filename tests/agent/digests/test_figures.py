"""Finding a figure on a page, and finding it again once the page is edited."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from agent.digests.figures.choosing import Sought, choose_on
from agent.digests.figures.following import follow, keys_of, product_of
from agent.digests.figures.memory import MOST_READINGS, Reading, Track, chart_of
from agent.digests.figures.sightings import sightings_on
from bot.watches.parsing.conditions import split_condition
from tests.agent.digests.pages.reading import card, markup, paragraphs, read, table

TODAY = date(2025, 6, 2)
NOW = datetime(2025, 6, 2, 9, tzinfo=UTC)


def plans(pro="$24 a month", name="Pro"):
    cards = [("Basic", "$9 a month"), (name, pro), ("Pro Plus", "$48 a month")]
    return "<div>" + "".join(card(*one, "Email support", "5 seats") for one in cards if one[0]) + "</div>"


def prices(*rows):
    return table("Year|Sodium cell price ($/kWh)|LFP cell price ($/kWh)", "2023|112|95", "2024|87|61", *rows)


def look(words, body, name="page.html"):
    condition = split_condition(f"tell me if {words}")[0]
    page = read(markup(body) if name == "page.html" else body, name)
    sought = Sought(condition.figure, condition, TODAY)
    sightings = sightings_on(page, sought.words, TODAY)
    return sought, sightings, choose_on(page, sightings, sought)


LIMITS = table("Feature|Basic|Pro", "API requests / min|60|1,000", "Storage|5 GB|200 GB")
FUEL = paragraphs("At our stations petrol costs €1.79 per litre and diesel costs €1.65 per litre this week.")


@pytest.mark.parametrize(
    ("words", "body", "values"),
    [
        ("the Pro price falls below $20", plans(), [24]),
        ("the price falls below $5", plans() + paragraphs("Acme AI costs $3 per chat on any plan."), [9, 24, 48]),
        ("the Pro price falls below $20", plans("<s>$30</s> $24 a month"), [24]),
        ("the Pro price falls below $20", plans("Was $30, now $24 a month"), [24]),
        ("pro's monthly price drops", plans("$24 billed yearly, or $30 billed monthly"), [30]),
        ("the Pro price falls below €20", plans(), []),
        ("the Enterprise price changes", plans(), []),
        ("the pro api limit changes", plans() + LIMITS, [1000]),
        ("Pro exceeds 500 gb", plans() + LIMITS, [200]),
        ("the sodium cell price falls below $60/kWh", prices("2030|30|40"), [87]),
        ("the 2023 LFP price changes", prices(), [95]),
        ("the sodium cell price falls below $60/MWh", prices(), []),
        ("diesel falls below 1.50 euros", FUEL, [Decimal("1.65")]),
        ("the price falls below 1000 €", paragraphs("Preis: 1.299 €"), [1299]),
        ("the rate rises above 1.100", paragraphs("The rate for a euro is 1.085 USD today."), [Decimal("1.085")]),
        ("it hits 50k signatures", paragraphs("Our goal is 75,000 signatures.", "It has 48,210 signatures."), [48210]),
    ],
)
def test_the_figure_that_is_meant_is_chosen_or_none(words, body, values):
    assert [one.measure.value for one in look(words, body)[2]] == values


@pytest.mark.parametrize(
    ("words", "said", "is_met"),
    [("310m", "Level: 312 m", False), ("1.100 EUR", "Level: 1.050 €", True), ("$1.100", "Level: $1.08", True)],
)
def test_the_figure_tells_how_a_threshold_was_meant(words, said, is_met):
    sought, _, (one,) = look(f"the level falls below {words}", paragraphs(said))
    assert sought.condition.beside(one.measure).is_met(one.measure.value, one.measure.value) == is_met


def test_a_figure_in_data():
    data = '{"bitcoin": {"usd": 98000, "eur": 90000}, "ethereum": {"usd": 3100, "eur": 2900}}'
    assert [one.measure.value for one in look("bitcoin goes above $100k", data, "rates.json")[2]] == [98000]


@pytest.mark.parametrize(
    ("words", "before", "after", "value"),
    [
        ("the Pro price changes", plans(), plans("<s>$24</s> $19 a month"), 19),
        ("the Pro price changes", plans(), table("Plan|Price", "Basic|$9 a month", "Pro|$26 a month"), 26),
        ("the Pro price changes", plans(), plans(name=""), None),
        ("the Pro price changes", plans(), plans(name="Max"), None),
        ("the Pro price changes", plans(), plans("<s>$24 a month</s> Ask us"), None),
        ("the Pro price changes", plans(), plans("€22 a month"), None),
        ("the Pro price changes", plans(), plans("CA$32 a month"), None),
        ("the Pro price changes", plans(), plans("$240 a year"), None),
        ("the Pro price falls", plans("$24 billed yearly, or $30 billed monthly"), plans("$30 billed monthly"), None),
        ("the sodium cell price changes", prices(), prices("2025|70|54"), 70),
        ("the sodium cell price changes", prices(), prices("2025|n/a|54"), None),
        ("diesel falls", FUEL, FUEL.replace("1.65", "1.59").replace("this week", "since Monday"), Decimal("1.59")),
        ("the Pro price falls", table("Plan|Price", "Pro|$20 – $90"), table("Plan|Price", "Pro|up to $90"), None),
        ("diesel falls", FUEL, FUEL.replace("costs €1.65 per litre", "is sold out"), None),
    ],
)
def test_a_figure_is_followed_or_lost_but_never_replaced(words, before, after, value):
    sought, sightings, (one, *_) = look(words, before)
    reading = Reading(at=NOW, value=one.measure.value, written="", url="")
    track = Track(name="", place=one.place, product=product_of(one), named_by=sought.held_by(one), history=[reading])
    track = Track.model_validate_json(track.model_dump_json())
    found = follow(track, look(words, after)[1], set(keys_of(sightings)), sought)
    assert (found and found.measure.value) == value


def test_a_full_history_keeps_its_changes():
    track = Track(name="Pro", place=look("the Pro price changes", plans())[2][0].place)
    for number in range(MOST_READINGS + 5):
        track.add(Reading(at=NOW.replace(day=2 + (number > 2)), value=24 if number > 2 else 30, written="", url=""))
    assert len(track.history) == MOST_READINGS and [one.value for one in track.changes] == [30, 24]
    assert [(point.x, point.y) for point in chart_of([track]).series[0].points] == [
        ("2025-06-02", 30),
        ("2025-06-03", 24),
    ]
