"""Challenges, rewrites, recaps and questions about a table, with no model."""

from agent.report import CheckedClaim, Evidence, Report

FOUNDED = "when was deskora founded"


def written(answer, stances=("supports",) * 3, **fields):
    rows = [
        Evidence(claim=f"Fact {n}", quote=f"The quote of fact number {n}.", url=f"http://s{n}.example/", stance=stance)
        for n, stance in enumerate(stances, 1)
    ]
    given = {"question": "What of it?", "standalone_question": "What of Acme?", "status": "answered"} | fields
    return Report(answer=answer, evidence=rows, stop_reason="reasoner_finished", **given)


def test_a_challenge_stands_by_the_answer_and_explains_the_askers_version(vendors):
    first = vendors(FOUNDED)
    again = vendors("that's wrong, it was 2019", history=[first])
    assert again.short_answer == "2018" and again.answer.startswith("I looked again, and stand by my answer.")
    assert "first product in 2019" in again.answer and again.usage.searches > 0
    assert (again.purpose, again.question, again.standalone_question) == (
        "challenge",
        "that's wrong, it was 2019",
        FOUNDED,
    )


def test_a_challenge_reads_the_page_again_and_corrects_or_withdraws_the_answer(harness, publish):
    publish("zorvex.example/about", "About Zorvex", "<p>Zorvex was founded in 2011 in Ghent by two engineers.</p>")
    first = harness.ask("When was Zorvex founded?")
    publish("zorvex.example/about", "About Zorvex", "<p>Zorvex was founded in 2013 in Ghent by two engineers.</p>")
    again = harness.ask("are you sure?", history=[first])
    assert again.short_answer == "2013" and again.answer.startswith(
        "I looked again, and correct my answer. I had said: 2011."
    )
    assert not any("2011" in row.quote for row in again.evidence)
    publish("zorvex.example/about", "Closed", "<p>This page has been taken down by its owner for now.</p>")
    assert "could not confirm my answer" in harness.ask("are you sure?", history=[first, again]).answer


def test_a_rewrite_keeps_each_sentence_with_its_own_quote_and_says_what_it_left_out(harness):
    earlier = written("One is so [3]. Two is so [1]. Three is so [2].", confidence="medium")
    report = harness.ask("2 bullets pls", history=[earlier])
    assert report.answer == "- One is so [1].\n- Two is so [2]."
    assert [row.url for row in report.evidence] == ["http://s3.example/", "http://s1.example/"]
    assert "2 of the answer's 3 points" in report.notes[-1] and not report.searched
    assert (report.confidence, report.standalone_question) == ("medium", "What of Acme?")
    blocked = harness.ask("2 bullets pls", history=[earlier], blocked_domains=["s3.example"])
    assert blocked.answer == "- Two is so [1].\n- Three is so [2]."


def test_a_shorter_answer_keeps_its_warning_and_the_other_side(harness):
    stances = ("supports", "supports", "contradicts")
    earlier = written("Sources disagree. It is 4 [1]. It grew [2]. It is 9 [3].", stances, status="disputed")
    report = harness.ask("shorter pls", history=[earlier])
    assert (report.status, report.answer) == ("disputed", "- Sources disagree. It is 4 [1].\n- It is 9 [2].")


def test_new_wording_is_said_to_need_a_model(harness):
    report = harness.ask("rewrite this as an email to my boss", history=[written("One is so [1].")])
    assert report.status == "unresearched" and "needs a language model" in report.answer and not report.searched


def test_a_recap_gives_the_latest_word_on_each_question(harness):
    history = [
        written("It is 4 [1]."),
        written("I looked again, and correct my answer.\n\nIt is 5 [2].", purpose="challenge"),
        written("I could not find an answer to this.", (), standalone_question="Who runs Acme?", status="not_found"),
    ]
    report = harness.ask("recap this thread", history=history)
    assert report.answer == "What of Acme?\n- It is 5 [1].\n\nWho runs Acme?\n- No answer found."


def test_a_table_answers_for_itself(vendors):
    table = vendors("compare Deskora and Helpwave on price and SSO")
    report = vendors("which of them have sso", history=[table])
    assert "Business only" in report.answer and "Pro, Enterprise" in report.answer
    assert "$" not in report.answer and not report.searched


def test_a_plan_with_no_amount_is_answered_from_its_own_card(vendors):
    first = vendors("what does helpwave pro cost")
    assert vendors("you left out the enterprise price", history=[first]).answer.startswith("Enterprise: Custom")


def test_a_page_that_gives_the_askers_version_is_not_named_as_support(vendors):
    again = vendors("no its $9", history=[vendors("how much does deskora starter cost")])
    assert (
        "stand by" in again.answer
        and "rests on saasreviewer" not in again.answer
        and "a page from 2023" in again.answer
    )


def test_doubt_about_what_was_drawn_from_a_table_checks_the_table(vendors):
    table = vendors("compare Deskora and Helpwave on price")
    again = vendors("are you sure?", history=[table, vendors("which one is cheapest", history=[table])])
    assert again.matrix == table.matrix and "stand by" in again.answer and again.usage.searches


def test_no_step_or_verdict_is_left_out_to_make_it_shorter(harness):
    steps = harness.ask("shorter pls", history=[written("1. Open it [1].\n2. Paste it [2].\n3. Save [3].")])
    assert steps.status == "unresearched" and "no step" in steps.answer
    claims = [
        CheckedClaim(claim="A is B", verdict="refuted", citations=[1]),
        CheckedClaim(claim="C is D", verdict="unsupported"),
    ]
    verdicts = harness.ask("shorter pls", history=[written("Partly false.", claims=claims)])
    assert verdicts.answer == "- Refuted: A is B [1]\n- No evidence found: C is D"
