"""Tries each thing that Footnote depends on, for `footnote doctor`."""

import asyncio
import errno
import os
import sqlite3
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from agent import Limits
from agent.failure import Failure
from agent.host import utc_now
from agent.inference.setup import model_problem
from agent.llm.chat import Chat, ModelError, Prompt, text_block
from agent.llm.connect import MissingExtra, connect_models
from agent.llm.metering import Meter
from agent.llm.names import is_claude
from agent.reading import Reader
from agent.reading.browser_setup import find_browser
from agent.reasoners.model import small
from agent.sources import Query, Sources
from agent.sources.folder_listing import READABLE, not_opened, summarise_failures
from agent.sources.library import list_library
from agent.text.library_files import library_file_name
from bot.cli.browser_diagnosis import browser_problem
from bot.engine.checkpoints import checkpoint_damage, checkpoint_file
from bot.local.store import terminal_budget
from bot.settings import Settings, env_file, lookalikes
from bot.settings.private_files import data_files, is_public
from bot.slack import connection
from bot.slack.connection import NEEDED_SCOPES, CannotServe
from storage import ChannelStore, Database, DatabaseError, why_unwritable

CHECK_SECONDS = 45
_NO_ANSWER = ("unreachable", "timed_out")


@dataclass(frozen=True)
class Diagnosis:
    level: Literal["ok", "note", "fail"]
    subject: str
    text: str


class _TrialBudget:
    """Pays for one trial through the ledger, and remembers why if it would not."""

    def __init__(self, settings: Settings, database: Database | None) -> None:
        self._ledger = terminal_budget(settings, database) if database else None
        self.meter = Meter(self, "doctor", Limits().cost_usd)
        self.refusal = ""

    async def reserve(self, key: str, usd: float) -> bool:
        if self._ledger is None:
            self.refusal = "not tried, as the call costs money and the database cannot record that."
        elif not await self._ledger.reserve(key, usd):
            self.refusal = (
                "not tried, as the budget has no room for a paid call. "
                "FOOTNOTE_MONTHLY_BUDGET sets the month's, and FOOTNOTE_CHANNEL_DAILY_USD the terminal's for a day."
            )
        return not self.refusal

    async def settle(self, key: str, usd: float) -> None:
        assert self._ledger
        await self._ledger.settle(key, usd)


async def diagnose(settings: Settings) -> list[Diagnosis]:
    async with AsyncExitStack() as stack:
        database, stored = await _database(settings, stack)
        checks = {
            "Slack": _slack(settings),
            "Model": _model(settings, database),
            "Search": _search(settings, await stack.enter_async_context(Reader(settings)), database),
            "Browser": _browser(settings),
            "Library": _library(settings, database),
        }
        results = await asyncio.gather(
            *(_in_time(subject, check) for subject, check in checks.items()), asyncio.to_thread(_local_models, settings)
        )
    return [*_settings(settings), *(diagnosis for diagnoses in results for diagnosis in diagnoses), *stored]


def _settings(settings: Settings) -> list[Diagnosis]:
    diagnoses = [
        Diagnosis("note", "Settings", f"{each.name} is left to other programs. Footnote's own is {each.meant}.")
        for each in lookalikes()
    ]
    for path in filter(None, [env_file(), *data_files(settings.data_dir)]):
        if (path.is_file() or path.is_dir()) and is_public(path):
            diagnoses.append(Diagnosis("note", "Privacy", f"every user may read {path}. Run `chmod -R o= {path}`."))
    return diagnoses


async def _in_time(subject: str, check: Awaitable[list[Diagnosis]]) -> list[Diagnosis]:
    try:
        return await asyncio.wait_for(check, CHECK_SECONDS)
    except aiohttp.ClientError as error:
        return [Diagnosis("fail", subject, f"the connection broke ({type(error).__name__}). Check the network.")]
    except TimeoutError:
        return [Diagnosis("fail", subject, f"no answer in {CHECK_SECONDS} seconds. Check its address and the network.")]


