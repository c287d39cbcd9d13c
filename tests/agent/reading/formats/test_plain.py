import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading.formats.plain import read_text
from standins.text_files import parts, read

PROSE = "The gates of the new barrier close against a storm surge in eleven minutes."
ROWS = ["Team | Seats=10 | Price=", "Pro Max | Seats= | Price=40"]


def text_parts(text, name="a.txt"):
    return parts(read_text(text, f"http://files.example/{name}"))


@pytest.mark.parametrize(
    ("written", "heading"),
    [
        ("Gates\n=====\n", "Gates"),
        ("-------\n Gates\n-------\n\n", "Gates"),
        ("THE GATES\n", "THE GATES"),
        ("The gates\n\n", "The gates"),
        ("The gates\n", "The gates"),
        ("2. The gates\n\n", "2. The gates"),
        ("2.1  The gates\n", "2.1 The gates"),
        ("1. Definitions.\n\n", "1. Definitions."),
        ("Section 3: Fees\n\n", "Section 3: Fees"),
        ("2024-03-05 - Version 1.2\n", "2024-03-05 - Version 1.2"),
        ("# Gates\n", "Gates"),
    ],
)
def test_headings(written, heading):
    assert text_parts(f"{PROSE}\n\n{written}{PROSE}") == [PROSE, f"# {heading}", PROSE]


@pytest.mark.parametrize("line", ["It shut.", "Owner: Ilse Varga", "Fee €40", "12 Harbour Road", "As follows:"])
def test_short_lines_that_are_no_headings(line):
    assert text_parts(f"{PROSE}\n\n{line}\n\n{PROSE}\n\nIlse Varga") == [PROSE, line, PROSE, "Ilse Varga"]


def test_headings_have_levels_and_the_first_is_the_title():
    page = read(f"Guide\n=====\n\n1. Gates\n\n1.1 Closing\n\n{PROSE}\n\n2. Fees\n\n{PROSE}", "a.txt")
    assert parts(page) == ["# Guide", "## 1. Gates", "### 1.1 Closing", PROSE, "## 2. Fees", PROSE]
    assert page.title == "Guide"


def test_lists_keep_their_numbers_and_depth():
    page = read("To start:\n4. Hold the button\n   Until it beeps\n   a) Twice\n5.\tLet go\n\n* [x] Tested", "a.txt")
    assert parts(page) == [
        "To start:",
        "- 4. Hold the button Until it beeps",
        "-- a) Twice",
        "- 5. Let go",
        "- ✓ Tested",
    ]
    assert [block.marker for block in page.blocks] == ["", "4.", "a)", "5.", ""]


def test_a_list_with_empty_lines_has_no_headings():
    assert text_parts(f"1. Fill it\n\n2. Heat it\n\n{PROSE}") == ["- 1. Fill it", "- 2. Heat it", PROSE]


@pytest.mark.parametrize(
    "text",
    [
        "The gates are new.  They close against a storm surge in eleven\nminutes.  The lock is old.  It stays.",
        "The harbour board has counted the boats that use the lock, and found\n12. That is more than last year.",
        "The  gates of the new barrier  close against a storm surge  in\n"
        "eleven minutes,  and the harbour  then stays  dry all night.",
    ],
)
def test_wrapped_prose_is_one_paragraph(text):
    assert text_parts(text) == [" ".join(text.split())]


