"""The team's library beside the web, with each reasoner."""

import os
from datetime import datetime

import pytest

from agent.sources.library import Library
from standins.model_player import answer, call
from standins.web import Reply

PRICE = "What is the price of Paylo?"
CARD = "# Paylo battlecard\n\nThe price of Paylo is $27 per employee per month.\n\nWe beat them with Project Tarnwick."
PAGE = "The price of Paylo is $31 per employee per month.\nPaylo support answers by phone around the clock."
LEAVE = "# Leave\n\nEvery employee gets 28 days of holiday a year. Ask Ilse Varnholt before you book."
OURS = "(team library: sales/paylo card.md, file last changed 2025-06-02)"
THEIRS = "(paylo.example, dated 2026-03-08)"


@pytest.fixture
def files(harness, tmp_path):
    """Writes files into a library that serves as the bot's does."""

    def write(**texts):
        for name, text in texts.items():
            (path := tmp_path / {"card": "sales/paylo card.md"}.get(name, f"{name}.md")).parent.mkdir(exist_ok=True)
            path.write_text(text)
            os.utime(path, (datetime(2025, 6, 2, 12).timestamp(),) * 2)

    write(card=CARD, leave=LEAVE)
    harness.researcher.library = Library(tmp_path, harness.researcher.reader, shared=True)
    harness.runner.run(harness.researcher.library.refresh())
    harness.web.add_article("http://paylo.example/pricing", "Paylo pricing", PAGE, "2026-03-08")
    yield write
    harness.researcher.library.close()
    harness.researcher.library = None


def search(query, **more):
    return [call("search", query=query, goal=more.pop("goal", query), **more)]


def both_prices(seen):
    ours = {"text": "The team's file gives a price for Paylo of $27 per employee per month.", "rival": True}
    theirs = "The price of Paylo is $31 per employee per month.", seen.holding("$31")
    return answer(theirs, ours | {"passages": seen.holding("$27")}, status="disputed")


def test_a_disagreement_gives_both_sides_with_their_dates(harness, files, tmp_path):
    report = harness.ask(PRICE)
    assert report.status == "disputed" and report.private
    assert f"$27 per employee per month {OURS}" in report.answer
    assert f"$31 per employee per month {THEIRS}" in report.answer
    [row] = [row for row in report.evidence if "$27" in row.quote]
    assert (row.url, row.published, str(row.modified)) == ("library:///sales/paylo%20card.md", None, "2025-06-02")
    assert row.private and "team library" in row.labels and str(tmp_path) not in report.model_dump_json()
    assert report.usage.searches == len(report.searched) == len(harness.web.queries)


@pytest.mark.parametrize(
    ("opening", "told"),
    [
        ("---\ndate: 2024-01-15\n---", "dated 2024-01-15"),
        ("Last updated: 15 January 2024", "dated 2024-01-15"),
        ("Renewal: 15 January 2024", "file last changed 2025-06-02"),
        ("| Day | Call |\n|---|---|\n| 2024-01-15 | Demo |", "file last changed 2025-06-02"),
    ],
)
def test_a_files_own_date_comes_before_the_day_it_changed(harness, files, opening, told):
    files(card=f"{opening}\n\n{CARD}")
    assert f"paylo card.md, {told})" in harness.ask(PRICE).answer


def test_a_folder_may_be_all_that_names_a_tables_subject(harness, files):
    files(**{"wagewise/plans": "# Plans\n\n| Plan | Price a month |\n|---|---|\n| Team | $27 |\n| Business | $49 |"})
    assert harness.ask("How much does the Wagewise Team plan cost?").short_answer == "$27"


def test_a_denial_is_not_taken_for_agreement(harness, files):
    files(card="# Paylo\n\nPaylo does not offer SSO.")
    harness.web.add_article("http://paylo.example/sso", "Paylo SSO", "Paylo offers SSO on all plans.", "2026-03-08")
    assert harness.ask("Does Paylo offer SSO?").status == "disputed"
    assert "does not offer" in harness.ask("Compare Paylo and Wagewise on SSO").matrix.cells[0].value
    files(card="# Paylo\n\nOur buyers like that Paylo offers SSO.")
    assert harness.ask("Does Paylo offer SSO?").status == "answered"


@pytest.mark.parametrize(
    ("question", "own", "web", "status"),
    [
        (
            "What does Paylo automate?",
            "Paylo automates tax filings.",
            "With one click, Paylo automates onboarding paperwork.",
            "answered",
        ),
        (
            "What does Paylo track?",
            "Paylo tracks holidays and sick leave for each team.",
            "Managers like that Paylo can track expenses from a phone.",
            "answered",
        ),
        (
            "What database does Paylo use?",
            "Paylo uses a graph database for its records.",
            "The records of Paylo are kept in a relational database.",
            "disputed",
        ),
        (
            "Who is the CEO of Paylo?",
            "Ilse Varnholt runs Paylo as its CEO.",
            "The CEO of Paylo is Tom Brack.",
            "disputed",
        ),
    ],
)
def test_two_answers_are_a_dispute_only_if_both_cannot_be_true(harness, files, question, own, web, status):
    files(card=f"# Paylo\n\n{own}")
    harness.web.add_article("http://paylo.example/pricing", "Paylo", web, "2026-03-08")
    report = harness.ask(question)
    assert report.status == status and report.confidence != "high"
    assert f"{own[:-1]} {OURS}" in report.answer and f"{web[:-1]} {THEIRS}" in report.answer
    assert any(row.stance == "contradicts" for row in report.evidence) == (status == "disputed")


