"""A stored message's content, and the simpler layouts, each with all its words, for when Slack refuses its blocks."""

import base64
from typing import Any, Literal

from pydantic import BaseModel, Field

from agent.report import Chart
from agent.text.messages import current_language, translatable, translate
from bot.slack.blocks.builders import MAX_TEXT_OBJECT, Block, paragraph
from bot.slack.blocks.exhibits import NATIVE_CHART, chart_title
from bot.slack.blocks.fallback import MAX_TEXT_BYTES, split_mrkdwn, whole_text
from bot.slack.blocks.inline import from_mrkdwn

Layout = Literal["original", "rich_text", "sections", "text", "short_text"]

MAX_POSTED_TEXT = 39_900
NO_BUTTONS = translatable("_Slack refused this message's layout, so its buttons are missing._")
CUT_SHORT = translatable(
    "_Slack refused the rest of this message. Whoever runs Footnote can find the reason in its log._"
)


class OutboxContent(BaseModel):
    text: str = ""
    blocks: list[dict[str, Any]] = []
    layout: Layout = "original"
    language: str = Field(default_factory=current_language)
    """For what the sender has to add, if Slack refuses something."""
    second_copy: str | None = None
    """The ts of a direct message that was sent again without knowing whether the first had arrived."""
    user: str | None = None
    """Who sees an ephemeral message."""
    filename: str = ""
    file_base64: str = ""
    file_id: str | None = None
    file_text: str = ""
    """What is posted in the file's place if Slack does not take it."""
    upload_errors: list[str] = []
    chart: Chart | None = None
    picture_after: str | None = None
    """The ts of the message, once it is posted and only its chart's picture is left to upload."""

    @property
    def has_native_chart(self) -> bool:
        return any(block["type"] == NATIVE_CHART for block in self.blocks)

    @property
    def owes_picture(self) -> bool:
        return bool(self.chart) and not self.has_native_chart and not self.picture_after

    @property
    def file(self) -> bytes:
        return base64.b64decode(self.file_base64)


def simplified(content: OutboxContent, code: str) -> OutboxContent | None:
    """None when nothing simpler is left. A chart is given up first, since not every workspace may have them."""
    if content.chart and content.has_native_chart:
        blocks = [chart_title(content.chart) if block["type"] == NATIVE_CHART else block for block in content.blocks]
        return content.model_copy(update={"blocks": blocks})
    layout = _simpler_layout(content, code)
    return content.model_copy(update={"layout": layout}) if layout else None


def _simpler_layout(content: OutboxContent, code: str) -> Layout | None:
    if content.blocks and content.layout == "original":
        if code == "block_mismatch":
            return "rich_text"
        if _controls(content.blocks):
            return "sections"
    if content.blocks and content.layout in ("original", "rich_text", "sections"):
        return "text"
    if content.layout != "short_text" and len(_text(content)) > MAX_TEXT_BYTES:
        return "short_text"
    return None


def laid_out(content: OutboxContent, *, updating: bool = False) -> tuple[str, list[Block]]:
    """The text and the blocks to send."""
    if content.layout == "original":
        return content.text, content.blocks
    if content.layout == "rich_text":
        return content.text, [_as_rich_text(block) for block in content.blocks]
    if content.layout == "sections":
        texts = split_mrkdwn(whole_text(content.blocks), MAX_TEXT_OBJECT)
        sections = [{"type": "section", "text": {"type": "mrkdwn", "text": text, "verbatim": True}} for text in texts]
        return content.text, [*sections, *_controls(content.blocks)]
    text, limit = _text(content), MAX_TEXT_BYTES if updating or content.layout == "short_text" else MAX_POSTED_TEXT
    if len(text) > limit:
        text = f"{next(split_mrkdwn(text, limit - len(translate(CUT_SHORT)) - 1))}\n{translate(CUT_SHORT)}"
    return text, []


def _text(content: OutboxContent) -> str:
    if not content.blocks:
        return content.text
    return whole_text(content.blocks) + (f"\n{translate(NO_BUTTONS)}" if _controls(content.blocks) else "")


def _controls(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block["type"] == "actions"]


def _as_rich_text(block: Block) -> Block:
    """An update may not be allowed to put other blocks in the place of rich text."""
    is_text = block["type"] in ("context", "section", "header") and "accessory" not in block
    return paragraph(*from_mrkdwn(whole_text([block]))) if is_text else block
