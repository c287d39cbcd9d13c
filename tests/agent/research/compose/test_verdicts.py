def test_a_fact_check_gives_each_claim_a_verdict(any_reasoner):
    any_reasoner.publish_founding()
    message = "FYI, Acme Robotics was founded in 2014. It employs 900 people. The Zorblat marathon was cancelled."
    report = any_reasoner.ask(message, task="fact_check")
    assert [(checked.claim, checked.verdict) for checked in report.claims] == [
        ("Acme Robotics was founded in 2014.", "supported"),
        ("Acme Robotics employs 900 people.", "refuted"),
        ("The Zorblat marathon was cancelled.", "unsupported"),
    ]
    against = report.evidence[report.claims[1].citations[0] - 1]
    assert against.stance == "contradicts" and "320" in against.quote


def test_the_material_and_its_copies_are_not_their_own_evidence(any_reasoner):
    rumour = (
        "The Zorblat marathon was cancelled after a flood closed the river path on Sunday morning.\n"
        "Organisers promised every runner a full refund, a medal and a free place in next spring's race through town."
    )
    any_reasoner.publish(
        {"http://rumours.example/post": rumour, "http://mirror.example/post": rumour}, "Zorblat marathon"
    )
    report = any_reasoner.ask("http://rumours.example/post", task="fact_check")
    assert report.claims and {checked.verdict for checked in report.claims} == {"unsupported"}
    assert report.evidence == []
