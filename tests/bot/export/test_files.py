import csv
import io
from urllib.parse import urlsplit

import lxml.html
import pytest
from hypothesis import HealthCheck, given, settings
from markdown_it import MarkdownIt

from bot.export import export_report
from tests.bot.sample_reports import ANSWERED, COMPARISON, FACT_CHECK, ROWS, hostile_reports, row, variant

heavy = settings(max_examples=30, suppress_health_check=list(HealthCheck))


def rendered(report):
    return lxml.html.fromstring(MarkdownIt().enable("table").render(export_report(report, "md")[1].decode()))


def records(report):
    return list(csv.DictReader(io.StringIO(export_report(report, "csv")[1].decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("../../How much?", "footnote-how-much.md"),
        ("价格是多少？", "footnote-价格是多少.md"),
        ("???", "footnote-report.md"),
    ],
)
def test_the_file_is_named_after_the_question(question, name):
    assert export_report(variant(question=question), "md")[0] == name


def test_markdown_links_each_citation_to_its_quote():
    page = rendered(COMPARISON)
    assert page.xpath("//p")[0].text_content() == COMPARISON.answer
    assert page.xpath("//p/a/@href")[0] == ROWS[0].link
    assert [cell.text_content() for cell in page.xpath("//tbody/tr[2]/td")][:3] == [
        "Inkwell",
        "=15+3 [4]",
        "could not read",
    ]


@pytest.mark.parametrize("quote", ["1. a *b* _c_ <i> [d](e) `f` &amp; \\ $1", "- a", "# a", "a\n===", "a\n+ b\n> c"])
def test_a_quote_reads_in_markdown_as_on_its_page(quote):
    assert rendered(variant(evidence=[row(quote)])).xpath("//blockquote")[0].text_content().strip() == quote


@heavy
@given(hostile_reports)
def test_no_text_becomes_markup_in_markdown(report):
    page = rendered(report)
    assert not page.xpath("//img | //script | //code | //pre | //ol")
    assert len(page.xpath("//h1")) == 1
    assert {urlsplit(address)[:2] for address in page.xpath("//@href")} <= {("https", "good.example")}


@heavy
@given(hostile_reports)
def test_no_text_becomes_markup_in_the_web_page(report):
    page = lxml.html.fromstring(export_report(report, "html")[1].decode())
    assert not page.xpath("//img | //script | //@src | //@*[starts-with(name(), 'on')]")
    assert len(page.xpath("//aside")) == len(report.evidence)
    assert {urlsplit(address)[:2] for address in page.xpath("//@href")} <= {("https", "good.example")}


@pytest.mark.parametrize("format", ["md", "html"])
def test_a_long_question_is_exported_whole(format):
    question = "Who " + "really " * 60 + "built it?"
    assert question in export_report(variant(question=question, standalone_question=question), format)[1].decode()


def test_csv_has_a_line_for_each_row_of_evidence():
    lines = records(ANSWERED)
    assert len(lines) == len(ROWS)
    assert (lines[0]["quote"], lines[0]["published"], lines[2]["origin"]) == (ROWS[0].quote, "2026-03-02", "2")


def test_csv_names_the_page_or_sheet_of_a_quote():
    places = [{"page_number": 4}, {"page_number": None, "place": "sheet “Costs”"}]
    report = variant(evidence=[ROWS[0].model_copy(update=place) for place in places])
    assert [line["place"] for line in records(report)] == ["page 4", "sheet “Costs”"]


def test_csv_of_a_comparison_is_its_matrix():
    first, second, _ = records(COMPARISON)
    assert (first["price"], first["SSO: url"]) == ("$12 per user a month", ROWS[0].url)
    assert (second["price"], second["SSO"]) == ("'=15+3", "could not read")


def test_csv_of_a_fact_check_keeps_a_claim_without_evidence():
    last = records(FACT_CHECK)[-1]
    assert (last["claim"], last["verdict"]) == ("Quillbase was founded in 1990.", "unsupported")


@heavy
@given(hostile_reports)
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(report):
    content = export_report(report, "csv")[1].decode("utf-8-sig")
    csv.field_size_limit(10**8)
    for separator in ",;":
        for line in csv.reader(io.StringIO(content, newline=""), delimiter=separator):
            assert not [cell for cell in line if cell.startswith(("=", "+", "-", "@", "\t"))]
