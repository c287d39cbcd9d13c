def test_deep_research_answers_a_plain_question_and_quotes_on_an_open_one(harness):
    harness.publish_founding()
    report = harness.ask("When was Acme Robotics founded, and who won the Zorblat marathon?", depth="deep")
    assert "2014" in report.answer and "Zorblat" in report.notes[0]
    report = harness.ask("Tell me about Acme Robotics", depth="deep")
    assert "needs a language model" in report.answer and "\n- " in report.answer
    assert (report.sections, report.open_questions) == ([], [])


def test_a_question_about_nothing_gets_one_clarifying_question(harness):
    harness.publish_founding()
    asked = harness.ask("When was it founded?")
    assert (asked.stop_reason, harness.web.queries) == ("needs_clarification", [])
    assert harness.ask("Acme Robotics", history=[asked]).short_answer == "2014"


def test_the_local_reasoner_speaks_the_askers_language(harness):
    assert "没有找到" in harness.ask("青鸟马拉松的冠军是谁？").answer
    assert "keine Antwort" in harness.ask("Wer hat den Zorblat Marathon gewonnen?").answer


def test_a_link_with_no_question_gives_its_opening(harness):
    harness.publish_founding()
    report = harness.ask("tl;dr? http://daily.example/acme")
    assert report.answer.startswith("A summary needs a language model") and "founded in 2014" in report.answer
    assert harness.web.queries == []


def test_two_descriptions_make_no_dispute(harness, publish):
    record = "Sodium-ion batteries from Voltara reached 175 Wh/kg in tests this week, a record for the chemistry."
    doubt = "Critics warn that sodium-ion batteries still wear out faster than lithium iron phosphate cells."
    publish("cell-news.example/sodium", "Sodium-ion batteries reach 175 Wh/kg", f"<p>{record}</p>")
    publish("grid-journal.example/storage", "Grid operator orders sodium-ion storage", f"<p>{doubt}</p>")
    assert harness.ask("What is the state of sodium-ion batteries?").status == "answered"
