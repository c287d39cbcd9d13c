"""Steps, code, tables, charts and assessments in Slack."""

import re

import pytest
from slack_sdk.models.blocks import DataVisualizationBlock

from agent.report import Section
from agent.text import fenced
from bot.slack import blocks
from bot.slack.blocks import actions
from standins import slack_text
from standins.slack_limits import Refused, check_blocks, walk
from standins.slack_workspace import Message
from tests.bot.sample_reports import ACCOUNTS, BRIEF, CODE, EMAIL, JUDGEMENT, RESULTS, STEPS, chart, table, variant


def outcome(report):
    messages = blocks.render_outcome(report, "run")
    for message in messages:
        check_blocks(message.blocks)
    return [Message("C", "1", "U", message.text, message.blocks) for message in messages]


def found(messages, kind):
    return [node for message in messages for node in walk(message.blocks) if node.get("type") == kind]


def code_in(messages):
    return ["".join(leaf["text"] for leaf in part["elements"]) for part in found(messages, "rich_text_preformatted")]


def test_steps_are_slack_s_own_lists_and_code_is_exact():
    [answer] = outcome(STEPS)
    lists = [(each["style"], each.get("offset", 0)) for each in found([answer], "rich_text_list")]
    assert lists == [("ordered", 0), ("ordered", 2), ("ordered", 4), ("bullet", 0)]
    assert code_in([answer]) == [CODE]
    assert answer.pings == []


def test_an_email_is_one_block_under_its_subject():
    subject, body, *_ = outcome(EMAIL)[0].blocks
    assert (slack_text.read(subject), slack_text.read(body)) == (f"## {EMAIL.title}", EMAIL.answer)


def test_a_brief_sets_off_its_judgement_and_keeps_each_table_with_its_title():
    first, results, prices, limits = outcome(BRIEF)
    assert found([first], "rich_text_quote")[0]["elements"][0] == blocks.bold(JUDGEMENT.label)
    assert results.readable.startswith("## Results\n(bar chart: Net result)")
    assert prices.table[1] == ["Team", "$12", "1,500", "[2]"]
    assert limits.readable.startswith("Limits\n| Plan")


def test_quoted_rows_have_their_unit_and_headers_in_italics():
    _, quote = found(outcome(BRIEF), "table")[0]["rows"][1]
    leaves = quote["elements"][0]["elements"]
    assert [leaf["text"] for leaf in leaves if "style" in leaf] == [ACCOUNTS.heading, "Columns: – | 2025 | 2024 | 2023"]
    assert leaves[-1]["text"].strip() == "Revenue | 1,204.5 |  | 980\nNet result | (12) | 4 | 31"


def test_a_long_answer_is_parted_between_paragraphs_and_its_table_comes_last():
    paragraphs = [" ".join(f"Point {p}.{s} holds [1]." for s in range(12)) for p in range(60)]
    report = variant(answer="\n\n".join(paragraphs), tables=[table("End", ["a"], ["b"])])
    first, *rest = messages = outcome(report)
    assert "High confidence" in first.readable and actions.EXPORT in first.action_ids
    assert re.findall("^Point.*", "\n".join(message.readable for message in messages), re.MULTILINE) == paragraphs
    assert rest[-1].table[1] == ["b", "[2]"]


def test_code_stays_whole_if_a_message_can_hold_it_and_else_loses_nothing():
    large, huge = ("\n".join(f"    step({n})" for n in range(lines)) for lines in (500, 3000))
    assert code_in(outcome(variant(answer=f"Run this:\n{fenced(large)}"))) == [large]
    first, *rest = outcome(variant(answer=f"Run this:\n{fenced(huge)}"))
    assert "".join(code_in([first, *rest])) == huge
    assert all(message.readable.startswith("The code, continued\n    step(") for message in rest)


def test_a_wide_and_long_table_keeps_each_value_under_its_column_and_by_its_citation():
    columns = [f"c{n}" for n in range(25)]
    rows = [[f"r{n}", *(f"r{n}{column}" for column in columns[1:])] for n in range(120)]
    tables = [message.table for message in outcome(variant(tables=[table("Wide", columns, *rows)])) if message.table]
    shown = [
        (line[0] + column, value, line[-1])
        for head, *lines in tables
        for line in lines
        for column, value in zip(head[1:-1], line[1:-1], strict=True)
    ]
    assert sorted(shown) == sorted((value, value, "[2]") for row in rows for value in row[1:])


def test_a_chart_is_native_with_its_cited_values_and_the_evidence():
    [answer] = outcome(variant(charts=[RESULTS.model_copy(update={"caveat": "(calculated)"})]))
    [block] = found([answer], "data_visualization")
    assert DataVisualizationBlock(title=block["title"], chart=block["chart"]).to_dict() == block
    assert block["chart"]["series"][0]["data"][-1] == {"label": "2025", "value": -12.5}
    assert "Values (€ million) (calculated)\n• Quillbase · 2023: 31 · 2024: 4 · 2025: -12.5 [1]" in answer.readable
    assert answer.table[0] == ["Source", "Quote"]


@pytest.mark.parametrize(("last", "is_listed"), [("2", False), ("3", True)])
def test_a_charts_values_are_listed_unless_a_table_gives_them_all(last, is_listed):
    beside = table("", ["Year", "A"], ["2024", "1"], ["2025", last])
    messages = outcome(variant(tables=[beside], charts=[chart(A={"2024": 1, "2025": 2})]))
    assert any("2024: 1" in message.readable for message in messages) == is_listed


@pytest.mark.parametrize(
    "unfit",
    [
        chart(A={str(year): 1 for year in range(2000, 2021)}),
        chart(**{f"S{n}": {"a": 1} for n in range(13)}),
        chart(A={"Quarter ended 30 June": 1}),
        chart("T" * 51, A={"a": 1}),
        chart(A={"a": 1, "b": 2}, B={"a": 1}),
    ],
)
def test_a_chart_beyond_slack_s_limits_is_left_to_a_picture(unfit):
    [message] = blocks.render_outcome(variant(charts=[unfit]), "run")
    assert message.chart == unfit and not found([message], "data_visualization")
    assert all(point.x in slack_text.read(message.blocks) for series in unfit.series for point in series.points)


def test_each_chart_has_a_message_of_its_own():
    drawn = [chart(title, section="Figures", A={"a": 1}) for title in "XYZ"]
    messages = blocks.render_outcome(variant(charts=drawn, sections=[Section(heading="Figures", text="")]), "run")
    assert [message.chart for message in messages] == [None, *drawn]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda chart: chart["series"][0]["data"].pop(),
        lambda chart: chart["series"].append(chart["series"][0]),
        lambda chart: chart["series"][0].update(name="n" * 21),
        lambda chart: chart["series"][0]["data"][0].update(value="31"),
    ],
)
def test_the_stand_in_refuses_a_chart_that_slack_would(spoil):
    [block] = found(outcome(variant(charts=[RESULTS])), "data_visualization")
    spoil(block["chart"])
    with pytest.raises(Refused):
        check_blocks([block])
