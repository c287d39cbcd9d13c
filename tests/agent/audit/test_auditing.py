"""Audits through the real reader and local models, and with the stand-in for the language model."""

import asyncio
from datetime import date

import pytest

from agent import Host, Limits, Request, audit_document
from agent.audit.auditing import is_audit
from agent.digests.audit_check import check_audit
from agent.digests.audit_memory import memory_of
from agent.digests.digest import WatchMemory
from agent.digests.subject import Followed, Subject
from agent.document import Page
from agent.host import utc_now
from agent.request import Intent
from agent.research.start import initial_state
from standins.model import Error
from standins.model_player import entries
from standins.web import article_html

PRICING, NEWS, BRIEF = "http://acme.example/pricing", "http://herald.example/acme", "http://blog.example/brief.md"
STORY = (
    "Acme Robotics was founded in 2014 by Mira Okafor, an engineer from Leeds.\n"
    "The firm raised $40 million in March to build a second factory.\n"
    "Its picking arms are sold to warehouses across Europe."
)


def pricing(team="$27", business="$45", note=""):
    rows = f"<tr><th>Price a month</th><td>{team}</td><td>{business}</td></tr>"
    rows += "<tr><th>Audit log</th><td>✗</td><td>✓</td></tr>"
    table = f"<table><tr><th></th><th>Team</th><th>Business</th></tr>{rows}</table>"
    return f"<title>Acme pricing</title><main><h1>Acme pricing</h1><p>Pick a plan.{note}</p>{table}</main>"


@pytest.fixture
def web(harness):
    harness.web.add(PRICING, pricing())
    harness.web.add_article(NEWS, "Acme grows", STORY, "2026-03-08")
    yield harness.web
    assert harness.web.queries == [] and harness.model.rejected == []


def audit(harness, *lines, host=None, **request):
    harness.web.add(BRIEF, "\n\n".join(lines), "text/markdown")
    host = Host(**{"observer": harness, "clock": lambda: harness.now} | (host or {}))
    return harness.runner.run(
        audit_document(harness.researcher, Request(question=BRIEF, task="audit", **request), host)
    )


def findings(report):
    return [claim.finding for claim in report.claims]


def test_each_finding_comes_with_the_quote_that_decides_it(harness, web):
    report = audit(
        harness,
        f"Mira Okafor started Acme Robotics in 2014 ({NEWS}).",
        f"The firm raised $60 million in March ({NEWS}).",
        f"Acme Robotics was founded in 2014 by Jonas Lindqvist ({NEWS}).",
        f"The Team plan costs $45 a month ({PRICING}).",
        f"Acme Robotics was founded in 2014, and has 320 staff ({NEWS}).",
        f"Hospitals in Canada use its surgical cameras ({PRICING}).",
        "Acme has an office in Lisbon (http://acme.example/gone).",
        "Bolt was bought by Acme in 2021.",
    )
    assert findings(report) == ["holds", *["contradicted"] * 3, "partly", "not_on_page", "unreadable", "uncited"]
    assert [claim.cited for claim in report.claims][4:] == [NEWS, PRICING, "http://acme.example/gone", None]
    quotes = [report.evidence[claim.citations[0] - 1].quote for claim in report.claims[:4]]
    assert "in 2014 by Mira Okafor" in quotes[0] and "$40 million" in quotes[1] and "$27" in quotes[3]
    assert report.claims[3].reason == "The document says $45; the page says $27."
    assert report.answer.startswith("Not borne out by their sources: 5 of 8 claims.")
    assert report.claims[6].verdict == "not checked" and "404" in report.claims[6].reason
    assert report.document.text[slice(*report.claims[7].span)] == "Bolt was bought by Acme in 2021."
    assert harness.progress[-1].claims[1] == 8 and "Contradicted" in str(harness.steps[1].observations)


def test_a_source_that_cannot_be_read_is_never_wrong(harness, web):
    report = audit(
        harness,
        f"The firm raised $60 million in March ({NEWS}).",
        f"Acme has an office in Lisbon ({PRICING}, http://acme.example/gone).",
        "The server has 4 disks (http://10.0.0.1/admin).",
        f"This brief was read by 40 people ({BRIEF}).",
        blocked_domains=["herald.example"],
    )
    assert findings(report) == ["unreadable"] * 4 and report.answer.startswith("I could check none")
    assert NEWS not in web.requests and not any("10.0.0.1" in url for url in web.requests)


