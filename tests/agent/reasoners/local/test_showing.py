import re

import pytest


def lines(text):
    return [re.sub(r" ?\[\d+\]", "", line) for line in text.splitlines() if line]


@pytest.mark.parametrize(
    ("question", "short", "shown"),
    [
        ("does deskora team plan have sso?", "No", "SAML SSO: Business only (not Starter, Team)"),
        ("what is the api rate limit on helpwave pro", "400", "Pro, Requests per minute: 400"),
        ("How much is Deskora Team if we pay monthly?", "$35 billed monthly", "Team: $29 per agent/month"),
        (
            "whats helpwave pro cost monthly vs annual",
            "$24/seat/mo billed yearly; $30 per seat when paid month to month",
            "Pro: $24/seat/mo billed yearly; Pro is $30 per seat",
        ),
    ],
)
def test_a_plans_fact_is_given_with_its_plan(vendors, question, short, shown):
    report = vendors(question)
    assert report.short_answer == short and report.answer.startswith(shown)


def test_steps_come_whole_and_in_order(vendors):
    steps = lines(vendors("how do i set up okta sso in helpwave").answer)[1:]
    assert [step[:2] for step in steps] == ["1.", "2.", "3.", "4.", "5."] and "Test connection" in steps[4]


def test_a_step_keeps_its_code(harness, publish):
    body = "<ol><li>Stop the Kerbo agent.</li><li>Clear its cache:<pre>kerbo cache --clear</pre></li><li>Start it.</ol>"
    publish("docs.kerbo.example/reset", "Reset the Kerbo agent", body)
    answer = harness.ask("how to reset the kerbo agent").answer
    assert answer.index("2. Clear") < answer.index("```\nkerbo cache --clear\n```") < answer.index("3. Start")


def test_the_newest_entries_have_their_own_dates(vendors):
    days = [line.partition(":")[0] for line in lines(vendors("whats new with helpwave").answer)]
    assert days == ["- 15 December 2026", "- 20 November 2026", "- 3 October 2026"]


def test_pros_come_with_cons(vendors):
    shown = lines(vendors("pros and cons of helpwave?").answer)
    assert (shown[0], shown[4], len(shown)) == ("Helpwave pros:", "Helpwave cons:", 8)
    assert "No phone channel" not in vendors("pros and cons of deskora?").answer


def test_a_list_is_given_with_the_words_that_announce_it(harness, publish):
    items = "<li>Use smaller transactions.<li>Give the disk more throughput.<li>Keep the standby warm."
    publish("docs.kerbo.example/failover", "Kerbo failover", f"<p>To shorten failover time, do this:<ul>{items}</ul>")
    shown = lines(harness.ask("What can I do to shorten the failover time in Kerbo?").answer)
    assert shown[0] == "To shorten failover time, do this:" and len(shown) == 4


def test_a_list_within_a_list_is_given_alone(harness, publish):
    inner = "<ul><li>Use smaller transactions.<li>Give the disk more throughput.</ul>"
    items = f"<li>Back up daily.<li>To shorten failover time, do this:{inner}<li>Rotate your keys."
    publish("docs.kerbo.example/advice", "Kerbo advice", f"<p>Some good habits:<ul>{items}</ul>")
    shown = lines(harness.ask("What can I do to shorten the failover time in Kerbo?").answer)
    assert shown[1:] == ["- Use smaller transactions.", "- Give the disk more throughput."]


def test_a_series_comes_with_its_chart(batteries):
    report = batteries("How have sodium-ion shipments changed from 2021 to 2025?")
    [chart] = report.charts
    points = [(point.x, point.y) for point in chart.series[0].points]
    assert (chart.unit, points[0], points[3:]) == ("GWh", ("2021", 0.4), [("2024", 9.1), ("2025", 21.4)])
    assert chart.title == "Sodium-ion shipments"
    assert report.tables[0].columns == ["Year", "Sodium-ion shipments (GWh)"]


def test_a_figure_gets_its_tables_sign_and_scale(harness, publish):
    rows = "<tr><th><th>2023<th>2024<tr><td>Revenue<td>120<td>244<tr><td>Net result<td>(88)<td>(97)"
    publish("halden.example/report", "Halden annual report", f"<p>In millions of euros</p><table>{rows}</table>")
    assert harness.ask("What was Halden's net result in 2024?").short_answer == "−€97 million"


def test_two_pages_are_compared_line_by_line(harness, publish):
    for year, days in ((2025, 30), (2026, 60)):
        publish(f"kerbo.example/{year}", f"Terms {year}", f"<p>Invoices are due monthly. Notice is {days} days.</p>")
    report = harness.ask("What changed between http://kerbo.example/2025 and http://kerbo.example/2026?")
    assert [lines(section.text) for section in report.sections] == [["- Notice is 30 days."], ["- Notice is 60 days."]]
    assert report.searched == []


def test_a_deep_report_has_the_parts_that_were_named_and_no_others(batteries):
    report = batteries("sodium-ion batteries: state of research, cost versus LFP, and regulation", depth="deep")
    sections = {section.heading: section.text for section in report.sections}
    assert list(sections) == ["State of research", "Cost versus LFP", "Regulation"] and report.open_questions == []
    assert "18 August 2028" in sections["Regulation"] and "needs a language model" in report.answer
    assert "(Since changed from 18 February 2027 to 18 August 2028.)" in sections["Regulation"]
    assert not any("retracted" in row.labels for row in report.evidence)


@pytest.mark.parametrize("asked", ["Write an email to my boss about the", "give me a timeline of the"])
def test_what_needs_a_model_is_told_so(batteries, asked):
    report = batteries(f"{asked} sodium-ion battery passport")
    assert "needs a language model" in lines(report.answer)[0] and "18 August 2028" in report.answer
    assert (report.confidence, report.short_answer) == ("low", None)
