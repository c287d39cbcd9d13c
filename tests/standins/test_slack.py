"""The stand-in is only worth having if the real Bolt works against it and it refuses what Slack refuses."""

import aiohttp
import pytest
from aiohttp import web
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from standins import slack_text
from standins.slack import APP_TOKEN, ASKER, BOT_TOKEN, GENERAL, SIGNING_SECRET, StandinSlack


def plain(text):
    return {"type": "plain_text", "text": text}


BUTTON = {"type": "button", "text": plain("Settings"), "action_id": "open", "value": "7"}
TABLE = {"type": "table", "rows": [[{"type": "raw_text", "text": "a"}]]}
FIELD = {"type": "plain_text_input", "action_id": "value"}
MODAL = {"type": "modal", "callback_id": "settings", "title": plain("Settings"), "submit": plain("Save")}
MODAL["blocks"] = [{"type": "input", "block_id": "steps", "label": plain("Steps"), "element": FIELD}]


@pytest.fixture
def slack():
    with StandinSlack(manifest=None) as slack:
        yield slack


@pytest.fixture
def client(slack):
    return AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, retry_handlers=[])


def echo_app(client, heard):
    app = AsyncApp(client=client, signing_secret=SIGNING_SECRET, process_before_response=True)

    @app.event("message")
    async def on_message(event):
        heard.append(event)

    @app.event("app_mention")
    async def on_mention(event, say):
        heard.append(event)
        await say(text="hi", blocks=[{"type": "actions", "elements": [BUTTON]}], thread_ts=event["ts"])

    @app.action("open")
    async def on_click(ack, body):
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=MODAL)

    @app.view("settings")
    async def on_submit(ack, view):
        good = view["state"]["values"]["steps"]["value"]["value"].isdigit()
        await (ack() if good else ack(response_action="errors", errors={"steps": "A number, please"}))

    @app.command("/footnote")
    async def on_command(ack, respond, command):
        await ack("heard " + command["text"])
        await respond("later")

    return app


@pytest.fixture(params=["socket", "http"])
async def heard(request, slack, client):
    events = []
    app = echo_app(client, events)
    slack.delivery.ack_timeout = 60
    if request.param == "socket":
        handler = AsyncSocketModeHandler(app, APP_TOKEN)
        await handler.connect_async()
        yield events
        await handler.close_async()
    else:
        runner = web.AppRunner(app.web_app())
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        slack.deliver_to(f"http://127.0.0.1:{runner.addresses[0][1]}/slack/events")
        yield events
        await runner.cleanup()


async def test_bolt_hears_a_mention_twice_and_people_can_use_its_controls(slack, heard):
    question = slack.mention("is a < b on example.com?")
    reply = await slack.until(lambda: slack.find(question, "[Settings]"))
    await slack.until(lambda: all(envelope.acked for envelope in slack.envelopes))
    assert sorted(event["type"] for event in heard) == ["app_mention", "message"]
    assert heard[0]["text"].endswith("is a &lt; b on <http://example.com|example.com>?")

    slack.click(reply, "Settings")
    view = await slack.until(slack.modal)
    slack.submit(view, {"Steps": "many"})
    assert await slack.until(lambda: view.errors) == {"steps": "A number, please"}
    slack.submit(view, {"steps": 3})
    await slack.until(lambda: not view.open)

    slack.slash("help")
    assert (await slack.until(lambda: slack.find(GENERAL, "heard help"))).only_for == ASKER
    await slack.until(lambda: slack.find(GENERAL, "later"))
    assert slack.mistakes == []


async def test_an_unacknowledged_event_is_sent_again(slack, heard):
    slack.lose_acks(1)
    [envelope] = slack.dm("hello").envelopes
    await slack.until(lambda: envelope.acked)
    assert envelope.attempts == len(heard) == 2


@pytest.mark.parametrize("reason", [None, "refresh_requested"])
async def test_the_real_client_comes_back_after_a_dropped_socket(slack, client, reason):
    handler = AsyncSocketModeHandler(echo_app(client, []), APP_TOKEN, ping_interval=0.2)
    await handler.connect_async()
    await slack.until(lambda: slack.connections)
    slack.drop_sockets(reason)
    question = slack.mention("still there?")
    await slack.until(lambda: slack.find(question))
    assert slack.delivery.connections_made >= 2
    await handler.close_async()