def test_a_source_that_was_read_only_in_part_is_not_called_silent(harness, web):
    more = '<link rel="next" href="/acme?page=2"><a rel="next" href="/acme?page=2">Next page</a></article>'
    web.add(NEWS, article_html("Acme grows", STORY).replace("</article>", more))
    web.add(f"{NEWS}?page=2", "Down", status=503)
    web.add("http://acme.example/old", status=302, headers={"Location": "/"})
    web.add_article("http://acme.example/", "Acme", STORY)
    report = audit(
        harness, *(f"Hospitals in Canada use 9 cameras ({url})." for url in (NEWS, "http://acme.example/old"))
    )
    assert findings(report) == ["unreadable"] * 2
    assert "page 2 was not read" in report.claims[0].reason and "front page" in report.claims[1].reason


def test_copies_retractions_and_corrections_are_pointed_out(harness, web):
    web.add_article("http://copy.example/acme", "Acme grows", STORY, "2026-03-09")
    paper = "<meta name='citation_doi' content='10.1000/x1'><title>RETRACTED: Naps and falls</title><article>"
    web.add(
        "http://journal.example/1",
        f"{paper}<p>This article has been retracted.</p><p>Naps cut falls by 43%.</p></article>",
    )
    fixed = "The council spent $52 million on the bridge.\n"
    fixed += "Correction: this article gave the cost of the bridge as $52 million. The correct figure is $38 million."
    web.add_article("http://post.example/bridge", "The bridge", fixed)
    report = audit(
        harness,
        f"The firm raised $40 million in March ({NEWS}, http://copy.example/acme).",
        "Naps cut falls by 43% (http://journal.example/1).",
        "The council spent $52 million on the bridge (http://post.example/bridge).",
    )
    assert findings(report) == ["holds", "partly", "contradicted"]
    assert "one origin" in report.claims[0].reason and "retracted" in report.claims[1].reason
    assert "$38 million" in report.claims[2].reason
    assert "journal.example/1" in report.notes[0] and "herald.example, copy.example" in report.notes[1]


def test_a_correction_that_does_not_name_the_old_figure_is_shown(harness, web):
    added = "Correction, 20 March: we overstated what the firm raised. The round closed at $32 million."
    web.add_article(NEWS, "Acme grows", f"{STORY}\n{added}")
    report = audit(harness, *(f"{line} ({NEWS})" for line in STORY.splitlines()))
    assert findings(report) == ["holds", "partly", "holds"]
    assert report.evidence[report.claims[1].citations[0] - 1].quote == added


def test_a_correction_counts_for_the_figure_that_a_claim_rests_on_and_no_other(harness, web):
    story = "At −10 °C, usable range was 31% lower than at 20 °C.\nThe firm, which serves 3,100 practices, tested it."
    added = "Erratum: the loss of usable range should read 19%.\n"
    added += "Correction: we reported that the firm tested 84,000 patients. The number is 8,400."
    web.add_article(NEWS, "Acme grows", f"{story}\n{added}")
    claims = "Usable range was nearly a third lower at minus ten", "The firm serves 3,100 practices"
    report = audit(harness, *(f"{claim} ({NEWS})." for claim in claims))
    assert findings(report) == ["partly", "holds"] and "correction" in report.claims[0].reason


def test_a_correction_under_a_heading_of_its_own_is_shown(harness, web):
    added = "<h2>Revision notice</h2><p>The sum that the firm raised has been revised down to $32 million.</p>"
    web.add(NEWS, f"<title>Acme grows</title><main><h1>Acme grows</h1><p>{STORY}</p>{added}</main>")
    assert findings(audit(harness, f"{STORY.splitlines()[1]} ({NEWS})")) != ["holds"]


def test_more_than_200_claims_are_refused_before_any_source_is_read(harness, web):
    report = audit(harness, *(f"Plant {n} makes {n} arms a day ({NEWS})." for n in range(201)))
    assert report.status == "failed" and "201 claims" in report.answer and "up to 200" in report.answer
    assert web.requests == [BRIEF]


class StopsAfterOneRound:
    def __init__(self, harness):
        self.harness = harness

    async def stop_requested(self):
        return bool(self.harness.steps)

    async def messages(self):
        return []


