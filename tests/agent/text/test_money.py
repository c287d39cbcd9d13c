from decimal import Decimal

import pytest

from agent.text import unmatched_values
from agent.text.money import find_amounts


@pytest.mark.parametrize(
    ("text", "written", "value"),
    [
        ("now US$1,299.50 each", "US$1,299.50", "1299.50"),
        ("1.299,50 € inkl. MwSt.", "1.299,50 €", "1299.50"),
        ("1 148 zł /szt.", "1 148 zł", "1148"),
        ("Rs. 1,29,999", "Rs. 1,29,999", "129999"),
        ("特價2320元", "2320元", "2320"),
        ("CHF 1'250.–", "CHF 1'250.–", "1250"),
        ("$0.002 a call", "$0.002", "0.002"),
    ],
)
def test_amounts_are_read_as_shops_write_them(text, written, value):
    [amount] = find_amounts(text)
    assert (text[amount.start : amount.end], amount.value) == (written, Decimal(value))


def test_figures_without_a_currency_are_no_amounts():
    assert not find_amounts("12 krill, 5 European cities and model EURO5")


def test_a_raised_digit_is_no_part_of_its_figure():
    assert not unmatched_values("$410 and 30,000, or 3×10^4", ["$410² for 3×10⁴"])
    assert unmatched_values("$4102 and 104", ["$410² for 3×10⁴"]) == ["$4102", "104"]
