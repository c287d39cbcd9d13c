from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.dates import find_dates, is_month_or_day, parse_date, parse_typed_date, publication_date


@pytest.mark.parametrize(
    "text", ["2024-03-25T23:10:00-08:00", "Mar. 25th, 2024", "25 März 2024", "2024年3月25日", "25.03.2024", "3/25/2024"]
)
def test_date_spellings(text):
    assert str(publication_date(text)) == "2024-03-25"


@pytest.mark.parametrize("text", ["03/04/2024", "March 2024", "2024-02-30", "1970-01-01", "2099-01-01", "© 2024"])
def test_no_date_is_better_than_a_doubtful_one(text):
    assert publication_date(text) is None


@given(st.dates(date(1971, 1, 1), date(2025, 1, 1)), st.sampled_from(["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%d.%m.%Y"]))
def test_a_written_date_is_read_back(day, form):
    assert publication_date(f"Posted {day:{form}} by Ines") == day


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=5), max_size=30).map("".join)


@given(mixed("2026-", "02-30", "Mon, ", "9 Mar ", "99999999999999999999 ", "10:00 ", "+9999", "²"), st.dates())
def test_a_time_stamp_gives_a_day_or_none(noise, day):
    assert parse_date(f"{day.isoformat()}T{noise}") == day
    assert parse_date(noise) is None or isinstance(parse_date(noise), date)


@pytest.mark.parametrize(
    "text",
    [
        "25-Mar-2024",
        "march 25, 2024",
        "2024. 3. 25.",
        "2024년 3월 25일",
        "Tue,25 March 2024",
        "Posts: 12 Mar 25th, 2024",
        "2024-03/25",
    ],
)
def test_a_claim_a_page_and_a_service_read_a_date_alike(text):
    assert [mention.full_dates for mention in find_dates(text)[0]] == [[date(2024, 3, 25)]]
    assert publication_date(text) == parse_date(text) == date(2024, 3, 25)


@pytest.mark.parametrize(
    "text", ["2024 年 5 月 3 篇", "at 10:25 March 2024", "2 years ago 2019", "5 may differ", "5 set 2024"]
)
def test_a_number_beside_a_month_or_its_look_alike_is_no_day(text):
    assert not any(day for mention in find_dates(text)[0] for _, day in mention.meanings)


def test_only_a_publication_date_must_be_in_the_past():
    assert (parse_date("2999-01-01"), publication_date("2999-01-01"), parse_date(None)) == (
        date(2999, 1, 1),
        None,
        None,
    )


def test_months_and_weekdays_are_known_by_language():
    assert all(map(is_month_or_day, ["Mars", "okt", "января", "Tuesday"]))
    assert not any(is_month_or_day(word, "en") for word in ["Mars", "Sun", "Workday"])


@pytest.mark.parametrize(
    "text",
    [
        "2026 March 4",
        "2026 03 04",
        "4Mar2026",
        "Mar-04-2026",
        "4. 3. 2026",
        "04/Mar/2026",
        "4th of march 2026",
        "Wed Mar  4 10:00:00 2026",
        "Wed, 04 Mar 2026 10:00:00 GMT",
        "2026-03-04 10:00:00+02:00",
        "20260304T101010Z",
        "4 March 2026 at 3pm",
        "26年3月4日",
        "4 März 2026",
    ],
)
def test_typed_dates(text):
    assert parse_typed_date(text) == date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("03/04/2024", "could be 2024-03-04 or 2024-04-03"),
        ("24-03-14", "all four digits"),
        ("March 2026", "lacks a day"),
        ("30 February 2026", "is not a date"),
        ("before 2026-03-04", "is not a date"),
        ("2026-03-04 or 2026-03-05", "is not a date"),
    ],
)
def test_an_unclear_typed_date_gets_a_message_and_no_guess(text, message):
    with pytest.raises(ValueError, match=message):
        parse_typed_date(text)


@pytest.mark.parametrize("text", ["12/31/26", "12.31.2026", "Dec 31, 26", "31 Dezember 2026", "20261231t100000"])
def test_a_typed_date_that_only_one_order_fits_is_read(text):
    assert parse_typed_date(text) == date(2026, 12, 31)
