"""What the buttons and the menu on progress and answers do."""

import asyncio
from typing import cast

from agent.reading.guard import INTERNAL_RULE
from agent.report import LIMITS
from bot.export import Format, export_report
from bot.service import Service
from bot.slack import blocks
from bot.slack.asking import ask
from bot.slack.blocks import Message, actions
from bot.slack.events import Clicked, Origin
from bot.slack.replying import reply, whisper
from bot.team.rights import reads_internal_pages, rights_of
from storage import Question, Run
from storage.runs import run_id_for
from storage.votes import VoteStore

ACTIONS = (
    actions.STOP,
    actions.ALL_EVIDENCE,
    actions.CONTINUE,
    actions.WAIT,
    actions.THUMBS_UP,
    actions.THUMBS_DOWN,
    actions.MENU,
)
GONE = "I no longer have that research: it was forgotten or has expired. Ask again and I'll redo it."
NOT_YOURS = "Only the person who asked, or an admin, can stop this."
ALREADY_HERE = "That is already in this thread."


async def on_click(service: Service, click: Clicked) -> None:
    choice, run_id = actions.parse_menu(click.value) if click.action == actions.MENU else (click.action, click.value)
    run = await service.runs.get(run_id)
    if run is None or run.question.channel != click.channel:
        await whisper(service, click, GONE)
        return
    click.thread_ts = run.question.thread_ts
    if choice == actions.STOP:
        if not await may_stop(service, click.user, run):
            await whisper(service, click, NOT_YOURS)
        elif not await service.questions.stop(run.id):
            await whisper(service, click, "That research has already finished.")
    elif run.report is None:
        await whisper(service, click, "That research is still under way.")
    elif choice in (actions.THUMBS_UP, actions.THUMBS_DOWN):
        await _vote(service, click, run, up=choice == actions.THUMBS_UP)
    elif choice == actions.CONTINUE:
        await continue_run(service, click, run)
    elif choice == actions.WAIT:
        await _ask_once(service, click, "wait", run, run.question, deferred=True)
    elif choice == "dig_deeper":
        await dig_deeper(service, click, run)
    elif await is_barred(service, click, run):
        return
    elif choice == actions.ALL_EVIDENCE:
        await _show(service, click, f"evidence:{run.id}", blocks.render_evidence(run.report))
    elif choice == "trace":
        await _show(service, click, f"trace:{run.id}", blocks.render_trace(await service.runs.trace(run.id)))
    else:
        await _export(service, click, run, cast(Format, choice.removeprefix("export_")))


async def may_stop(service: Service, user: str, run: Run) -> bool:
    return user == run.question.user or (await rights_of(service, user, run.question.channel)).ends(run.question.user)


async def is_barred(service: Service, origin: Origin, run: Run) -> bool:
    """True, and the person is told, when the run quotes internal pages that they or this channel may not be shown."""
    if run.report is None or not service.researcher.quotes_internal_pages(run.report):
        return False
    if await reads_internal_pages(service, origin.user, run.question.channel):
        return False
    await reply(service, origin, f"I cannot take that answer further: {INTERNAL_RULE}.")
    return True


async def continue_run(service: Service, origin: Origin, run: Run) -> None:
    if run.report is None or run.report.stop_reason not in LIMITS:
        await reply(service, origin, "No limit cut that answer short. Say `dig deeper` for a fuller report.")
        return
    # Research continues from the thread's last report, so an older question is asked afresh.
    is_last = (await service.runs.thread(run.question.channel, run.question.thread_ts, limit=1))[0].id == run.id
    question = run.question.model_copy(update={"task": "continue"}) if is_last else _standing_alone(run)
    await _ask_once(service, origin, "continue", run, question)


async def dig_deeper(service: Service, origin: Origin, run: Run) -> None:
    await _ask_once(service, origin, "deeper", run, _standing_alone(run).model_copy(update={"depth": "deep"}))


def _standing_alone(run: Run) -> Question:
    question, report = run.question, run.report
    if report and report.claims:
        return question.model_copy(update={"task": "fact_check"})
    if not report or report.standalone_question in ("", question.text):
        return question.model_copy(update={"task": "question"})
    reworded = {"task": "question", "text": report.standalone_question, "is_private": report.private}
    return question.model_copy(update=reworded)


async def _ask_once(
    service: Service, origin: Origin, purpose: str, run: Run, question: Question, *, deferred: bool = False
) -> None:
    """A double click, or two people's clicks, start one run. One that was refused can be tried again."""
    if await is_barred(service, origin, run):
        return
    anew = {"user": origin.user, "ts": f"{purpose}:{run.id}", "repeats": None, "held_decision": None}
    question = question.model_copy(update=anew)
    for attempt in range(1, 100):
        if await ask(service, question, deferred=deferred) != "duplicate":
            return
        if await service.runs.get(run_id_for(question.channel, question.ts)):
            break
        question = question.model_copy(update={"ts": f"{purpose}:{run.id}:{attempt}"})
    await reply(service, origin, "I have already taken that up, further down in this thread.")


async def _vote(service: Service, click: Clicked, run: Run, up: bool) -> None:
    await VoteStore(service.database).cast(run.id, click.user, up, service.clock())
    hint = "" if up else " Tell me what was wrong in this thread, or say `dig deeper`, and I'll look again."
    await whisper(service, click, f"Thanks, your {'👍' if up else '👎'} is noted for the admins.{hint}")


async def _unused_key(service: Service, click: Clicked, key: str) -> str | None:
    """None, and a word to the person, when the thread already has it. A failed delivery is tried anew."""
    earlier = await service.outbox.outcome(key)
    if earlier and earlier.delivered:
        await whisper(service, click, ALREADY_HERE)
        return None
    return f"{key}:{click.key}" if earlier else key


async def _show(service: Service, click: Clicked, key: str, messages: list[Message]) -> None:
    if unused := await _unused_key(service, click, key):
        async with service.database.write():
            for number, message in enumerate(messages):
                part = f"{unused}:{number}" if number else unused
                await service.outbox.post(part, click.channel, message, click.thread_ts)


async def _export(service: Service, click: Clicked, run: Run, format: Format) -> None:
    assert run.report
    if key := await _unused_key(service, click, f"export:{run.id}:{format}"):
        filename, data = await asyncio.to_thread(export_report, run.report, format)
        # If Slack refuses the file, its text is posted, but only once. A web page's source would help nobody.
        text, posted = "", await service.outbox.outcome(f"export:{run.id}:{format}:instead")
        if not (posted and posted.delivered):
            _, readable = await asyncio.to_thread(export_report, run.report, "md") if format == "html" else ("", data)
            text = readable.decode("utf-8-sig")
        await service.outbox.upload(key, click.channel, click.thread_ts, filename, data, text)
