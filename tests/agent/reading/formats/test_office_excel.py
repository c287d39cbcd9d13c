import io
import re

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from agent.reading.formats.office.number_formats import shower
from agent.reading.formats.office.reader import read_office
from standins.office_files import excel_of, parts_of, saved, workbook_of, zip_of

_ = None
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def read(data):
    return read_office(data if isinstance(data, bytes) else saved(data), "file:///book.xlsx", 50)


def values(page):
    """Every value, by its row's and its column's name."""
    rows = (row for table in page.tables for row in table.rows(page.text))
    return {(row.name, cell.column): cell.value for row in rows for cell in row.cells if cell.value}


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (0.1255, "0.0%", "12.6%"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (-1234.5, '"$"#,##0', "-$1,235"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (5, "0.00 USD", "5.00 USD"),
        (5, "[$-409]0.00", "5.00"),
        (2500000, "$0.0,,M", "$2.5M"),
        (12345, "0.00E+00", "1.23E+04"),
        (0, ACCOUNTING, "$-"),
        (45356.9999, "yyyy-mm-dd hh:mm", "2024-03-05 23:59"),
        (123, "00000", "00123"),
        (1234567, '0.0,,"M"', "1.2M"),
        (45356, "DD.MM.YYYY", "05.03.2024"),
        (45356.6, "d mmm yyyy h:mm AM/PM", "5 Mar 2024 2:24 PM"),
        (1.6, "[h]:mm", "38:24"),
        (90.25 / 86400, "mm:ss.00", "01:30.25"),
        (1e9, "yyyy-mm-dd", "1000000000"),
        (5, ";;;", ""),
    ],
)
def test_a_number_is_shown_in_its_format(value, code, shown):
    assert shower(code)(float(value)) == shown


def test_kinds_of_value_as_excel_saves_them():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"date_1904": True}) as book:
        sheet = book.add_worksheet("Kinds")
        sheet.write_column("A1", ["Day", "Open", "Sum", "Ratio", "Blank", "Area", "Old"])
        sheet.write("B1", 43894, book.add_format({"num_format": 14}))
        sheet.write("B2", True)
        sheet.write_formula("B3", "=600*2", book.add_format({"num_format": 3}), 1200)
        sheet.write_formula("B4", "=1/0", None, "#DIV/0!")
        sheet.write_rich_string("B6", "10", book.add_format({"font_script": 1}), "3")
        sheet.write("B7", 49, book.add_format({"font_strikeout": True}))
        sheet.write_url("B5", "https://a.example/", string="Site")
        sheet.insert_textbox("D2", "Checked in May")
    page = read(file.getvalue())
    assert list(values(page).values()) == ["2024-03-05", "TRUE", "1,200", "#DIV/0!", "Site", "10³", "[struck out: 49]"]
    assert (page.labels, page.links) == ([], ["https://a.example/"]) and page.text.endswith("Checked in May")


def test_a_formula_without_a_result_is_neither_empty_nor_zero():
    rows = [["Item", "Cost"], ["Tea", 4], ["Total", "=SUM(B2:B2)"]]
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("Costs")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    for page in read(excel_of(Costs=rows)), read(file.getvalue()):
        assert values(page)["Total", "Cost"] == "[not calculated]"
        assert "no saved result" in page.labels[0] and page.labels[0].endswith("Costs!B3")


def test_what_is_hidden_is_left_out_and_named():
    rows = [["Name", "Salary", "Desk"], ["Ann", 90000, 4], ["Bob", 80000, 5], ["Cy", 70000, 6]]
    book = workbook_of(Staff=rows, Secret=[["Merger"]], Empty=[], Notes=[["All is well."]])
    book["Secret"].sheet_state = "veryHidden"
    book["Staff"].row_dimensions[3].hidden = book["Staff"].column_dimensions["B"].hidden = True
    page = read(book)
    assert page.text == "Staff\nName\tDesk\nAnn\t4\nCy\t6\nNotes\nAll is well."
    assert [(group.kind, group.title) for group in page.groups] == [("sheet", "Staff"), ("sheet", "Notes")]
    assert page.labels == ["hidden sheets were left out: Secret", "left out: 1 hidden row and 1 hidden column of Staff"]


def test_a_statement_with_title_unit_merged_header_spacers_and_sections():
    book = workbook_of(
        Results=[
            [_, "*Income statement"],
            [_, "In millions of euros"],
            [],
            [_, "Item", _, 2024, _, _, 2025],
            [_, _, _, "H1", "H2", _, "H1", "H2"],
            [],
            [_, "*Income"],
            [_, "Sales", _, 10, 11, _, 12, 13],
            [],
            [_, "*Costs"],
            [_, "Wages", _, 5, 6, _, 7, 8],
            [],
            [_, "*Profit", _, 5, 5, _, 5, 5],
            [_, "Source: the accounts"],
        ]
    )
    for cells in "B1:H1", "B4:B5", "D4:E4", "G4:H4":
        book["Results"].merge_cells(cells)
    page = read(book)
    [table] = page.tables
    assert table.columns == ["Item", "2024 H1", "2024 H2", "2025 H1", "2025 H2"]
    assert (table.caption, table.unit) == ("Income statement", "In millions of euros")
    assert [(row.band, row.name) for row in table.rows(page.text)][:2] == [("Income", "Sales"), ("Costs", "Wages")]
    assert values(page)["Wages", "2025 H1"] == "7" and page.blocks[-1].kind == "paragraph"


