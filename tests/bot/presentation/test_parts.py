import pytest

from agent.report import Point
from agent.text import fenced
from bot.presentation import charts, citing, evidence_rows, grids
from bot.presentation.body import gist, parts_of
from bot.presentation.excerpt import excerpt
from bot.presentation.links import quote_address
from tests.bot.sample_reports import ACCOUNTS, RESULTS, TOTALS, chart, row, table, variant


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [
        ("2021 2023", "2020 2022 2024", "2020 2021 2022 2023 2024"),
        ("2024 2022", "2024 2023 2022", "2024 2023 2022"),
        ("Mar May", "Jan Feb Mar Apr May Jun", "Jan Feb Mar Apr May Jun"),
    ],
)
def test_series_with_gaps_are_lined_up_in_order(one, other, both):
    lined_up = charts.lined_up(chart(A=dict.fromkeys(one.split(), 1), B=dict.fromkeys(other.split(), 2)))
    assert lined_up.labels == both.split()
    assert [point.x for point in lined_up.points[0] if point] == one.split()


def test_a_label_that_comes_twice_keeps_both_points():
    twice = chart(A={"Q1": 1, "Q2": 2})
    twice.series[0].points.append(Point(x="Q1", y=3))
    assert [[value.text for value in line] for line in grids.of_chart(variant(), twice).rows] == [
        ["Q1", "1"],
        ["Q2", "2"],
        ["Q1", "3"],
    ]


def test_tables_and_charts_cite_and_code_does_not():
    report = variant(answer=f"Run it [7].\n{fenced('rows[5]')}", tables=[table("", ["a"], ["b"])], charts=[RESULTS])
    assert citing.cited_rows(report) == {1, 2, 7}
    assert citing.best_rows(report, 3) == [1, 2, 7]


def test_an_excerpt_keeps_what_a_table_cites():
    price, seats = "The Team plan costs $12 a month.", "It holds fifty seats."
    quote = f"{'Quillbase is where people write together. ' * 4}{price} {seats} You can cancel whenever you like."
    report = variant(answer="", short_answer=None, evidence=[row("a"), row(quote)])
    assert excerpt(report, 2) == price
    report.tables = [table("", ["Plan", "Size"], ["Team", "holds fifty seats"])]
    assert excerpt(report, 2) == f"{price} {seats}"


def test_a_table_for_a_section_that_is_not_there_follows_the_answer():
    [answer] = parts_of(variant(tables=[table("Prices", ["a"], ["b", "beyond the columns"], section="Gone")]))
    assert [value.text for value in answer.exhibits[0].rows[0]] == ["b", "beyond the columns", ""]


def test_only_what_is_no_row_is_left_of_a_quote_from_a_table():
    with_header = ACCOUNTS.model_copy(update={"quote": "\t2025\t2024\t2023\n" + ACCOUNTS.quote})
    assert grids.quoted_rows(with_header).lead == ""
    method = "Sum of Sales by Region, over 1,200 rows"
    lead, [grid] = grids.quoted_rows(TOTALS.model_copy(update={"heading": f"Sales › {method}"}))
    assert (lead, grid.title) == (method, "Sales")


def test_a_result_computed_over_a_table_leads_to_its_page():
    totals = TOTALS.model_copy(update={"url": "https://data.example/sales.csv"})
    assert (evidence_rows.row_source(totals), quote_address(totals)) == ("data.example", totals.url)


def test_a_report_is_known_by_its_words_not_its_code():
    assert gist(variant(short_answer=None, answer=f"{fenced('ls')}\n1. Run it."), 100) == "Run it."
