"""What a watch's check found: a digest, a correction, a recurring report, or claims that have stopped holding."""

from datetime import date

from agent.digests.digest import Digest, Story
from agent.text.messages import translate, translate_date
from bot.presentation.body import parts_of
from bot.presentation.links import quote_address, source_name
from bot.presentation.text import one_line
from bot.slack import blocks
from bot.slack.blocks import Block, Inline, Message
from bot.slack.blocks.answer import MAX_OPENING_BLOCKS, MAX_OPENING_BYTES
from bot.slack.blocks.fitting import split_blocks
from bot.slack.blocks.inline import italic, with_bold
from bot.slack.blocks.prose import prose_blocks
from bot.watches.describing import quotes_of
from bot.watches.watch import Watch

LONGEST_LINE = 240
LONGEST_SMALL_PRINT = 1200


def render_digest(watch: Watch, digest: Digest, most: int) -> Message:
    shown = in_channel(digest, most)
    heading: list[Inline] = [blocks.bold(watch.title), " · "]
    heading.append(translate("{count} new since {day}", count=len(digest.stories), day=_day(digest.since)))
    more = len(digest.stories) - shown
    rest = (
        translate("{count} more and the evidence in the thread", count=more)
        if more
        else translate("Evidence in the thread")
    )
    maker = (
        translate("local reasoner: it only picks sentences from pages")
        if digest.reasoner == "local"
        else digest.reasoner
    )
    small_print = f"{_small_print(digest)} {rest} · {translate('Watch {number}', number=watch.number)} · {maker}"
    return blocks.message(
        [blocks.bullets(map(_story, digest.stories[:shown]), title=heading)],
        footer=[blocks.context(one_line(small_print))],
    )


def render_thread(digest: Digest, most: int) -> list[Message]:
    """The stories that the channel message had no room for, then the evidence."""
    body: list[Block] = []
    if rest := digest.stories[in_channel(digest, most) :]:
        body.append(blocks.bullets(map(_story, rest), title=blocks.bold(translate("Also new"))))
    for story in digest.stories:
        if story.details:
            title = blocks.bold(translate("Changes to {page}", page=one_line(story.title, 110)))
            body.append(blocks.bullets([one_line(detail) for detail in story.details], title=title))
    if _small_print(digest) != " ".join(_notes(digest)):
        body.append(blocks.bullets(_notes(digest), title=blocks.bold(translate("All notes"))))
    report = digest.as_report()
    return [*(blocks.paginate(body) if body else []), *(blocks.render_evidence(report) if report.evidence else [])]


def render_correction(watch: Watch, digest: Digest) -> Message:
    is_table = bool(digest.notebook.answer and digest.notebook.answer.matrix)
    heading = translate("This comparison has changed.") if is_table else translate("This answer has changed.")
    body = [blocks.paragraph(blocks.bold(heading))]
    for story in digest.stories:
        was, now = translate("Was: {value}", value=one_line(story.before, 600)), one_line(story.line, 600)
        new = with_bold(translate("Now: {value}", value=now), now)
        body.append(blocks.paragraph(f"{one_line(story.title, 300)}\n{was}\n", *new))
    body += [blocks.paragraph(one_line(gap)) for gap in digest.gaps]
    body += [blocks.evidence_table(report)] if (report := digest.as_report()).evidence else []
    again = translate("Watch {number} asks again {schedule}.", number=watch.number, schedule=watch.schedule.spoken)
    return blocks.message(body, footer=[blocks.context(one_line(" ".join([*digest.notes, again])))])


def render_report(watch: Watch, digest: Digest) -> Message:
    """How a recurring report opens. All of it follows in the thread."""
    report = digest.as_report()
    opening, rest = split_blocks(prose_blocks(report, parts_of(report)[0].prose), MAX_OPENING_BYTES, MAX_OPENING_BLOCKS)
    where = translate("It goes on in the thread.") if rest else translate("The whole report is in the thread.")
    small_print = [
        *digest.notes,
        where,
        translate("Watch {number} reports {schedule}.", number=watch.number, schedule=watch.schedule.spoken),
    ]
    heading = blocks.paragraph(blocks.bold(watch.title), f" · {_day(digest.day)}")
    return blocks.message([heading, *opening], footer=[blocks.context(one_line(" ".join(small_print)))])


def render_stale(watch: Watch, digest: Digest) -> list[Message]:
    body = [blocks.paragraph(blocks.bold(watch.title), f" · {digest.summary}"), *map(_stale_claim, digest.stories)]
    again = translate("Watch {number} checks again {schedule}.", number=watch.number, schedule=watch.schedule.spoken)
    small_print = one_line(" ".join([*digest.gaps[:3], *digest.notes, again]), 1500)
    return blocks.paginate(body, footer=[blocks.context(small_print)])


def in_channel(digest: Digest, most: int) -> int:
    """How many stories the channel message has. Page changes and themes go to the thread only for lack of room."""
    count = min(len(digest.stories), max(most, sum(story.kind != "news" for story in digest.stories)))
    # As long as any heading and footer can be.
    heading, footer = one_line(digest.title, 200) + "x" * 50, [blocks.context(_small_print(digest), "x" * 200)]
    while (
        count > 1 and blocks.paginate([blocks.bullets(map(_story, digest.stories[:count]), title=heading)], footer)[1:]
    ):
        count -= 1
    return count


def _story(story: Story) -> list[Inline]:
    parts: list[Inline] = [blocks.bold(f"{translate('Update:')} ")] if story.updates else []
    parts += [blocks.link(_address(story), one_line(story.title, 110)), f" ({source_name(story.url)})"]
    parts.append("\n" + one_line(story.line, LONGEST_LINE + 130 * (story.kind != "news")))
    if story.updates:
        parts += [" ", blocks.link(story.updates.link, translate("Earlier: {day}", day=_day(story.updates.day)))]
    return parts


def _stale_claim(story: Story) -> Block:
    parts: list[Inline] = [
        "❌ ",
        blocks.bold(one_line(story.line, 400)),
        " ",
        blocks.link(_address(story), source_name(story.url)),
    ]
    for label, quote in quotes_of(story):
        parts += ["\n", italic(label), f" {one_line(quote, 600)}"]
    return blocks.paragraph(*parts)


def _address(story: Story) -> str:
    return (quote_address(story.evidence[0]) if story.evidence else None) or story.url


def _notes(digest: Digest) -> list[str]:
    return [one_line(note) for note in (*digest.gaps, digest.sample, *digest.notes) if note]


def _small_print(digest: Digest) -> str:
    return one_line(" ".join(_notes(digest)), LONGEST_SMALL_PRINT)


def _day(value: date) -> str:
    return translate_date(value, f"{value.day} {value:%b}", "MMMd")