PRICES, STOCK = [["Plan", "Price"], ["Basic", 10], ["Pro", 20]], [["Depot", "Units"], ["Leeds", 7], ["York", 9]]
BOTH = {("Basic", "Price"): "10", ("Pro", "Price"): "20", ("Leeds", "Units"): "7", ("York", "Units"): "9"}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([*PRICES, [], *STOCK], BOTH),
        ([["Prices"], *PRICES, [], [], ["Stock"], *STOCK], BOTH),
        ([[*left, _, *right] for left, right in zip(PRICES, STOCK, strict=True)], BOTH),
        ([*PRICES, ["Stock"], ["*Depot", "*Units"], *STOCK[1:]], BOTH),
        (
            [
                ["Name", "Role", "Town"],
                ["Ann", "Chair", "Ely"],
                [],
                ["Sites"],
                ["Site", "Use", "Land"],
                ["A", "Shop", "UK"],
            ],
            {("Ann", "Role"): "Chair", ("Ann", "Town"): "Ely", ("A", "Use"): "Shop", ("A", "Land"): "UK"},
        ),
        ([PRICES[0], [], PRICES[1], [], PRICES[2]], {("Basic", "Price"): "10", ("Pro", "Price"): "20"}),
        (
            [["Account", 123], ["Currency", "EUR"], ["Payee", "In", "Out"], ["Rent", 0, 9]],
            {("Rent", "In"): "0", ("Rent", "Out"): "9"},
        ),
        ([["Site", "Mass", "Cost"], [_, "kg", "€"], ["A", 1, 2]], {("A", "Mass kg"): "1", ("A", "Cost €"): "2"}),
        ([["Region", 2024], ["North", 5], ["South", 6]], {("North", "2024"): "5", ("South", "2024"): "6"}),
        ([["Owner:", "Ann"], ["Rate:", 4]], {("Owner:", ""): "Ann", ("Rate:", ""): "4"}),
        (
            [["*Task", "*Owner"], ["Paint", "Ann"], [], ["Sand", "Bob"]],
            {("Paint", "Owner"): "Ann", ("Sand", "Owner"): "Bob"},
        ),
        (
            [[_, "Men", _, "Women"], ["Town", "Old", "Young", "Old", "Young"], ["Ely", 1, 2, 3, 4]],
            {
                ("Ely", "Men Old"): "1",
                ("Ely", "Men Young"): "2",
                ("Ely", "Women Old"): "3",
                ("Ely", "Women Young"): "4",
            },
        ),
    ],
)
def test_each_value_stands_under_its_own_header(rows, expected):
    assert values(read(excel_of(Sheet=rows))) == expected


def test_a_declared_table_begins_where_it_says():
    book = workbook_of(Sheet=[*PRICES, *STOCK])
    book["Sheet"].add_table(Table(displayName="Stock", ref="A4:B6"))
    assert values(read(book)) == BOTH


def test_a_merged_cell_names_each_of_its_rows():
    book = workbook_of(Sheet=[["Region", "Town", "Shops"], ["North", "Ely", 1], [_, "York", 2]])
    book["Sheet"].merge_cells("A2:A3")
    assert values(read(book)) == {("North, Ely", "Shops"): "1", ("North, York", "Shops"): "2"}
    book["Sheet"].row_dimensions[2].hidden = True
    assert read(book).text.endswith("Shops\nNorth\tYork\t2")


def test_empty_cells_cost_nothing_however_far_they_reach():
    book = workbook_of(Sheet=PRICES)
    book["Sheet"]["XFD800000"].font = Font(bold=True)
    parts, name = parts_of(saved(book)), "xl/worksheets/sheet1.xml"
    merged = b"<row/>" * 200_000 + b'</sheetData><mergeCells><mergeCell ref="D1:XFD1048576"/></mergeCells>'
    page = read(zip_of(parts | {name: parts[name].replace(b"</sheetData>", merged)}))
    assert page.text == "Sheet\nPlan\tPrice\nBasic\t10\nPro\t20"


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from([_, _, "w{}", "*b{}", "n{}:", 0]), max_size=6), min_size=1, max_size=9), st.data()
)
def test_no_layout_loses_or_repeats_a_cell(kinds, data):
    def cell(kind, number):
        return number if kind == 0 else kind and kind.format(number)

    rows = [[cell(kind, 100 + 10 * r + c) for c, kind in enumerate(row)] for r, row in enumerate([["w{}"], *kinds])]
    book = workbook_of(Sheet=rows)
    top, left, height, width = (data.draw(st.integers(1, 3)) for _ in range(4))
    book["Sheet"].merge_cells(None, top, left, top + height - 1, left + width - 1)
    book["Sheet"].freeze_panes = f"A{data.draw(st.integers(1, 4))}"
    given_cells = re.findall(r"\d+", str(list(book["Sheet"].values)))
    assert sorted(re.findall(r"\d+", read(book).text)) == sorted(given_cells)
