import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading.errors import ReadError
from agent.text import one_line
from standins.text_files import parts, read

ROWS = ["North | Length=12 | Fee=40", "South | Length=18 | Fee=65"]
TABLE = "Berth,Length,Fee\nNorth,12,40\nSouth,18,65\n"


@pytest.mark.parametrize(
    "text",
    [
        *(TABLE.replace(",", delimiter) for delimiter in (",", ";", "\t", "|", ", ", " ; ", ":", " ")),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", "\r\r\n"),
        TABLE.replace("\n", ",,\n"),
        f"```csv\n{TABLE}```\n",
        "Berth, Length, Fee\nNorth,12,40\nSouth,18,65\n",
        "# Berth,Length,Fee\nNorth,12,40\nSouth,18,65\n",
        "sep=^\n" + TABLE.replace(",", "^"),
        ",,,\n,Berth,Length,Fee\n,North,12,40\n,,,\n,South,18,65\n",
        "Berth,,Length,Fee\nNorth,,12,40\nSouth,,18,65\n",
        'Berth, Length, Fee\n"North" , "12", 40\n"South", 18, "65" \n',
        "Berth,Length,Fee\nNorth,12,40\n\nBerth,Length,Fee\nSouth,18,65\n",
        "Berth,Length,Fee\nNorth,12,40\nBerth,Length,Fee\nSouth,18,65\n",
        "Berth   Length   Fee\nNorth   12       40\nSouth   18       65\n",
    ],
)
def test_the_same_table_however_it_was_saved(text):
    assert parts(read(text, "fees.csv")) == ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Vehicle;Toll, EUR\nCar;3,50\nVan;5,20\n", ["Car | Toll, EUR=3,50", "Van | Toll, EUR=5,20"]),
        ("Car;3,50;1,5\nVan;5,20;2,5\n", ["Car | 3,50 | 1,5", "Van | 5,20 | 2,5"]),
        ("Toll\n3,50\n5,20\n", ["Toll", "3,50", "5,20"]),
        ("Plan,Tags\nTeam,a;b;c\nPro,d;e;f\n", ["Team | Tags=a;b;c", "Pro | Tags=d;e;f"]),
        ('Plan, Price\nTeam, "1,250"\nPro, "3,400"\n', ["Team | Price=1,250", "Pro | Price=3,400"]),
        ("Plan,Price\n'Team','1,250'\nPro,“3,400”\n", ["Team | Price=1,250", "Pro | Price=3,400"]),
        ('Plan,Code\nTeam,="007"\n', ["Team | Code=007"]),
        ('a,size\n"Monitor 27,199\nMouse,19\n', ['"Monitor 27 | size=199', "Mouse | size=19"]),
        ('a,size\n"Monitor,199\n"Mouse, red",19\n', ['"Monitor | size=199', "Mouse, red | size=19"]),
        ('a,size\n"Monitor,199\nMouse,19\nTV 30",9\n', ["Monitor | size=199", "Mouse | size=19", "TV 30 | size=9"]),
        ('a,size\n"A \\"big\\", red one",1\n"The 27" one",2\n', ['A "big", red one | size=1', 'The 27" one | size=2']),
        ('Name,Note\nAnn,"one\ntwo, three"\nBo,four\n', ["Ann | Note=one two, three", "Bo | Note=four"]),
        (
            "Plan,Seats,Fee\nFree\nTeam,10\nPro,4,9\n",
            ["Free | Seats= | Fee=", "Team | Seats=10 | Fee=", "Pro | Seats=4 | Fee=9"],
        ),
        ("Plan,Seats\nTeam,10,new\nPro,4,old\n", ["Team | Seats=10 | new", "Pro | Seats=4 | old"]),
        ("Plan,Seats\nTeam,10\nPro,\n", ["Team | Seats=10", "Pro | Seats="]),
        ("Plan,Price\nFree,none\nTeam,10\nPro,40\n", ["Free | Price=none", "Team | Price=10", "Pro | Price=40"]),
        ("Fish,2023,2024\nCrab,96,57\n", ["Crab | 2023=96 | 2024=57"]),
        ("Ann,1984,Ulm\nBo,1990,Bonn\n", ["Ann | 1984 | Ulm", "Bo | 1990 | Bonn"]),
        ("#,Name\n1,Ann\n2,Bo\n", ["1 | Name=Ann", "2 | Name=Bo"]),
        (",Fee\nNorth,40\nSouth,65\n", ["North | Fee=40", "South | Fee=65"]),
        ("Berth,Length\n,(m)\nNorth,12\n", ["North | Length (m)=12"]),
        ("Fish,2023,,2024,\n,Q1,Q2,Q1,Q2\nCod,1,2,3,4\n", ["Cod | 2023 Q1=1 | 2023 Q2=2 | 2024 Q1=3 | 2024 Q2=4"]),
        ("Fish,Catch,Catch\nKind,Tons,Boats\nCod,1,2\n", ["Cod | Catch Tons=1 | Catch Boats=2"]),
        (",2023,,2024,\nFish,Q1,Q2,Q1,Q2\nCrab,1,2,3,4\n", ["Crab | 2023 Q1=1 | 2023 Q2=2 | 2024 Q1=3 | 2024 Q2=4"]),
    ],
)
def test_each_value_stays_in_its_row_and_column(text, expected):
    assert parts(read(text, "a.csv")) == expected


