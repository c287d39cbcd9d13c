"""Which claims a document makes, and what each cites, in every format and style of citation."""

import io

import docx
import openpyxl
import pptx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml

from agent.audit.claims import claims_in
from agent.reading.builder import PageBuilder
from agent.reading.formats.dispatch import read_bytes
from agent.reading.html.rules import SiteRules
from agent.reading.options import ReadingOptions
from standins import pdf_pages
from standins.office_files import saved

A, B = "http://a.example/x", "http://b.example/y"
COSTS, EMPLOYS = "Acme costs $27 a month", "Bolt employs 40 people in Leeds"
BOTH = [(f"{COSTS}.", [A]), (f"{EMPLOYS}.", [B])]


def claims(data, name="brief.md", loaded_by="file"):
    data = data.encode() if isinstance(data, str) else data
    url = f"file:///{name}" if loaded_by == "file" else f"http://blog.example/{name}"
    page = read_bytes(data, url, "", loaded_by, "", SiteRules.load(None), ReadingOptions(), True).page
    return [claim for claim in claims_in(page) if claim.is_fact]


def cited(*document):
    return [(claim.text, claim.urls) for claim in claims(*document)]


@pytest.mark.parametrize(
    "text",
    [
        f"{COSTS} [1]. {EMPLOYS} [2].\n\n## Sources\n\n[1] Acme pricing. {A}\n[2] Bolt. {B}",
        f"{COSTS}.[1] {EMPLOYS}.[2]\n\n1. {A}\n2. [About Bolt]({B})",
        f"{COSTS}[1]. {EMPLOYS}[2].\n\nReferences:\n\n1) Acme pricing\n{A}\n\n2) {B}",
        f"{COSTS}.[^a] {EMPLOYS}.[^b]\n\n[^a]: {A}\n[^b]: See {B}.",
        f"{COSTS}.¹ {EMPLOYS}.²\n\n¹ {A}\n\n² {B}",
        f"{COSTS}【1†source】. {EMPLOYS} (2).\n\n**Quellen**\n\n[1] {A}\n\n[2] {B}",
        f"{COSTS} [1]. {EMPLOYS} [2].\n\n[1]: {A}\n[2]: {B}",
        f"{COSTS}[1]({A}). {EMPLOYS}[[2]]({B}).",
        f"{COSTS} ([source]({A})). {EMPLOYS}. ([Bolt news][b])\n\n[b]: {B}",
        f"Acme [costs $27]({A}) a month. [Bolt]({B}) employs 40 people in Leeds.",
        f"{COSTS}. {A} {EMPLOYS} (see {B}).",
        f"- {COSTS}. [Pricing page]({A})\n- {EMPLOYS}. Source: {B}",
        f"{COSTS}. Source: {A}. {EMPLOYS}. Source: {B}.",
        f"{COSTS}.1 {EMPLOYS}.2\n\n#### Works cited\n\n1. Pricing, accessed May 2, 2026, {A}\n2. Staff, {B}",
        f"[cite_start]{COSTS} [cite: 1]. {EMPLOYS} (Source 2).\n\nSources:\n\n1. {A}\n2. {B}",
        f"{COSTS} [1, p. 4]. {EMPLOYS}［2］.\n\n[1] {A}\n\n[2] {B}",
        f"{COSTS}[a.example]({A}). {EMPLOYS}. [The Wall Street Journal+1]({B})",
        f"{COSTS}.[^1] {EMPLOYS}.[^2]\n\n[^1]: Acme.\n\n    {A}\n\n[^2]: {B}",
        f"> {COSTS}.\n>\n> — [Acme]({A})\n\n{EMPLOYS} ({B}).",
        f"- Acme\n  - {COSTS}.\n    - Source: {A}\n- Bolt\n  - {EMPLOYS}.\n    - Source: {B}",
        f"{COSTS}.\n\nSource: {A}\n\n{EMPLOYS}.\n\n*Sources: [Bolt]({B})*",
        f"{COSTS} (Ames, 2024). {EMPLOYS} (Bell et al., 2023b, p. 4).\n\n## References\n\n"
        f"Ames, J. (2024). Prices. {A}\n\nBell, K., Cole, D. (2023a). Other. {A}\n\nBell, K. (2023b). Staff. {B}",
    ],
)
def test_each_style_of_citation_gives_the_same_claims(text):
    assert cited(text) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        f"## Revenue sources\n\n{COSTS} ({A}).\n\n## Customer references\n\n{EMPLOYS} ({B}).",
        f"**Open source**\n\n{COSTS} ({A}).\n\nSources:\n\n- {A}/list\n\n{EMPLOYS} ({B}).",
        f"Key findings [2]:\n\n1. {COSTS} ({A}).\n2. {EMPLOYS} ({B}).",
    ],
)
def test_claims_are_not_taken_for_references(text):
    assert cited(text) == BOTH


