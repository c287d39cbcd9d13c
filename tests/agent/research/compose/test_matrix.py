import pytest

from agent import Limits

VENDORS = {
    "Alder": "The Alder price is $8 per user each month.\nAlder offers SSO on its Business plan.\n"
    "Alder support is by email only.",
    "Birch": "The Birch price is $12 per user each month.\nBirch support is by phone at any hour.",
    "Cedar": "The Cedar price is $5 per user each month.\nCedar offers SSO on every plan.",
}


@pytest.fixture
def vendors(any_reasoner):
    for name, text in VENDORS.items():
        any_reasoner.web.add_article(f"http://{name.lower()}.example/plans", f"{name} plans", text)
    return any_reasoner


def cells(report):
    return {(cell.subject, cell.aspect): cell for cell in report.matrix.cells}


def test_every_cell_has_its_own_citation_or_says_why_not(vendors):
    vendors.web.add("http://cedar.example/plans", "No", status=403)
    report = vendors.ask("Compare Alder, Birch and Cedar on price and SSO")
    table = cells(report)
    for subject, figure in (("Alder", "$8"), ("Birch", "$12")):
        cell = table[subject, "price"]
        assert figure in cell.value and figure in report.evidence[cell.citations[0] - 1].quote
    assert "Business" in table["Alder", "SSO"].value
    assert (table["Birch", "SSO"].status, table["Cedar", "price"].status) == ("not found", "could not read")


def test_cells_past_the_limit_are_not_checked(vendors):
    vendors.web.list_in_search("http://cedar.example/plans", "Cedar", "Cedar")
    report = vendors.ask("Compare Alder, Birch and Cedar on price", limits=Limits(searches=2))
    assert [cell.status for cell in report.matrix.cells] == ["found", "found", "not checked: limit reached"]
    assert report.stop_reason == "search_limit"
    vendors.web.queries.clear()
    continued = vendors.ask("continue", task="continue", history=[report])
    assert [cell.status for cell in continued.matrix.cells] == ["found"] * 3
    assert all("Cedar" in query for query in vendors.web.queries)


@pytest.mark.parametrize(
    ("follow_up", "whole", "word"),
    [
        ("Add Cedar", "Compare Alder, Birch and Cedar on price", "Cedar"),
        ("also compare support", "Compare Alder and Birch on price and support", "support"),
    ],
)
def test_a_matrix_is_extended_without_redoing_the_rest(vendors, follow_up, whole, word):
    first = vendors.ask("Compare Alder and Birch on price")
    vendors.web.queries.clear()
    # The stand-in's player knows only the full wording.
    report = vendors.ask(whole if vendors.researcher.has_model else follow_up, history=[first])
    assert vendors.web.queries and all(word in query for query in vendors.web.queries)
    assert all(cell.status == "found" for cell in report.matrix.cells) and len(report.matrix.cells) > 2
    kept = cells(report)["Birch", "price"]
    assert "$12" in report.evidence[kept.citations[0] - 1].quote


def test_a_comparison_past_the_limit_says_how_much_was_left_out(harness):
    harness.web.add_article("http://alder.example/plans", "Alder plans", VENDORS["Alder"])
    subjects = ", ".join(f"Shop{n}" for n in range(400))
    report = harness.ask(f"Compare Alder, {subjects} on price", limits=Limits(searches=1))
    assert (len(report.matrix.cells), report.matrix.cells[0].status) == (300, "found")
    assert report.confidence_reason.endswith("only the first 300 of the 401 subjects were compared")


def test_a_cell_from_a_site_that_is_blocked_later_is_not_kept(vendors):
    first = vendors.ask("Compare Alder and Birch on price")
    report = vendors.ask("Compare Alder and Birch on price", history=[first], blocked_domains=["birch.example"])
    assert [cell.status for cell in report.matrix.cells] == ["found", "not found"]
    assert "birch.example" not in str(report.evidence)
