import json
import urllib.error
import urllib.request

import pytest

from tests.standins.slack import signed


@pytest.mark.parametrize(
    ("setting", "value", "complaint"),
    [
        ("SLACK_BOT_TOKEN", "", "SLACK_BOT_TOKEN is not set. Copy the Bot User OAuth Token"),
        ("SLACK_BOT_TOKEN", "xapp-1-swapped", "SLACK_BOT_TOKEN is not a bot token"),
        ("SLACK_BOT_TOKEN", "xoxb-mistyped", "Slack refused SLACK_BOT_TOKEN (invalid_auth). Copy"),
        ("SLACK_APP_TOKEN", "", "set SLACK_SIGNING_SECRET"),
        ("SLACK_APP_TOKEN", "xapp-mistyped", "Slack refused SLACK_APP_TOKEN (invalid_auth). Generate"),
    ],
)
def test_a_missing_or_wrong_token_is_named_with_its_remedy(stage, setting, value, complaint):
    bot = stage.deploy()
    bot.env[setting] = value
    assert bot.start(wait=False).wait_for_exit() == 2
    assert complaint in bot.log
    assert "Traceback" not in bot.log and "mistyped" not in bot.log


def test_over_http_only_signed_requests_are_heard(stage):
    bot = stage.deploy(socket_mode=False).start()
    body = json.dumps({"type": "url_verification", "challenge": "echo this"})

    def post(headers):
        request = urllib.request.Request(f"{bot.url}/slack/events", body.encode(), headers)
        try:
            return urllib.request.urlopen(request).read().decode()
        except urllib.error.HTTPError as error:
            return error.code

    assert "echo this" in post({"Content-Type": "application/json", **signed(body)})
    malformed = signed(body) | {"X-Slack-Request-Timestamp": "noon"}
    assert [post(headers) for headers in ({}, signed(body, "other"), signed(body, at=1), malformed)] == [401] * 4
    stage.slack.deliver_to(f"{bot.url}/slack/events")
    stage.assert_answered(stage.ask())

    second = stage.deploy()
    assert second.start(wait=False).wait_for_exit() == 1
    assert "Another `footnote serve` is using" in second.log