@pytest.mark.parametrize(
    "claim",
    [
        "However, U.S. sales rose 12% in 2024",
        "[Q1] Revenue rose 12% to $4m",
        "Acme is open-source: it has 4,000 stars",
        "Payments of $5 go via Stripe",
    ],
)
def test_a_claim_keeps_all_its_words(claim):
    assert cited(f"{claim} ({A}).") == [(f"{claim}.", [A])]


def test_a_cited_heading_or_lead_in_is_a_claim():
    text = f"## {COSTS} [1]\n\nBolt raised $5m¹ from 3 funds [2]:\n\n[1] {A}\n[2] See {B} and {A}/z."
    assert cited(text) == [(COSTS, [A]), ("Bolt raised $5m from 3 funds:", [A, B, f"{A}/z"])]


def test_a_list_of_things_to_do_is_no_list_of_references():
    assert cited(f"{COSTS} [1].\n\n## Next steps\n\n1. Book a demo at {A}")[0] == (f"{COSTS}.", [])


def test_a_wikis_own_links_are_no_sources():
    html = (
        '<article><p><a href="/wiki/Acme">Acme</a> costs $27 a month.<sup><a href="#n">[1]</a></sup></p>'
        f'<h2>References</h2><ol><li id="n"><a href="/wiki/Doe">Doe, Jo</a> (2020). <a href="{A}">Pricing</a></li></ol>'
    )
    assert cited(html, "Acme.html", "http") == BOTH[:1]


def test_dois_and_numbers_of_papers_become_addresses():
    text = "It cut falls by 12% (doi:10.1000/ab(1)2). It ran for 3 years [1].\n\n[1] arXiv:2401.01234"
    assert [urls for _, urls in cited(text)] == [
        ["https://doi.org/10.1000/ab(1)2"],
        ["https://arxiv.org/abs/2401.01234"],
    ]


def test_ranges_lists_and_marks_in_a_row_cite_every_source():
    sources = f"\n\n## Sources\n\n1. {A}\n2. {B}\n3. {A}/z"
    for marks in ("[1-3]", "[1, 2; 3]", "[1][2][3]", "[1]–[3]"):
        assert cited(f"{COSTS} {marks}.{sources}") == [(f"{COSTS}.", [A, B, f"{A}/z"])]
    assert cited(f"{COSTS} [1][2].\n\n[1]: {A}\n[2]: {B}") == [(f"{COSTS}.", [A, B])]


def test_each_clause_answers_for_its_own_citation():
    found = cited(f"{COSTS} [1], while {EMPLOYS} [2].\n\n[1] {A}\n[2] {B}")
    assert found == [(COSTS, [A]), (f"while {EMPLOYS}.", [B])]


def test_figures_are_not_taken_for_marks():
    text = f"The site covers 5 km² and 10² plots [2]. It seats [40]({A}) people.\n\n[1] {A}\n[2] {B}"
    assert cited(text) == [("The site covers 5 km² and 10² plots.", [B]), ("It seats 40 people.", [A])]
    assert cited(f"It costs $5[1]({A})") == [("It costs $5", [A])]


def test_a_numbered_list_of_the_text_is_no_list_of_references():
    text = f"1. {COSTS} [2].\n2. {EMPLOYS} [1].\n\n## Reading\n\n1. {B}\n2. {A}"
    assert cited(text) == BOTH
    assert cited(f"1. {COSTS} ({A}).\n2. {EMPLOYS} ({B}).") == BOTH


def test_a_reference_that_is_missing_or_has_no_address_is_kept_apart():
    book, missing = claims(f"{COSTS} [1]. {EMPLOYS} [7].\n\n## Sources\n\n[1] Ames, The Price Book, 2024.")
    assert (book.cites[0].is_listed, book.cites[0].name, book.urls) == (True, "Ames, The Price Book, 2024.", [])
    assert (missing.cites[0].is_listed, missing.cites[0].name) == (False, "[7]")


def test_an_uncited_claim_may_lean_on_its_paragraphs_or_its_headings_source():
    first, _ = claims(f"{EMPLOYS}. {COSTS} ({A}).")
    assert (first.cites, first.nearby) == ([], [A])
    [item] = claims(f"## Acme ([pricing]({A}))\n\n- Team plan costs $27 a month")
    assert (item.nearby, item.place) == ([A], ["Acme"])


def test_a_link_that_stands_alone_is_not_taken_for_the_source_of_all_above():
    [claim] = claims(f"{COSTS}.\n\n[Start a trial]({A})")
    assert (claim.cites, claim.nearby) == ([], [A])


