"""Slack messages about watches. Pure functions."""

import re
from datetime import date

from agent.digests.digest import Digest, Story
from agent.text.messages import translate, translate_date, translate_stored
from bot.presentation.body import parts_of
from bot.presentation.links import quote_address, source_name
from bot.presentation.text import one_line
from bot.slack import blocks
from bot.slack.blocks import Block, Element, Inline, Message
from bot.slack.blocks.answer import MAX_OPENING_BLOCKS, MAX_OPENING_BYTES
from bot.slack.blocks.fitting import split_blocks
from bot.slack.blocks.prose import prose_blocks
from bot.watches.describing import confirmation, details_of, in_full, overview, promise
from bot.watches.watch import Health, Saved, Watch, WatchSpec

CREATE, ANSWER_ONCE, MENU = "watch_create", "watch_answer_once", "watch_menu"
ACCEPT, ALLOW = "watch_accept", "watch_allow"
MENTION = "\ue000"
"""Holds the place of a person or a channel while a sentence is translated."""
LONGEST_LINE = 240
LONGEST_SMALL_PRINT = 1200


def day(value: date) -> str:
    return translate_date(value, f"{value.day} {value:%b}", "MMMd")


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


def _notes(digest: Digest) -> list[str]:
    return [one_line(note) for note in (*digest.gaps, digest.sample, *digest.notes) if note]


def _small_print(digest: Digest) -> str:
    return one_line(" ".join(_notes(digest)), LONGEST_SMALL_PRINT)


def render_digest(watch: Watch, digest: Digest, most: int) -> Message:
    shown = in_channel(digest, most)
    heading: list[Inline] = [blocks.bold(watch.title), " · "]
    heading.append(translate("{count} new since {day}", count=len(digest.stories), day=day(digest.since)))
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


def _story(story: Story) -> list[Inline]:
    address = (quote_address(story.evidence[0]) if story.evidence else None) or story.url
    parts: list[Inline] = [blocks.bold(f"{translate('Update:')} ")] if story.updates else []
    parts += [blocks.link(address, one_line(story.title, 110)), f" ({source_name(story.url)})"]
    parts.append("\n" + one_line(story.line, LONGEST_LINE + 130 * (story.kind != "news")))
    if story.updates:
        parts += [" ", blocks.link(story.updates.link, translate("Earlier: {day}", day=day(story.updates.day)))]
    return parts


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


def render_permission(queries: list[str], details: list[str], request: str) -> Message:
    named = ", ".join(f"“{one_line(detail)}”" for detail in details)
    body = [
        blocks.paragraph(
            translate(
                "To watch that answer I must search for {details}, which I know only from private text.", details=named
            )
        ),
        blocks.bullets(
            [[blocks.code(one_line(query))] for query in queries], title=translate("Every check would look for:")
        ),
    ]
    return blocks.message(
        body, footer=[blocks.controls(blocks.button(translate("Search and watch"), ALLOW, request, "primary"))]
    )


def render_correction(watch: Watch, digest: Digest) -> Message:
    is_table = bool(digest.notebook.answer and digest.notebook.answer.matrix)
    heading = translate("This comparison has changed.") if is_table else translate("This answer has changed.")
    body = [blocks.paragraph(blocks.bold(heading))]
    for story in digest.stories:
        was, now = translate("Was: {value}", value=one_line(story.before, 600)), one_line(story.line, 600)
        new = _with_bold(translate("Now: {value}", value=now), now)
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
    heading = blocks.paragraph(blocks.bold(watch.title), f" · {day(digest.day)}")
    return blocks.message([heading, *opening], footer=[blocks.context(one_line(" ".join(small_print)))])


def about(watch: Watch, *parts: Inline) -> Message:
    opening = translate("Watch {number}, {title}:", number=watch.number, title=watch.title)
    return blocks.render_notice([*_with_bold(opening, watch.title), " ", *parts])


def _with_bold(sentence: str, words: str) -> list[Inline]:
    """Wherever the language puts them."""
    found = re.search(rf"(?<![A-Za-z]){re.escape(words)}(?![A-Za-z])", sentence)
    return [sentence[: found.start()], blocks.bold(words), sentence[found.end() :]] if found else [sentence]


def _headed(sentence: str, title: str, lines: list[str]) -> Block:
    return blocks.paragraph(*_with_bold(sentence, title), "".join(f"\n{one_line(line)}" for line in lines))


