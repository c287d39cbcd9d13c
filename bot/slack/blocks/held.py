"""Shows the asker the searches that hold private details, and asks whether to send them."""

from agent.report import Report
from agent.text.messages import translatable, translate
from bot.presentation.text import one_line
from bot.slack.blocks import actions
from bot.slack.blocks.builders import bullets, button, context, controls, paragraph
from bot.slack.blocks.fitting import Message, message
from bot.slack.blocks.inline import bold, code
from storage import HeldDecision

_TITLES = {
    None: translatable("May I send this to a search engine?"),
    "allowed": translatable("Allowed for this thread:"),
    "declined": translatable("Not sent:"),
}


def render_held(report: Report, run_id: str, decision: HeldDecision | None = None) -> Message:
    """When nothing could be researched, this is the run's whole outcome."""
    said = [report.answer, *report.notes] if report.stop_reason == "needs_permission" else []
    body = [paragraph(line) for text in said if (line := one_line(text))]
    body.append(
        bullets([[code(one_line(held.query))] for held in report.held], title=bold(translate(_TITLES[decision])))
    )
    if decision:
        return message(body)
    buttons = controls(
        button(translate("Search"), actions.ALLOW_SEARCH, run_id, "primary"),
        button(translate("Don't search"), actions.DECLINE_SEARCH, run_id),
    )
    return message(
        body, footer=[buttons, context(translate("The person who asked decides, and I remember it for this thread."))]
    )
