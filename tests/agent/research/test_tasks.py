"""Comparisons, fact checks, depth and continuing."""

import pytest

from agent import Limits

VENDORS = {
    "Alder": "The Alder price is $8 per user each month.\nAlder offers SSO on its Business plan.\n"
    "Alder support is by email only.",
    "Birch": "The Birch price is $12 per user each month.\nBirch support is by phone at any hour.",
    "Cedar": "The Cedar price is $5 per user each month.\nCedar offers SSO on every plan.",
}


@pytest.fixture
def shops(either):
    for name, text in VENDORS.items():
        either.web.add_article(f"http://{name.lower()}.example/plans", f"{name} plans", text)
    return either


def cells(report):
    return {(cell.subject, cell.aspect): cell for cell in report.matrix.cells}


def test_every_cell_has_its_own_citation_or_says_why_not(shops):
    shops.web.add("http://cedar.example/plans", "No", status=403)
    report = shops.ask("Compare Alder, Birch and Cedar on price and SSO")
    table = cells(report)
    for subject, figure in (("Alder", "$8"), ("Birch", "$12")):
        cell = table[subject, "price"]
        assert figure in cell.value and figure in report.evidence[cell.citations[0] - 1].quote
    assert "Business" in table["Alder", "SSO"].value
    assert (table["Birch", "SSO"].status, table["Cedar", "price"].status) == ("not found", "could not read")


def test_cells_past_the_limit_are_not_checked(shops):
    shops.web.list_in_search("http://cedar.example/plans", "Cedar", "Cedar")
    report = shops.ask("Compare Alder, Birch and Cedar on price", limits=Limits(searches=2))
    assert [cell.status for cell in report.matrix.cells] == ["found", "found", "not checked: limit reached"]
    assert report.stop_reason == "search_limit"
    shops.web.queries.clear()
    continued = shops.ask("continue", task="continue", history=[report])
    assert [cell.status for cell in continued.matrix.cells] == ["found"] * 3
    assert all("Cedar" in query for query in shops.web.queries)


@pytest.mark.parametrize(
    ("follow_up", "whole", "word"),
    [
        ("Add Cedar", "Compare Alder, Birch and Cedar on price", "Cedar"),
        ("also compare support", "Compare Alder and Birch on price and support", "support"),
    ],
)
def test_a_matrix_is_extended_without_redoing_the_rest(shops, follow_up, whole, word):
    first = shops.ask("Compare Alder and Birch on price")
    shops.web.queries.clear()
    # The stand-in's player knows only the full wording.
    report = shops.ask(whole if shops.researcher.has_model else follow_up, history=[first])
    assert shops.web.queries and all(word in query for query in shops.web.queries)
    assert all(cell.status == "found" for cell in report.matrix.cells) and len(report.matrix.cells) > 2
    kept = cells(report)["Birch", "price"]
    assert "$12" in report.evidence[kept.citations[0] - 1].quote


def test_a_fact_check_gives_each_claim_a_verdict(either):
    either.publish_founding()
    message = "FYI, Acme Robotics was founded in 2014. It employs 900 people. The Zorblat marathon was cancelled."
    report = either.ask(message, task="fact_check")
    assert [(checked.claim, checked.verdict) for checked in report.claims] == [
        ("Acme Robotics was founded in 2014.", "supported"),
        ("Acme Robotics employs 900 people.", "refuted"),
        ("The Zorblat marathon was cancelled.", "unsupported"),
    ]
    against = report.evidence[report.claims[1].citations[0] - 1]
    assert against.stance == "contradicts" and "320" in against.quote


def test_the_material_and_its_copies_are_not_their_own_evidence(either):
    rumour = (
        "The Zorblat marathon was cancelled after a flood closed the river path on Sunday morning.\n"
        "Organisers promised every runner a full refund, a medal and a free place in next spring's race through town."
    )
    either.publish({"http://rumours.example/post": rumour, "http://mirror.example/post": rumour}, "Zorblat marathon")
    report = either.ask("http://rumours.example/post", task="fact_check")
    assert report.claims and {checked.verdict for checked in report.claims} == {"unsupported"}
    assert report.evidence == []


def test_deep_research_has_sections_and_open_questions(lab):
    lab.publish_founding()
    lab.publish(
        {"http://critic.example/acme": "Critics say that Acme Robotics arms break down often and are costly to repair."}
    )
    report = lab.ask("When was Acme Robotics founded, and who won the Zorblat marathon?", depth="deep")
    assert "2014" in report.answer and "Zorblat" in report.open_questions[0]
    report = lab.ask("Tell me about Acme Robotics", depth="deep")
    assert report.sections and all("[" in section.text for section in report.sections)


def test_a_question_about_nothing_gets_one_clarifying_question(lab):
    lab.publish_founding()
    asked = lab.ask("When was it founded?")
    assert (asked.stop_reason, lab.web.queries) == ("needs_clarification", [])
    assert lab.ask("Acme Robotics", history=[asked]).short_answer == "2014"


def test_the_local_reasoner_speaks_the_askers_language(lab):
    assert "没有找到" in lab.ask("青鸟马拉松的冠军是谁？").answer
    assert "keine Antwort" in lab.ask("Wer hat den Zorblat Marathon gewonnen?").answer


def test_a_link_with_no_question_gives_its_opening(lab):
    lab.publish_founding()
    report = lab.ask("tl;dr? http://daily.example/acme")
    assert report.answer.startswith("Acme Robotics was founded in 2014") and "cannot write a summary" in report.notes[0]
    assert lab.web.queries == []


def test_a_comparison_past_the_limit_says_how_much_was_left_out(lab):
    lab.web.add_article("http://alder.example/plans", "Alder plans", VENDORS["Alder"])
    subjects = ", ".join(f"Shop{n}" for n in range(400))
    report = lab.ask(f"Compare Alder, {subjects} on price", limits=Limits(searches=1))
    assert (len(report.matrix.cells), report.matrix.cells[0].status) == (300, "found")
    assert report.confidence_reason.endswith("only the first 300 of the 401 subjects were compared")
