from datetime import date, datetime

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from agent.reading.formats.office.reader import read_office
from standins.office_files import saved

NAMESPACES = nsdecls("w", "r", "m", "w14") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def elements(xml):
    return list(parse_xml(f"<w:all {NAMESPACES}>{xml}</w:all>"))


def page_of(document):
    return read_office(saved(document), "https://files.example/Deal%20notes.docx", 50)


def read(*body, styles="", numbering="", footnotes=""):
    document = docx.Document()
    document.element.body[:0] = elements("".join(body))
    document.styles.element.extend(elements(styles))
    if numbering:
        document.part.numbering_part.element[:] = elements(numbering)
    if footnotes:
        xml = f"<w:footnotes {NAMESPACES}>{footnotes}</w:footnotes>".encode()
        document.part.relate_to(Part(PackURI("/word/notes.xml"), "text/xml", xml), RELATIONSHIP_TYPE.FOOTNOTES)
    return page_of(document)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(content, style="", properties=""):
    style = style and f'<w:pStyle w:val="{style}"/>'
    return f"<w:p><w:pPr>{style}{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def style(name, base, properties="", shown=""):
    inside = f'<w:name w:val="{shown or name}"/><w:basedOn w:val="{base}"/>{properties}'
    return f'<w:style w:type="paragraph" w:styleId="{name}">{inside}</w:style>'


def in_list(number, level=0):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'


def definition(number, *levels):
    rules = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>{more}</w:lvl>'
        for n, (form, text, more) in enumerate((*level, "")[:3] for level in levels)
    )
    return f'<w:abstractNum w:abstractNumId="{number}">{rules}</w:abstractNum>' + instance(number, number)


def instance(number, of, override=""):
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{of}"/>{override}</w:num>'


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if content.startswith('<') else p(content)}</w:tc>"


def row(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(c if c.startswith('<') else cell(c) for c in cells)}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def field(instruction, result="", data=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
    separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("separate", "end"))
    code = instruction if instruction.startswith("<") else f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return begin + code + (result and separate + run(result)) + end


def blocks(page):
    return [(block.kind, block.level, page.text[block.start : block.end]) for block in page.blocks]


def test_headings_by_style_and_outline_level():
    styles = style("Mine", "Heading2") + style("berschrift3", "Normal", shown="Überschrift 3")
    outlined = p("Outlined", properties='<w:outlineLvl w:val="3"/>')
    body = p("One", "Heading1"), p("Derived", "Mine"), p("Drei", "berschrift3"), outlined, p("Contents", "TOCHeading")
    page = read(*body, p("A clause. " * 30, "Heading2"), styles=styles)
    assert [block.level for block in page.blocks] == [1, 2, 3, 4, 0, 0]


def test_lists_have_the_numbers_that_are_shown():
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="4"/></w:lvlOverride>'
    numbering = definition(1, ("decimal", "%1."), ("lowerLetter", "(%2)"), ("lowerRoman", "%1.%2.%3"))
    numbering += instance(2, 1) + instance(3, 1, restart) + definition(4, ("bullet", "•"))
    places = [(1, 0), (1, 1), (1, 1), (1, 2), (4, 0), (0, 0), (2, 0), (2, 1), (3, 0), (3, 0)]
    page = read(*(p("x", properties=in_list(*place)) for place in places), numbering=numbering)
    assert [block.marker for block in page.blocks] == ["1.", "(a)", "(b)", "1.b.i", "", "", "2.", "(a)", "4.", "5."]
    assert [block.level for block in page.blocks] == [1, 2, 2, 3, 1, 0, 1, 2, 1, 1]


def test_headings_are_numbered_through_their_styles():
    numbered = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    levels = ("upperRoman", "Article %1"), ("decimalZero", "%1.%2", '<w:pStyle w:val="Clause"/><w:isLgl/>')
    styles = style("Article", "Heading1", numbered) + style("Clause", "Heading2", numbered)
    body = p("Terms", "Article"), p("Fees", "Article"), p("Late", "Clause")
    assert blocks(read(*body, styles=styles, numbering=definition(1, *levels))) == [
        ("heading", 1, "Article I Terms"),
        ("heading", 1, "Article II Fees"),
        ("heading", 2, "2.01 Late"),
    ]


def test_tracked_changes_are_accepted():
    deleted = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
    page = read(
        p(f"{run('Pay in ')}{deleted}<w:ins>{run('45')}</w:ins>{run(' days')}", properties=in_list(1)),
        p(deleted, properties=in_list(1) + "<w:rPr><w:del/></w:rPr>"),
        p(f"<w:moveFrom>{run('Old')}</w:moveFrom><w:moveTo>{run('Moved')}</w:moveTo>", properties=in_list(1)),
        p("Joined ", properties="<w:rPr><w:del/></w:rPr>"),
        p("up", properties='<w:pPrChange><w:pPr><w:pStyle w:val="Heading1"/></w:pPr></w:pPrChange>'),
        table(row("a", "b"), row("gone", "too", properties="<w:del/>")),
        numbering=definition(1, ("decimal", "%1.")),
    )
    assert page.text == "1. Pay in 45 days\n2. Moved\nJoined up\na\tb" and not page.outline


RAISED = '<w:vertAlign w:val="superscript"/>'
BOX = f"<w:txbxContent>{p('In a box')}</w:txbxContent>"


def control(properties, text):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