@pytest.mark.parametrize(
    ("above", "below", "before", "after"),
    [
        ("Fees 2024\n\n", "", ["Fees 2024"], []),
        ("Fees 2024\r\r\n", "", ["Fees 2024"], []),
        ("Fees 2024,,\n,,\n", ",,\nSource: the board,,\n", ["Fees 2024"], ["Source: the board"]),
        (
            "# Exported: 2026\n# By berth, length, and fee\n",
            "# End\n",
            ["Exported: 2026", "By berth, length, and fee"],
            ["End"],
        ),
        ("Fees, Emden, 2024\n", "Source: the board, 2024\n", ["Fees, Emden, 2024"], ["Source: the board, 2024"]),
        ("", "\nNotes:\nSource,Board\n", [], ["Notes:", "Source Board"]),
        ("Account,77\nPeriod,March\n\n", "", ["Account 77", "Period March"], []),
        (
            "Account,77\n",
            "\nAll fees include tax, and may change.\n",
            ["Account 77"],
            ["All fees include tax, and may change."],
        ),
    ],
)
def test_titles_and_notes_are_paragraphs(above, below, before, after):
    assert parts(read(above + TABLE + below, "a.csv")) == before + ROWS + after


@pytest.mark.parametrize("text", [f"Fees\nIn euros\nDraft\nPage 1\n{TABLE}", f"Fees\n{TABLE}\nIn euros\n"])
def test_the_title_and_unit_are_the_tables(text):
    (table,) = read(text, "a.csv").tables
    assert (table.caption, table.unit) == ("Fees", "In euros")


@pytest.mark.parametrize("between", ["\nTolls\n", ",,\nTolls,,\n", "Tolls\n", "\nTolls\n\n"])
def test_several_tables_have_their_own_headers(between):
    page = read(f"{TABLE}{between}Vehicle,Toll\nCar,3\nVan,5\n", "a.csv")
    assert parts(page) == [*ROWS, "Tolls", "Car | Toll=3", "Van | Toll=5"]


def test_a_title_over_more_rows_of_the_same_table_is_their_band():
    page = read("Berth,Fee\n\nSummer,\nNorth,40\nSouth,65\n\nWinter,\nNorth,20\nSouth,30\n", "a.csv")
    rows = [(row.band, row.name, *row.cells[0][:2]) for row in page.tables[0].rows(page.text)]
    assert rows[1:3] == [("Summer", "South", "Fee", "65"), ("Winter", "North", "Fee", "20")]


def test_a_huge_cell_is_whole():
    assert parts(read(f'name,note\ngate,"{"long " * 40_000}end"\npier,short', "a.csv"))[0].count("long") == 40_000


def test_a_table_that_padding_would_blow_up_is_refused():
    with pytest.raises(ReadError, match="too many cells"):
        read("a,b\n" + "c,1\n" * 10_000 + "d," * 10_000, "a.csv")


def test_a_windows_code_page():
    page = read("ad,şehir\nAyşe,İstanbul\nÇağrı,Eskişehir\nIşık,Muğla\n".encode("cp1254"), "a.csv")
    assert parts(page)[0] == "Ayşe | şehir=İstanbul"


CELLS = st.lists(st.text('ab ,;"\n防', min_size=1).map("x{}x".format), min_size=3, max_size=3)


@given(st.lists(CELLS, max_size=8), st.sampled_from(",;\t"))
def test_cells_come_back_as_written(rows, delimiter):
    rows = [["port", "gate", "cost"], *rows]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert read(file.getvalue(), "a.csv").text == "\n".join("\t".join(map(one_line, row)) for row in rows)


@given(st.lists(st.sampled_from(["a", "1", ",", ",", ", ", ";", '"', "\n", "\n", "# ", " "]), max_size=40).map("".join))
def test_no_word_is_lost_but_a_repeated_header(text):
    assert set(filter(str.isalnum, read(text, "a.csv").text)) == set(filter(str.isalnum, text))
