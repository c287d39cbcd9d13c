"""One check of a watched answer or comparison: its question is asked again, and the two reports are compared."""

from datetime import date

from agent.digests import editor
from agent.digests.cell_changes import CellChanges, cell_changes, question_for, watched_cells
from agent.digests.corrections import corrections
from agent.digests.digest import Digest, WatchMemory
from agent.digests.rereading import reread
from agent.digests.subject import Subject
from agent.host import Host
from agent.llm.metering import Meter
from agent.report import Report, question_of, rows_numbered
from agent.request import Request
from agent.research.active_run import ActiveRun
from agent.researcher import Researcher
from agent.text.messages import translate

MAX_SUPERSEDED = 100


async def ask_again(
    researcher: Researcher, subject: Subject, memory: WatchMemory, request: Request, host: Host, today: date
) -> Digest:
    """A digest whose stories are the facts of the watched answer that new evidence has changed."""
    known = memory.answer
    assert known
    question = question_of(known)
    claims = [checked.claim for checked in known.claims]
    task = "fact_check" if claims else "question"
    changes = {"question": question_for(known), "task": task, "claims": claims, "fresh": True}
    asked = request.model_copy(
        update=changes | {"blocked_domains": [*request.blocked_domains, *subject.unwanted_sites]}
    )
    report = await researcher.research(asked, host)
    digest = Digest(
        title=question,
        since=today,
        day=today,
        notebook=memory.model_copy(),
        **report.model_dump(include={"notes", "unread", "searched", "reasoner", "stop_reason", "usage"}),
    )
    if report.status == "failed":
        digest.failure = report.answer
    elif report.held and report.status in ("unresearched", "not_found"):
        digest.failure = translate("I would have to search for details that I know only from private text.")
    elif known.matrix:
        await _compare_cells(await researcher.start_run(asked, host), subject, digest, report)
    elif report.status == "not_found" and known.status in ("answered", "disputed"):
        digest.failure = translate("I found no source on it this time, so I cannot confirm the answer.")
    if known.matrix:
        return digest

    async def compare() -> str:
        stories = await corrections(researcher.finder, known, report, memory.superseded)
        return editor.Stories(stories=stories).model_dump_json()

    (compared,) = await host.steps.run("compare", [compare])
    digest.stories = editor.Stories.model_validate_json(compared).stories
    if digest.stories:
        digest.notebook.superseded = (memory.superseded + known.evidence)[-MAX_SUPERSEDED:]
        digest.notebook.answer = report.model_copy(update={"standalone_question": question})
    return digest


async def _compare_cells(run: ActiveRun, subject: Subject, digest: Digest, new: Report) -> None:
    memory = digest.notebook
    old = memory.answer
    assert old and old.matrix
    cells = [cell for cell in watched_cells(old.matrix, subject) if cell.status == "found"]
    quoted = [row for cell in cells for row in rows_numbered(old, cell.citations)]

    async def compare(_: Meter) -> CellChanges:
        return await cell_changes(run.tools.finder, subject, old, new, await reread(run, quoted), memory.superseded)

    found = await run.step("cells", CellChanges, compare)
    assert found
    unknown = translate(
        "Not found this time, so neither changed nor unchanged: {cells}.", cells="; ".join(found.unknown)
    )
    if found.unknown and len(found.unknown) == len(cells) and not found.stories:
        digest.failure = unknown
        return
    digest.stories, digest.gaps = found.stories, [unknown] * bool(found.unknown)
    memory.superseded = [*memory.superseded, *(row for row in quoted if row not in found.table.evidence)]
    memory.superseded, memory.answer = memory.superseded[-MAX_SUPERSEDED:], found.table
