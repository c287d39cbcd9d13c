def test_deep_research_has_sections_and_open_questions(harness):
    harness.publish_founding()
    harness.publish(
        {"http://critic.example/acme": "Critics say that Acme Robotics arms break down often and are costly to repair."}
    )
    report = harness.ask("When was Acme Robotics founded, and who won the Zorblat marathon?", depth="deep")
    assert "2014" in report.answer and "Zorblat" in report.open_questions[0]
    report = harness.ask("Tell me about Acme Robotics", depth="deep")
    assert report.sections and all("[" in section.text for section in report.sections)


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
    assert report.answer.startswith("Acme Robotics was founded in 2014") and "cannot write a summary" in report.notes[0]
    assert harness.web.queries == []
