def test_a_key_claim_on_one_origin_is_cross_checked_elsewhere(any_reasoner):
    any_reasoner.publish_founding(1)
    report = any_reasoner.ask()
    assert "-site:daily.example" in any_reasoner.web.queries[-1]
    assert report.confidence != "high"
