import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.numbers import find_values
from agent.text.value_matching import unmatched_values


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("It has 24.5k stars", "该项目有2.45万颗星"),
        ("Revenue was $63.1 billion [2]", "全年营收631亿美元"),
        ("It cost 1,234.5 euros", "Es kostete 1.234,5 Euro"),
        ("It has 1,200,000 users", "elle compte 1 200 000 utilisateurs"),
        ("Tesla delivered 1.31 million cars", "deliveries reached 1,313,851"),
        ("About 33,000 workers struck", "32,800 machinists walked out"),
        ("More than 500 died", "the toll stands at 523"),
        ("It grew 5.7%", "growth of 5.7 percent"),
        ("Sales rose 30%", "销量增长百分之三十"),
        ("There were 24 judges", "Twenty-four judges sat"),
        ("Four hikes are expected", "预计加息四次"),
        ("It raised $5 million", "it raised $5-7 million"),
        ("It opened on 3 March 2021", "于2021年3月3日开通"),
        ("It opened on March 3, 2021", "Opened: 2021-03-03"),
        ("It opened in March 2021", "am 3. März 2021 eröffnet"),
        ("It opened in 2021", "It opened on Sept. 3, 2021"),
        ("It opened on 3 March 2021", "In 2021 it was finished, and it opened on March 3"),
        ("Python 3.11 is needed", "requires Python 3.11.2"),
        ("The fee is 120", "Pro\t120\t450"),
        ("It is one of the first", "It came early"),
        ("It costs ２０ dollars", "$20.00 a month"),
        ("Shares fell 3%", "Change: -3%"),
    ],
)
def test_a_value_is_found_however_it_is_written(claim, quote):
    assert unmatched_values(claim, [quote]) == []


@pytest.mark.parametrize(
    ("claim", "quote", "missing"),
    [
        ("It has 25k stars", "该项目有2.45万颗星星，不到3万", []),
        ("It has 26k stars", "该项目有2.45万颗星", ["26k"]),
        ("It raised $5 billion", "it raised $5 million", ["$5 billion"]),
        ("It has 2 million users", "it has 2.4 million users", ["2 million"]),
        ("It has 500 staff", "it has 523 staff", ["500"]),
        ("It grew 12%", "it has 12 shops", ["12%"]),
        ("Seven people died", "Six people died", ["Seven"]),
        ("It opened on 4 March 2021", "It opened on 3 March 2021, with 4 lanes", ["4 March 2021"]),
        ("It opened on 3 March 2022", "It opened on 3 March 2021", ["3 March 2022"]),
        ("Use version 3.11.4", "Use version 3.11.2", ["3.11.4"]),
        ("Use version 3.10", "Use version 3.1", ["3.10"]),
        ("It was -5 degrees", "It was 5 degrees", ["-5"]),
        ("It weighs 1.5 kg", "It weighs 15 kg", ["1.5"]),
        ("It weighs 1,500 kg", "It weighs 1.5 kg", ["1,500"]),
    ],
)
def test_a_value_that_no_quote_holds_is_named(claim, quote, missing):
    assert unmatched_values(claim, [quote]) == missing


def test_values_may_come_from_different_quotes():
    assert unmatched_values("It rose from 10 to 14", ["It was 10", "It is now 14"]) == []


@given(st.text(alphabet="0123456789.,-%$ kmMay万亿十二年月日/to", max_size=40) | st.text(max_size=60))
def test_any_text_holds_its_own_values(text):
    assert unmatched_values(text, [text]) == []


FIGURES = (
    "5|5.0|5%|about 5%|4.9|over 40|42|about 1,200|1.200|1,234|1.2k|-5|3.1.4|v3.1|3.1|3 May|May 2021|03/05/2021|2022"
)
VALUES = st.lists(st.sampled_from(FIGURES.split("|")), max_size=8).map(" or ".join)


@given(VALUES, VALUES)
def test_a_value_is_missing_exactly_when_none_of_the_quotes_values_holds_it(claim, quote):
    (days, numbers), (held_days, held) = find_values(claim), find_values(quote)
    held += [number for day in held_days if day.year for number in find_values(str(day.year))[1]]
    years = {int(number.meanings[0]) for number in held if number.meanings}
    missing = {day.text for day in days if not any(day.is_matched_by(other, years) for other in held_days)}
    missing |= {number.text for number in numbers if not any(map(number.is_matched_by, held))}
    assert set(unmatched_values(claim, [quote])) == missing
