"""samples/stored-by-0003.json is what the first release stored of the samples, by benchmarks/page_watches_stored.py."""

import json

import pytest

from agent.digests.pages.look import look_at
from agent.digests.pages.snapshot import Snapshot
from agent.document import Page
from tests.agent.digests.pages.reading import SAMPLES, card, in_words, read

STORED = {
    url.rpartition("/")[2]: Snapshot(**stored)
    for url, stored in json.loads((SAMPLES / "stored-by-0003.json").read_text()).items()
}


def first_check(name, old="", new=""):
    data = next(SAMPLES.rglob(name)).read_bytes()
    assert old.encode() in data
    page = read(data.replace(old.encode(), new.encode(), 1), name)
    return in_words(look_at(page, STORED[name]).changes, page)


@pytest.mark.parametrize("name", STORED)
def test_an_unchanged_page_gives_no_alert(name):
    assert first_check(name) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("pricing.html", "$10", "$20", ["Starter: $10 to $20 per month"]),
        ("pricing.html", "<td>1</td>", "<td>5</td>", ["Limits › Sites, Starter: 1 to 5"]),
        ("pricing.html", "2 days ago", "3 days ago", []),
        ("pricing.html", "Shift swaps</li>", "Shift swaps</li><li>Payroll</li>", ["Starter: added “Payroll”"]),
        ("pricing.html", "<li>Single sign-on</li>", "", ["Team: removed “Single sign-on”"]),
        (
            "pricing.html",
            "<h2>Limits",
            card("Pro", "$50 per month", "Audit log") + "<h2>Limits",
            ["Added “Pro” ($50 per month; Audit log)"],
        ),
        (
            "pricing.html",
            "</table>",
            "<tr><td>Exports</td><td>2</td><td>9</td></tr></table>",
            ["Limits: new row “Exports” (Starter: 2; Team: 9)"],
        ),
        ("pricing.html", "<h2>Limits", "<h2>Quotas", ["“Limits” is now called “Quotas”"]),
        (
            "raised-cents.html",
            "34",
            "39",
            ["Rotaleaf Starter plan: “$34.50” is now “$39.50” in “The Rotaleaf Team plan costs $39.50 per month.”"],
        ),
        ("struck-price.html", "$35", "$39", ["“$35” is now “$39” in “The Rotaleaf Team plan costs $39 per month.”"]),
        (
            "list-numbers.html",
            "ten seconds",
            "five seconds",
            ["Was “Hold the steam button for ten seconds.”, now “Hold the steam button for five seconds.”"],
        ),
        ("notes.md", "| $12 |", "| $18 |", ["Skerry, Adult: $12 to $18"]),
        (
            "notes.md",
            "22:30",
            "22:45",
            ["“22:30” is now “22:45” in “The night ferry leaves at 22:45, see the timetable.”"],
        ),
        ("plans.json", '"price": 12', '"price": 40', ["plans › Starter, price: 12 to 40"]),
        ("plans.json", '"name": "Team", "price": 40', '"price": 40, "name": "Team"', []),
        ("list.json", "]", ', {"name": "File", "price": 4}]', ["New row “File” (price: 4)"]),
        ("plans.xml", "<price>12", "<price>15", ["plan › Starter, price: 12 to 15"]),
        ("plans.xml", "<seats>3", "<seats>12", ["plan › Starter, seats: 3 to 12"]),
        ("decimal_commas.csv", "3,50", "3,80", ["Car, Toll, EUR: 3,50 to 3,80"]),
    ],
)
def test_a_real_change_is_told(name, old, new, expected):
    assert first_check(name, old, new) == expected


@pytest.mark.parametrize(
    ("name", "old", "new"), [("pdf-running-heads.pdf", "$85", "$80"), ("pdf-table-gaps.pdf", "57", "52")]
)
def test_a_figure_in_a_pdf(name, old, new):
    page = read((SAMPLES / "upgrade" / name).read_bytes(), name)
    stored = Snapshot(lines=[line.replace(old, new) for line in STORED[name].lines])
    (change,) = look_at(page, stored).changes
    assert new in change.old and old in change.new


def test_what_could_not_be_compared_is_said_and_the_next_check_is_exact():
    page = read((SAMPLES / "upgrade" / "accordion.html").read_bytes())
    look = look_at(page, STORED["accordion.html"])
    assert "could not be compared" in look.note and look.snapshot.page.text == page.text and not look.snapshot.lines


ROWS = [f"Part {number} costs $5" for number in range(3100)]


@pytest.mark.parametrize(
    ("stored", "lines", "expected"),
    [
        (ROWS[:3000], ["New range", ROWS[0], *ROWS[2:]], [("", "New range"), (ROWS[1], "")]),
        (ROWS[:3000], [*ROWS[:2999], f"{ROWS[2999]}0", *ROWS[3000:]], [(ROWS[2999], f"{ROWS[2999]}0")]),
        (ROWS[:1500], ROWS[:1700], []),
        (ROWS[:50], ROWS[:51], [("", ROWS[50])]),
    ],
    ids=["top", "last line edited", "blank lines counted", "short page that grew"],
)
def test_a_snapshot_of_a_page_s_start_does_not_announce_the_rest(stored, lines, expected):
    page = Page(url="http://a.example", text="\n".join(lines), kind="text")
    assert [(one.old, one.new) for one in look_at(page, Snapshot(lines=stored)).changes] == expected
