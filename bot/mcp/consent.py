"""The question about held searches, which the client puts to the person. The calling model cannot answer it."""

from shlex import quote
from typing import TYPE_CHECKING

from mcp.server.mcpserver import Context, Elicit
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field, create_model

from agent.report import Report
from agent.text.messages import in_language, translate
from bot.presentation.text import one_line

if TYPE_CHECKING:
    from storage import Run


class Consent(BaseModel):
    send: bool = False


def question_for_person(ctx: Context, run: "Run", report: Report) -> Elicit[Consent]:
    if not report.held:
        raise ToolError("That report has no held searches.")
    if run.question.held_decision:
        raise ToolError(f"The user has already {run.question.held_decision} those searches.")
    can = ctx.client_capabilities and ctx.client_capabilities.elicitation
    if not can or (can.url is not None and can.form is None):
        allowed = " ".join(f"--allow {quote(one_line(held.query))}" for held in report.held)
        raise ToolError(
            "This client cannot show the user a dialog, so the searches stay held. Tell the user, who can send them "
            f"from a terminal; do not run this yourself: footnote ask --thread {quote(run.question.thread_ts)} "
            f"{allowed} -- {quote(one_line(run.question.text))}"
        )
    with in_language(report.language):
        listed = "".join(f"\n• {one_line(held.query)}" for held in report.held)
        field = Field(False, title=translate("Send them to the search engine?"))
        return Elicit(
            translate("These searches hold private details:") + listed,
            create_model("Consent", __base__=Consent, send=(bool, field)),
        )