def math(kind, **parts):
    inside = {name: xml if xml.startswith("<") else f"<m:r><m:t>{xml}</m:t></m:r>" for name, xml in parts.items()}
    return f"<m:{kind}>{''.join(f'<m:{name}>{xml}</m:{name}>' for name, xml in inside.items())}</m:{kind}>"


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (
            run("$4", "<w:strike/>") + run("9 ", "<w:dstrike/>") + run("$39", '<w:strike w:val="0"/>'),
            "[struck out: $49] $39",
        ),
        (run("10") + run("6", RAISED) + run(" on the 2") + run("nd", RAISED), "10⁶ on the 2nd"),
        (run("$34") + run("50", '<w:position w:val="8"/>'), "$34⁵⁰"),
        (run("34", '<w:position w:val="8"/>') + run("50", '<w:position w:val="8"/>'), "3450"),
        (run("2") + run("0.5", RAISED), "2^0.5"),
        (run("Seen") + run(" secret", "<w:vanish/>") + run(" styled", '<w:rStyle w:val="Unseen"/>'), "Seen"),
        (run("Due ") + field("DATE", "5 March 2026"), "Due 5 March 2026"),
        (field("<w:r><w:instrText>IF </w:instrText></w:r>" + field("REF a", "inner"), "outer"), "outer"),
        (field("FORMCHECKBOX", data="<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "✓"),
        (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "☒") + run(" Signed"), "✓ Signed"),
        (control('<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>', "☐") + run(" Paid"), "✗ Paid"),
        (control("", "Acme") + control("<w:showingPlcHdr/>", "Click here"), "Acme"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>' + run("m", '<w:rFonts w:ascii="Symbol"/>'), "✓μ"),
        (
            f"<m:oMath>{math('f', num='a+b', den=math('rad', e=math('sSup', e='x', sup='2')))}</m:oMath>",
            "(a+b)/(√(x²))",
        ),
        (
            f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice>"
            f"<mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r>{run('Beside it')}",
            "Beside it\nIn a box",
        ),
    ],
    ids=lambda value: "" if value.startswith("<") else value,
)
def test_words_are_read_as_shown(content, shown):
    assert read(p(content), styles=style("Unseen", "", "<w:rPr><w:vanish/></w:rPr>")).text == shown


def test_a_field_that_is_never_closed_hides_nothing_after_it():
    assert read(p('<w:r><w:fldChar w:fldCharType="begin"/></w:r>'), p("Still here")).text == "Still here"


def test_a_footnote_follows_its_section():
    reference = '<w:r><w:footnoteReference w:id="7"/></w:r>'
    note = f'<w:footnote w:id="7">{p("Before tax.")}</w:footnote>'
    page = read(p(run("It costs $40") + reference), p("More."), p("Next", "Heading1"), footnotes=note)
    assert page.text == "It costs $40 [footnote 1]\nMore.\n[footnote 1] Before tax.\nNext"


def test_a_table_with_merged_cells_and_a_caption():
    first, more = '<w:vMerge w:val="restart"/>', cell("", "<w:vMerge/>")
    page = read(
        p("Table 1: Fares, in euros", "Caption"),
        table(
            row(cell("Route", first), cell("Fare", '<w:gridSpan w:val="2"/>'), properties="<w:tblHeader/>"),
            row(more, "Single", "Return"),
            row("Coast", cell("4", first), "7"),
            row("Hills", more, "9"),
        ),
    )
    [fares] = page.tables
    assert (fares.columns, fares.caption) == (["Route", "Fare Single", "Fare Return"], "Table 1: Fares, in euros")
    assert [[each.value for each in line.cells] for line in fares.rows(page.text)] == [["4", "7"], ["4", "9"]]
    assert page.text.count("Table 1") == 1 and fares.unit == "in euros"


def test_captions_below_nested_tables_and_frames():
    inner = table(row("Size", "Price"), row("Small", "$3"))
    bold = row(*(cell(p(run(name, "<w:b/>"))) for name in ("Item", "Details")))
    outer = table(bold, row("Tea", cell(inner + p(""))))
    framed = table(row(cell(p("Warning", "Heading2") + p("Hot."))))
    page = read(inner, p("First", "Caption"), inner, p("Second", "Caption"), p("Menu"), outer, framed)
    assert [each.caption for each in page.tables] == ["First", "Second", "", "Tea"]
    assert page.tables[2].columns == ["Item", "Details"] and page.tables[3].columns == ["Size", "Price"]
    assert blocks(page)[-2:] == [("heading", 2, "Warning"), ("paragraph", 0, "Hot.")]


def test_title_authors_date_and_links():
    document = docx.Document()
    link = document.part.relate_to("https://a.example/terms", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    links = f'<w:hyperlink r:id="{link}">{run("Terms")}</w:hyperlink>' + field('HYPERLINK "https://b.example/"', "B")
    document.element.body[:0] = elements(p(links))
    document.core_properties.created = datetime(2026, 3, 5)
    page = page_of(document)
    assert (page.title, page.authors, page.published) == ("Deal notes.docx", [], None)
    assert page.links == ["https://a.example/terms", "https://b.example/"]

    document.core_properties.author, document.core_properties.title = "Ines Varga; Tom Reed", "Template"
    document.add_heading("Plan for 2026", 0)
    page = page_of(document)
    assert (page.title, page.authors, page.published) == ("Plan for 2026", ["Ines Varga", "Tom Reed"], date(2026, 3, 5))
