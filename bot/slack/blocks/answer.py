"""The outcome of a run: the answer first, then how far to trust it, the evidence and the controls."""

import re

from agent.report import LIMIT_ENDINGS, Report
from bot.presentation import describe
from bot.presentation.text import counted, one_line
from bot.slack.blocks import actions
from bot.slack.blocks.builders import Block, bullets, button, context, controls, header, menu, paragraph
from bot.slack.blocks.evidence import citations, cited, evidence_table
from bot.slack.blocks.fitting import Message, paginate, size
from bot.slack.blocks.inline import Element, Inline, bold, italic
from bot.slack.blocks.matrix import matrix_tables

BEST_ROWS = 5
# Past this the answer continues in a further message, so that the first keeps room for confidence and evidence.
MAX_OPENING_BYTES = 6500
_LIGHTS = {"high": "🟢", "medium": "🟡", "low": "🟠"}
_SIGNS = {"disputed": "⚖️", "not_found": "🔍", "failed": "⚠️", "unresearched": "💬"}


def render_outcome(report: Report, run_id: str) -> list[Message]:
    """The answer, then whatever needs further messages: a deep report's sections, the rest of a large matrix."""
    opening, overflow = _opening(report)
    body = [*opening, *_trust(report), *_notes(report), *_verdicts(report), *_searches(report)]
    sequel = [*overflow, *_sections(report)]
    if report.matrix:
        messages = paginate([*body, *matrix_tables(report, report.matrix)], footer=_footer(report, run_id, 0, sequel))
    else:
        for limit in range(BEST_ROWS, 1 if report.status == "disputed" else 0, -1):
            rows = describe.best_rows(report, limit)
            shown = [evidence_table(report, rows)] if rows else []
            messages = paginate([*body, *shown], footer=_footer(report, run_id, len(rows), sequel))
            if len(messages) == 1:
                break
    return messages + (paginate(sequel) if sequel else [])


def _opening(report: Report) -> tuple[list[Block], list[Block]]:
    parts = cited(report, report.answer)
    if headline := describe.headline(report):
        parts = [bold(headline), "\n", *parts]
    elif pattern := describe.short_answer_pattern(report):
        parts = _emphasised(parts, pattern)
    if size(paragraph(*parts)) > MAX_OPENING_BYTES:
        parts = _linked_once(parts)
    room = MAX_OPENING_BYTES
    for index, part in enumerate(parts):
        room -= size(paragraph(part)["elements"][0]["elements"])
        if room < 0 and isinstance(part, str):
            cut = max(part.rfind("\n", 0, 600), part.rfind(". ", 0, 600) + 1, part.rfind("。", 0, 600) + 1) or 600
            if rest := [piece for piece in (part[cut:].lstrip(), *parts[index + 1 :]) if piece]:
                return [paragraph(*parts[:index], part[:cut], " …")], [paragraph("… ", *rest)]
    return [paragraph(*parts)], []


def _linked_once(parts: list[Inline]) -> list[Inline]:
    """Addresses take more room than words do, so a repeated citation gives up its link before the answer is split."""
    seen: set[tuple[str, str]] = set()
    shortened: list[Inline] = []
    for part in parts:
        if isinstance(part, dict) and part["type"] == "link":
            citation = (part["text"], part["url"])
            shortened.append(part["text"] if citation in seen else part)
            seen.add(citation)
        else:
            shortened.append(part)
    return shortened


def _emphasised(parts: list[Inline], pattern: re.Pattern[str]) -> list[Inline]:
    for index, part in enumerate(parts):
        if isinstance(part, str) and (found := pattern.search(part)):
            return [*parts[:index], part[: found.start()], bold(found[0]), part[found.end() :], *parts[index + 1 :]]
    return parts


def _trust(report: Report) -> list[Block]:
    label, reason = describe.trust(report)
    if not label:
        return []
    sign = _SIGNS.get(report.status) or _LIGHTS[report.confidence]
    return [context(f"{sign} ", bold(label), f" · {reason}" if reason else "")]


def _notes(report: Report) -> list[Block]:
    return [paragraph(italic(line)) for note in report.notes if (line := one_line(note))]


def _verdicts(report: Report) -> list[Block]:
    blocks = []
    for claim in report.claims:
        sign, verdict = describe.VERDICTS[claim.verdict]
        sources = citations(report, claim.citations)
        blocks.append(paragraph(f"{sign} ", bold(f"{verdict}: "), one_line(claim.claim), *sources))
    return blocks


def _searches(report: Report) -> list[Block]:
    if not (untold := describe.searches_tried(report)):
        return []
    return [context("Searched for " + ", ".join(f"“{query}”" for query in untold))]


def _sections(report: Report) -> list[Block]:
    blocks = []
    for part in report.sections:
        blocks += [header(one_line(part.heading)), paragraph(*cited(report, part.text))]
    if report.open_questions:
        questions = [cited(report, one_line(question)) for question in report.open_questions]
        blocks += [header("Open questions"), bullets(questions)]
    return blocks


def _footer(report: Report, run_id: str, shown: int, sequel: list[Block]) -> list[Block]:
    hidden = len(report.evidence) - shown
    counts = [
        (counted(hidden, "more quote") if shown else f"Based on {counted(hidden, 'quote')}") if hidden else "",
        f"{counted(len(report.unread), 'page')} could not be read" if report.unread else "",
        "The report continues below" if sequel else "",
    ]
    lines = [line for line in (" · ".join(filter(None, counts)), describe.reasoner_label(report)) if line]
    items = _controls(report, run_id)
    return ([context("\n".join(lines))] if lines else []) + ([controls(*items)] if items else [])


def _controls(report: Report, run_id: str) -> list[Element]:
    if report.status == "unresearched" or report.stop_reason == "needs_clarification":
        return []
    items = []
    if report.stop_reason in LIMIT_ENDINGS:
        items.append(button("Continue", actions.CONTINUE, run_id, "primary"))
    if report.status == "failed" and report.stop_reason == "budget_spent":
        items.append(button("Wait for the budget", actions.WAIT, run_id, "primary"))
    if report.evidence or report.unread:
        items.append(button("All evidence" if report.evidence else "Unread pages", actions.ALL_EVIDENCE, run_id))
    choices = list(actions.MENU_LABELS)
    if report.status == "failed" or (report.stop_reason == "stopped" and not report.evidence):
        choices = ["trace"] if report.usage.steps else []
    else:
        items.append(button("Watch this answer", actions.WATCH_ANSWER, run_id))
        items += [button("👍", actions.THUMBS_UP, run_id), button("👎", actions.THUMBS_DOWN, run_id)]
    if options := [(actions.MENU_LABELS[choice], actions.menu_value(choice, run_id)) for choice in choices]:
        items.append(menu(actions.MENU, options))
    return items
