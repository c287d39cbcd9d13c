import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from standins.slack import ASKER, BOT_TOKEN, GENERAL, StandinSlack


@pytest.fixture
def slack():
    with StandinSlack() as slack:
        yield slack


@pytest.fixture
def client(slack):
    return AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, retry_handlers=[])


def posted(slack, count, thread_ts=None):
    return [slack.workspace.post(GENERAL, ASKER, text=str(n), thread_ts=thread_ts).ts for n in range(count)]


def stamps(page):
    return [message["ts"] for message in page["messages"]]


async def test_a_limited_app_gets_15_messages_and_one_call_a_minute(slack, client):
    [root] = posted(slack, 1)
    replies = posted(slack, 40, root)
    slack.faults.limit_history()
    first = await client.conversations_replies(channel=GENERAL, ts=root, limit=200)
    assert (stamps(first), first["has_more"]) == ([root, *replies[:14]], True)
    with pytest.raises(SlackApiError) as raised:
        await client.conversations_replies(channel=GENERAL, ts=root)
    assert raised.value.response.status_code == 429
    assert 30 < int(raised.value.response.headers["Retry-After"]) <= 60
    assert stamps(await client.conversations_history(channel=GENERAL)) == [root]

    slack.faults.limit_history(minute=0)
    cursor = first["response_metadata"]["next_cursor"]
    assert stamps(await client.conversations_replies(channel=GENERAL, ts=root, cursor=cursor)) == replies[14:29]


async def test_a_range_of_replies_keeps_the_parent_and_has_its_ends_only_if_inclusive(slack, client):
    [root] = posted(slack, 1)
    replies = posted(slack, 6, root)
    span = {"channel": GENERAL, "ts": root, "oldest": replies[1], "latest": replies[4]}
    assert stamps(await client.conversations_replies(**span)) == [root, *replies[2:4]]
    assert stamps(await client.conversations_replies(**span, inclusive=True)) == [root, *replies[1:5]]
    with pytest.raises(SlackApiError, match="invalid_ts_oldest"):
        await client.conversations_replies(channel=GENERAL, ts=root, oldest="-5")


async def test_history_starts_from_latest_unless_only_oldest_is_given(slack, client):
    all_ts = posted(slack, 10)
    ask = {"channel": GENERAL, "limit": 2, "oldest": all_ts[1]}
    assert stamps(await client.conversations_history(**ask)) == [all_ts[3], all_ts[2]]
    page = await client.conversations_history(**ask, latest=all_ts[8])
    assert stamps(page) == [all_ts[7], all_ts[6]]
    cursor = page["response_metadata"]["next_cursor"]
    assert stamps(await client.conversations_history(**ask, latest=all_ts[8], cursor=cursor)) == [all_ts[5], all_ts[4]]
