"""Chooses the language in which an event is answered."""

import asyncio

from agent.intent.local import marked_intent
from agent.intent.syntax import split_depth
from agent.request import MAX_QUESTION
from agent.text.asker_language import languages_shown, likeliest
from bot.slack.context.situation import thread_meant
from bot.slack.events import Clicked, Edited, Event, Said
from bot.slack.parsing.commands import parse_command
from bot.slack.workspace.workspace import Workspace
from bot.watches.parsing.commands import is_watch_command
from storage import Database, RunStore, ThreadStore


async def language_for(event: Event, database: Database, workspace: Workspace, *, may_look_up: bool) -> str:
    """The message's own; else that of the answer or thread; else, if there is time to ask, that of their Slack."""
    if event.language:
        return event.language
    shown = await asyncio.to_thread(_shown_by, event.text[:MAX_QUESTION]) if isinstance(event, Said | Edited) else []
    if len(shown) == 1:
        return shown[0]
    usual = await _language_so_far(event, database)
    if not usual and may_look_up and event.user:
        usual = (await workspace.person(event.user)).language
    return likeliest(shown, usual or "en")


def _shown_by(text: str) -> list[str]:
    """Command words are English for everyone, so they show nothing."""
    if parse_command(text) or is_watch_command(text):
        return [language for language in languages_shown(text.partition("=")[0]) if language != "en"]
    marked = marked_intent(text)
    return languages_shown((marked and marked.about) or split_depth(text)[1])


async def _language_so_far(event: Event, database: Database) -> str:
    runs, run = RunStore(database), None
    if isinstance(event, Clicked):
        # A button's value is a run's id, and a menu's ends with one.
        if proposal := await ThreadStore(database).proposal(event.value):
            return proposal.language
        run = await runs.get(event.value.rpartition(":")[2])
    thread_ts = await thread_meant(database, event) if isinstance(event, Said) else event.thread_ts
    if run is None and thread_ts:
        run = next(iter(await runs.thread(event.channel, thread_ts, limit=1)), None)
    return "" if run is None else run.report.language if run.report else run.question.language
