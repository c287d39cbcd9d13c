"""Links to Slack's files are followed only where nobody gains sight of one."""

import pytest
from slack_sdk.web.async_client import AsyncWebClient

from bot.policy.options import PolicyOptions
from bot.slack.context.file_links import NOT_SHARED, linked_files, without_file_links
from bot.slack.workspace.identity import Identity
from bot.slack.workspace.workspace import Workspace
from standins.slack import ASKER, BOT, BOT_TOKEN, COLLEAGUE, GENERAL, StandinSlack
from standins.slack_workspace import TEAM


@pytest.fixture
def slack():
    with StandinSlack() as standin:
        yield standin


@pytest.fixture
def follow(slack):
    client = AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, retry_handlers=[])
    workspace = Workspace(client, Identity(BOT, team_id=TEAM), PolicyOptions())

    async def is_read(file_id, channel, user=ASKER):
        text = f"see https://home.slack.com/docs/{TEAM}/{file_id}."
        files, notes = await linked_files(workspace, text, user, channel, [])
        assert notes == ([] if files else [NOT_SHARED])
        return bool(files)

    return is_read


def shared_in(slack, channel):
    return slack.say("", channel=channel, user=COLLEAGUE, files={"plan.txt": b"-"}).files[0].id


async def test_a_private_file_is_read_where_it_was_shared_and_for_its_readers_alone(slack, follow):
    ours, theirs = slack.add_channel(private=True), slack.add_channel(private=True, members=[COLLEAGUE])
    file, secret = shared_in(slack, ours), shared_in(slack, theirs)
    assert await follow(file, ours) and await follow(file, slack.dm_channel())
    assert not await follow(file, GENERAL) and not await follow(file, slack.add_channel(private=True))
    assert not await follow(secret, slack.dm_channel()) and not await follow("F99999999", GENERAL)

    own = slack.add_file("mine.txt", b"-", user=ASKER).id
    assert await follow(own, slack.dm_channel())
    assert not await follow(own, GENERAL) and not await follow(own, slack.dm_channel(COLLEAGUE), COLLEAGUE)


async def test_a_public_file_is_not_read_for_guests_or_in_front_of_outsiders(slack, follow):
    guest = slack.add_user(guest=True)
    for file in shared_in(slack, GENERAL), slack.add_file("Notes", b"-", org_or_workspace_access="read").id:
        assert await follow(file, slack.add_channel())
        assert not await follow(file, slack.add_channel(shared=True))
        assert not await follow(file, slack.dm_channel(guest), guest)


@pytest.mark.parametrize(
    ("link", "is_file"),
    [
        ("https://acme.slack.com/docs/T0A9H4FM18V/F0CDBB09HT5?focus_section_id=temp:C:1", True),
        ("https://acme.enterprise.slack.com/files/U0A9JFXK21L/F0CDBB09HT5/merger_plan.docx", True),
        ("https://files.slack.com/files-pri/T0A9H4FM18V-F0CDBB09HT5/download/a.pdf", True),
        ("https://api.slack.com/docs/FORMATTING", False),
        ("https://slack.com.other.example/docs/T0A9H4FM18V/F0CDBB09HT5", False),
    ],
)
def test_the_link_is_no_part_of_the_question(link, is_file):
    assert without_file_links(f"Who signed {link}?") == f"Who signed {'' if is_file else link}?"
