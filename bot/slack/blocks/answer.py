"""The outcome of a run: the answer first, then how far to trust it, the evidence and the controls."""

from agent.report import LIMIT_ENDINGS, Report, has_confidence
from agent.text.messages import translate, translate_count
from bot.presentation import citing, describe, grids
from bot.presentation.body import Part, earlier_to_list, parts_of
from bot.presentation.grids import Grid
from bot.presentation.text import one_line
from bot.slack.blocks import actions
from bot.slack.blocks.audit import audit_blocks
from bot.slack.blocks.builders import Block, bullets, button, context, controls, dropdown, header, menu, paragraph
from bot.slack.blocks.evidence import citations, cited, evidence_table
from bot.slack.blocks.exhibits import exhibit_blocks, grid_blocks
from bot.slack.blocks.fitting import ChartBlock, Message, paginate, size, split_blocks
from bot.slack.blocks.inline import Element, bold, italic
from bot.slack.blocks.prose import linked_once, prose_blocks, thread_link

BEST_ROWS = 5
# Past these the answer continues in a further message, so that the first keeps room for confidence and controls.
MAX_OPENING_BYTES = 6500
MAX_OPENING_BLOCKS = 35
# A comparison's cells are sentences, so fewer of them fit side by side.
MATRIX_COLUMNS = 6
_VERDICT_SIGNS = {"supported": "✅", "refuted": "❌", "disputed": "⚖️", "unsupported": "❔", "not checked": "⏸️"}
_LIGHTS = {"high": "🟢", "medium": "🟡", "low": "🟠"}
_SIGNS = {"disputed": "⚖️", "not_found": "🔍", "failed": "⚠️", "unresearched": "💬"}


def render_outcome(report: Report, run_id: str) -> list[Message]:
    """The first message has the answer's start, its confidence and the controls. The rest follows in order."""
    if describe.is_audit(report):
        return _audit(report, run_id)
    answer, *sections = parts_of(report)
    opening, overflow = _opening(report, answer)
    lead = [*opening, *_trust(report), *_earlier(report), *_notes(report), *_verdicts(report), *_searches(report)]
    lead = lead or [paragraph("")]
    exhibits: list[Block | ChartBlock] = []
    if report.matrix and report.matrix.aspects:
        exhibits += grid_blocks(report, grids.of_matrix(report, report.matrix), MATRIX_COLUMNS)
    exhibits += exhibit_blocks(report, answer.exhibits)
    sequel = _sections(report, sections)
    if overflow:
        # Evidence in the middle of the text would only be in the way.
        first = paginate(lead, footer=_footer(report, run_id, 0, continues=True))
        return first + paginate([*overflow, *exhibits, *sequel])
    has_table = report.matrix or any(isinstance(exhibit, Grid) for exhibit in answer.exhibits)
    fewest = 0 if exhibits else 2 if report.status == "disputed" else 1
    for limit in range(0 if has_table else BEST_ROWS, fewest - 1, -1) or [0]:
        rows = citing.best_rows(report, limit)
        body = [*lead, *exhibits, *([evidence_table(report, rows)] if rows else [])]
        messages = paginate(body, footer=_footer(report, run_id, len(rows), continues=bool(sequel)))
        if len(messages) == 1:
            break
    else:
        messages = paginate(body, footer=_footer(report, run_id, len(rows), continues=True))
    return messages + (paginate(sequel) if sequel else [])


def _audit(report: Report, run_id: str) -> list[Message]:
    def footer(*lines: str) -> list[Block]:
        making = " · ".join(filter(None, [describe.reasoner_label(report), describe.read_on(report)]))
        words = "\n".join(filter(None, [*lines, making]))
        return [*([context(words)] if words else []), controls(*_controls(report, run_id))]

    blocks = audit_blocks(report)
    messages = paginate(blocks, footer=footer())
    return messages if len(messages) == 1 else paginate(blocks, footer=footer(translate("The report continues below")))


def _opening(report: Report, answer: Part) -> tuple[list[Block], list[Block]]:
    headline = describe.headline(report)
    blocks = [header(title)] if (title := one_line(report.title)) else []
    blocks += [paragraph(bold(headline))] if headline else []
    blocks += prose_blocks(report, answer.prose, describe.short_answer_pattern(report))
    if size(blocks) > MAX_OPENING_BYTES:
        blocks = linked_once(blocks)
    return split_blocks(blocks, MAX_OPENING_BYTES, MAX_OPENING_BLOCKS)


