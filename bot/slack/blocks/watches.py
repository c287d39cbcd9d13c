"""Messages that offer, confirm and list watches, and tell of their health."""

from agent.text.messages import translate, translate_stored
from bot.presentation.text import one_line
from bot.slack import blocks
from bot.slack.blocks import Block, Element, Inline, Message
from bot.slack.blocks.inline import MENTION, with_bold, with_mention
from bot.watches.describing import confirmation, details_of, in_full, overview, promise
from bot.watches.watch import Health, Saved, Watch, WatchSpec

CREATE, ANSWER_ONCE, MENU = "watch_create", "watch_answer_once", "watch_menu"
ACCEPT, ALLOW = "watch_accept", "watch_allow"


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


def about(watch: Watch, *parts: Inline) -> Message:
    opening = translate("Watch {number}, {title}:", number=watch.number, title=watch.title)
    return blocks.render_notice([*with_bold(opening, watch.title), " ", *parts])


def _headed(sentence: str, title: str, lines: list[str]) -> Block:
    return blocks.paragraph(*with_bold(sentence, title), "".join(f"\n{one_line(line)}" for line in lines))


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


def render_closed(channel: str, reason: str) -> Message:
    paused = translate(
        "I have paused the watches in {channel}: {reason}.", channel=MENTION, reason=translate_stored(reason)
    )
    remedy = blocks.markup(translate("Once I can post there again, `watch resume` with a watch's number restarts it."))
    return blocks.render_notice([*with_mention(paused, blocks.channel(channel)), " ", *remedy])
