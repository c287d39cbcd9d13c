"""The picture that follows a message whose chart Slack does not draw."""

import asyncio
import base64

import structlog

from agent.report import Chart
from agent.text.messages import translatable
from bot.export import file_name
from bot.export.picture import CannotDraw, draw
from bot.presentation.text import one_line
from bot.slack.blocks import Message, render_refused_picture
from bot.slack.errors import FILE_POLICIES
from bot.slack.outbox.layout import OutboxContent

log = structlog.get_logger()


async def with_picture(content: OutboxContent) -> OutboxContent:
    """With the file to upload, if a picture is what is left to send."""
    if not (content.chart and content.picture_after) or content.file_base64:
        return content
    try:
        picture = await asyncio.to_thread(draw, content.chart)
    except CannotDraw:
        raise
    except Exception as error:
        # Another attempt would fail alike, and hold up the rest of the answer.
        log.exception("drawing_failed")
        raise CannotDraw(translatable("drawing it failed ({name})").format(name=type(error).__name__)) from None
    file = {"filename": file_name(content.chart.title, "png"), "file_base64": base64.b64encode(picture).decode()}
    return content.model_copy(update=file)


def why_no_picture(chart: Chart, code: str, reason: str = "") -> Message:
    """Without a reason, Slack refused the upload with this code."""
    refusal = f"{FILE_POLICIES.get(code, 'Slack did not take its picture')} ({code})"
    return render_refused_picture(one_line(chart.title, 200), reason or refusal)
