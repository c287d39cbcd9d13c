"""Words the changes that a recurring report leads with: by the model, under the checks, or else as quotes."""

from pydantic import BaseModel

from agent.digests.digest import LastReport
from agent.digests.report_quotes import ComparedQuotes
from agent.digests.subject import Subject
from agent.failure import GaveUp
from agent.llm.prompts import render
from agent.report import LIMIT_ENDINGS, Evidence, Report
from agent.research.active_run import ActiveRun
from agent.research.checks.judge import Case, ask_judge, local_verdicts
from agent.text import host_of, pieces_of, shortened, split_sentences, unmatched_values, without_markers
from agent.text.messages import translate, translate_stored

MOST_CHANGES = 8
LONGEST_OLD_QUOTE = 240


class Development(BaseModel):
    text: str
    passages: list[int]
    replaces: int


class Developments(BaseModel):
    changes: list[Development]


async def changes_since(
    run: ActiveRun, subject: Subject, last: LastReport, report: Report, compared: ComparedQuotes
) -> tuple[list[str], list[str]]:
    """The lines that lead, with their citations, and the notes that go with them."""
    notes = []
    written = await _written(run, subject, last, report, compared) if compared.new and run.models else None
    if isinstance(written, GaveUp):
        notes.append(
            translate(
                "The model could not compare the reports ({reason}), so the new passages are listed.",
                reason=translate_stored(written.detail),
            )
        )
    lines = (
        written if isinstance(written, list) else [_quoted(report, number, old) for number, old in compared.new.items()]
    )
    lines += [
        translate("No longer on {site}: “{quote}”", site=host_of(row.url), quote=_old(row.quote))
        for row in compared.gone
    ]
    if compared.unchecked:
        notes.append(
            translate("Pages of the last report that I could not read again: {count}.", count=compared.unchecked)
        )
    if not lines and report.stop_reason in LIMIT_ENDINGS:
        notes.append(translate("A limit ended this research early, so I may have missed a change."))
    return lines, notes


def _quoted(report: Report, number: int, old: str) -> str:
    quote = without_markers(" ".join(report.evidence[number - 1].quote.replace("\t", " | ").split()))
    if old:
        return translate(
            "Changed: “{quote}” {citation} It said: “{old}”", quote=quote, citation=f"[{number}]", old=_old(old)
        )
    return translate("New: “{quote}” {citation}", quote=quote, citation=f"[{number}]")


def _old(words: str) -> str:
    return shortened(without_markers(words.replace("\t", " | ")), LONGEST_OLD_QUOTE)


async def _written(
    run: ActiveRun, subject: Subject, last: LastReport, report: Report, compared: ComparedQuotes
) -> list[str] | GaveUp:
    """The model says which new passages are developments. A sentence that the checks doubt gives way to its quote."""
    assert run.models
    statements = _statements(last.report)
    prompt = render(
        __package__,
        "report_changes",
        subject=subject.title,
        day=last.day,
        today=run.state.today,
        most=MOST_CHANGES,
        statements=statements,
        rows=[(number, report.evidence[number - 1]) for number in compared.new],
    )
    reply = await run.ask_model("what changed", Developments, prompt, run.models.main)
    if isinstance(reply, GaveUp):
        return reply
    cited = [(one, [n for n in dict.fromkeys(one.passages) if n in compared.new]) for one in reply.changes]
    if reply.changes and not (cited := [(one, numbers) for one, numbers in cited if numbers]):
        return GaveUp(cause="malformed", detail="it cited passages that do not exist")
    cases = [
        Case(" ".join(without_markers(one.text).split()), [_in_context(report.evidence[n - 1]) for n in numbers])
        for one, numbers in cited
    ]
    judged = await ask_judge(run, "check changes", cases) if cases else {}
    local = await local_verdicts(run, cases) if cases and not run.trusts_judge else ["supported"] * len(cases)
    lines = []
    for place, ((one, numbers), case) in enumerate(zip(cited, cases, strict=True)):
        holds = (
            place + 1 in judged
            and judged[place + 1].verdict == "supported"
            and local[place : place + 1] == ["supported"]
        )
        if not holds or "://" in case.text or unmatched_values(case.text, list(case.evidence)):
            lines += [_quoted(report, number, compared.new[number]) for number in numbers]
            continue
        line = f"{case.text} {''.join(f'[{number}]' for number in numbers)}"
        if 0 < one.replaces <= len(statements):
            line = translate(
                "{change} The last report said: “{old}”", change=line, old=_old(statements[one.replaces - 1])
            )
        lines.append(line)
    return list(dict.fromkeys(lines))


def _in_context(row: Evidence) -> str:
    return " ".join(filter(None, [row.title, row.heading, f"({row.published})" if row.published else "", row.quote]))


def _statements(report: Report) -> list[str]:
    texts = [report.answer, *(section.text for section in report.sections)]
    said = [one for text in texts for piece in pieces_of(text) for one in split_sentences(without_markers(piece.text))]
    said += [" | ".join(row.values) for table in report.tables for row in table.rows]
    return said + [
        f"{cell.subject}, {cell.aspect}: {cell.value}" for cell in (report.matrix.cells if report.matrix else [])
    ]
