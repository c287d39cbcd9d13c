import pytest

from agent.document import Page
from agent.reading.joining import include, without_part
from agent.report import ATTACHED
from standins.model_player import answer, call
from standins.web import Reply

WIRE = ["wire.example"]


def hosts_read(harness):
    return {url.split("/")[2] for url in harness.web.requests if ".example" in url.split("?")[0]}


def test_searches_are_aimed_at_the_list_and_the_answer_names_it(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask(only_domains=WIRE, preferred_domains=["daily.example"])
    assert any_reasoner.web.queries and all(query.endswith(" site:wire.example") for query in any_reasoner.web.queries)
    assert hosts_read(any_reasoner) == {"wire.example"}
    assert {row.url for row in report.evidence} == {"http://wire.example/acme"}
    assert "This channel is held to wire.example, so I used no other site." in report.notes


def test_finding_nothing_names_the_list(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask(only_domains=["gov.example", "who.example"])
    assert report.status == "not_found" and not hosts_read(any_reasoner)
    assert "This channel is held to gov.example, who.example. Other sites may have more." in report.notes


def test_block_wins(harness):
    harness.publish_founding()
    report = harness.ask(only_domains=WIRE, blocked_domains=WIRE)
    assert not harness.web.seen and not report.evidence and "also blocked" in report.notes[-1]


@pytest.mark.parametrize("task", ["question", "fact_check"])
def test_a_link_to_another_site_is_not_opened_and_the_reply_says_why(harness, task):
    harness.publish_founding()
    report = harness.ask("http://daily.example/acme", task=task, only_domains=WIRE)
    assert "http://daily.example/acme (not allowed: this channel is held to wire.example)" in " ".join(report.notes)
    assert "daily.example" not in hosts_read(harness)


def test_the_model_is_told_and_cannot_leave_the_list(harness):
    harness.publish_founding()
    harness.web.add("http://daily.example/chart.png", b"\x89PNG\r\n\x1a\n" + bytes(64), "image/png")
    for name, target in {"out": "acme", "chart": "chart.png"}.items():
        moved = Reply(status=302, headers={"Location": f"http://daily.example/{target}"})
        harness.web.add_handler(f"http://wire.example/{name}", lambda _, moved=moved: moved)
    attempts = [
        call("search", query="Acme Robotics site:daily.example", goal="founding"),
        call("search", query="Acme Robotics", source="wikipedia", goal="founding"),
        call("read", url="http://daily.example/acme"),
        call("read", url="http://wire.example/out"),
        call("look", url="http://wire.example/chart"),
    ]
    harness.use_model(attempts, answer(status="not_found"))
    links = "http://daily.example/acme http://wire.example/out http://wire.example/chart"
    report = harness.ask(f"When was it founded? {links}", only_domains=WIRE)
    assert "held to these sites and their subdomains: wire.example" in harness.model.requests[0].text
    assert harness.model.requests[1].last.count("this channel is held to wire.example") == len(attempts)
    assert not harness.web.queries and not report.evidence and "engineers in Leeds" not in str(harness.model.requests)


@pytest.mark.parametrize("framed", ["http://daily.example/acme", "http://wire.example/leads-there"])
def test_a_page_is_read_without_its_frame_from_another_site(harness, framed):
    harness.publish_founding(1)
    harness.web.add("http://wire.example/leads-there", status=302, headers={"Location": "http://daily.example/acme"})
    own = "<p>Acme Robotics makes picking arms, and it employs 320 people at two sites in the north of England.</p>"
    frame = f'<iframe src="{framed}" width="800" height="600"></iframe>'
    harness.web.add("http://wire.example/framed", f"<title>Acme</title><article>{own}{frame}{own}</article>")
    harness.use_model(answer(status="not_found"), answer(status="not_found"))
    harness.ask("Summarise http://wire.example/framed")
    harness.ask("Summarise http://wire.example/framed", only_domains=WIRE)
    free, held = (request.text for request in harness.model.requests)
    assert "engineers in Leeds" in free and "engineers in Leeds" not in held and "320 people" in held


@pytest.mark.parametrize("at", [0, 7, None])
def test_an_included_part_can_be_taken_out_again(at):
    before = Page(url="http://a.example/", text="First.\na\tb\tc\n1\t2\t3\nLast.")
    page = before.model_copy(deep=True)
    include(page, Page(url="", text="Framed.\nx\ty\tz\n4\t5\t6"), "http://b.example/", at)
    assert without_part(page, page.groups[0]) == before


def test_earlier_answers_count_only_for_attachments_and_sites_on_the_list(harness):
    harness.publish_founding()
    first = harness.ask()
    assert "daily.example" in str(first.evidence)
    text = "Acme Robotics has its head office in Harrogate."
    memo = Page(url="https://files.slack.example/memo.txt", title="Memo", text=text, labels=[ATTACHED])
    second = harness.ask("Where is Acme Robotics' head office?", documents=[memo], only_domains=WIRE)
    assert second.short_answer == "Harrogate"
    later = harness.ask("When was Acme Robotics founded?", history=[first], only_domains=WIRE)
    assert later.evidence and "daily.example" not in str(later.evidence)
    again = harness.ask("In which town is Acme Robotics' head office?", history=[second], only_domains=WIRE)
    assert again.evidence[0].url == memo.url