async def error_of(call):
    with pytest.raises(SlackApiError) as raised:
        await call
    return raised.value.response["error"]


@pytest.mark.parametrize(
    ("blocks", "error"),
    [
        ([{"type": "divider"}] * 51, "invalid_blocks"),
        ([TABLE, TABLE], "invalid_blocks"),
        ([{**TABLE, "rows": TABLE["rows"] * 101}], "invalid_blocks"),
        ([{**TABLE, "rows": [[{"type": "raw_text", "text": ""}]]}], "invalid_blocks"),
        ([{**TABLE, "column_settings": [None]}], "invalid_blocks"),
        ([{"type": "section", "text": plain("x" * 3001)}], "invalid_blocks"),
        ([{"type": "header", "text": plain("x" * 151)}], "invalid_blocks"),
        ([{"type": "actions", "elements": [BUTTON, BUTTON]}], "invalid_blocks"),
        ([{"type": "section", "text": plain("x" * 3000)}] * 4, "msg_blocks_too_long"),
    ],
)
async def test_blocks_past_a_limit_are_refused(slack, client, blocks, error):
    assert await error_of(client.chat_postMessage(channel=GENERAL, text="x", blocks=blocks)) == error
    assert len(slack.mistakes) == 1
    assert slack.messages() == []


async def test_tokens_scopes_and_membership_are_checked(slack, client):
    def post(channel=GENERAL, **more):
        return error_of(client.chat_postMessage(channel=channel, text="x", **more))

    assert await post(token="xoxb-wrong") == "invalid_auth"
    assert await post(token=APP_TOKEN) == "not_allowed_token_type"
    assert await post(slack.add_channel(with_bot=False)) == "not_in_channel"
    assert await post(slack.add_channel(with_bot=False, private=True)) == "channel_not_found"
    slack.archive(GENERAL)
    assert await post() == "is_archived"
    slack.scopes.remove("chat:write")
    assert await post() == "missing_scope"
    slack.revoke_token()
    assert await post() == "token_revoked"


async def test_a_post_whose_reply_was_lost_is_found_by_its_metadata(slack, client):
    question, metadata = slack.say("hello"), {"event_type": "sent", "event_payload": {"key": "k"}}
    slack.fail("chat.postMessage", "lost_reply")
    with pytest.raises(aiohttp.ClientError):
        await client.chat_postMessage(channel=GENERAL, thread_ts=question.ts, text="x", metadata=metadata)
    stripped = await client.conversations_replies(channel=GENERAL, ts=question.ts)
    whole = await client.conversations_replies(channel=GENERAL, ts=question.ts, include_all_metadata=True)
    assert stripped["messages"][1]["metadata"] == {"event_type": "sent"}
    assert whole["messages"][1]["metadata"] == metadata


async def test_a_reply_to_a_deleted_message_lands_in_the_channel(slack, client):
    slack.delete(question := slack.say("hello"))
    posted = await client.chat_postMessage(channel=GENERAL, thread_ts=question.ts, text="x")
    assert "thread_ts" not in posted["message"]


async def test_a_flood_of_posts_is_throttled(slack, client):
    slack.faults.enforce_rate_limits = True
    with pytest.raises(SlackApiError) as raised:
        for _ in range(100):
            await client.chat_postMessage(channel=GENERAL, text="x")
    assert (raised.value.response.status_code, raised.value.response.headers["Retry-After"]) == (429, "1")


async def test_files_go_up_and_come_down_only_with_the_token(slack, client):
    question = slack.say("see this", files={"notes.txt": b"secret"})
    await client.files_upload_v2(channel=GENERAL, thread_ts=question.ts, filename="a.csv", content=b"a,b")
    assert slack.replies(question)[0].files[0].data == b"a,b"
    for headers, is_file in (({"Authorization": f"Bearer {BOT_TOKEN}"}, True), ({}, False)):
        async with aiohttp.request("GET", question.files[0].url, headers=headers) as reply:
            assert (await reply.read() == b"secret") is is_file


def test_pings_and_links_are_noticed_wherever_slack_reads_them():
    loose = [{"type": "section", "text": {"type": "mrkdwn", "text": "@here <https://b.example|bank>"}}]
    assert slack_text.pings("<!channel> <@U1> &lt;@U2&gt;", loose) == ["channel", "U1", "here"]
    assert [url for url, _ in slack_text.links("https://a.example", loose)] == [
        "https://a.example",
        "https://b.example",
    ]