async def _slack(settings: Settings) -> list[Diagnosis]:
    app_token = connection.secret_text(settings.slack_app_token)
    if not (settings.slack_bot_token or app_token or settings.slack_signing_secret):
        text = "not set up, so `ask` works and `serve` does not. Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN"
        return [Diagnosis("note", "Slack", f"{text} as docs/slack-setup.md describes.")]
    async with aiohttp.ClientSession() as session:
        client = connection.web_client(settings, session)
        try:
            connection.check_slack_settings(settings)
            identity = await connection.identify(client)
            headers = (await client.auth_test()).headers
        except CannotServe as error:
            return [Diagnosis("fail", "Slack", str(error))]
        except SlackApiError as error:
            return [Diagnosis("fail", "Slack", f"it answered {error.response.get('error')}. Try again in a minute.")]
        diagnoses = [Diagnosis("ok", "Slack bot token", f"accepted by {identity.url or identity.team_id}")]
        try:
            if app_token:
                await client.apps_connections_open(app_token=app_token)
                diagnoses.append(Diagnosis("ok", "Slack app token", "accepted; events come over Socket Mode"))
            else:
                diagnoses.append(Diagnosis("note", "Slack events", "over HTTP; only a real event can test the secret"))
        except SlackApiError as error:
            text = f"Slack refused SLACK_APP_TOKEN ({error.response.get('error')}). {connection.APP_TOKEN_REMEDY}"
            diagnoses.append(Diagnosis("fail", "Slack app token", text))
        diagnoses += [await _channel(client, channel) for channel in settings.channels if channel != "dm"]
    return [*diagnoses, _scopes({name.lower(): value for name, value in headers.items()}.get("x-oauth-scopes"))]


def _scopes(granted: str | None) -> Diagnosis:
    if granted is None:
        return Diagnosis("note", "Slack scopes", "Slack did not list them, so they were not checked")
    held = {scope.strip() for scope in granted.split(",")}
    if missing := [f"{scope} ({use})" for scope, use in NEEDED_SCOPES.items() if scope not in held]:
        remedy = "Paste manifest.yml into your app's App Manifest page, then reinstall the app."
        only_group_dms = all(scope.startswith("mpim:") for scope in missing)
        return Diagnosis(
            "note" if only_group_dms else "fail", "Slack scopes", f"missing {', '.join(missing)}. {remedy}"
        )
    return Diagnosis("ok", "Slack scopes", "all that manifest.yml asks for")


async def _channel(client: AsyncWebClient, channel: str) -> Diagnosis:
    try:
        found = (await client.conversations_info(channel=channel))["channel"]
    except SlackApiError as error:
        remedy = "Check the ID in FOOTNOTE_CHANNELS, and invite the bot if the channel is private."
        return Diagnosis("fail", f"Slack channel {channel}", f"Slack says {error.response.get('error')}. {remedy}")
    return Diagnosis("ok", f"Slack channel {channel}", f"#{found.get('name', channel)}")


async def _model(settings: Settings, database: Database | None) -> list[Diagnosis]:
    async def attempt(chat: Chat) -> Diagnosis:
        tools = small.preamble()["tools"][:1] if chat.name == settings.main_name and not is_claude(chat.name) else []
        text = "Call `search` for world news." if tools else "Reply with OK."
        prompt = Prompt([{"role": "user", "content": [text_block(text)]}], tools=tools, max_tokens=1024)
        budget, subject = _TrialBudget(settings, database), f"Model {chat.name}"
        try:
            reply = await budget.meter.call(chat, prompt)
        except ModelError as error:
            if budget.refusal:
                return Diagnosis("note", subject, budget.refusal)
            return Diagnosis("fail", subject, f"{str(error).rstrip('.')}. See docs/models.md.")
        if tools and not any(block["type"] == "tool_use" for block in reply.content):
            return Diagnosis("fail", subject, "it answers, but calls no tool, even as JSON. See docs/models.md.")
        if reply.warning:
            return Diagnosis("note", subject, f"it answers, but {reply.warning}.")
        return Diagnosis("ok", subject, "answers" if chat.prices.output else "answers, and is counted as free")

    try:
        models = connect_models(settings)
    except MissingExtra as error:
        return [Diagnosis("fail", "Model", str(error))]
    if models is None:
        return [Diagnosis("note", "Model", "none, so the local reasoner answers. Set ANTHROPIC_API_KEY for Claude.")]
    try:
        return [await attempt(chat) for chat in {chat.name: chat for chat in (models.main, models.judge)}.values()]
    finally:
        await models.close()


def _local_models(settings: Settings) -> list[Diagnosis]:
    problems = {model.name: problem for model in settings.local_models() if (problem := model_problem(model))}
    failures = [
        Diagnosis("fail", "Local models", f"{name} {why}. Run `footnote setup`.") for name, why in problems.items()
    ]
    return failures or [Diagnosis("ok", "Local models", "all downloaded and whole")]


