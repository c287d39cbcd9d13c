"""The connection to Slack: the Web API client, and checks of its tokens."""

import aiohttp
import structlog
from pydantic import SecretStr
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from bot.slack.errors import THROTTLED, TOKEN_REFUSED, TRANSIENT, error_code
from bot.slack.options import SlackOptions
from bot.slack.workspace.identity import Identity

log = structlog.get_logger()

CALL_SECONDS = 15
APP_TOKEN_REMEDY = (
    "Generate an app-level token (it starts with xapp-) with the scope connections:write under your app's "
    "Basic Information page at https://api.slack.com/apps."
)
BOT_TOKEN_REMEDY = (
    "Copy the Bot User OAuth Token (it starts with xoxb-) from your app's OAuth & Permissions page at "
    "https://api.slack.com/apps, after installing the app to the workspace."
)


NEEDED_SCOPES: dict[str, str] = {
    "app_mentions:read": "receiving mentions",
    "channels:history": "follow-ups and thread context in public channels",
    "channels:read": "knowing which public channels a person is in",
    "chat:write": "replying",
    "commands": "/footnote and the fact-check shortcut",
    "files:read": "reading attached files",
    "files:write": "exporting reports",
    "groups:history": "follow-ups and thread context in private channels",
    "groups:read": "keeping private channels out of a non-member's Home tab",
    "im:history": "direct messages",
    "mpim:history": "group DMs",
    "mpim:read": "knowing who is in a group DM",
    "users:read": "recognising admins and time zones",
}
"""The bot scopes in manifest.yml, each with what stops working without it."""


class CannotServe(Exception):
    """The service cannot start. The message names the cause and its remedy."""

    def __init__(self, message: str, *, transient: bool = False) -> None:
        super().__init__(message)
        self.transient = transient
        """Trying again later, with the same settings, may work."""


def secret_text(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


def check_slack_settings(settings: SlackOptions) -> None:
    """All that can be seen to be wrong without asking Slack."""
    bot_token, app_token = secret_text(settings.slack_bot_token), secret_text(settings.slack_app_token)
    problems = []
    if not bot_token:
        problems.append(f"SLACK_BOT_TOKEN is not set. {BOT_TOKEN_REMEDY}")
    elif bot_token.startswith(("xapp-", "xoxp-")) or not bot_token.isascii():
        problems.append(f"SLACK_BOT_TOKEN is not a bot token. {BOT_TOKEN_REMEDY}")
    if app_token.startswith("xox") or not app_token.isascii():
        problems.append(f"SLACK_APP_TOKEN is not an app-level token. {APP_TOKEN_REMEDY}")
    if not app_token and not secret_text(settings.slack_signing_secret):
        problems.append(
            f"SLACK_APP_TOKEN is not set. {APP_TOKEN_REMEDY} "
            "To receive events over HTTP instead, set SLACK_SIGNING_SECRET from the same page."
        )
    if problems:
        raise CannotServe("\n".join([*problems, "Settings go in the environment or in .env; see .env.example."]))


def web_client(settings: SlackOptions, session: aiohttp.ClientSession) -> AsyncWebClient:
    """Without the SDK's retries, which would post twice after a lost response."""
    token, base_url = secret_text(settings.slack_bot_token), settings.slack_api_url
    return AsyncWebClient(token, base_url=base_url, session=session, timeout=CALL_SECONDS, retry_handlers=[])


async def identify(client: AsyncWebClient) -> Identity:
    found = await first_call(client, "auth.test", "SLACK_BOT_TOKEN", client.token or "", BOT_TOKEN_REMEDY)
    if not found.get("bot_id"):
        raise CannotServe(f"SLACK_BOT_TOKEN is not a bot token. {BOT_TOKEN_REMEDY}")
    return Identity(
        found["user_id"],
        found["bot_id"],
        found["team_id"],
        found.get("enterprise_id"),
        found.get("url") or "https://slack.com/",
    )


@retry(
    retry=retry_if_exception(lambda error: isinstance(error, CannotServe) and error.transient),
    wait=wait_exponential(0.5),
    stop=stop_after_attempt(4),
    reraise=True,
)
async def first_call(client: AsyncWebClient, method: str, setting: str, token: str, remedy: str) -> dict[str, str]:
    try:
        response = await client.api_call(method, headers={"Authorization": f"Bearer {token}"})
        return dict(response.data)  # type: ignore[arg-type]
    except SlackApiError as error:
        reason = error_code(error)
        if reason not in TRANSIENT | THROTTLED:
            raise CannotServe(f"Slack refused {setting} ({reason}). {remedy}") from None
    except (aiohttp.ClientError, OSError) as error:
        reason = str(error) or "timed out"
    raise CannotServe(
        f"Slack did not answer at {client.base_url} ({reason}). Check the network, and SLACK_API_URL if you set it.",
        transient=True,
    )


class TokenCheck:
    """Halts sending while Slack refuses the token. Nothing is dropped: it all goes out once a token works."""

    def __init__(self, client: AsyncWebClient) -> None:
        self._client = client
        self.halted: str | None = None
        """Why nothing can be sent."""

    def refused(self, code: str) -> None:
        if not self.halted:
            self.halted = f"Slack refused SLACK_BOT_TOKEN ({code}). {BOT_TOKEN_REMEDY} Then restart Footnote."
            log.error("halted", reason=self.halted)

    async def check_if_halted(self) -> None:
        if self.halted:
            await self.check()

    async def check(self) -> None:
        try:
            await self._client.auth_test()
        except SlackApiError as error:
            if error_code(error) in TOKEN_REFUSED:
                self.refused(error_code(error))
        except (aiohttp.ClientError, OSError) as error:
            log.warning("token_not_checked", reason=type(error).__name__)
        else:
            self.halted = None
