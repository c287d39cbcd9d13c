"""An answer's paragraphs, lists, steps and code as Slack's own rich text."""

import re
from collections.abc import Sequence
from itertools import groupby

from agent.report import EarlierAnswer, Report
from agent.text.messages import translate
from bot.presentation.body import Code, Listing, Paragraph, Prose
from bot.slack.blocks.builders import Block, bullets, code_block, paragraph, quotation
from bot.slack.blocks.evidence import cited
from bot.slack.blocks.inline import Element, Inline, bold, link, text


def prose_blocks(report: Report, prose: Sequence[Prose], emphasis: re.Pattern[str] | None = None) -> list[Block]:
    """Paragraphs that follow each other share a block, so that they can be copied as one text."""

    def line(words: str) -> list[Inline]:
        nonlocal emphasis
        parts = cited(report, words)
        for index, part in enumerate(parts):
            if emphasis and isinstance(part, str) and (found := emphasis.search(part)):
                emphasis = None
                return [*parts[:index], part[: found.start()], bold(found[0]), part[found.end() :], *parts[index + 1 :]]
        return parts

    blocks = []
    for _, group in groupby(prose, lambda part: isinstance(part, Paragraph) and not part.label):
        lines: list[Inline] = []
        for part in group:
            match part:
                case Paragraph(earlier=EarlierAnswer() as earlier):
                    lines += ["\n\n" if part.is_spaced else "\n", bold(part.text), *thread_link(earlier)]
                case Paragraph(label=""):
                    lines += ["\n\n" if part.is_spaced else "\n", *line(part.text)]
                case Paragraph():
                    blocks.append(quotation(bold(part.label), " ", *line(part.text)))
                case Listing(start=0):
                    # Slack's lists begin at 1.
                    blocks += [paragraph(f"{number}. ", *line(item)) for number, item in enumerate(part.items)]
                case Listing():
                    blocks.append(bullets(map(line, part.items), numbered=bool(part.start), start=part.start or 1))
                case Code():
                    blocks.append(code_block(part.text))
        if lines:
            blocks.append(paragraph(*lines[1:]))
    return blocks


def thread_link(earlier: EarlierAnswer) -> list[Inline]:
    return [" · ", link(earlier.link, translate("See the message"))] if earlier.link else []


def linked_once(blocks: list[Block]) -> list[Block]:
    """Addresses take more room than words do, so a repeated citation gives up its link before the answer is split."""
    seen: set[tuple[str, str]] = set()

    def shortened(node: Element) -> Element:
        if node["type"] != "link":
            return {**node, "elements": list(map(shortened, node["elements"]))} if "elements" in node else node
        if (citation := (node["text"], node["url"])) in seen:
            return text(node["text"])
        seen.add(citation)
        return node

    return list(map(shortened, blocks))
