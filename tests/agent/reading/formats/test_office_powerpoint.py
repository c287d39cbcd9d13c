from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Cm, Pt

from agent.reading.formats.office.reader import read_office
from standins.office_files import presentation_of, saved

DIAGRAM = 'xmlns:d="http://schemas.openxmlformats.org/drawingml/2006/diagram"'


def read(presentation):
    return read_office(saved(presentation), "file:///deck.pptx", 50)


def write(shapes, text, *place):
    box = shapes.add_textbox(*map(Cm, place))
    box.text = text
    return box


def test_slides_keep_their_numbers_and_notes_are_marked():
    deck = presentation_of(Plan="Grow", Draft="Secret", Risks="Delay")
    deck.slides[1].element.set("show", "0")
    deck.slides[2].notes_slide.notes_text_frame.text = "Mention the strike."
    page = read(deck)
    assert [(group.kind, group.title, page.text[group.start : group.end]) for group in page.groups] == [
        ("slide", "1", "Plan\nGrow"),
        ("slide", "3", "Risks\nDelay\nSpeaker notes: Mention the strike."),
    ]
    assert [block.kind for block in page.blocks] == ["heading", "item", "heading", "item", "paragraph"]
    assert (page.kind, page.title, page.labels) == ("slides", "Plan", ["hidden slides were left out: 2"])


def test_automatic_numbers_count_by_level():
    deck = presentation_of(Steps="Open\nLift\nTurn\n\nClose\nAside\nAgain")
    numbers = [("arabicPeriod", 0, 4), ("alphaLcParenR", 1, 1), ("alphaLcParenR", 1, 1), *[("arabicPeriod", 0, 4)] * 2]
    paragraphs = deck.slides[0].placeholders[1].text_frame.paragraphs
    for paragraph, number in zip(paragraphs, [*numbers, None, ("romanUcPeriod", 0, 1)], strict=True):
        paragraph.level = number[1] if number else 0
        bullet = {"type": number[0], "startAt": str(number[2])} if number else {}
        etree.SubElement(paragraph._pPr, qn("a:buAutoNum" if number else "a:buNone"), bullet)
    assert read(deck).text == "Steps\n4. Open\na) Lift\nb) Turn\n5. Close\nAside\nI. Again"


def test_shapes_are_read_by_their_places():
    deck = presentation_of(Plans="")
    shapes = deck.slides[0].shapes
    write(shapes, "Source: us", 1, 17, 22, 1)
    write(shapes, "$20", 13, 7, 10, 8)
    write(shapes, "Pro", 13, 6, 10, 1)
    group = shapes.add_group_shape()
    write(group.shapes, "$10", 1, 7, 10, 8)
    write(group.shapes, "Basic", 1, 6, 10, 1)
    write(shapes, "Per month", 1, 4, 22, 1)
    write(shapes, "Unseen", 1, 1, 1, 1).element.nvSpPr.cNvPr.set("hidden", "1")
    assert read(deck).text.splitlines() == ["Plans", "Per month", "Basic", "$10", "Pro", "$20", "Source: us"]


def test_text_boxes_as_a_title_and_as_names_beside_values():
    deck = presentation_of()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for line, (name, value) in enumerate([("Cost", "$4m"), ("Start", "May")]):
        write(shapes, value, 9, 5 + line * 2, 14, 2)
        write(shapes, name, 1, 5 + line * 2, 4, 2)
    write(shapes, "Facts", 1, 1, 22, 2).text_frame.paragraphs[0].font.size = Pt(32)
    page = read(deck)
    assert (page.title, page.text) == ("Facts", "Facts\nCost\n$4m\nStart\nMay")


def test_struck_and_raised_text_and_links():
    deck = presentation_of(Offer="")
    paragraph = deck.slides[0].placeholders[1].text_frame.paragraphs[0]
    for text, look in ("$49", {"strike": "sngStrike"}), (" $34", {}), ("50", {"baseline": "30000"}):
        run = paragraph.add_run()
        run.text, run.hyperlink.address = text, "https://shop.example/"
        run.font._element.attrib.update(look)
    page = read(deck)
    assert (page.text, page.links) == ("Offer\n[struck out: $49] $34⁵⁰", ["https://shop.example/"])


def test_tables_and_charts():
    deck = presentation_of(Figures="")
    shapes = deck.slides[0].shapes
    table = shapes.add_table(3, 3, 0, Cm(4), Cm(20), Cm(4)).table
    for place, text in enumerate(["Route", "Fare", "", "", "Single", "Return", "Coast", "4", "7"]):
        table.cell(*divmod(place, 3)).text = text
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    data = CategoryChartData(number_format="0%")
    data.categories = ["North", "South"]
    data.add_series("2024", [0.25, None])
    data.add_series("2025", [0.3, 0.45])
    chart = shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, Cm(9), Cm(20), Cm(8), data).chart
    chart.chart_title.text_frame.text = "Market share"
    page = read(deck)
    assert [table.columns for table in page.tables] == [["Route", "Fare Single", "Fare Return"], ["", "2024", "2025"]]
    assert page.text.endswith("Chart: Market share\n\t2024\t2025\nNorth\t25%\t30%\nSouth\t\t45%")


def test_smart_art_is_a_list():
    deck = presentation_of(Process="")
    slide = deck.slides[0]
    points = "".join(f'<d:pt modelId="{t}"><d:t><a:p><a:r><a:t>{t}</a:t></a:r></a:p></d:t></d:pt>' for t in "CBA")
    links = "".join(f'<d:cxn srcId="{a}" destId="{b}" srcOrd="{n}"/>' for a, b, n in ("0C1", "0A0", "AB0"))
    lists = f'<d:ptLst><d:pt modelId="0" type="doc"/>{points}</d:ptLst><d:cxnLst>{links}</d:cxnLst>'
    model = f"<d:dataModel {DIAGRAM} {nsdecls('a')}>{lists}</d:dataModel>".encode()
    part = Part(PackURI("/ppt/diagrams/data1.xml"), "text/xml", slide.part.package, model)
    name = slide.part.relate_to(part, RELATIONSHIP_TYPE.DIAGRAM_DATA)
    graphic = slide.shapes.add_table(1, 1, 0, 0, 9, 9).element.find(f".//{qn('a:graphicData')}")
    graphic[:] = [etree.fromstring(f'<d:relIds {DIAGRAM} {nsdecls("r")} r:dm="{name}"/>')]
    page = read(deck)
    assert (page.text, [block.level for block in page.blocks[1:]]) == ("Process\nA\nB\nC", [1, 2, 1])
