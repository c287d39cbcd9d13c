from agent import Request
from agent.document import Page
from agent.host import utc_now
from agent.report import ATTACHED, CheckedClaim, Usage
from agent.request import Intent
from agent.research.privacy.reports import quotes_internal
from agent.research.start import initial_state
from agent.text.library_files import LIBRARY, LIBRARY_ROOT
from bot.presentation import describe
from standins.model_player import answer, call
from tests.sample_findings import finding

PRICE = finding("What does Helpwave cost?", "Helpwave costs $27 a month.", "https://helpwave.example/pricing")
FOUNDER = finding("Who founded Helpwave?", "Ana Reis founded Helpwave.", "https://wire.example/helpwave")
RIVAL = finding("What is Deskly's pricing?", "Deskly's pricing holds at $19.", "https://deskly.example/pricing")


def runs_of(report):
    return [earlier.run_id for earlier in report.earlier]


def test_the_subject_is_found_though_its_words_are_too_many_or_too_few(channel, harness):
    price, founder, rival = (channel.keep(one, days_ago=12) for one in (PRICE, FOUNDER, RIVAL))
    tesla = channel.keep(finding("特斯拉的总部在哪里？", "特斯拉的总部位于奥斯汀。", language="zh"))
    channel.keep(finding("比亚迪的总部在哪里？", "比亚迪的总部位于深圳。", language="zh"))
    asked = "What did we already find out about Helpwave pricing?"
    for about in ("Helpwave pricing", "pricing", "already find out about Helpwave pricing"):
        assert runs_of(channel.recall(about, asked)) == [price, founder], about
    assert set(runs_of(channel.recall("", asked))) == {price, founder}
    assert set(runs_of(channel.recall("helpwave and Deskly"))) == {price, founder, rival}
    assert runs_of(channel.recall("特斯拉的总部", "我们之前查到过特斯拉的总部吗？")) == [tesla]
    assert len(channel.recall("", "What have we found so far?").earlier) == 5
    report = channel.recall("Helpwave SSO")
    assert "What does Helpwave cost? · 12 days ago\n- Helpwave costs $27 a month [2]." in report.answer
    assert report.evidence[1].quote == PRICE.evidence[0].quote and "“SSO”" in report.notes[-1]
    for about in ("Ticketly pricing", "Holded", "remote work"):
        nothing = channel.recall(about)
        assert (nothing.status, nothing.standalone_question) == ("not_found", f"Tell me about {about}")
    assert harness.web.queries == []


def test_earlier_questions_show_what_lower_case_words_mean(channel):
    churn = channel.keep(finding("What is a usual churn rate?", "It is 5% a year."))
    notion, price = channel.keep(finding("Who runs Notion?", "Ivan Zhao does.")), channel.keep(PRICE)
    assert runs_of(channel.recall("", "have we looked into churn before?")) == [churn]
    assert set(runs_of(channel.recall("helpwave and notion"))) == {notion, price}


def test_of_a_digest_only_the_story_on_the_subject_is_told_and_a_withdrawn_answer_is_not(channel):
    rows = [*RIVAL.evidence, *FOUNDER.evidence]
    digest = finding("What is new about help desks?", "", answer="Deskly: It grew. [1]\nHelpwave: It was sold. [2]")
    channel.keep(digest.model_copy(update={"evidence": rows}), ts="watch:C1:1:9")
    channel.keep(PRICE, days_ago=2)
    channel.keep(PRICE.model_copy(update={"purpose": "challenge", "status": "not_found", "evidence": []}))
    report = channel.recall("Helpwave")
    assert "It was sold [1]" in report.answer and "Deskly" not in report.answer and "$27" not in report.answer
    assert report.evidence == FOUNDER.evidence


def test_one_page_is_one_source_however_many_answers_cite_it(channel):
    copy = PRICE.evidence[0].model_copy(update={"url": "https://copy.example/"})
    channel.keep(PRICE.model_copy(update={"answer": "Helpwave costs $27 [1][2].", "evidence": [*PRICE.evidence, copy]}))
    channel.keep(finding("Is Helpwave dear?", "Helpwave is not cheap.", "https://copy.example/more"))
    channel.keep(FOUNDER)
    assert [row.origin for row in channel.recall("Helpwave").evidence] == [1, 2, 2, 2]


def test_blocked_sites_stay_out_and_private_marks_stay_on(channel, harness):
    memo = finding("Who leads the Helpwave deal?", "Ilse Zabrinsky leads the Helpwave deal.", "https://f.example/memo")
    memo.evidence[0].labels = [ATTACHED]
    for one in (PRICE, FOUNDER, memo):
        channel.keep(one)
    assert "$27" not in channel.recall("Helpwave", blocked_domains=["helpwave.example"]).model_dump_json()
    report = channel.recall("Helpwave", only_domains=["helpwave.example"])
    assert [row.private for row in report.evidence] == [True, False] and report.private
    follow_up = Request(question="How old is she?", history=[report])
    assert harness.researcher.withheld_from("Ilse Zabrinsky age", follow_up)


