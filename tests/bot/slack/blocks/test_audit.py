from hypothesis import HealthCheck, given, settings

from agent.host import Progress
from bot.presentation.body import gist
from bot.slack import blocks
from standins import slack_text
from standins.slack_limits import check_blocks, walk
from tests.bot.sample_audits import AUDIT, hostile_audits, long_audit
from tests.bot.slack.blocks.test_safety import assert_safe


def read(messages):
    return slack_text.read([block for message in messages for block in message.blocks])


def labels(report):
    (row,) = (block for block in blocks.render_outcome(report, "run")[0].blocks if block["type"] == "actions")
    return [node["text"] for node in walk([row]) if node.get("type") == "plain_text"]


def test_the_summary_leads_then_the_faults_and_what_holds_is_only_counted():
    (message,) = blocks.render_outcome(AUDIT, "run")
    shown = read([message])
    order = ["3 of 7 claims", "time limit reached", "one origin", "Contradicted", "Team costs $27", "page says $31"]
    order += ["“Team is $31 a month.”", "2026-03-02", "Not on the page", "Partly holds", "Source unreadable (1)"]
    order += ["asks for a subscription", "No source cited (1)", "Not checked (1)", "Holds (1)", "miss a paraphrase"]
    assert sorted(order, key=shown.index) == order
    assert [word for word in ("founded", "for programs", "confidence", "/home/dana") if word in shown] == []
    assert (AUDIT.evidence[1].link, "quillbase.example/page") in slack_text.links("", message.blocks)
    assert gist(AUDIT, 100) == "3 of 7 claims are not borne out."


def test_the_controls_suit_an_audit_even_if_it_was_stopped_before_any_quote():
    assert labels(AUDIT)[:6] == ["Continue", "All findings", "Watch this document", "👍", "👎", "Export"]
    assert "Dig deeper" not in labels(AUDIT)
    stopped = AUDIT.model_copy(update={"stop_reason": "stopped", "evidence": [], "claims": AUDIT.claims[-1:]})
    assert labels(stopped) == labels(AUDIT)[1:]
    assert "Judged" not in read(blocks.render_outcome(stopped, "run"))


def test_a_failed_audit_gives_its_reason_and_a_model_is_named():
    failed = {"status": "failed", "stop_reason": "error", "answer": "Too long.", "claims": [], "evidence": []}
    shown = read(blocks.render_outcome(AUDIT.model_copy(update=failed), "run"))
    assert "Too long." in shown
    assert "All findings" not in shown
    assert "Judged by claude-x" in read(blocks.render_outcome(AUDIT.model_copy(update={"reasoner": "claude-x"}), "run"))


def test_of_200_claims_a_dozen_faults_are_shown_and_all_on_request():
    report = long_audit()
    outcome, every = blocks.render_outcome(report, "run"), blocks.render_evidence(report)
    assert len(outcome) == 2
    assert read(outcome).count("Contradicted") == 12
    assert "88 more faults" in read(outcome)
    shown = read(every)
    assert [claim.claim for claim in report.claims if shown.count(claim.claim) != 1] == []
    for message in (*outcome, *every):
        check_blocks(message.blocks)
        faults = [read([blocks.Message("", [block])]) for block in message.blocks if "Contradicted" in str(block)]
        assert all("is now dearer" in fault for fault in faults)


def test_progress_counts_the_claims():
    progress = Progress(phase="auditing", claims=(24, 60))
    assert "Checked 24 of 60 claims" in read([blocks.render_progress(progress, "run")])


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(hostile_audits())
def test_hostile_text_pings_nobody_and_forges_no_link(report):
    assert_safe(*blocks.render_outcome(report, "run"), *blocks.render_evidence(report))
