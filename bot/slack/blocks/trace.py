"""How an answer was researched, step by step."""

from collections.abc import Sequence

from agent.host import StepRecord
from agent.text.messages import translate
from bot.presentation import work
from bot.presentation.text import one_line
from bot.slack.blocks.builders import bullets, paragraph
from bot.slack.blocks.fitting import Message, paginate
from bot.slack.blocks.inline import Inline, bold, italic


def render_trace(steps: Sequence[StepRecord]) -> list[Message]:
    if not steps:
        return paginate([paragraph(translate("No research steps were recorded for this answer."))])
    blocks = [paragraph(bold(translate("How this was researched")))]
    for step in steps:
        title: list[Inline] = [bold(translate("Step {number}", number=step.number)), f" · {work.step_effort(step)}"]
        if step.thought.strip():
            title.append("\n" + one_line(step.thought))
        lines = [*_labelled(translate("Did:"), step.actions), *_labelled(translate("Got:"), step.observations)]
        if step.reflection.strip():
            lines.append([italic(translate("Concluded:") + " "), one_line(step.reflection)])
        blocks.append(bullets(lines, title=title))
    return paginate(blocks)


def _labelled(label: str, lines: list[str]) -> list[list[Inline]]:
    return [[italic(f"{label} "), one_line(line)] for line in lines]
