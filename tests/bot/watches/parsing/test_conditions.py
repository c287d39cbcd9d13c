from decimal import Decimal

import pytest

from bot.watches.errors import WatchError
from bot.watches.parsing.commands import parse
from bot.watches.parsing.conditions import split_condition

URL = "https://a.example/if?when=<5"


@pytest.mark.parametrize(
    ("words", "figure", "test", "value", "dimension"),
    [
        ("tell me if the price falls below $60", "the price", "below", "60", ["$"]),
        ("lmk if price <1.299,00 €", "price", "below", "1299", ["EUR"]),
        ("and ping me when it goes above 100k", "", "above", "100000", []),
        ("alert if Pro drops under twenty euros a month", "Pro", "below", "20", ["EUR", "duration-month"]),
        ("notify us once it reaches 60 usd/kwh", "", "reaches", "60", ["USD", "energy-kilowatt-hour"]),
        ("tell me if it hits £1,200 or less", "", "at most", "1200", ["GBP"]),
        ("tell me if it falls to 50 bucks", "", "at most", "50", ["$"]),
        ("tell me if the rate rises over 4.5%", "the rate", "above", "4.5", ["%"]),
        ("tell me if it changes by more than 10%", "", "changes", "10", ["%"]),
        ("tell me if it drops 10 percent", "", "falls", "10", ["%"]),
        ("only if storage exceeds 500 gb on Team", "storage on Team", "above", "500", ["digital-gigabyte"]),
        ("tell me if they raise their prices", "the prices", "rises", None, []),
        ("for price changes", "price", "changes", None, []),
        ("below $60", "", "below", "60", ["$"]),
    ],
)
@pytest.mark.parametrize("order", ["watch {url} every Friday at 8 {words}", "watch {url}, {words}, every Friday at 8"])
def test_a_condition_is_read_beside_a_schedule(order, words, figure, test, value, dimension):
    command = parse(order.format(url=URL.replace("<", ""), words=words))
    condition = command.subject.condition
    assert (condition.figure, condition.test, condition.value) == (figure, test, value and Decimal(value))
    assert list(filter(None, condition.dimension)) == dimension
    assert (command.subject.topic, str(command.spec("UTC").schedule)) == ("", "every Friday at 8:00 (UTC)")


@pytest.mark.parametrize(
    ("words", "topic", "is_figure"),
    [
        ("the sodium-ion cell price and alert me if it falls below $60/kWh", "the sodium-ion cell price", True),
        ("Helpwave's price daily, tell me if it changes", "Helpwave's price", True),
        ("ping me when bitcoin goes above 100k", "bitcoin", True),
        ("tell me when helpwave changes its price", "helpwave's price", True),
        ("EU AI Act daily, tell me if it changes", "EU AI Act", False),
        ("EU AI Act daily and tell me if there's anything new", "EU AI Act", False),
        ("flights under $500 daily", "flights under $500", False),
        ("climate change daily", "climate change", False),
    ],
)
def test_only_a_figure_gets_a_condition(words, topic, is_figure):
    subject = parse(f"watch {words}").subject
    assert (subject.topic, subject.condition is not None) == (topic, is_figure)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("the price falls below", "no value"),
        ("the price drops a lot", "no value"),
        ("it is below 5 or above 9", "one condition"),
        ("it doesn't fall below 5", "should happen"),
        ("it changes by 0%", "greater than zero"),
        ("it's back in stock", "when a figure changes"),
        ("its CEO changes", "which figure"),
    ],
)
def test_a_condition_that_cannot_be_read_never_becomes_a_topic(words, cause):
    with pytest.raises(WatchError, match=cause):
        parse(f"watch Helpwave daily, tell me if {words}")


def test_a_sentence_without_a_condition_is_left_whole():
    assert split_condition("let me know when Figma ships dev mode") == (None, "let me know when Figma ships dev mode")