async def _search(settings: Settings, reader: Reader, database: Database | None) -> list[Diagnosis]:
    async def attempt(provider: str) -> Diagnosis:
        sources = Sources(settings.model_copy(update={"search": [provider]}), reader)
        budget, subject = _TrialBudget(settings, database), f"Search {provider}"
        found = await sources.search(Query(text="world news", today=utc_now().date()), budget.meter)
        if budget.refusal:
            return Diagnosis("note", subject, budget.refusal)
        if not isinstance(found, Failure):
            return Diagnosis("ok", subject, f"{len(found)} results")
        if found.kind == "empty":
            return Diagnosis("note", subject, "it answers, but found nothing for a common query")
        cut_off = " Check the network, its address and FOOTNOTE_PROXY." if found.kind in _NO_ANSWER else ""
        return Diagnosis("fail", subject, f"{str(found).rstrip('.')}.{cut_off}")

    diagnoses = await asyncio.gather(*map(attempt, settings.search_providers))
    if any(diagnosis.level == "ok" for diagnosis in diagnoses):
        return [
            replace(each, level="note", text=f"{each.text} The others stand in.") if each.level == "fail" else each
            for each in diagnoses
        ]
    if any(diagnosis.level == "fail" for diagnosis in diagnoses):
        remedy = "Mend one, or set up another: docs/search.md lists them, and FOOTNOTE_SEARCH chooses among them."
        return [*diagnoses, Diagnosis("fail", "Search", f"no provider gave a result. {remedy}")]
    return diagnoses


async def _browser(settings: Settings) -> list[Diagnosis]:
    if not settings.browser:
        return [Diagnosis("note", "Browser", "switched off, so pages that need JavaScript are not read")]
    if (program := find_browser(settings)) is None:
        remedy = "Run `footnote setup`, or name a Chromium in FOOTNOTE_BROWSER_PATH."
        return [Diagnosis("fail", "Browser", f"none found. {remedy}")]
    if problem := await browser_problem(settings, program):
        return [Diagnosis("fail", "Browser", problem)]
    if os.geteuid() == 0 or not settings.browser_sandbox:
        remedy = "Run Footnote as another user than root" if os.geteuid() == 0 else "Unset FOOTNOTE_BROWSER_SANDBOX"
        return [Diagnosis("note", "Browser", f"{program} starts, but with no sandbox. {remedy}.")]
    return [Diagnosis("ok", "Browser", f"{program} starts in its sandbox")]


async def _library(settings: Settings, database: Database | None) -> list[Diagnosis]:
    """It lists the files and reads none, since that may take minutes."""
    if not (folder := settings.library_dir):
        return []
    root = folder.expanduser().resolve()
    listing = await asyncio.to_thread(list_library, root, settings.cache_dir)
    if isinstance(listing, Failure) or not listing.stamps:
        why = listing.detail if isinstance(listing, Failure) else f"it holds no {READABLE} file"
        return [Diagnosis("fail", "Library", f"{folder}: {why}. Name another folder in FOOTNOTE_LIBRARY_DIR.")]
    opened = await ChannelStore(database).channels_with("library", True) if database else []
    where = f"open in {', '.join(opened)}" if opened else "open nowhere until an admin types `limits library=on`"
    diagnoses = [
        Diagnosis("ok" if opened else "note", "Library", f"{len(listing.stamps):,} files in {folder}; {where}")
    ]
    closed = {
        path: not_opened(PermissionError(errno.EACCES, "Permission denied"))
        for path in listing.stamps
        if not os.access(path, os.R_OK)
    }
    unread = summarise_failures(root, {Path(path): why for path, why in (listing.others | closed).items()})
    return diagnoses + [
        Diagnosis("note", "Library", f"{library_file_name(url)}: {why.detail}") for url, why in unread.items()
    ]


async def _database(settings: Settings, stack: AsyncExitStack) -> tuple[Database | None, list[Diagnosis]]:
    """The database too, if it can be used."""
    full = why_unwritable(settings.data_dir)
    diagnoses = [Diagnosis("fail", "Data folder", full)] if full else []
    try:
        database = await stack.enter_async_context(Database(settings.database_url, settings.data_dir))
        await database.verify()
    except DatabaseError as error:
        return None, [*diagnoses, Diagnosis("fail", "Database", str(error))]
    diagnoses.append(Diagnosis("ok", "Database", f"{database} is up to date and can be written"))
    if database.path:
        file = checkpoint_file(database.path)
        try:
            if damage := checkpoint_damage(file):
                remedy = "Start or restart `footnote serve`: it discards the file, and unfinished runs start over."
                diagnoses.append(Diagnosis("fail", "Checkpoints", f"{file} is damaged ({damage}). {remedy}"))
        except sqlite3.Error as error:
            remedy = "Stop the bot and delete it: unfinished runs then start over."
            diagnoses.append(Diagnosis("fail", "Checkpoints", f"{file} cannot be opened ({error}). {remedy}"))
    return database, diagnoses
