import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading.errors import ReadError
from standins.text_files import parts, read

PLANS = ["Team | price=1.10", "Pro | price=1e3"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[{"price": 1.10, "name": "Team"}, {"name": "Pro", "price": 1e3}]', PLANS),
        ('{"price": 1.10, "name": "Team"}\n\n{"name": "Pro", "price": 1e3}\n', PLANS),
        ('```json\n[{"price": 1.10, "name": "Team"}, {"name": "Pro", "price": 1e3}]\n```', PLANS),
        ('// plans\n[{"price": 1.10, "name": "Team",}, /* new */ {"name": "Pro", "price": 1e3},]', PLANS),
        (
            '{"b": {"c": true, "d": [1, 2]}, "a": "caf\\u00e9", "e": null}',
            ["a | café", "b.c | true", "b.d | 1, 2", "e | null"],
        ),
        ('{"a": 1, "a": 2}', ["a | 1, 2"]),
        ('[["Fish", "Tons"], ["Crab", 96]]', ["Crab | Tons=96"]),
        ('["crab", "cod"]', ["- crab", "- cod"]),
        ('[{"x": 1, "y": 2}, {"x": 3}]', [" | x=1 | y=2", " | x=3 | y="]),
        (
            '{"ports": [{"name": "Emden", "size": {"m": 4}, "piers": [{"id": 7, "fee": 9}]}], "year": 2024}',
            ["year | 2024", "# ports", "Emden | size.m=4", "## ports › Emden › piers", "7 | fee=9"],
        ),
    ],
)
def test_parts(text, expected):
    assert parts(read(text, "a.json")) == expected


@pytest.mark.parametrize(
    ("records", "names"),
    [
        ([{"id": 1, "city": "Ulm", "name": "Ann"}, {"id": 2, "city": "Bonn", "name": "Bo"}], ["Ann", "Bo"]),
        (
            [{"cost": "$4", "status": "up", "unit": "API"}, {"cost": "$5", "status": "down", "unit": "Web"}],
            ["API", "Web"],
        ),
        ([{"id": 7, "status": "up"}, {"id": 8, "status": "down"}], ["7", "8"]),
        (
            [{"name": "Pro", "term": "month", "fee": 4}, {"name": "Pro", "term": "year", "fee": 40}],
            ["Pro, month", "Pro, year"],
        ),
        ([{"day": "2024-03-05", "boats": 4}, {"day": "2024-03-06", "boats": 9}], ["2024-03-05", "2024-03-06"]),
    ],
)
def test_records_are_named_by_what_they_are_about(records, names):
    page = read(json.dumps(records), "a.json")
    assert [row.name for row in page.tables[0].rows(page.text)] == names


KEYS = st.sampled_from(["name", "id", "a", "b", "a.b", "status"])
PLAIN = st.sampled_from(["Ulm", "Bonn", "", 1, 2, True, None])
VALUES = st.recursive(PLAIN, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=12)


@given(VALUES)
def test_the_order_of_keys_changes_nothing(value):
    assert read(json.dumps([value]), "a.json") == read(json.dumps([value], sort_keys=True), "a.json")


@given(st.lists(st.dictionaries(KEYS, PLAIN), max_size=5))
def test_the_order_of_records_changes_no_name(records):
    one, other = (sorted(parts(read(json.dumps(each), "a.json"))) for each in (records, records[::-1]))
    assert one == other


def test_records_with_nothing_in_common_make_no_vast_table():
    assert parts(read(json.dumps([{f"k{n}": n} for n in range(500)]), "a.json"))[-1] == "500.k499 | 499"


def test_damage_is_named_and_loses_no_text():
    page = read('{"name": "Team"}\n{"name": "Pro"}\n{"name": "Ma', "a.jsonl")
    assert (parts(page), len(page.labels)) == (["Team", "Pro", '{"name": "Ma'], 1)
    page = read('{"name": "Team", "pri', "a.json")
    assert (page.text, page.labels) == ('{"name": "Team", "pri', ["not valid JSON, so read as plain text"])


@pytest.mark.parametrize("depth", [600, 100_000])
def test_deep_nesting_is_read_or_refused(depth):
    try:
        assert read('{"a": [' * depth + '"end"' + "]}" * depth, "a.json").text.endswith("end")
    except ReadError as error:
        assert "nested too deeply" in str(error)
