"""Tries each thing that Footnote depends on, for `footnote doctor`."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Literal

import aiohttp
from slack_sdk.errors import SlackApiError

from agent import Limits, Researcher
from agent.evidence.models import missing_models
from agent.failure import Failure
from agent.host import NoSharedBudget, utc_now
from agent.reading import Reader
from agent.reading.browser_setup import find_browser
from agent.reasoners.chat import ModelError, Prompt
from agent.reasoners.connect import MissingExtra, connect_models
from agent.reasoners.metering import Meter
from agent.sources import Query, Sources
from bot.engine import slack_link
from bot.engine.errors import CannotServe
from bot.settings import Settings
from bot.slack.scopes import NEEDED_SCOPES
from storage import Database, DatabaseError

PATIENCE_SECONDS = 45


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "fail"]
    subject: str
    text: str


async def diagnose(settings: Settings) -> list[Finding]:
    keyless = settings.model_copy(update={"openai_model": None, "anthropic_api_key": None, "anthropic_base_url": None})
    async with Researcher(keyless) as researcher:
        checks = {
            "Slack": _slack(settings),
            "Model": _model(settings),
            "Local models": _local_models(settings),
            "Search": _search(settings, researcher.reader),
            "Browser": _browser(settings, researcher.reader),
            "Database": _database(settings),
        }
        results = await asyncio.gather(*(_in_time(subject, check) for subject, check in checks.items()))
    return [finding for findings in results for finding in findings]


async def _in_time(subject: str, check: Awaitable[list[Finding]]) -> list[Finding]:
    try:
        return await asyncio.wait_for(check, PATIENCE_SECONDS)
    except aiohttp.ClientError as error:
        return [Finding("fail", subject, f"the connection broke ({type(error).__name__}). Check the network.")]
    except TimeoutError:
        return [
            Finding("fail", subject, f"no answer in {PATIENCE_SECONDS} seconds. Check its address and the network.")
        ]


async def _slack(settings: Settings) -> list[Finding]:
    app_token = slack_link.reveal(settings.slack_app_token)
    if not (settings.slack_bot_token or app_token or settings.slack_signing_secret):
        text = "not set up, so `ask` works and `serve` does not. Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN"
        return [Finding("note", "Slack", f"{text} as docs/slack-setup.md describes.")]
    async with aiohttp.ClientSession() as session:
        client = slack_link.web_client(settings, session)
        try:
            slack_link.check_slack_settings(settings)
            identity = await slack_link.identify(client)
            headers = (await client.auth_test()).headers
        except CannotServe as error:
            return [Finding("fail", "Slack", str(error))]
        findings = [Finding("ok", "Slack bot token", f"accepted by {identity.url or identity.team_id}")]
        try:
            if app_token:
                await client.apps_connections_open(app_token=app_token)
                findings.append(Finding("ok", "Slack app token", "accepted; events come over Socket Mode"))
            else:
                findings.append(Finding("note", "Slack events", "over HTTP; only a real event can test the secret"))
        except SlackApiError as error:
            text = f"Slack refused SLACK_APP_TOKEN ({error.response.get('error')}). {slack_link.APP_TOKEN_REMEDY}"
            findings.append(Finding("fail", "Slack app token", text))
    return [*findings, _scopes({name.lower(): value for name, value in headers.items()}.get("x-oauth-scopes"))]


def _scopes(granted: str | None) -> Finding:
    if granted is None:
        return Finding("note", "Slack scopes", "Slack did not list them, so they were not checked")
    held = {scope.strip() for scope in granted.split(",")}
    if missing := [f"{scope} ({use})" for scope, use in NEEDED_SCOPES.items() if scope not in held]:
        remedy = "Paste manifest.yml into your app's App Manifest page, then reinstall the app."
        return Finding("fail", "Slack scopes", f"missing {', '.join(missing)}. {remedy}")
    return Finding("ok", "Slack scopes", "all that manifest.yml asks for")


async def _model(settings: Settings) -> list[Finding]:
    try:
        models = connect_models(settings)
    except MissingExtra as error:
        return [Finding("fail", "Model", str(error))]
    if models is None:
        return [Finding("note", "Model", "none, so the local reasoner answers. Set ANTHROPIC_API_KEY for Claude.")]
    prompt = Prompt([{"role": "user", "content": [{"type": "text", "text": "Reply with OK."}]}], max_tokens=1024)
    findings = []
    for chat in {chat.name: chat for chat in (models.main, models.judge)}.values():
        try:
            await Meter(NoSharedBudget(), "doctor", Limits().cost_usd).call(chat, prompt)
        except ModelError as error:
            remedy = "Check the key, the server's address and the model's name (docs/models.md)."
            findings.append(Finding("fail", f"Model {chat.name}", f"{error}. {remedy}"))
        else:
            free = "" if chat.prices.output else "; counted as free, unless FOOTNOTE_PRICE_INPUT and _OUTPUT are set"
            findings.append(Finding("ok", f"Model {chat.name}", f"answers{free}"))
    await models.close()
    return findings


async def _local_models(settings: Settings) -> list[Finding]:
    if missing := missing_models(settings):
        return [Finding("fail", "Local models", f"missing {', '.join(missing)}. Run `footnote setup`.")]
    return [Finding("ok", "Local models", "all downloaded")]


async def _search(settings: Settings, reader: Reader) -> list[Finding]:
    async def attempt(provider: str) -> Finding:
        sources = Sources(settings.model_copy(update={"search": [provider]}), reader)
        found = await sources.search(Query(text="world news", today=utc_now().date()))
        if not isinstance(found, Failure):
            return Finding("ok", f"Search {provider}", f"{len(found)} results")
        if found.kind == "empty":
            return Finding("note", f"Search {provider}", "it answers, but found nothing for a common query")
        remedy = "Check the network, FOOTNOTE_PROXY and its own setting, or name another in FOOTNOTE_SEARCH."
        return Finding("fail", f"Search {provider}", f"{str(found).rstrip('.')}. {remedy}")

    return list(await asyncio.gather(*map(attempt, settings.search)))


async def _browser(settings: Settings, reader: Reader) -> list[Finding]:
    if not settings.browser:
        return [Finding("note", "Browser", "switched off, so pages that need JavaScript are not read")]
    remedy = "Run `footnote setup`, or name a Chromium in FOOTNOTE_BROWSER_PATH."
    if (program := find_browser(settings)) is None:
        return [Finding("fail", "Browser", f"none found. {remedy}")]
    if failure := await reader.try_browser():
        return [Finding("fail", "Browser", f"{failure.detail}. {remedy}")]
    return [Finding("ok", "Browser", f"{program} starts")]


async def _database(settings: Settings) -> list[Finding]:
    try:
        async with Database(settings.database_url, settings.data_dir) as database, database.write():
            return [Finding("ok", "Database", f"{database} is up to date and can be written")]
    except DatabaseError as error:
        return [Finding("fail", "Database", str(error))]
