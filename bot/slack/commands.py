"""What a message or slash command asks for: a command, a watch, a fact check or research."""

from bot.service import Service
from bot.slack import answer_actions, blocks, limits, permission, usage
from bot.slack.asking import open_thread, take_question, too_long
from bot.slack.blocks import Message
from bot.slack.events import Said
from bot.slack.fact_check import WHICH_MESSAGE, check_said
from bot.slack.forgetting import forget
from bot.slack.grammar import Command, fact_check_material, mistyped_command, parse_command
from bot.slack.replying import INVITE_ME, post_and_wait, reply, whisper
from bot.team.access import is_shared, sight_of
from bot.team.people import person
from bot.team.rights import rights_of
from bot.watches import commands as watches
from storage.queue import QUEUE

_EXAMPLES = [
    "`@Footnote when does the EU AI Act apply?`",
    "`compare Linear, Jira and Asana on price and SSO`",
    "`deep: state of solid-state batteries` for a report, `quick:` for speed",
    "`is this true?` in a message's thread",
    "`watch EU payroll law every day at 9:00` for a digest of what is new",
]
_IN_THE_THREAD = [
    "Ask a follow-up. If you started the thread, you need not mention me",
    "While I work, steer me (“only EU vendors”) or say `stop`",
    "`forget` deletes what I have stored about the thread",
]
_COMMANDS = [
    "`limits` shows this channel's settings; `limits searches=3 steps=6` changes them",
    "`usage` shows runs, searches and cost; `admin` shows the whole workspace",
    "`watch list`, then `watch run`, `pause`, `resume` or `delete` with its number",
]


def help_message() -> Message:
    parts = {
        "Mention me or send me a DM": _EXAMPLES,
        "In the thread": _IN_THE_THREAD,
        "After @Footnote or /footnote": _COMMANDS,
    }
    opening = "I search the web, and your links and attached files, and answer with quotes that you can check."
    lists = [blocks.bullets(map(blocks.markup, lines), title=blocks.bold(title)) for title, lines in parts.items()]
    return blocks.message([blocks.paragraph(opening), *lists])


async def on_said(service: Service, said: Said) -> None:
    has_material = bool(said.details.files or said.shared)
    command = None if has_material and not said.text else parse_command(said.text)
    if problem := too_long(said.text):
        await reply(service, said, problem)
    elif command:
        await _obey(service, said, command)
    elif watches.is_about_watches(said.text):
        await _watch(service, said)
    elif said.ts is None and (meant := mistyped_command(said.text)):
        # As a question, the slip would be posted for the whole channel.
        await reply(service, said, f"Did you mean `{meant}`? To have that researched instead, mention me with it.")
    elif not await permission.take_reply(service, said):
        await _research(service, said)


async def _research(service: Service, said: Said) -> None:
    material = fact_check_material(said.text)
    if said.ts is None and material == "":
        await reply(service, said, WHICH_MESSAGE)
    elif threaded := (said if said.ts else await open_thread(service, said)):
        if material is None:
            await take_question(service, threaded)
        else:
            await check_said(service, threaded, material)


async def _obey(service: Service, said: Said, command: Command) -> None:
    match command.name:
        case "help":
            await reply(service, said, help_message())
        case "limits" if command.assignments:
            await _reply_inside(service, said, await limits.change_limits(service, said, command.assignments))
        case "limits":
            rights = await rights_of(service, said.user, said.channel)
            await _reply_inside(service, said, await limits.limits_message(service, rights))
        case "changes":
            await limits.show_changes(service, said)
        case "usage":
            rights = await rights_of(service, said.user, said.channel)
            await _reply_inside(service, said, await usage.channel_usage(service, rights))
        case "admin":
            await _admin(service, said)
        case "stop":
            await _stop(service, said)
        case "forget":
            await forget(service, said)
        case "continue" | "deeper":
            await _go_further(service, said, command)


async def _reply_inside(service: Service, said: Said, message: Message) -> None:
    """Where another organisation reads along, the team's own affairs are shown to the one who asked."""
    await (whisper if await is_shared(service, said.channel) else reply)(service, said, message)


async def _admin(service: Service, said: Said) -> None:
    if (await person(service, said.user)).is_admin:
        await whisper(
            service, said, blocks.message(await usage.admin_view(service, await sight_of(service, said.user)))
        )
    else:
        await reply(service, said, "That view is for admins. `usage` shows this channel's runs, searches and cost.")


async def _stop(service: Service, said: Said) -> None:
    """In a thread, its work; elsewhere, this person's work in the channel. Each stopped run reports by itself."""
    if said.in_thread:
        runs = await service.runs.unfinished(said.channel, said.thread_ts or "")
    else:
        mine = await service.runs.recent(said.user, limit=50)
        runs = [run for run in mine if run.status != "done" and run.question.channel == said.channel]
    allowed = [run for run in runs if await answer_actions.may_stop(service, said.user, run)]
    # Together, so that a queued follow-up cannot start in the gap.
    async with service.database.write(QUEUE, urgent=True):
        stopped = [await service.questions.stop(run.id) for run in allowed]
    if not any(stopped):
        await reply(service, said, answer_actions.NOT_YOURS if runs and not allowed else "There is nothing to stop.")
    elif not said.in_thread:
        await reply(service, said, "Stopped. What I had found is in the question's thread.")


async def _go_further(service: Service, said: Said, command: Command) -> None:
    latest = await service.runs.thread(said.channel, said.thread_ts or "", limit=1) if said.in_thread else []
    if not latest:
        await reply(service, said, "Say that in the thread of the answer that I should take further.")
    elif latest[0].report is None:
        await reply(service, said, "I'm still on it. Say that again once the answer is here.")
    elif command.name == "continue":
        await answer_actions.continue_run(service, said, latest[0])
    else:
        await answer_actions.dig_deeper(service, said, latest[0])


async def _watch(service: Service, said: Said) -> None:
    request = watches.Said(
        channel=said.channel, user=said.user, text=said.text, key=said.ts or said.key, thread_ts=said.thread_ts
    )
    answer = await watches.handle(service, request)
    if answer.inside:
        await _reply_inside(service, said, answer.message)
    elif said.ts or not answer.public:
        await reply(service, said, answer.message)
    elif not (await post_and_wait(service, f"reply:{said.key}", said.channel, answer.message, None)).delivered:
        await whisper(service, said, blocks.message([*answer.message.blocks, *blocks.render_notice(INVITE_ME).blocks]))
