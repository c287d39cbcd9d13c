from datetime import date

import pytest

from agent.report import Report

PLANS = "<table><tr><th>Plan<th>Price per month<tr><td>Starter<td>$12<tr><td>Pro<td>$29</table>"
STORIES = {
    "Voxa sued by voice actors": "Three voice actors sued Voxa on Monday. The suit seeks $5 million in damages.",
    "Medlyn lands $45 million": "Medlyn has landed $45 million. The company serves 300 clinics and drafts their notes.",
}


@pytest.fixture
def founded(harness):
    harness.publish_founding()
    return harness.ask("When was Acme Robotics founded?")


def test_a_correction_asks_again_for_the_other_plan(harness, publish):
    publish("deskora.example/pricing", "Deskora pricing", PLANS)
    first = harness.ask("how much is deskora starter")
    later = harness.ask("no I meant the Pro plan", history=[first])
    assert (first.short_answer, later.short_answer) == ("$12", "$29")
    assert harness.ask(later.standalone_question).short_answer == "$29"
    assert harness.ask("in euros", history=[first, later]).status == "not_found"


def test_pages_on_the_subject_do_not_answer_what_they_never_mention(harness, founded):
    assert harness.ask("what is their refund policy?", history=[founded]).status == "not_found"


def test_a_new_subject_is_searched_for_without_the_old_one(harness, founded, publish):
    publish("money.example/inflation", "Inflation", "<p>Inflation is a general rise in the prices of goods.</p>")
    report = harness.ask("what is inflation?", history=[founded])
    assert "general rise" in report.answer
    assert not any("Acme" in text for text in [report.standalone_question, *report.searched])


def test_the_thread_decides_between_pages_that_both_fit_the_words(harness, publish):
    court = "You can ask the court of appeal to waive its filing fees if your income is low. Use form FW-001."
    publish("courts.example/fees", "Appeals", f"<p>{court}</p>")
    publish("gym.example/fees", "Waived fees", "<p>To have the fees waived, join our gym before June.</p>")
    answer = "To appeal a court's judgment, file a notice of appeal with the court of appeal and pay the filing fee."
    appeal = Report(question="How do I appeal?", answer=answer, status="answered", stop_reason="reasoner_finished")
    report = harness.ask("How do I have the fees waived?", history=[appeal])
    assert report.evidence[0].url == "http://courts.example/fees" and "appeal" in report.standalone_question


def test_a_story_of_the_threads_own_digest_is_read_again(harness, founded):
    rows = []
    for number, (title, text) in enumerate(STORIES.items()):
        harness.web.add_article(url := f"http://wire.example/{number}", title, text, "2026-03-08")
        quoted = {"url": url, "title": title, "quote": text.partition(". ")[0], "before": "", "after": ""}
        rows.append(founded.evidence[0].model_copy(update=quoted))

    def digest(rows, day):
        lines = "\n".join(f"{row.title}: {row.quote} [{number}]" for number, row in enumerate(rows, 1))
        told = {"answer": lines, "evidence": rows, "posted_on": date(2026, 3, day), "short_answer": None}
        return founded.model_copy(update=told | {"standalone_question": "What is new about start-ups?"})

    report = harness.ask("tell me more about the second one", history=[digest(rows[::-1], 8), digest(rows, 9)])
    assert "300 clinics" in report.answer and "Medlyn" in report.standalone_question


@pytest.mark.parametrize("message", ["who is the ceo?", "and the founder?", "tell me more about the first one", "why?"])
def test_a_subject_from_private_text_waits_for_the_asker(harness, message):
    private = Report(
        question="what are we buying?",
        standalone_question="What does Orvane make?",
        answer="- Orvane makes picking arms",
        status="answered",
        stop_reason="reasoner_finished",
        private=True,
    )
    report = harness.ask(message, history=[private])
    assert report.held and "orvane" not in str(harness.web.queries).lower()


def test_a_row_of_ticks_is_shown_whole_for_a_yes(harness, publish):
    ticks = "<table><tr><th>Feature<th>Starter<th>Business<tr><td>Inbox<td>✓<td>✓<tr><td>SAML SSO<td>—<td>✓</table>"
    publish("deskora.example/pricing", "Deskora pricing", ticks)
    assert "Business only" in harness.ask("Does Deskora have SSO?").answer