def render_saved(saved: Saved) -> Message:
    heading, *lines = confirmation(saved)
    hint = (
        translate("`watch change {number} everything` undoes all narrowing.", number=saved.watch.number)
        if saved.before and saved.before.subject != saved.watch.spec.subject and details_of(saved.watch.spec.subject)
        else translate(
            "`watch run {number}` checks now. `watch change {number} Mondays at 8:30` moves it.",
            number=saved.watch.number,
        )
    )
    return blocks.message([_headed(heading, saved.watch.title, lines)], footer=[blocks.context(*blocks.markup(hint))])


def render_choice(spec: WatchSpec, request: str, may_be_question: bool) -> Message:
    buttons = [
        blocks.button(translate("Create the watch"), CREATE, request, "primary"),
        blocks.button(translate("Answer once"), ANSWER_ONCE, request),
    ]
    question = translate(
        "Shall I watch {title} {schedule}, or answer once?", title=spec.title, schedule=spec.schedule.spoken
    )
    hint = [blocks.context(translate("If you meant it as a question, ask again with a question mark."))]
    body = _headed(question, spec.title, [*in_full(spec), promise(spec)])
    return blocks.message([body], footer=[blocks.controls(*buttons), *hint * may_be_question])


def render_answer_offer(spec: WatchSpec, request: str) -> Message:
    question = translate("Shall I watch {title} {schedule}?", title=spec.title, schedule=spec.schedule.spoken)
    button = blocks.button(translate("Create the watch"), ACCEPT, request, "primary")
    body = _headed(question, spec.title, [*in_full(spec), promise(spec)])
    return blocks.message([body], footer=[blocks.controls(button)])


def describe(watch: Watch) -> Block:
    heading, *lines = overview(watch)
    return _headed(heading, watch.title, lines)


def watch_lines(watch: Watch) -> list[Inline]:
    return [
        blocks.bold(f"{watch.number}. {watch.title}"),
        f"\n{watch.schedule.spoken[0].upper()}{watch.schedule.spoken[1:]}. {watch.next_run}",
        "".join(f"\n{one_line(line, 150)}" for line in details_of(watch.spec.subject)),
        f"\n{one_line(watch.last_check, 300)}",
    ]


def render_list(watches: list[Watch]) -> Message:
    if not watches:
        return blocks.render_notice(
            translate("No watches here yet. Start one like this: `watch EU AI Act every weekday at 8:00`")
        )
    hint = translate("`watch show`, `run`, `pause`, `resume`, `change` or `delete`, then the number.")
    # The fuller form would not fit in one message.
    lines = watch_lines if len(watches) <= 12 else _short_line
    return blocks.message(
        [blocks.paragraph(*lines(watch)) for watch in watches], footer=[blocks.context(*blocks.markup(hint))]
    )


def _short_line(watch: Watch) -> list[Inline]:
    state = translate("Paused.") if watch.state == "paused" else watch.result or translate("Not checked yet.")
    return [f"{watch.number}. {one_line(watch.title, 40)}: {one_line(state, 30)}"]


def watch_menu(watch: Watch) -> Element:
    switch = (translate("Resume"), "resume") if watch.state == "paused" else (translate("Pause"), "pause")
    choices = [(translate("Check now"), "run"), switch, (translate("Delete"), "delete")]
    return blocks.menu(MENU, [(label, f"{verb}:{watch.id}") for label, verb in choices])


def render_health(watch: Watch, health: Health) -> Message:
    if health == "recovered":
        covered = watch.result if watch.failure_told else translate("The days that I could not check are now covered.")
        return about(watch, translate("working again. {result}", result=covered))
    if health == "incomplete":
        text = translate("a source keeps failing. {result} I'll say so when it works again.", result=watch.result)
    elif watch.failures == 1:
        text = translate(
            "the last check failed. {result} I'll keep trying, and say so when it works again.", result=watch.result
        )
    else:
        text = translate(
            "the last {count} checks failed. {result} I'll keep trying, and say so when it works again.",
            count=watch.failures,
            result=watch.result,
        )
    return about(watch, text)


def with_mention(sentence: str, mention: Inline) -> list[Inline]:
    """In the place of the sentence's MENTION."""
    before, _, after = sentence.partition(MENTION)
    return [before, mention, after]


def render_closed(channel: str, reason: str) -> Message:
    paused = translate(
        "I have paused the watches in {channel}: {reason}.", channel=MENTION, reason=translate_stored(reason)
    )
    remedy = blocks.markup(translate("Once I can post there again, `watch resume` with a watch's number restarts it."))
    return blocks.render_notice([*with_mention(paused, blocks.channel(channel)), " ", *remedy])
