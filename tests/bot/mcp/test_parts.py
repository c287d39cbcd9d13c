"""Reports in parts, the queue of jobs, and the folder that is open for audits."""

import asyncio
import json

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from agent.report import CheckedClaim, Evidence, Report, Section
from bot.mcp.files import allowed_file
from bot.mcp.jobs import AT_ONCE, MOST_UNFINISHED, Job, Jobs
from bot.mcp.report_parts import report_result
from bot.mcp.results import LARGEST, tool_result


def test_a_long_report_comes_in_parts_that_lose_nothing():
    numbers = range(1, 201)
    report = Report(
        question="Audit",
        status="answered",
        answer="All is well [1].",
        stop_reason="reasoner_finished",
        sections=[Section(heading=f"Heading {n}", text="Words. " * 900) for n in range(6)],
        claims=[CheckedClaim(claim=f"Claim {n}. " * 9, verdict="supported", citations=[n]) for n in numbers],
        evidence=[Evidence(claim="c", quote=f"引文{n}。" * 60, url=f"http://a.example/{n}") for n in numbers],
    )
    parts = [report_result(report, "t1", "t")]
    while following := parts[-1].structured_content["next"]:
        assert f"part={len(parts) + 1}" in following and following in parts[-1].content[0].text
        parts.append(report_result(report, "t1", "t", len(parts) + 1))
    fields, texts = [part.structured_content for part in parts], [part.content[0].text for part in parts]
    assert all(len(form.encode()) <= LARGEST for form in [*texts, *(json.dumps(f, ensure_ascii=False) for f in fields)])
    joined = {name: [item for part in fields for item in part[name]] for name in ("sections", "claims", "evidence")}
    assert Report.model_validate(fields[0] | joined) == report
    assert [row["number"] for row in joined["evidence"]] == list(numbers)
    assert all(f"Claim {n}." in "".join(texts) and f"引文{n}。" in "".join(texts) for n in numbers)
    with pytest.raises(ToolError, match=f"ends with part {len(parts)}"):
        report_result(report, "t1", "t", len(parts) + 1)


async def silent(*_):
    pass


async def test_jobs_take_turns_and_too_many_are_refused():
    jobs, begun, go_on = Jobs(), [], asyncio.Event()

    async def work(job):
        begun.append(job.ticket)
        await go_on.wait()
        if job.ticket == "0":
            raise KeyError("the asker's words")
        return tool_result(job.ticket, {})

    def start(name, lane="run"):
        return jobs.start(Job(name, name, name, lane, name), work)

    *runs, quick = [start(str(n)) for n in range(MOST_UNFINISHED - 1)] + [start("quick", "quick")]
    with pytest.raises(ToolError, match="Collect or stop"):
        start("one more")
    waiting = await jobs.wait(runs[-1], 0.01, silent)
    assert begun == [*map(str, range(AT_ONCE["run"])), "quick"] and "Waiting" in waiting.structured_content["progress"]

    both = [asyncio.create_task(jobs.wait(quick, 60, silent)) for _ in range(2)]
    await asyncio.sleep(0)
    both[0].cancel()
    runs[-1].stop()
    assert (await jobs.wait(runs[-1], 60, silent)).structured_content["status"] == "stopped"
    go_on.set()
    assert (await both[1]).content[0].text == "quick" and runs[-1].ticket not in begun
    with pytest.raises(ToolError, match=r"failed with KeyError\. The server's log"):
        await jobs.wait(runs[0], 60, silent)
    await jobs.wait(runs[-2], 60, silent)


def test_only_documents_inside_the_folder_can_be_named(tmp_path):
    folder = tmp_path.resolve() / "open"
    (folder / ".git").mkdir(parents=True)
    for name in ("brief.md", ".git/notes.md", "key.pem", "../secret.md"):
        (folder / name).write_text("text")
    (folder / "link.md").symlink_to(tmp_path / "secret.md")
    assert allowed_file("brief.md", [folder]) == allowed_file(str(folder / "brief.md"), [folder]) == folder / "brief.md"
    for name in ("../secret.md", "../none.md", str(tmp_path / "secret.md"), "link.md", ".git/notes.md", ".", "a\0.md"):
        with pytest.raises(ToolError, match="no such document"):
            allowed_file(name, [folder])
    with pytest.raises(ToolError, match="Only Markdown"):
        allowed_file("key.pem", [folder])