def _trust(report: Report) -> list[Block]:
    label, reason = describe.trust(report)
    if not label:
        return []
    sign = _SIGNS.get(report.status) or _LIGHTS[report.confidence]
    return [context(f"{sign} ", bold(label), f" · {reason}" if reason else "")]


def _earlier(report: Report) -> list[Block]:
    lines = [[one_line(earlier.line), *thread_link(earlier)] for earlier in earlier_to_list(report)]
    if report.purpose == "research" or not lines:
        return [paragraph("🕘 ", *line) for line in lines]
    return [bullets(lines, title=bold(translate("From earlier research here")))]


def _notes(report: Report) -> list[Block]:
    return [paragraph(italic(line)) for note in report.notes if (line := one_line(note))]


def _verdicts(report: Report) -> list[Block]:
    blocks = []
    for claim in report.claims:
        sign, verdict = _VERDICT_SIGNS[claim.verdict], describe.verdict(claim)
        sources = citations(report, claim.citations)
        blocks.append(paragraph(f"{sign} ", bold(f"{verdict}: "), one_line(claim.claim), *sources))
    return blocks


def _searches(report: Report) -> list[Block]:
    if not (untold := describe.searches_tried(report)):
        return []
    queries = ", ".join(f"“{query}”" for query in untold)
    return [context(translate("Searched for {queries}", queries=queries))]


def _sections(report: Report, sections: list[Part]) -> list[Block | ChartBlock]:
    blocks: list[Block | ChartBlock] = []
    for part in sections:
        blocks += [header(part.heading)] if part.heading else []
        blocks += [*prose_blocks(report, part.prose), *exhibit_blocks(report, part.exhibits)]
    if report.open_questions:
        questions = [cited(report, one_line(question)) for question in report.open_questions]
        blocks += [header(translate("Open questions")), bullets(questions)]
    return blocks


def _footer(report: Report, run_id: str, shown: int, *, continues: bool) -> list[Block]:
    hidden = len(report.evidence) - shown
    counts = [
        (
            describe.more_quotes(hidden)
            if shown
            else translate_count(hidden, "Based on {count:,} quote", "Based on {count:,} quotes")
        )
        if hidden
        else "",
        describe.pages_unread(len(report.unread)) if report.unread else "",
        translate("The report continues below") if continues else "",
    ]
    lines = [line for line in (" · ".join(filter(None, counts)), describe.reasoner_label(report)) if line]
    items = _controls(report, run_id)
    return ([context("\n".join(lines))] if lines else []) + ([controls(*items)] if items else [])


def _controls(report: Report, run_id: str) -> list[Element]:
    is_audit = describe.is_audit(report)
    if report.status == "unresearched" or report.stop_reason == "needs_clarification":
        return []
    items = []
    if report.purpose == "recall" and report.standalone_question:
        items.append(button(translate("Research it"), actions.RESEARCH, run_id, None if report.evidence else "primary"))
    if describe.is_empty_recall(report):
        return items
    if report.stop_reason in LIMIT_ENDINGS:
        items.append(button(translate("Continue"), actions.CONTINUE, run_id, "primary"))
    if report.status == "failed" and report.stop_reason == "budget_spent":
        items.append(button(translate("Wait for the budget"), actions.WAIT, run_id, "primary"))
    if is_audit:
        items.append(button(translate("All findings"), actions.ALL_EVIDENCE, run_id))
    elif report.evidence or report.unread:
        items.append(
            button(
                translate("All evidence") if report.evidence else translate("Unread pages"),
                actions.ALL_EVIDENCE,
                run_id,
            )
        )
    if report.status == "failed" or (report.stop_reason == "stopped" and not (report.evidence or is_audit)):
        trace = _options({"trace": actions.MENU_LABELS["trace"]}, run_id)
        return [*items, menu(actions.MENU, trace)] if report.usage.steps else items
    watch = translate("Watch this answer") if has_confidence(report) else translate("Watch this document")
    choices = {choice: label for choice, label in actions.MENU_LABELS.items() if choice != "dig_deeper" or not is_audit}
    return [
        *items,
        *[button(watch, actions.WATCH_ANSWER, run_id)] * (report.purpose != "recall"),
        button("👍", actions.THUMBS_UP, run_id),
        button("👎", actions.THUMBS_DOWN, run_id),
        dropdown(translate("Export"), actions.EXPORT, _options(actions.EXPORT_LABELS, run_id)),
        menu(actions.MENU, _options(choices, run_id)),
    ]


def _options(labels: dict[actions.MenuChoice, str], run_id: str) -> list[tuple[str, str]]:
    return [(translate(label), actions.menu_value(choice, run_id)) for choice, label in labels.items()]