def test_the_library_is_recalled_only_where_it_is_still_open(channel):
    report = finding("Who leads Helpwave?", "Ilse leads Helpwave.", f"{LIBRARY_ROOT}memo.md", private=True)
    report.evidence[0].labels = [LIBRARY]
    channel.keep(report)
    assert channel.recall("Helpwave").evidence[0].private
    assert channel.recall("Helpwave", reads_library=False).status == "not_found"


def test_the_model_writes_from_the_recalled_quotes_and_cannot_search(channel, harness):
    runs = {channel.keep(PRICE, days_ago=3), channel.keep(FOUNDER)}
    channel.keep(RIVAL)
    harness.use_model([call("search", query="Helpwave")], [answer(("Helpwave costs $27 a month.", [1]))])
    report = channel.recall("Helpwave", depth="deep")
    assert (report.answer, report.purpose) == ("Helpwave costs $27 a month [1].", "recall")
    assert set(runs_of(report)) == runs and report.usage.cost_usd and report.confidence == "medium"
    assert harness.web.queries == [] and "Deskly" not in str(harness.model.research_requests)

    false = [answer(("Helpwave costs $99 a month.", [1]))]
    harness.use_model(false, false)
    shown = channel.recall("Helpwave")
    assert "What does Helpwave cost? · 3 days ago" in shown.answer and "$99" not in shown.answer


def test_quotes_from_a_folder_are_not_sent_to_the_model_unasked(channel, harness):
    channel.keep(finding("Who leads Helpwave?", "Ilse leads Helpwave.", "file:///docs/memo.md"))
    harness.use_model()
    assert "Ilse" in channel.recall("Helpwave", may_send_files=False).answer and not harness.model.research_requests


def audit_of(url, **more):
    claim = CheckedClaim(claim="Helpwave costs us $19.", verdict="refuted", finding="contradicted", citations=[1])
    own = {"purpose": "audit", "confidence": "low", "document": Page(url=url, text=claim.claim), "claims": [claim]}
    return finding(url, "Helpwave costs $31.", **own | more)


def test_an_audit_that_was_kept_from_the_model_stays_so(channel, harness):
    channel.keep(audit_of("https://team.example/plan", kept_from_model=True))
    harness.use_model()
    report = channel.recall("Helpwave", may_send_files=False)
    assert "$19" in report.answer and report.kept_from_model and not harness.model.research_requests


def test_a_retold_audit_keeps_its_guard_and_lowers_no_confidence(channel, harness, monkeypatch):
    def is_internal(url):
        return "wiki.corp" in url

    monkeypatch.setattr(harness.researcher.reader, "is_internal", is_internal)
    channel.keep(audit := audit_of("http://wiki.corp/plan"))
    rewrite = channel.ask("As bullets", intent=Intent(kind="rewrite", action="bullets"), history=[audit])
    for report in (channel.recall("Helpwave"), rewrite):
        assert "$19" in report.answer and quotes_internal(report, is_internal) and describe.trust(report) == ("", "")
    channel.keep(FOUNDER)
    assert describe.trust(channel.recall("Helpwave"))[0] == "Medium confidence"


def test_a_doubted_recalls_findings_are_checked_unless_it_lists_an_audit(channel):
    def claims():
        doubt = Request(question="Are you sure?", intent=Intent(kind="challenge"), history=[channel.recall("Helpwave")])
        return initial_state(doubt, utc_now(), in_folder=False).claims

    channel.keep(FOUNDER)
    assert claims() == ["Ana Reis founded Helpwave."]
    channel.keep(audit_of("https://team.example/plan"))
    assert claims() == []


def test_a_withdrawal_is_found_though_it_lacks_the_subjects_words(channel):
    channel.keep(FOUNDER, days_ago=2)
    assert channel.recall("Ana Reis").earlier
    channel.keep(finding(FOUNDER.question, "Do not rely on it.", purpose="challenge", status="not_found", evidence=[]))
    assert not channel.recall("Ana Reis").earlier


def test_the_same_words_about_another_file_are_another_question(channel):
    runs = []
    for name in ("a", "b"):
        summary = finding("Summarise this", f"Helpwave has plan {name}.", f"https://f.example/{name}.md")
        summary.evidence[0].labels = [ATTACHED]
        runs.append(channel.keep(summary, ts=name, days_ago=1))
    assert set(runs_of(channel.recall("Helpwave"))) == set(runs)
    withdrawal = finding("Summarise this", "No.", purpose="challenge", status="not_found", evidence=[])
    channel.keep(withdrawal.model_copy(update={"usage": Usage(pages=1)}), thread="a")
    assert runs_of(channel.recall("Helpwave")) == runs[1:]


def test_a_dispute_is_announced_once(channel):
    channel.keep(PRICE.model_copy(update={"status": "disputed", "answer": f"Sources disagree. {PRICE.answer}"}))
    assert channel.recall("Helpwave").answer.count("Sources disagree.") == 1
