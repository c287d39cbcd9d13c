import aiohttp
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient
from structlog.testing import capture_logs

from bot.slack.intake.socket_mode import SocketMode
from standins.slack import APP_TOKEN, BOT_TOKEN, StandinSlack


async def test_a_new_address_is_asked_for_after_each_failure():
    heard = []
    with StandinSlack() as slack, capture_logs() as logs:
        async with aiohttp.ClientSession() as session:
            web = AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, session=session, retry_handlers=[])
            app = AsyncApp(client=web)

            @app.event("app_mention")
            async def on_mention(event):
                heard.append(event["ts"])

            link = SocketMode(app, web, APP_TOKEN, f"{slack.url.replace('http', 'ws')}/link?ticket=expired", grace=0.2)
            await link.connect_async()
            await slack.until(lambda: slack.connections)

            slack.delivery.handshakes_to_fail = 1
            slack.fail("apps.connections.open", "invalid_auth")
            await slack.until(lambda: slack.drop_sockets() is None)
            question = slack.mention("Still there?")
            await slack.until(lambda: question.ts in heard)
            assert (await link.client.is_connected(), slack.connections) == (True, 1)
            await link.close_async()
    refusals = {line["error"]: line["remedy"] for line in logs if line["event"] == "socket_not_connected"}
    assert "SLACK_APP_TOKEN" in refusals["invalid_auth"] and "WebSockets" in refusals["no_handshake"]
