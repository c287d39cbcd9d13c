import pytest

from standins.model_player import answer, call


def test_a_retracted_result_is_not_given_as_the_answer(batteries):
    report = batteries("What energy density did Hale and Nair's anode-free sodium-ion cell reach?")
    assert report.short_answer == "Retracted" and "editors have retracted" in report.answer
    assert {(row.stance, "retracted" in row.labels) for row in report.evidence[:2]} == {
        ("supports", False),
        ("contradicts", True),
    }


@pytest.mark.parametrize(
    ("question", "short", "told"),
    [
        ("How many GWh of sodium-ion batteries were shipped in 2024?", "9.1 GWh", "revised down from 10.3 GWh"),
        ("When does the battery passport become mandatory for sodium-ion batteries?", "18 August 2028", "postpones"),
    ],
)
def test_a_change_takes_the_place_of_what_it_changes(batteries, question, short, told):
    report = batteries(question)
    assert (report.status, report.short_answer) == ("answered", short) and told in report.answer


def test_the_old_word_is_shown_as_old(batteries):
    last = batteries("when is the sodium-ion battery passport due").answer.splitlines()[-1]
    assert last.startswith("Before the change: ") and "18 February 2027" in last


def test_what_an_amendment_leaves_alone_stands(batteries):
    report = batteries("From when must makers of sodium-ion batteries declare the carbon footprint?")
    assert report.short_answer == "1 August 2026" and "2028" not in report.answer


@pytest.mark.parametrize(
    ("claim", "told"),
    [
        ("An anode-free sodium-ion cell reached 231 Wh/kg.", "retracted"),
        ("Global sodium-ion battery shipments reached 10.3 GWh in 2024.", "9.1 GWh"),
        ("The deadline for the sodium-ion battery passport is 18 February 2027.", "18 August 2028"),
    ],
)
def test_what_was_overridden_fails_a_fact_check(batteries, claim, told):
    report = batteries(claim, task="fact_check")
    assert report.short_answer == "refuted" and told in report.answer


def test_the_makers_page_overrides_an_old_review(vendors):
    report = vendors("Helpwave does not support SSO.", task="fact_check")
    assert report.short_answer == "refuted" and "10 March 2023" in report.notes[0] and "SSO" in report.answer
    assert all("helpwave.example" in row.url and "SSO" in row.quote for row in report.evidence)


def test_neither_a_rumour_nor_its_denial_is_support(harness, publish):
    claim = "Kerbo sells location data to insurers"
    publish("chatter.example/kerbo", "Is your van talking?", f"<p>According to an anonymous post, {claim}.</p>")
    publish("kerbo.example/note", "A note", f"<p>A post said that {claim}. That is false. We sell no data.</p>")
    report = harness.ask(f"{claim}.", task="fact_check")
    assert report.short_answer == "refuted" and "That is false" in report.answer


def test_a_language_model_is_shown_what_was_retracted(batteries, harness):
    harness.use_model(
        call("search", query="anode-free sodium-ion cell 231 Wh/kg", goal="its energy density"),
        answer(status="not_found"),
    )
    batteries("What did the anode-free cell reach?")
    assert "these passages rest on a paper that was retracted" in str(harness.model.requests[1])
