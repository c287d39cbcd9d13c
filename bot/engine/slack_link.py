"""The connection to Slack: checking tokens, the Bolt app, and Socket Mode."""

import asyncio
import logging
import time
from typing import TYPE_CHECKING

import aiohttp
import structlog
from pydantic import SecretStr
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_bolt.response import BoltResponse
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.engine import metrics
from bot.engine.errors import CannotServe
from bot.engine.socket_mode import APP_TOKEN_REMEDY, SocketMode
from bot.service import Identity, Service
from bot.slack.outbox_refusals import PASSING, THROTTLED, TOKEN_REFUSED, error_code

if TYPE_CHECKING:
    from bot.settings import Settings

log = structlog.get_logger()

CALL_SECONDS = 15
BOT_TOKEN_REMEDY = (
    "Copy the Bot User OAuth Token (it starts with xoxb-) from your app's OAuth & Permissions page at "
    "https://api.slack.com/apps, after installing the app to the workspace."
)


def reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


def check_slack_settings(settings: "Settings") -> None:
    """All that can be seen to be wrong without asking Slack."""
    bot_token, app_token = reveal(settings.slack_bot_token), reveal(settings.slack_app_token)
    problems = []
    if not bot_token:
        problems.append(f"SLACK_BOT_TOKEN is not set. {BOT_TOKEN_REMEDY}")
    elif bot_token.startswith(("xapp-", "xoxp-")) or not bot_token.isascii():
        problems.append(f"SLACK_BOT_TOKEN is not a bot token. {BOT_TOKEN_REMEDY}")
    if app_token.startswith("xox") or not app_token.isascii():
        problems.append(f"SLACK_APP_TOKEN is not an app-level token. {APP_TOKEN_REMEDY}")
    if not app_token and not reveal(settings.slack_signing_secret):
        problems.append(
            f"SLACK_APP_TOKEN is not set. {APP_TOKEN_REMEDY} "
            "To receive events over HTTP instead, set SLACK_SIGNING_SECRET from the same page."
        )
    if problems:
        raise CannotServe("\n".join([*problems, "Settings go in the environment or in .env; see .env.example."]))


def web_client(settings: "Settings", session: aiohttp.ClientSession) -> AsyncWebClient:
    """Without the SDK's retries, which would post twice after a lost response."""
    token, base_url = reveal(settings.slack_bot_token), settings.slack_api_url
    return AsyncWebClient(token, base_url=base_url, session=session, timeout=CALL_SECONDS, retry_handlers=[])


async def identify(client: AsyncWebClient) -> Identity:
    found = await _first_call(client, "auth.test", "SLACK_BOT_TOKEN", client.token or "", BOT_TOKEN_REMEDY)
    if not found.get("bot_id"):
        raise CannotServe(f"SLACK_BOT_TOKEN is not a bot token. {BOT_TOKEN_REMEDY}")
    return Identity(
        found["user_id"],
        found["bot_id"],
        found["team_id"],
        found.get("enterprise_id"),
        found.get("url") or "https://slack.com/",
    )


async def open_socket(app: AsyncApp, client: AsyncWebClient, app_token: str) -> SocketMode:
    # Left to itself, the SDK would try a wrong token for ever.
    found = await _first_call(client, "apps.connections.open", "SLACK_APP_TOKEN", app_token, APP_TOKEN_REMEDY)
    return SocketMode(app, client, app_token, found["url"])


async def _first_call(client: AsyncWebClient, method: str, setting: str, token: str, remedy: str) -> dict[str, str]:
    for pause in (0.5, 1, 2, 0):
        try:
            response = await client.api_call(method, headers={"Authorization": f"Bearer {token}"})
            return dict(response.data)  # type: ignore[arg-type]
        except SlackApiError as error:
            reason = error_code(error)
            if reason not in PASSING | THROTTLED:
                raise CannotServe(f"Slack refused {setting} ({reason}). {remedy}") from None
        except (aiohttp.ClientError, OSError) as error:
            reason = str(error) or "timed out"
        await asyncio.sleep(pause)
    raise CannotServe(
        f"Slack did not answer at {client.base_url} ({reason}). Check the network, and SLACK_API_URL if you set it.",
        passing=True,
    )


class TimedApp(AsyncApp):
    async def async_dispatch(self, req: AsyncBoltRequest) -> BoltResponse:
        started = time.monotonic()
        try:
            return await super().async_dispatch(req)
        finally:
            metrics.ACK_SECONDS.observe(time.monotonic() - started)


def bolt_app(service: Service) -> AsyncApp:
    """Slack is acknowledged only after a listener has returned, so a failure to record leads to a redelivery."""
    identity = service.identity

    # Bolt's own would call auth.test on the first event, and drop the event if that failed.
    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=identity.enterprise_id,
            team_id=identity.team_id,
            bot_token=service.slack.token,
            bot_id=identity.bot_id,
            bot_user_id=identity.user_id,
        )

    # Its warnings are about set-up choices made on purpose here.
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)
    app = TimedApp(
        name="footnote",
        logger=logger,
        client=service.slack,
        authorize=authorize,
        signing_secret=reveal(service.settings.slack_signing_secret) or "unused with Socket Mode",
        process_before_response=True,
        ignoring_self_events_enabled=False,  # The message that holds a slash command's question may be deleted.
        raise_error_for_unhandled_request=True,
    )

    @app.error
    async def failed(error: Exception) -> BoltResponse:
        if isinstance(error, BoltUnhandledRequestError):
            return BoltResponse(status=200, body="")
        log.error("listener_failed", exc_info=error)
        return BoltResponse(status=500, body="")

    return app


class TokenWatch:
    """Halts sending while Slack refuses the token. Nothing is dropped: it all goes out once a token works."""

    def __init__(self, service: Service) -> None:
        self._service = service

    def refused(self, code: str) -> None:
        if not self._service.halted:
            self._service.halted = f"Slack refused SLACK_BOT_TOKEN ({code}). {BOT_TOKEN_REMEDY} Then restart Footnote."
            log.error("halted", reason=self._service.halted)

    async def check_if_halted(self) -> None:
        if self._service.halted:
            await self.check()

    async def check(self) -> None:
        try:
            await self._service.slack.auth_test()
        except SlackApiError as error:
            if error_code(error) in TOKEN_REFUSED:
                self.refused(error_code(error))
        except (aiohttp.ClientError, OSError) as error:
            log.warning("token_not_checked", reason=type(error).__name__)
        else:
            self._service.halted = None
