"""Has a language model read a message that was addressed to Footnote."""

from typing import Literal, cast

from pydantic import BaseModel, Field

from agent.intent.situation import Situation
from agent.llm.chat import Chat
from agent.llm.metering import Meter
from agent.llm.prompts import render
from agent.llm.structured import ask_for
from agent.request import Intent, Kind
from agent.text import mentions, one_line, shortened, without_markers

ANSWERS_SHOWN, ANSWER_LENGTH = 4, 700

Label = Literal[
    "question", "question.summary", "follow_up", "direction", "challenge",
    "rewrite.shorter", "rewrite.bullets", "rewrite.other",
    "export.csv", "export.xlsx", "export.docx", "export.md", "export.html", "export.bib",
    "recap", "recall", "fact_check", "audit",
    "table_change.add_row", "table_change.add_column", "table_change.remove",
    "watch.topic", "watch.figure", "watch.this", "watch.audit",
    "watch_change.pause", "watch_change.resume", "watch_change.delete", "watch_change.run", "watch_change.reschedule",
    "watch_change.focus", "watch_change.leave_out", "watch_change.threshold",
    "watch_question.list", "watch_question.show",
    "setting.show", "setting.block", "setting.unblock", "setting.prefer", "setting.only", "setting.depth",
    "setting.searches", "setting.time", "setting.cost", "setting.daily", "setting.context",
    "setting.library_on", "setting.library_off",
    "command.stop", "command.continue", "command.deeper", "command.forget", "command.help", "command.usage",
    "pleasantry.thanks", "pleasantry.greeting", "pleasantry.about", "chatter", "chatter.complaint",
]  # fmt: skip


class _Reading(BaseModel):
    label: Label
    about: str = Field(description="As the label says; otherwise empty.")
    terms: str = Field(description="As the label says, in English; otherwise empty.")
    watch: int = Field(description="The number of the existing watch that is meant; 0 if none, or if it is unclear.")
    sure: bool = Field(description="False if a careful colleague would ask before acting on this reading.")


async def read_with_model(text: str, situation: Situation, chat: Chat, meter: Meter) -> Intent:
    """Raises ModelError."""
    turns = [
        (report, shortened(one_line(without_markers(report.answer[: 2 * ANSWER_LENGTH])), ANSWER_LENGTH))
        for report in situation.history[-ANSWERS_SHOWN:]
    ]
    prompt = render(__package__, "intent", text=text, situation=situation, turns=turns)
    reading = await ask_for(_Reading, prompt, chat, meter)
    kind, _, action = reading.label.partition(".")
    # What counts as the asker's own typing is searched for unasked, so it must be just that.
    about = text if kind == "fact_check" and reading.about and reading.about not in text else reading.about
    about = "" if kind == "challenge" and not mentions(text, about) else about
    watch = reading.watch if reading.watch in dict(situation.watches) else 0
    return Intent(
        kind=cast(Kind, kind), action=action, about=about, terms=reading.terms, watch=watch, sure=reading.sure
    )
