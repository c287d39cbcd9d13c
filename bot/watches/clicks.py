"""The buttons and menus of watches."""

import asyncio
from typing import cast

from agent.digests.subject import Subject
from agent.request import Request
from agent.research.privacy.gate import with_marks
from bot.service import Service
from bot.slack import asking, blocks, events
from bot.slack.answer_actions import GONE, is_barred
from bot.slack.blocks import actions
from bot.slack.home import publish_home
from bot.slack.prepare import recall_thread
from bot.slack.replying import INVITE_ME, post_and_wait, whisper
from bot.team.access import is_direct, refusal, sight_of
from bot.team.people import person
from bot.watches import commands
from bot.watches.answers import asked_again, is_given, watched_part
from bot.watches.errors import WatchError
from bot.watches.rendering import ALLOW, ANSWER_ONCE, CREATE, MENU, render_permission
from bot.watches.schedule import Schedule, Wish
from bot.watches.watch import Plan
from bot.watches.wording import Control, Create, parse
from bot.watches.wording.orders import Verb
from storage import Question, Run

ACTIONS = (ALLOW, CREATE, ANSWER_ONCE, MENU, actions.WATCH_ANSWER)


async def on_click(service: Service, click: events.Clicked) -> None:
    try:
        if click.action == MENU:
            await _on_home(service, click)
        elif click.action in (actions.WATCH_ANSWER, ALLOW):
            await _watch_answer(service, click)
        else:
            await _on_choice(service, click)
    except WatchError as error:
        await whisper(service, click, blocks.render_notice([str(error)]))


async def _on_choice(service: Service, click: events.Clicked) -> None:
    zone, _, request = click.value.partition(" ")
    order = parse(request, zone)
    if not isinstance(order, Create):
        raise WatchError("I can no longer read that request. Please send it again.")
    # Keyed by the offer, so that a double click acts once.
    key = f"{click.action}:{click.channel}:{click.message_ts}"
    said = commands.Said(click.channel, click.user, request, key, click.thread_ts)
    if click.action == CREATE:
        plan = Plan(subject=order.subject, schedule=order.wish.over(Schedule(zone=zone)))
        confirmation = await commands.create(service, said, plan, order.wish)
        # The offer's buttons outlive the watch, and making it anew needs a confirmation of its own.
        watches = await commands.keeper_of(service).in_channel(click.channel)
        key += "".join(f":{w.number}" for w in watches if w.what.subject.identity() == order.subject.identity())
        if not (await post_and_wait(service, key, click.channel, confirmation, click.thread_ts)).delivered:
            await whisper(service, click, INVITE_ME)
        return
    subject = order.subject
    addresses = " ".join(source.name for source in subject.followed if subject.topic)
    text, thread_ts = f"What is the latest on {subject.title}? {addresses}".strip(), click.thread_ts
    if thread_ts is None:
        opened = await asking.open_thread(
            service, events.Said(key=key, user=click.user, channel=click.channel, text=text)
        )
        thread_ts = opened.thread_ts if opened else None
    if thread_ts:
        await asking.ask(
            service, Question(channel=click.channel, thread_ts=thread_ts, ts=key, user=click.user, text=text)
        )


async def _watch_answer(service: Service, click: events.Clicked) -> None:
    run = await service.runs.get(click.value)
    if run is None or run.report is None or run.question.channel != click.channel:
        raise WatchError(GONE)
    if run.report.status == "unresearched":
        raise WatchError("That answer did not come from research, so new evidence cannot change it.")
    click.thread_ts = run.question.thread_ts
    if await is_barred(service, click, run):
        return
    is_internal = service.researcher.reader.is_internal
    report = with_marks(run.report, is_internal).model_copy(update={"id": run.id})
    if report.evidence and all(is_given(row, is_internal) for row in report.evidence):
        raise WatchError("That answer comes only from what was attached or forwarded, which I cannot check again.")
    if report.private and not await _may_search(service, click, run):
        return
    plan = Plan(
        subject=Subject(topic=report.standalone_question or report.question),
        schedule=Schedule(zone=(await person(service, click.user)).timezone),
        thread_ts=run.question.thread_ts,
        answered_at=run.finished_at,
        allowed=asked_again(report) if report.private else [],
    )
    said = commands.Said(click.channel, click.user, "", click.key, plan.thread_ts)
    confirmation = await commands.create(service, said, plan, Wish(), watched_part(report, is_internal))
    await service.outbox.post(f"reply:{click.key}", click.channel, confirmation, plan.thread_ts)


async def _may_search(service: Service, click: events.Clicked, run: Run) -> bool:
    """Whether the run's question passes the privacy gate, or its asker has now allowed it. If not, they are asked."""
    assert run.report
    queries, request = asked_again(run.report), Request(question="")
    await recall_thread(service, run, request)
    request.history.append(run.report)  # It may be older than the reports that a thread recalls.
    details = await asyncio.to_thread(service.researcher.withheld_from, "\n".join(queries), request)
    if details and click.user != run.question.user:
        raise WatchError("That watch would search for private details, which only the person who asked can allow.")
    if details and click.action != ALLOW:
        await whisper(service, click, render_permission(queries, details, run.id))
        return False
    return True


async def _on_home(service: Service, click: events.Clicked) -> None:
    verb, _, watch_id = click.value.partition(":")
    watch = await commands.keeper_of(service).get(watch_id)
    sight = await sight_of(service, click.user)
    if watch and watch.owner == click.user and (is_direct(watch.channel) or await sight.sees(watch.channel)):
        if verb in ("run", "resume") and (reason := await refusal(service, click.user, watch.channel, click.team)):
            raise WatchError(reason)
        said = commands.Said(watch.channel, click.user, "", click.key)
        notice = await commands.control(service, said, Control(cast(Verb, verb), watch.number))
        if verb != "run":
            await service.outbox.post(f"reply:{click.key}", watch.channel, notice, watch.what.thread_ts)
    await publish_home(service, click.user)
