"""The Bolt app."""

import logging
import time

import structlog
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_bolt.response import BoltResponse
from slack_sdk.web.async_client import AsyncWebClient

from bot.engine import metrics
from bot.slack.workspace.identity import Identity

log = structlog.get_logger()


class TimedApp(AsyncApp):
    async def async_dispatch(self, req: AsyncBoltRequest) -> BoltResponse:
        started = time.monotonic()
        try:
            return await super().async_dispatch(req)
        finally:
            metrics.ACK_SECONDS.observe(time.monotonic() - started)


def bolt_app(client: AsyncWebClient, identity: Identity, signing_secret: str) -> AsyncApp:
    """Slack is acknowledged only after a listener has returned, so a failure to record leads to a redelivery."""

    # Bolt's own would call auth.test on the first event, and drop the event if that failed.
    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=identity.enterprise_id,
            team_id=identity.team_id,
            bot_token=client.token,
            bot_id=identity.bot_id,
            bot_user_id=identity.user_id,
        )

    # Its warnings are about set-up choices made on purpose here.
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)
    app = TimedApp(
        name="footnote",
        logger=logger,
        client=client,
        authorize=authorize,
        signing_secret=signing_secret or "unused with Socket Mode",
        process_before_response=True,
        ignoring_self_events_enabled=False,  # to learn when our post of a slash command's question is deleted
        raise_error_for_unhandled_request=True,
    )

    @app.error
    async def failed(error: Exception) -> BoltResponse:
        if isinstance(error, BoltUnhandledRequestError):
            return BoltResponse(status=200, body="")
        log.error("listener_failed", exc_info=error)
        return BoltResponse(status=500, body="")

    return app
