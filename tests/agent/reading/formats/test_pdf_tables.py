"""Each figure of a PDF's table stays under its own header."""

import pytest

from agent.reading.formats.pdf import read_pdf
from standins.pdf_pages import drawn, figure, lines, pdf, row, rule, text

PLACES = 50, 150, 250, 350
HEADER = "Species", "2023", "2024", "2025"
BODY = [("Herring", "1,410", "385", "402"), ("Crab", "", "", "57"), ("Ling", "96", "", ""), ("Sole", "", "", "")]
CATCH = "\n".join(map("\t".join, [HEADER, *BODY]))


def read(*pages):
    return read_pdf(pdf(*pages), "http://files.example/a.pdf", 99)


def rows(y, cells, places=PLACES):
    return "".join(row(y + 16 * number, places, line) for number, line in enumerate(cells))


def mesh(xs, ys):
    return "".join([*(rule(x, ys[0], x, ys[-1]) for x in xs), *(rule(xs[0], y, xs[-1], y) for y in ys)])


def values(page):
    found = (line for table in page.tables for line in table.rows(page.text))
    return {(line.name, cell.column): cell.value for line in found for cell in line.cells if cell.value}


FLUSH_RIGHT = row(200, PLACES, HEADER) + "".join(
    text(50, 216 + 16 * n, name)
    + "".join(figure(x + 90, 216 + 16 * n, cell) for x, cell in zip(PLACES[1:], cells, strict=True) if cell)
    for n, (name, *cells) in enumerate(BODY)
)
BY_COLUMN = "".join(lines(x, 200, *cells, step=16) for x, *cells in zip(PLACES, HEADER, *BODY, strict=True))


@pytest.mark.parametrize(
    "drawing",
    [
        rows(200, [HEADER, *BODY]),
        FLUSH_RIGHT,
        BY_COLUMN,
        FLUSH_RIGHT + mesh((45, 145, 245, 345, 445), range(188, 269, 16)),
        FLUSH_RIGHT + mesh((45, 145, 245, 345, 445), (188, 204, 268)),
        rows(200, [HEADER, *BODY], (50, 88, 116, 142)),
    ],
    ids=["plain", "flush right", "drawn by column", "ruled", "no rules between rows", "tight"],
)
def test_empty_cells_keep_their_places(drawing):
    page = read(drawing + text(50, 300, "That was the catch."))
    assert page.text == f"{CATCH}\nThat was the catch."
    assert values(page)["Crab", "2025"] == "57"


def test_a_row_that_is_drawn_in_one_piece():
    page = read(drawn(50, 200, "(Boat) -5000 (2023) -3000 (2024)") + drawn(50, 214, "(Tern) -10500 (57)"))
    assert values(page) == {("Tern", "2024"): "57"}


def test_wrapped_cells():
    drawing = row(200, (50, 150, 400), ("Item", "Work", "Cost"), font="bold") + text(50, 216, "Quay")
    drawing += lines(150, 216, "Repointing of the masonry and replace-", "ment of the ladders") + text(400, 216, "410")
    drawing += lines(50, 244, "Lights on the", "pier") + text(150, 244, "New lamps") + text(400, 244, "35")
    assert read(drawing).text.split("\n")[1:] == [
        "Quay\tRepointing of the masonry and replacement of the ladders\t410",
        "Lights on the pier\tNew lamps\t35",
    ]


@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_header_on_two_rows_with_caption_and_unit(is_ruled):
    places = 50, 150, 220, 290, 360
    drawing = lines(50, 160, "Table 2: Fares.", "", "In thousands of euros", step=8) + row(
        200, (188, 328), ("Adult", "Child")
    )
    drawing += rows(216, [("Route", "Single", "Return", "Day", "Week"), ("Skerry", "18", "31", "", "15")], places)
    if is_ruled:
        drawing += mesh((45, 145, 285, 425), (188, 204, 220, 236)) + rule(215, 204, 215, 236) + rule(355, 204, 355, 236)
    page = read(drawing)
    assert values(page) == {
        ("Skerry", "Adult Single"): "18",
        ("Skerry", "Adult Return"): "31",
        ("Skerry", "Child Week"): "15",
    }
    assert (page.tables[0].caption[:14], page.tables[0].unit) == ("Table 2: Fares", "In thousands of euros")


@pytest.mark.parametrize(
    ("first", "second"),
    [([HEADER, *BODY[:1]], [HEADER, *BODY[1:]]), ([HEADER, *BODY[:1]], BODY[1:]), ([HEADER], BODY)],
    ids=["header repeated", "header not repeated", "header alone"],
)
def test_a_table_goes_on_over_a_page_break(first, second):
    page = read(rows(690, first) + text(300, 770, "1"), rows(70, second) + text(300, 770, "2"))
    assert (page.text, len(page.tables)) == (CATCH, 1)
    assert page.text[page.page_starts[1] :].startswith("Crab" if first[1:] else "Herring")


def test_a_last_row_alone_on_its_page():
    assert values(read(rows(690, [HEADER, BODY[0]]), rows(70, [BODY[1]])))["Crab", "2025"] == "57"


def test_another_table_on_the_next_page_keeps_its_own_header():
    page = read(rows(690, [HEADER, BODY[0]]), rows(70, [("Port", "North", "South", "East"), ("Skerry", "1", "2", "3")]))
    assert values(page)["Skerry", "East"] == "3"


def test_a_currency_sign_set_apart_and_dot_leaders():
    drawing = row(200, (250, 350), ("2024", "2025")) + row(
        214, (50, 230, 255, 330, 355), ("Cash", "$", "410", "$", "385")
    )
    drawing += text(50, 228, "Stock " + "." * 50) + text(355, 228, "57")
    assert values(read(drawing)) == {("Cash", "2024"): "$410", ("Cash", "2025"): "$385", ("Stock", "2025"): "57"}


def test_rows_in_small_letters_are_not_taken_for_wrapped_cells():
    cells = [
        ("Fruit", "Colour", "Season"),
        ("green apple", "pale green", "late autumn"),
        ("wild plum", "", "mid winter"),
    ]
    assert read(rows(200, cells, PLACES[:3])).text == "\n".join(map("\t".join, cells))


def test_a_header_at_the_top_of_each_page_is_no_running_head():
    page = read(
        *(rows(40, [HEADER, (name, "", "", "57")]) + text(50, 140, "End.") for name in ("Crab", "Ling", "Sole"))
    )
    assert values(page) == {(name, "2025"): "57" for name in ("Crab", "Ling", "Sole")}
