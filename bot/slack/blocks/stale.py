"""The message that says which claims of a watched document have stopped holding."""

from agent.digests.digest import Digest, Story
from agent.text.messages import translate
from bot.presentation.links import quote_address, source_name
from bot.presentation.text import one_line
from bot.slack import blocks
from bot.slack.blocks import Block, Inline, Message
from bot.slack.blocks.inline import italic
from bot.watches.describing import quotes_of
from bot.watches.watch import Watch


def render_stale(watch: Watch, digest: Digest) -> list[Message]:
    body = [blocks.paragraph(blocks.bold(watch.title), f" · {digest.summary}"), *map(_story, digest.stories)]
    again = translate("Watch {number} checks again {schedule}.", number=watch.number, schedule=watch.schedule.spoken)
    small_print = one_line(" ".join([*digest.gaps[:3], *digest.notes, again]), 1500)
    return blocks.paginate(body, footer=[blocks.context(small_print)])


def _story(story: Story) -> Block:
    address = (quote_address(story.evidence[0]) if story.evidence else None) or story.url
    parts: list[Inline] = [
        "❌ ",
        blocks.bold(one_line(story.line, 400)),
        " ",
        blocks.link(address, source_name(story.url)),
    ]
    for label, quote in quotes_of(story):
        parts += ["\n", italic(label), f" {one_line(quote, 600)}"]
    return blocks.paragraph(*parts)