def test_a_model_that_gives_one_side_is_sent_back(harness, files):
    def one_side(seen):
        return answer(("The price of Paylo is $31 per employee per month.", seen.holding("$31")))

    harness.use_model(search("Paylo price", goal=PRICE), one_side, both_prices)
    report = harness.ask(PRICE, depth="quick")
    assert report.status == "disputed" and OURS in report.answer and THEIRS in report.answer
    first, second, third = [seen for seen in harness.model.requests if not seen.is_judge]
    assert "library" in first.body["tools"][0]["input_schema"]["properties"]["source"]["enum"]
    assert 'type="team library"' in second.last and "the file was last changed 2025-06-02" in second.last
    assert "(team library) seems to contradict" in third.last


def test_an_irrelevant_library_leaves_no_trace(any_reasoner, files):
    any_reasoner.publish_founding()
    with_library = any_reasoner.ask().model_dump(exclude={"usage": {"seconds", "input_tokens", "cost_usd"}})
    without = any_reasoner.ask(reads_library=False).model_dump(include=set(with_library) - {"usage"})
    for report in (with_library, without):
        report["evidence"] = [(row["url"], row["quote"]) for row in report["evidence"]]
    assert without.items() <= with_library.items() and not with_library["private"]


def test_a_copy_of_a_page_is_one_origin_with_it(harness, files):
    files(card=f"# Paylo pricing\n\n{PAGE}")
    report = harness.ask(PRICE)
    cited = [row for row in report.evidence if "context" not in row.labels]
    assert report.status == "answered" and {row.private for row in cited} == {True, False}
    assert len({row.origin for row in cited}) == 1
    assert harness.ask("Tell me about Paylo support").answer.count("around the clock") == 1


def test_a_stale_copy_still_disputes_a_claim(harness, files):
    files(card=f"# Paylo pricing\n\n{PAGE.replace('$31', '$27')}")
    report = harness.ask("Paylo costs $31 per employee per month.", task="fact_check")
    assert [claim.verdict for claim in report.claims] == ["disputed"]
    assert f"The web {THEIRS} disagrees with the team's own file {OURS}." in report.notes


def test_a_cell_gives_both_values(harness, files):
    files(wagewise="# Wagewise\n\nThe price of Wagewise is $9 per employee per month.")
    paylo, wagewise = harness.ask("Compare Paylo and Wagewise on price").matrix.cells
    assert all(part in paylo.value for part in ("$31", "team library: ", "$27", THEIRS[1:-1], OURS[1:-1]))
    assert "$9" in wagewise.value and "team library: wagewise.md" in wagewise.value


def test_a_report_sets_a_contradiction_beside_its_passage(harness, files):
    report = harness.ask("Paylo: price, support", depth="deep")
    text = "\n".join([report.answer, *(section.text for section in report.sections)])
    assert text.count(OURS) == 1 and THEIRS in text and any("disagrees" in note for note in report.notes)


def test_a_part_of_a_models_plan_searches_it_too(harness, files):
    harness.use_model([call("plan", parts=[PRICE])], search("Paylo price", goal=PRICE), both_prices, both_prices)
    assert OURS in harness.ask(PRICE, depth="deep").answer


def test_private_words_go_to_the_library_and_not_to_the_web(harness, files):
    queries = search("Tarnwick", goal="What is Project Tarnwick?", source="library") + search("Project Tarnwick Paylo")
    harness.use_model(search("Paylo price", goal=PRICE), queries, answer(status="not_found"))
    report = harness.ask(PRICE)
    assert harness.web.queries == report.searched == ["Paylo price"] and "Tarnwick" in report.held[0].query
    assert "search library: Tarnwick\nFailed" not in harness.model.requests[-1].last


def test_it_answers_when_the_web_search_fails(any_reasoner, files):
    any_reasoner.web.search_reply = Reply(status=503)
    report = any_reasoner.ask("How many days of holiday does an employee get?")
    assert report.status == "answered" and "28 days" in report.answer and "team library: leave.md" in report.answer
    assert any("so I used only the team's library" in note for note in report.notes)


def test_a_follow_up_may_open_a_quoted_file_unless_the_library_was_closed(harness, files):
    history = [harness.ask(PRICE)]
    opened = [call("read", url="library:///sales/paylo%20card.md")]
    harness.use_model(opened, answer(status="not_found"), opened, answer(status="not_found"))
    harness.ask("And how do we beat them?", history=history)
    assert "Tarnwick" in harness.model.requests[-1].last

    report = harness.ask("And how do we beat them?", history=history, reads_library=False)
    assert not any(word in harness.model.requests[-1].text for word in ("Tarnwick", "$27"))
    assert any("not open to you here" in note for note in report.notes)


def test_an_exported_answer_is_no_second_source(harness, files):
    files(card="# Paylo\n\nPaylo has a price of $31 per employee per month [1].\n\nFootnote · 1 page read")
    report = harness.ask(PRICE)
    assert report.confidence_reason.startswith("1 source (paylo.example)") and len(report.evidence) == 2


def test_a_search_that_reads_only_some_matching_files_says_so(harness, files):
    files(**{f"note{number}": f"The price of Paylo came up in call {number}." for number in range(11)})
    assert any("More than 10 files" in note for note in harness.ask(PRICE).notes)


def test_an_agreeing_file_does_not_repeat_the_reason(harness, files):
    files(card=(copied := f"{PAGE} It runs payroll in eleven countries of Europe, and files each tax return for you."))
    for name, text in {"pricing": copied, "plans": "Paylo has a price of $31 per employee per month."}.items():
        harness.web.add_article(f"http://paylo.example/{name}", f"Paylo {name}", text, "2026-03-08")
    assert harness.ask(PRICE).confidence_reason.count("count once") == 1