@pytest.mark.parametrize(
    "table",
    [
        "Plan\tSeats\tPrice\nTeam\t10\t\nPro Max\t\t40",
        "Plan\tSeats\tPrice\n\nTeam\t10\t\n\nPro Max\t\t40",
        "Plan      Seats   Price\n\nTeam      10\n\nPro Max           40",
        "Plan\tSeats\tPrice\nTeam\t10\nPro Max\t\t40",
        "Plan      Seats   Price\nTeam         10\nPro Max              40",
        "Plan      Seats   Price\n-----------------------\nTeam      10\nPro Max           40",
        "Plan      Seats       Price\nTeam            10\nPro Max                     40",
        "======= ===== =====\nPlan    Seats Price\n======= ===== =====\n"
        "Team       10\nPro Max          40\n======= ===== =====",
        "| Plan | Seats | Price |\n|---|---|---|\n| Team | 10 | |\n| Pro Max | | 40 |",
        " Plan | Seats | Price\n------+-------+------\n Team | 10 |\n Pro Max | | 40",
        "┌──┬──┬──┐\n│Plan│Seats│Price│\n├──┼──┼──┤\n│Team│10│ │\n│Pro Max│ │40│\n└──┴──┴──┘",
        "+--+--+--+\n|Plan|Seats|Price|\n+==+==+==+\n|Team|10| |\n+--+--+--+\n|Pro| |40|\n|Max| | |\n+--+--+--+",
    ],
)
def test_tables_keep_their_gaps(table):
    assert text_parts(f"{PROSE}\n{table}\n\n{PROSE}") == [PROSE, *ROWS, PROSE]


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("Plan\t\tSeats\nEnterprise\t10", ["Enterprise | Seats=10"]),
        (
            "港口      泊位  费用\n上海港口        40\n宁波      12    9",
            ["上海港口 | 泊位= | 费用=40", "宁波 | 泊位=12 | 费用=9"],
        ),
        ("Plan\tSeats\nTeam\t10\n\nBerth\tFee\nNorth\t40", ["Team | Seats=10", "North | Fee=40"]),
        ("Owner:    Ilse Varga\nBudget:   48,000", ["Owner: | Ilse Varga", "Budget: | 48,000"]),
    ],
)
def test_other_alignments(table, rows):
    assert text_parts(table) == rows


def test_a_quotation_is_joined_without_its_marks():
    text = "> The boat will need a new mast before the\n> season begins."
    assert text_parts(text) == [text.replace("\n>", "")]


def test_a_log_keeps_its_lines():
    lines = [f"2026-03-01 10:00:0{n},120  INFO   gate {n} closed by the watch" for n in range(4)]
    assert parts(read("\n".join(lines), "out")) == [" ".join(line.split()) for line in lines]


def test_restructured_text():
    page = read(
        "=====\nGates\n=====\n\n:Author: Ines Varga\n\n.. _use:\n\nUse\n---\n\nCall ``shut`` as `the log "
        "<https://a.example/log>`_ says::\n\n    shut(4)\n\n#. One\n#. Two\n\n.. note:: It is **slow**.\n\n"
        ".. code-block:: python\n   :linenos:\n\n   if a:\n       b()\n",
        "a.rst",
    )
    assert parts(page) == [
        *("# Gates", "Author | Ines Varga", "## Use", "Call shut as the log says:", "` shut(4)"),
        *("- 1. One", "- 2. Two", "Note: It is slow.", "` if a:\n    b()"),
    ]
    assert (page.authors, page.links) == (["Ines Varga"], ["https://a.example/log"])


def test_asciidoc():
    page = read(
        "= Gates\n:revdate: 2024-03-05\n\n== Use\n\nSee *the* https://a.example/log[log].\n\n. One\n.. Inner\n. Two\n\n"
        '[source,sh]\n----\nshut 4\n----\n\n[cols="1,1",options="header"]\n|===\n|Plan\n|Seats\n\n|Team\n|10\n|===\n',
        "a.adoc",
    )
    assert parts(page)[2:] == [
        "## Use",
        "See the log.",
        "- 1. One",
        "-- 1. Inner",
        "- 2. Two",
        "` shut 4",
        "Team | Seats=10",
    ]
    assert (page.title, str(page.published)) == ("Gates", "2024-03-05")


PIECES = ["a", "B", "防", " ", "   ", "\t", "\n", "\n", "\n\n", "|", "---", "===", "1. ", "- ", "# ", ".", ": "]


@given(st.lists(st.sampled_from(PIECES), max_size=50).map("".join), st.sampled_from(["a.txt", "a.rst"]))
def test_no_letter_is_lost(text, name):
    assert sorted(filter(str.isalpha, read_text(text, name).text)) == sorted(filter(str.isalpha, text))