def test_opinions_advice_questions_and_code_are_no_claims():
    text = f"I think we should lead with security.\n\nWhat does it cost?\n\n```\ncurl {A}\n```\n\n{EMPLOYS}."
    assert cited(text) == [(f"{EMPLOYS}.", [])]


def test_a_table_cites_by_row_by_cell_or_by_column():
    by_row = f"| Vendor | Price | SSO | Source |\n|-|-|-|-|\n| Acme | $27 | ✓ | [pricing]({A}) |\n| Bolt | $9 | ✗ | |"
    assert cited(by_row)[:2] == [("Acme, Price: $27", [A]), ("Acme, SSO: ✓", [A])]
    assert cited(by_row)[2:] == [("Bolt, Price: $9; SSO: ✗", [])]
    by_cell = f"| | Acme | [Bolt]({B}) |\n|-|-|-|\n| Price | [$27]({A}) | $9 |"
    assert cited(by_cell) == [("Price, Acme: $27", [A]), ("Price, Bolt: $9", [B])]


def test_a_web_page_keeps_the_notes_that_its_main_text_would_lose():
    filler = "<p>Whether that is good value is for you to say, and I would rather not guess at it here.</p>" * 6
    html = (
        f'<nav><a href="/">Home</a></nav><article><h1>Notes</h1><p>{COSTS}.<sup><a href="#n1">1</a></sup> '
        f'{EMPLOYS}.<sup><a href="{B}">2</a></sup></p>{filler}</article>'
        f'<div class="footer"><ol><li id="n1"><a href="{A}">Acme</a></li></ol></div>'
    )
    assert [one for one in cited(html, "post.html", "http") if one[1]] == BOTH


def test_the_same_words_elsewhere_do_not_take_a_link():
    html = f'<p>Acme opened here in 2019. Bolt opened <a href="{B}">here</a> in 2021.</p>'
    assert [urls for _, urls in cited(html, "note.html")] == [[], [B]]


def test_word_links_and_fields_keep_their_place():
    document, w = docx.Document(), 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    line = document.add_paragraph("Acme ")
    name = document.part.relate_to(A, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    r = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    line._p.append(parse_xml(f'<w:hyperlink {w} {r} r:id="{name}"><w:r><w:t>costs $27</w:t></w:r></w:hyperlink>'))
    line.add_run(" a month. ")
    marks = (f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end"))
    for part in (next(marks), f'<w:instrText>HYPERLINK "{B}"</w:instrText>', next(marks), "<w:t>Bolt</w:t>", *marks):
        line._p.append(parse_xml(f"<w:r {w}>{part}</w:r>"))
    line.add_run(" employs 40 people in Leeds. Cole was founded in 1999.")
    assert cited(saved(document), "brief.docx") == [*BOTH, ("Cole was founded in 1999.", [])]


def test_slides_and_sheets_keep_their_links():
    slides = pptx.Presentation()
    frame = slides.slides.add_slide(slides.slide_layouts[1]).placeholders[1].text_frame
    for text, url in BOTH:
        run = frame.add_paragraph().add_run()
        run.text, run.hyperlink.address = text, url[0]
    assert cited(saved(slides), "deck.pptx") == BOTH
    book = openpyxl.Workbook()
    for row in (["Vendor", "Price", "Source"], ["Acme", "$27", "link"], ["Bolt", "$9", "link"]):
        book.active.append(row)
    book.active["C2"].hyperlink, book.active["C3"].hyperlink = A, B
    book.save(file := io.BytesIO())
    assert cited(file.getvalue(), "card.xlsx") == [("Acme, Price: $27", [A]), ("Bolt, Price: $9", [B])]


def test_a_pdfs_links_lie_over_its_words():
    def link(y, url):
        return pdf_pages.field(70, y, f"/A << /S /URI /URI ({url}) >>", width=28).replace("/Widget", "/Link")

    page = pdf_pages.text(72, 100, f"{COSTS}.") + pdf_pages.text(72, 150, f"{EMPLOYS}.")
    assert cited(pdf_pages.pdf(page, fields=[link(150, B), link(100, A)]), "brief.pdf") == BOTH


def test_footnotes_that_a_pdf_numbers_with_plain_digits():
    builder = PageBuilder()
    builder.paragraph(f"{COSTS}.¹ {EMPLOYS}.²")
    for note in (f"1 Acme, pricing page, {A} (accessed 2 May 2026).", f"2 {B}"):
        builder.item(note)
    assert [(claim.text, claim.urls) for claim in claims_in(builder.page("file:///brief.pdf"))] == BOTH


def test_a_date_line_is_no_claim():
    assert cited(f"# Acme\n\n2026-06-16\n\n{COSTS} ({A}).") == BOTH[:1]
