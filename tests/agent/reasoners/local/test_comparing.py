import pytest


def values(report):
    return {(cell.subject.lower(), cell.aspect): cell.value or cell.status for cell in report.matrix.cells}


def test_each_cell_stands_alone_and_the_table_answers_questions_about_itself(vendors):
    first = vendors("hey compare deskora, helpwave and ticketly on price, SSO and API limits, thx")
    cells = values(first)
    assert "Team: $29 per agent/month, billed annually, or $35 billed monthly" in cells["deskora", "price"]
    assert "Pro: $24/seat/mo billed yearly, or $30 per seat" in cells["helpwave", "price"]
    assert cells["ticketly", "price"].startswith("Small: $199/mo") and "$150" not in cells["ticketly", "price"]
    assert cells["deskora", "SSO"] == "SAML SSO: Business only (not Starter, Team)"
    assert cells["ticketly", "SSO"].startswith("Scale: SSO included") and "add-on for $150" in cells["ticketly", "SSO"]
    assert cells["helpwave", "API limits"] == "Requests per minute: Free 30; Pro 400; Enterprise 2,000"
    assert not any("saasreviewer" in row.url for row in first.evidence)

    second = vendors("also compare EU data residency", history=[first])
    assert second.matrix.subjects == first.matrix.subjects
    assert values(second)["ticketly", "EU data residency"] == "not found"

    cheapest = vendors("which one is cheapest", history=[first, second])
    assert (cheapest.short_answer, cheapest.searched) == ("deskora", [])
    assert "lowest paid price" in cheapest.answer and "not all in the same unit" in cheapest.answer
    assert not any(row.quote.startswith("Free") for row in cheapest.evidence)

    pick = vendors("which should we pick for 40 seats?", history=[first, second])
    assert "needs a language model" in pick.answer and "$799" in pick.answer and pick.short_answer is None


def test_a_bare_pair_gets_prices_and_features_only_if_it_has_prices(vendors, harness):
    assert values(vendors("Deskora vs Replyfox"))["replyfox", "price"].startswith("Basic: €19 per user per month")
    text = "TCP differs from UDP in that TCP resends lost packets, while UDP sends each packet once."
    harness.web.add_article("http://nets.example/tcp", "TCP vs UDP", text)
    report = vendors("TCP vs UDP")
    assert report.matrix is None and "resends" in report.answer


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (
            "<p>All figures are US dollars per van a month.</p><table><tr><th>Plan<th>Annual term<th>Vans"
            "<tr><td>Town<td>16<td>5<tr><td>Road<td>29<td>50</table><p>Set-up is a fee of $25.</p>",
            "Town: 16 (Annual term); Road: 29 (Annual term); All figures are US dollars per van a month",
        ),
        (
            "<table><tr><th><th>Town<th>Road<tr><td>Price<td>$16 a month<td>$29 a month<tr><td>Vans<td>5<td>50</table>",
            "Town: $16 a month (Price); Road: $29 a month (Price)",
        ),
        (
            "<p>Kerbo Town is $16 a month. You can add a camera for $8 a month. The box itself is $59.</p>",
            "Kerbo Town is $16 a month",
        ),
    ],
    ids=["plans down", "plans across", "prose"],
)
def test_fees_and_add_ons_are_no_plans_price(harness, publish, body, value):
    publish("kerbo.example/pricing", "Kerbo price list", body)
    assert values(harness.ask("Compare Kerbo and Vantle on price")) == {
        ("kerbo", "price"): value,
        ("vantle", "price"): "not found",
    }


def test_a_reviews_table_gives_each_subject_only_its_own_column(harness, publish):
    rows = "<tr><th><th>Kerbo<th>Vantle<tr><td>Warranty<td>2 years<td>5 years<tr><td>Weight<td>1 kg<td>3 kg"
    publish("tests.example/trackers", "Kerbo and Vantle tested: warranty and weight", f"<table>{rows}</table>")
    assert values(harness.ask("Kerbo vs Vantle on warranty")) == {
        ("kerbo", "warranty"): "Warranty: 2 years",
        ("vantle", "warranty"): "Warranty: 5 years",
    }


def test_an_aspect_is_found_however_it_is_hyphenated(vendors, harness):
    text = "Kerbo tracks vans.\nThere is no set-up fee, and we will import your vehicle list without charge."
    harness.web.add_article("http://kerbo.example/pricing", "Kerbo pricing", text)
    assert values(vendors("compare Kerbo and Deskora on setup fee"))["kerbo", "setup fee"].startswith("There is no")