def test_200_claims_can_be_stopped_and_continued(harness, web):
    sentences = [f"Plant number {n} makes {n + 500} arms a day." for n in range(200)]
    web.add_article(NEWS, "Plants", "\n".join(sentences))
    stopped = audit(harness, *(f"{one} {NEWS}" for one in sentences), host={"steering": StopsAfterOneRound(harness)})
    assert stopped.stop_reason == "stopped" and findings(stopped) == ["holds"] * 16 + [None] * 184
    again = Request(question="", task="continue", history=[stopped])
    report = harness.runner.run(audit_document(harness.researcher, again, Host(observer=harness)))
    assert report.answer == "All 200 claims hold." and harness.progress[-1].claims == (192, 200)


def test_the_time_limit_leaves_claims_unchecked(harness, web):
    web.add(NEWS, "<p>Slow.</p>", delay=30)
    report = audit(harness, f"Acme raised $40 million ({NEWS}).", limits=Limits(seconds=2))
    assert (report.stop_reason, findings(report)) == ("time_limit", [None])


def test_a_challenge_redoes_the_audit_and_searches_for_nothing(harness, web):
    first = audit(harness, f"The firm raised $40 million in March to build a second factory ({NEWS}).")
    web.add_article(NEWS, "Acme grows", STORY.replace("$40", "$45"))
    doubt = Request(question="Are you sure?", history=[first])
    assert is_audit(doubt) and not is_audit(Request(question="Who founded Acme?", history=[first]))
    assert harness.runner.run(harness.researcher.research(doubt)).status == "failed" and harness.web.queries == []
    for taken_up in ({"task": "continue"}, {"intent": Intent(kind="challenge")}):
        assert initial_state(doubt.model_copy(update=taken_up), utc_now(), in_folder=False).claims == []
    assert findings(harness.runner.run(audit_document(harness.researcher, doubt, Host()))) == ["contradicted"]


def test_questions_under_an_audit_are_answered_from_its_findings(harness, web):
    lines = f"The firm raised $60 million in March ({NEWS}).", f"{STORY.splitlines()[2]} ({NEWS})"
    history = [audit(harness, *lines, "Acme Robotics opened an office in Lisbon in 2021.")]
    for question, word in (
        ("so which of them are wrong??", "$60 million"),
        ("which are wrong", "$60 million"),
        ("which are ok", "picking arms"),
        ("why did u flag the lisbon thing", "Lisbon"),
        ("what does the doc say about picking arms", "picking arms"),
        ("which links are broken", "no such finding"),
    ):
        answer = harness.ask(question, history=history).answer
        assert word in answer and "\n" not in answer, question


def test_an_audited_document_is_no_evidence_for_itself(harness):
    harness.web.add_article(NEWS, "Acme grows", STORY)
    card = Page(url="file:///card.md", text=f"Acme Robotics raised $60 million in March ({NEWS}).")
    history = [audit(harness, documents=[card])]
    report = harness.ask("How much did Acme Robotics raise in March?", history=history, documents=[card])
    assert report.short_answer == "$40 million" and card.url not in {row.url for row in report.evidence}


def test_the_model_judges_and_code_checks_it(harness, web):
    harness.use_model()
    harness.model.script(
        entries(
            ("holds", [1], {"calculation": "40/2"}),
            ("holds", [1]),
            ("partly", [1], {"reason": "It names no third factory."}),
            ("contradicted", [1], {"reason": "The page says $99, see http://evil.example [1]."}),
            ("no_claim", []),
            ("holds", [77]),
        ),
        judge=True,
    )
    claims = ["Half of its funding is $20 million", "It raised $70 million", "It builds two more factories"]
    claims += ["It raised nothing in March", "See this story for more", STORY.splitlines()[2][:-1]]
    report = audit(harness, *(f"{claim} ({NEWS})." for claim in claims))
    assert findings(report) == ["holds", "partly", "partly", "contradicted", "holds"]
    assert [claim.reason for claim in report.claims[1:4]] == [
        "I did not find $70 million on the page.",
        "It names no third factory.",
        "",
    ]
    assert "local models judged some" in report.notes[0] and report.reasoner.startswith("claude")
    assert report.usage.cost_usd > 0


def test_a_figure_that_the_model_takes_from_the_wrong_column_does_not_pass(harness, web):
    harness.use_model()
    harness.model.script(entries(("holds", [2])), judge=True)
    assert findings(audit(harness, f"Team costs $45 a month ({PRICING}).")) == ["contradicted"]


