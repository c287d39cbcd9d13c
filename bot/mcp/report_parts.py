"""A report as a tool's result. A long one comes in parts, each of which says how to get the next."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from agent.report import LIMIT_ENDINGS, CheckedClaim, Evidence, Report
from agent.text.labels import FINDINGS
from agent.text.messages import in_language, translate
from bot.export.plain_text import part_text, table_text
from bot.mcp.results import LARGEST, paragraphs, tool_result
from bot.presentation import citing, describe, evidence_rows, grids
from bot.presentation.body import parts_of
from bot.presentation.text import one_line, page_text

LISTS = ("sections", "claims", "evidence", "unread")
"""What may go on in a later part, in this order."""
FRAME = 1000
"""Bytes kept for the ticket, the thread and what to do next."""
# The other fields of a row are given only if they hold something, and the text around its quote is not.
_ALWAYS = {"claim", "quote", "url", "title", "kind", "published", "source_type", "reliability", "origin", "stance"}


class _Item(NamedTuple):
    list_name: str
    fields: dict[str, Any]
    text: str


def report_result(report: Report, ticket: str, thread: str, part: int = 1) -> CallToolResult:
    head = report.model_dump(mode="json", exclude={*LISTS, "document"})
    with in_language(report.language):
        opening = paragraphs(*_opening(report))
        parts = _packed(list(_items(report)), _size(head, opening))
    if part > len(parts):
        raise ToolError(f"This report ends with part {len(parts)}.")
    items, steps = parts[part - 1], []
    if part < len(parts):
        later = ", ".join(dict.fromkeys(item.list_name for rest in parts[part:] for item in rest))
        steps.append(f'This is part {part} of {len(parts)}. More {later}: collect(ticket="{ticket}", part={part + 1}).')
    if report.held and part == 1:
        steps.append(
            "Searches were held back, as they hold details from private text. Only the user can release them: call "
            f'ask_permission(ticket="{ticket}"). Do not reword them, or send them through another tool.'
        )
    if report.stop_reason in LIMIT_ENDINGS and part == 1:
        steps.append(f'A limit ended this early. If the user wants more, resume(ticket="{ticket}") takes it up.')
    fields: dict[str, Any] = {"ticket": ticket, "part": part, "parts": len(parts), "next": " ".join(steps)}
    lists = {name: [item.fields for item in items if item.list_name == name] for name in LISTS}
    texts = [item.text for item in items]
    if part > 1:
        return tool_result(paragraphs(*texts, *steps), fields | lists)
    if len(report.claims) == 1 and report.purpose != "audit":
        fields["verdict"] = report.claims[0].verdict
    held = "\n".join(f"Held search: {one_line(search.query)}" for search in report.held)
    text = paragraphs(opening, *texts, held, f"ticket: {ticket} · thread: {thread}", *steps)
    failed = report.status == "failed" and report.stop_reason != "stopped"
    return tool_result(text, head | lists | fields | {"thread": thread}, failed)


def _packed(items: list[_Item], used: int) -> list[list[_Item]]:
    parts: list[list[_Item]] = [[]]
    for item in items:
        size = _size(item.fields, item.text)
        if used + size > LARGEST - FRAME:
            parts.append([])
            used = 0
        parts[-1].append(item)
        used += size
    return parts


def _size(fields: dict[str, Any], text: str) -> int:
    return max(len(form.encode(errors="replace")) for form in (json.dumps(fields, ensure_ascii=False), text)) + 2


def _opening(report: Report) -> Iterator[str]:
    yield one_line(report.title)
    yield describe.headline(report)
    yield part_text(report, parts_of(report)[0])
    if report.matrix:
        yield table_text(grids.of_matrix(report, report.matrix))
    trust = () if report.purpose == "audit" else describe.trust(report)  # each claim has its own finding
    lines = [" · ".join(filter(None, trust)), *report.notes, describe.reasoner_label(report)]
    yield "\n".join(filter(None, map(one_line, lines)))
    for heading, listed in (
        (translate("Open questions"), report.open_questions),
        (translate("Searched for"), describe.searches_tried(report)),
    ):
        yield "\n".join([heading, *(f"• {one_line(line)}" for line in listed)]) if listed else ""


def _items(report: Report) -> Iterator[_Item]:
    for section, part in zip(report.sections, parts_of(report)[1:], strict=True):
        yield _Item("sections", section.model_dump(mode="json"), part_text(report, part))
    for claim in report.claims:
        yield _Item("claims", claim.model_dump(mode="json", exclude={"span"}), _claim_text(report, claim))
    for number, row in enumerate(report.evidence, 1):
        heading = describe.evidence_heading(report) * (number == 1)
        yield _Item("evidence", {"number": number} | _row_fields(row), paragraphs(heading, _row_text(report, number)))
    for number, page in enumerate(report.unread, 1):
        heading = describe.pages_unread(len(report.unread)) * (number == 1)
        line = f"• {one_line(page.url)} ({describe.why_unread(page)})"
        yield _Item("unread", page.model_dump(mode="json"), paragraphs(heading, line))


def _claim_text(report: Report, claim: CheckedClaim) -> str:
    if report.purpose != "audit":
        return describe.verdict_line(report, claim)
    # A citation's mark stands apart, as the claim may hold the document's own.
    lines = [f"{translate(FINDINGS[claim.finding])}: {claim.claim}", claim.reason]
    lines += [f"cites {claim.cited}"] * bool(claim.cited)
    lines += [f"evidence {citing.marks(claim.citations)}"] * bool(claim.citations)
    return "\n".join(filter(None, map(one_line, lines)))


def _row_fields(row: Evidence) -> dict[str, Any]:
    fields = row.model_dump(mode="json", exclude={"before", "after"})
    return {name: value for name, value in fields.items() if value or name in _ALWAYS}


def _row_text(report: Report, number: int) -> str:
    row = report.evidence[number - 1]
    facts = [evidence_rows.row_title(row), one_line(row.url), *evidence_rows.row_facts(row)]
    facts += [f"private: {evidence_rows.row_source(row)}"] * row.private
    lines = [f"[{number}] " + " · ".join(filter(None, [*facts, *evidence_rows.row_caveats(report, number)]))]
    lines += filter(None, [grids.row_context(row) or one_line(row.heading)])
    return "\n".join([*lines, *(f"> {line}" for line in page_text(row.quote).split("\n"))])
