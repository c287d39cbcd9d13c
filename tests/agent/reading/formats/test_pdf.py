"""A PDF as a whole: what it says about itself, and why it may not be read."""

from pathlib import Path

import pytest

from agent.reading.errors import ReadError
from agent.reading.formats.pdf import read_pdf
from standins.documents import pdf_of
from standins.pdf_pages import lines, pdf, text

URL = "http://files.example/report"
SAMPLES = Path(__file__).with_name("pdf_samples")


async def test_a_pdf_without_a_suffix_gives_its_pages(web, reader):
    first = [
        "Harbour report 2024",
        "The gates of the new barrier can be closed against a storm surge in",
        "eleven minutes.",
    ]
    web.add(URL, pdf_of([first, [], ["It cost 412 million euros."]], padding=25_000_000), "text/html")
    page = await reader.read(URL)
    assert (page.kind, page.title, page.authors, str(page.published)) == ("pdf", first[0], ["Ines Varga"], "2024-03-05")
    assert "storm surge in eleven minutes." in page.text
    assert [page.text[start:][:7] for start in page.page_starts] == ["Harbour", "It cost", "It cost"]


def test_the_files_date_counts_only_if_the_opening_names_its_year():
    page = read_pdf(pdf_of([["Harbour report 1998"]], title="The harbour"), URL, 9)
    assert (page.title, page.published) == ("The harbour", None)


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'01' * 32}> /U <{'02' * 32}> >> /ID [<03> <03>]"


@pytest.mark.parametrize(
    ("data", "failure"),
    [
        (pdf_of([None, None]), "scanned pdf: the PDF holds pictures of pages, not text"),
        (pdf_of([["a"]] * 3), "too large: 3 pages, over the limit of 2 (FOOTNOTE_MAX_PDF_PAGES)"),
        (b"%PDF-1.4 and no more", "unsupported: the PDF is damaged"),
        (pdf("", trailer=LOCK), "unsupported: the PDF needs a password"),
        (pdf("", trailer="/Encrypt << /Filter /Adobe.PubSec >>"), "unsupported: the PDF is encrypted"),
    ],
    ids=["scanned", "long", "damaged", "password", "certificate"],
)
def test_a_pdf_that_cannot_be_read_says_why(data, failure):
    with pytest.raises(ReadError) as raised:
        read_pdf(data, URL, 2)
    assert str(raised.value.failure).startswith(failure)


def test_a_single_page_of_pictures_is_named():
    page = read_pdf(pdf_of([["The gates close in eleven minutes."], None]), URL, 9)
    assert page.labels == ["1 of 2 pages is a picture and was not read"]
    assert page.page_starts == [0, len(page.text)]


@pytest.mark.parametrize(
    ("drawing", "doi"),
    [
        (lines(50, 200, "Silt in harbours", "", "https://doi.org/10.1234/own.1"), "10.1234/own.1"),
        (lines(50, 200, "Silt", "", "© 2024 The authors (doi:10.1234/own(2)3)."), "10.1234/own(2)3"),
        (lines(50, 200, "Silt", "", "As Smith found (doi:10.9999/other), silt settles."), ""),
        (lines(50, 200, "Silt", "", "References", "", "Smith, Mud.", "", "doi:10.9999/other"), ""),
        (lines(50, 200, "Silt", "", "[1] Smith, Mud. Published 2019. doi:10.9999/other"), ""),
    ],
    ids=["alone", "imprint", "cited", "references", "numbered"],
)
def test_only_the_documents_own_doi_is_declared(drawing, doi):
    assert read_pdf(pdf(drawing), URL, 9).declared.doi == doi


def test_doi_and_journal_from_the_metadata():
    subject = "/Subject (Marine Letters, 12 (2024) 1-9. doi:10.1234/own.1)"
    xmp = b"\n% <prism:doi>10.1234/own.1</prism:doi> <x prism:publicationName='x'/>".replace(
        b"'x'", b'"Marine Letters"'
    )
    for data in pdf(text(50, 200, "Silt"), info=subject), pdf(text(50, 200, "Silt")) + xmp:
        declared = read_pdf(data, URL, 9).declared
        assert (declared.doi, declared.journal) == ("10.1234/own.1", "Marine Letters")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("arabic", ["افتتحت المكتبة الجديدة في عام 2019 والدخول مجاني لجميع السكان.", "נפתחה בשנת 2019 ויש בה"]),
        ("columns-by-row", ["yachts were raised to fourteen", "about the change.\nThe lifeboat was launched"]),
        ("filled-form", ["trader:\tOdile Varnham", "metres:\t4.5\nNeeds electricity:\t✓\nNeeds water:\t✗"]),
        ("hyphens", ["10-15 weeks", "built up during the", "longer-term contract"]),
        ("loose-accents", ["Hélène Brémaud", "Grünfeld", "Jörg Küstner"]),
        ("raised", ["$410² per day", "3 × 10⁵ litres", "² Without fuel."]),
        ("running-heads", ["boats will rise to $85 a month"]),
        ("table-gaps", ["Species\t2023\t2024\t2025\nHerring\t410\t385\t402\nCrab\t\t\t57\nMackerel\t96\t\t"]),
    ],
)
def test_samples(name, expected):
    page = read_pdf((SAMPLES / f"pdf-{name}.pdf").read_bytes(), URL, 9)
    assert [words for words in expected if words not in page.text] == []
