import io
import re

import pytest
from hypothesis import HealthCheck, given, settings
from rich.cells import cell_len
from rich.console import Console

from agent.host import Progress
from bot.cli.output import print_report, print_trace
from bot.cli.progress import TerminalProgress
from tests.bot.sample_audits import AUDIT
from tests.bot.sample_reports import (
    ANSWERED,
    BRIEF,
    CODE,
    COMPARISON,
    EMAIL,
    FACT_CHECK,
    STEPS,
    hostile_reports,
    hostile_steps,
    table,
    variant,
)

OUR_ESCAPES = re.compile(r"\x1b\[[0-9;]*m|\x1b\]8;[^;]*;(https://good\.example[!-~]*)?\x1b\\")


def console(**options):
    return Console(file=io.StringIO(), **{"width": 100, "force_terminal": False} | options)


def printed(report, **options):
    print_report(report, screen := console(**options))
    return screen.file.getvalue()


def test_the_answer_comes_first_and_addresses_can_be_copied():
    output = printed(ANSWERED)
    assert output.startswith(ANSWERED.answer + "\nHigh confidence · 3 independent sources")
    for expected in (
        "2026-03-02 · vendor",
        "same origin as [2]",
        "[2] https://gazette.example/page",
        "paywall",
        "3 more",
    ):
        assert expected in output
    assert "\x1b" not in output


@pytest.mark.parametrize("width", [40, 80, 140])
def test_tables_fit_the_screen_and_lose_no_word(width):
    output = printed(COMPARISON, width=width)
    assert max(cell_len(line) for line in output.splitlines() if "https://" not in line) <= width
    assert {"Papyra", "reached", "yearly.”", "docs.quillbase.example"} <= set(output.split())


def test_verdicts_are_listed():
    assert re.search(r"Refuted +Quillbase Team has no SSO\. \[4\]", printed(FACT_CHECK))


def test_markup_stays_text():
    assert "[bold]a[/] :smile:" in printed(variant(answer="[bold]a[/] :smile:"))


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(hostile_reports, hostile_steps)
def test_no_text_can_steer_the_terminal(report, steps):
    screen = console(force_terminal=True, color_system="standard", width=200)
    print_report(report.model_copy(update={"evidence": report.evidence[:3]}), screen)
    print_trace(steps[:1], screen)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", OUR_ESCAPES.sub("", screen.file.getvalue()))


async def test_progress_in_a_log_tells_each_thing_once():
    with TerminalProgress(screen := console()) as progress:
        await progress.show(Progress(phase="searching", searches=["[red]one"]))
        await progress.show(Progress(phase="reading", searches=["[red]one"], reading=["https://a.example/x"]))
    assert screen.file.getvalue() == "Search: [red]one\nReading: a.example\n"


async def test_progress_on_a_terminal_is_drawn_and_gives_the_cursor_back():
    with TerminalProgress(screen := console(force_terminal=True, force_interactive=True, _environ={})) as progress:
        await progress.show(Progress(phase="reading", searches=["one"], pages_read=2))
    assert "2 pages read" in screen.file.getvalue()
    assert "\x1b[?25h" in screen.file.getvalue()


def test_code_and_an_email_are_printed_unbroken_on_a_narrow_screen():
    steps = printed(STEPS, width=30)
    assert f"\n{CODE}\n" in steps
    assert re.findall(r"^(\d)\. ", steps, re.MULTILINE) == ["1", "2", "3", "5"]
    assert EMAIL.answer in printed(EMAIL, width=30)


def test_a_chart_is_a_table_and_quoted_rows_have_their_headers():
    output = printed(BRIEF)
    assert re.search(r"Results\s+Net result \(€ million\).*2025 +-12\.5 \[1\].*Plans.*Prices", output, re.DOTALL)
    assert re.search(r"In millions of euros.*Columns: – \| 2025.*“Revenue \| 1,204.5", output, re.DOTALL)


def test_a_table_too_wide_for_the_screen_becomes_lists():
    wide = table("Wide", [f"column{n}" for n in range(25)], [f"value{n}" for n in range(25)])
    assert "column24: value24" in printed(variant(tables=[wide]))


def test_an_audit_lists_every_claim_with_the_faults_first():
    shown = printed(AUDIT, width=60)
    order = ["3 of 7 claims", "Team costs $27", "page says $31", "“Team is $31 a month.”", "/page · 2026-03-02"]
    order += ["Single sign-on", "Backups run hourly", "900 customers", "https://paid.example/a", "engineers left"]
    order += ["Audit log", "It was founded", "Judged by"]
    assert sorted(order, key=shown.index) == order
    assert [word for word in ("for programs", "confidence", "Quillbase began") if word in shown] == []


async def test_an_audit_s_progress_counts_its_claims():
    screen = console()
    await TerminalProgress(screen).show(Progress(phase="auditing", claims=(24, 60)))
    assert screen.file.getvalue() == "Checked 24 of 60 claims\n"
