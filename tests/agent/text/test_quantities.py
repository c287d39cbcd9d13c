import pytest

from agent.text import quantities_in


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It weighs 640 g and costs €49.", [("640 g", "mass"), ("€49", "money")]),
        ("two kilograms in 14 Hours", [("two kilograms", "mass"), ("14 Hours", "duration")]),
        ("12 metres, 3 fathoms", [("12 metres", "length"), ("3 fathoms", "length")]),
        ("231 Wh/kg in 2024, up 9%", [("231 Wh/kg", "measure"), ("2024", "year"), ("9%", "percent")]),
        ("27 İnch", [("27", "count")]),
        ("5 in the 300 stores", [("5", "number"), ("300", "count")]),
        ("Die Lampe wiegt 640 Gramm und kostet 49 Euro.", [("640 Gramm", "mass"), ("49 Euro", "money")]),
        ("旅客2500万人次，保修三年，全长55公里", [("2500万人次", "count"), ("三年", "duration"), ("55公里", "length")]),
    ],
)
def test_a_figure_knows_what_it_measures(text, found):
    assert [(one.text, one.kind) for one in quantities_in(text)] == found


def test_a_unit_is_the_same_however_it_is_written():
    assert len({one.unit for one in quantities_in("1 kg, 2 kilograms, 1 Kilogram")}) == 1