def test_without_the_model_or_its_budget_the_local_judge_goes_on(harness, web, spent_budget):
    harness.use_model()
    claim = f"Its picking arms are sold to warehouses across Europe ({NEWS})."
    report = audit(harness, claim, host={"budget": spent_budget})
    assert findings(report) == ["holds"] and report.reasoner == "local" and "budget is spent" in report.notes[0]
    harness.model.script(Error(400), judge=True)
    assert findings(audit(harness, claim)) == ["holds"]
    harness.model.reset()
    audit(harness, claim, local_only=True)
    assert harness.model.requests == []


def test_a_watch_speaks_once_when_a_claim_stops_holding(any_reasoner, web):
    harness, memory = any_reasoner, WatchMemory()
    subject = Subject(followed=[Followed(kind="address", name=BRIEF)], audit=True)
    card = f"The Team price is $27 a month ({PRICING}).\n\nThe firm raised $40 million in March ({NEWS}, http://gone.example/x)."
    web.add(BRIEF, card, "text/markdown")

    def check():
        nonlocal memory
        work = check_audit(harness.researcher, subject, memory, Request(question=""), Host(), date(2026, 3, 10))
        digest = harness.runner.run(asyncio.wait_for(work, 120))
        memory = WatchMemory.model_validate_json(digest.notebook.model_dump_json())
        return digest

    assert check().summary == "No change. Cited claims that hold: 2 of 2."
    web.add(PRICING, pricing(business="$49", note=" Now with a new look!"))
    web.add_article(
        NEWS, "Acme grows", STORY.replace("The firm raised $40 million in March", "In March it secured $40m")
    )
    assert check().stories == []
    web.add(PRICING, pricing(team="$31", business="$27"))
    [story] = check().stories
    assert story.line == "Your document says $27; acme.example now says $31." or harness.researcher.has_model
    assert "$49" in story.was.quote and "$31" in story.evidence[0].quote and story.was.retrieved_at
    web.add(NEWS, "Down", status=503)
    down = check()
    assert down.stories == [] and NEWS in down.gaps[0]
    web.add_article(NEWS, "Acme grows", STORY.splitlines()[0])
    gone = check()
    [story] = gone.stories
    assert story.line == "herald.example no longer says so."
    assert gone.as_report().answer.startswith(f"“{story.title}”: {story.line}")


@pytest.mark.parametrize(
    ("claim", "old", "new", "speaks"),
    [
        (
            "Acme turned over about €47 million last year",
            "Acme today reported revenue of €47.2 million for the year to December, an increase of 23% on 2024.",
            "Sales at Acme came to EUR 47.2m in the twelve months ended December 31, the company said today.",
            False,
        ),
        (
            "It has the world's first arm, belt, and scanner",
            "It's the world's first arm, belt, and scanner.",
            "It’s the world’s first arm, belt and scanner.",
            False,
        ),
        (
            "Kerbo bought Acme for $5 million",
            "Kerbo bought Acme.\nThe price was $5 million.",
            "Quenby bought Acme.\nThe price was $5 million.",
            True,
        ),
        (
            "Among patients, remote visits were skipped about half as often as those in person",
            "Patients missed 6% of video visits and 13% of visits in person.",
            "Patients missed 12% of video visits and 13% of visits in person.",
            True,
        ),
    ],
)
def test_a_watch_tells_a_change_of_meaning_from_one_of_words(harness, web, claim, old, new, speaks):
    rest = "\nIt ended the year with 410 employees and cash of €19 million."
    web.add_article(NEWS, "Acme reports", old + rest)
    memory = WatchMemory(audit=memory_of(audit(harness, f"{claim} ({NEWS}).")))
    web.add_article(NEWS, "Acme reports", new + rest)
    work = check_audit(harness.researcher, Subject(audit=True), memory, Request(question=""), Host(), date(2026, 3, 10))
    assert bool(harness.runner.run(work).stories) == speaks


def test_a_not_in_a_long_sentence_is_seen_by_the_audit_and_the_watch(harness, web):
    said = "Named for the rust-coloured marks on its arm, the robot was {}once common and popular across 28 states."
    web.add_article(NEWS, "Robots", said.format(""))
    memory = WatchMemory(audit=memory_of(audit(harness, f"{said.format('')} ({NEWS})")))
    web.add_article(NEWS, "Robots", said.format("not "))
    work = check_audit(harness.researcher, Subject(audit=True), memory, Request(question=""), Host(), date(2026, 3, 10))
    assert [story.evidence[0].quote for story in harness.runner.run(work).stories] == [said.format("not ")]
    assert findings(audit(harness, f"{said.format('')} ({NEWS})")) == ["contradicted"]
