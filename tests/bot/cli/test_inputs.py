import json
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.inputs import InputError, parse_date, parse_rows

QUESTION = "Où est le café? 谁创办了它?"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_batch_in_any_unicode_encoding(encoding):
    (row,) = parse_rows(f'{{"ID": 1.10, "Question": "{QUESTION}", "as_of": NaN,}},\r\n'.encode(encoding), "f")
    assert (row.id, row.text("question"), row.has("as_of")) == ("1.10", QUESTION, False)


@pytest.mark.parametrize(
    ("question", "encoding"), [("café", "cp1252"), ("谁创办了它", "gbk"), ("Кто", "cp1251"), ("誰", "iso2022_jp")]
)
def test_a_batch_in_another_encoding_is_refused(question, encoding):
    with pytest.raises(InputError, match=r"f is not in a Unicode encoding \(line 2\). Save it as UTF-8"):
        parse_rows(f'{{"question": "a"}}\n{{"question": "{question}"}}'.encode(encoding), "f")


@pytest.mark.parametrize(
    "line",
    ["[" * 5000, '{"question":' * 5000, '{"question": ' + "[" * 900 + "]" * 900 + "}", "9" * 5000, "[] []"],
    ids=range(5),
)
def test_a_bad_line_fails_alone(line):
    bad, good = parse_rows(f'{line}\n{{"question": "Why?"}}'.encode(), "f")
    with pytest.raises(InputError):
        bad.text("question")
    assert (bad.id, good.id, good.text("question")) == ("1", "2", "Why?")


@given(st.text().filter(str.strip), st.text('[]{}",:\\ 1a“\t'), st.booleans())
def test_a_good_line_survives_any_neighbour(question, junk, escaped):
    line = json.dumps({"question": question}, ensure_ascii=escaped)
    rows = parse_rows(f"{line}\n{junk}\n{line}".encode(), "f")
    assert rows[0].text("question") == rows[-1].text("question") == question.strip()


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04",
        " 2026/3/4",
        "4 March 2026",
        "Mar 4th, 2026",
        "4.3.2026",
        "2026年3月4日",
        "26年3月4日",
        "2026-03-04T23:00Z",
        "20260304",
    ],
)
def test_dates_as_people_spell_them(text):
    assert parse_date(text) == date(2026, 3, 4)


@pytest.mark.parametrize(
    "text", ["03/04/2026", "24-03-14", "14.03.24", "240314", "14-Mar-24", "March 2026", "soon", "2026-13-45"]
)
def test_unclear_dates_are_refused(text):
    with pytest.raises(InputError, match=text):
        parse_date(text)


SPELLINGS = ["%Y-%m-%d", "%y-%m-%d", "%d/%m/%y", "%m/%d/%y", "%d/%m/%Y", "%m/%d/%Y", "%y%m%d", "%d %b %y", "%b %d %Y"]


@given(st.dates(date(2000, 1, 1), date(2035, 1, 1)))
def test_a_date_is_never_read_as_another_day(day):
    assert parse_date(day.isoformat()) == day
    for spelling in SPELLINGS:
        with suppress(InputError):
            assert parse_date(day.strftime(spelling)) == day, spelling


@given(st.text("0129-/.:, TZ+年月日Marchpe"))
def test_any_text_is_a_date_or_is_named(text):
    try:
        assert isinstance(parse_date(text), date)
    except InputError as error:
        assert text[:80] in str(error)
