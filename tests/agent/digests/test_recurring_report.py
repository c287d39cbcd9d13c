from agent.digests.citing import evidence_row
from agent.digests.recurring_report import _request
from agent.digests.subject import Followed, Subject
from agent.document import Declared, Page
from agent.evidence.cutting import passage_at
from agent.request import Request


def test_a_report_held_to_a_repository_reads_no_other():
    subject = Subject(
        topic="x", deep=True, only_followed=True, followed=[Followed(kind="repository", name="acme/tool")]
    )
    for allowed in ([], ["github.com/acme"]):
        assert _request(subject, Request(question="", only_domains=allowed)).only_domains == ["github.com/acme/tool"]


def test_a_papers_quote_keeps_its_doi():
    page = Page(url="https://a.example/p", text="It works.", declared=Declared(doi="10.1234/x", journal="Tools"))
    row = evidence_row(passage_at(page, 0, 9), page, "It works.")
    assert (row.doi, row.journal) == ("10.1234/x", "Tools")
