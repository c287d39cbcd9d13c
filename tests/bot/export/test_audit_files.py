from datetime import datetime
from urllib.parse import urlsplit

import lxml.html
import pytest
from hypothesis import HealthCheck, given, settings

from agent.document import Anchor
from bot.export import export_report
from bot.export.plain_text import text_to_copy
from tests.bot.export.test_files import records, rendered
from tests.bot.export.test_office_files import excel, word
from tests.bot.sample_audits import AUDIT, DOCUMENT, PRICING, hostile_audits


def text(report, format):
    return export_report(report, format)[1].decode()


def page(report):
    return lxml.html.fromstring(text(report, "html"))


@pytest.mark.parametrize("format", ["md", "txt"])
def test_findings_stand_under_their_blocks(format):
    shown = text(AUDIT, format).replace("\\", "").replace("\u00a0", " ")
    order = ["3 of 7 claims", "one origin", "Quillbase battlecard", "It has 900 customers [? 2]", "✓ 1 Holds"]
    order += ["? 2 Source unreadable", "Plans", "1. Team costs", "✗ 3 Contradicted", "page says $31", "“Team is $31"]
    order += [
        "Backups run hourly",
        "They are deleted",
        "2. Half its",
        "Single sign-on | Business",
        "∅ 6 Not on",
        "price =",
    ]
    assert sorted(order, key=shown.index) == order
    assert [word for word in ("for programs", "confidence", "/home/dana") if word in shown] == []


def test_further_quotes_share_their_source_s_line_and_are_spared_if_the_claim_holds():
    claims = [claim.model_copy(update={"citations": [2, 3]}) for claim in (AUDIT.claims[0], AUDIT.claims[2])]
    report = AUDIT.model_copy(update={"claims": claims})
    holds, fault = (finding.text_content() for finding in page(report).find_class("finding"))
    assert "Backups" not in holds
    assert "“Team is $31 a month.”\n“Backups run every hour.”" in fault
    assert fault.count("quillbase.example") == 1
    assert "Backups" in records(report)[0]["further_quotes"]


def test_markdown_keeps_the_document_s_shape():
    tree = rendered(AUDIT)
    assert [heading.text for heading in tree.xpath("//h2|//h3")] == ["Quillbase battlecard", "Plans"]
    assert len(tree.xpath("//ol")) == 1
    assert "Partly holds" in tree.xpath("string(//ol/li[1]/ul/li/blockquote)")
    assert tree.xpath("//li/p/a[.='pricing']/@href") == [PRICING]
    assert [cell.text for cell in tree.xpath("//th")] == ["Feature", "Plan"]


def test_the_web_page_marks_each_claim_in_place_with_its_finding_beside_it():
    tree = page(AUDIT)
    for number, claim in enumerate(AUDIT.claims, 1):
        (line,) = tree.xpath(f"//*[@id='claim-{number}']/ancestor::*[self::tr or @class='line']")
        assert line.xpath(f"*[@class='margin']/*[@id='finding-{number}']")
        marked = "".join(
            mark.text_content() for mark in line.find_class(claim.finding or "not_checked") if mark.tag == "mark"
        )
        assert marked == DOCUMENT.text[slice(*claim.span)].replace("\t", "")
    assert tree.xpath("//mark/a/@href") == [PRICING]
    assert "/home/dana" not in text(AUDIT, "html")


def test_a_link_within_the_document_does_not_give_its_address_away():
    url = "https://team.slack.example/docs/F1"
    document = DOCUMENT.model_copy(update={"url": url, "anchors": [Anchor(0, 9, url + "#plans")]})
    assert "slack.example" not in text(AUDIT.model_copy(update={"document": document}), "html")


def test_word_has_the_findings_in_a_column_beside_blocks_and_rows():
    document = word(AUDIT)
    assert document.paragraphs[1].text == "3 of 7 claims are not borne out."
    rows = {row.cells[0].text: row.cells[-1].text for table in document.tables for row in table.rows}
    assert rows["Plans"] == ""
    assert "Not on the page" in rows["Single sign-on"]
    (finding,) = (margin for words, margin in rows.items() if "Team costs $27 a month (pricing)" in words)
    assert finding.split("\n")[1:] == [
        AUDIT.claims[2].reason,
        "“Team is $31 a month.”",
        "quillbase.example/page · 2026-03-02",
    ]


def test_spreadsheets_have_a_row_for_each_claim():
    rows = records(AUDIT)
    assert [row["finding"] for row in rows] == [claim.finding or "not_checked" for claim in AUDIT.claims]
    assert rows[0]["summary"].split("\n")[::2] == ["3 of 7 claims are not borne out.", *AUDIT.notes]
    wanted = [AUDIT.claims[2].reason, PRICING, "Team is $31 a month.", "2026-03-02", AUDIT.evidence[1].link]
    assert [rows[2][name] for name in ("reason", "cited", "quote", "published", "link")] == wanted
    summary, sheet = excel(AUDIT).worksheets
    assert summary["A3"].value == "3 of 7 claims are not borne out."
    assert sheet.max_row == 1 + len(AUDIT.claims)
    assert [cell.value for cell in sheet[4][2:8]] == ["Contradicted", *wanted[:3], None, datetime(2026, 3, 2)]
    assert sheet["I4"].hyperlink.target == wanted[-1]


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(hostile_audits())
def test_no_finding_is_lost_and_hostile_text_stays_text(report):
    tree = page(report)
    assert len(tree.find_class("finding")) == len(report.claims)
    for shown in (tree, rendered(report)):
        assert not shown.xpath("//script|//img")
        assert {urlsplit(url).netloc for url in shown.xpath("//a/@href") if url[0] != "#"} <= {"good.example"}
    assert not any(
        cell.startswith(("=", "+", "-", "@")) for row in records(report) for cell in filter(None, row.values())
    )
    assert len(word(report).element.xpath("//w:pStyle[@w:val='Finding']")) == len(report.claims)
    assert all(cell.data_type != "f" for sheet in excel(report) for row in sheet for cell in row)


def test_the_text_to_copy_has_the_faults_but_not_the_document():
    shown = text_to_copy(AUDIT)
    assert "3 of 7 claims" in shown and "page says $31" in shown and "Single sign-on" in shown
    assert "founded in 2019" not in shown and "Half its engineers" not in shown
