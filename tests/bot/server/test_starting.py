import json
import os
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from standins.hub import every_model
from standins.slack import signed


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

    assert "footnote_month_spend_usd" in bot.get("/metrics")[1]
    for proxied in ({"X-Forwarded-For": "127.0.0.1"}, {"Host": "bot.example"}, {"Via": "1.1 proxy"}):
        assert bot.get("/metrics", proxied)[0] == 403
    if sys.platform == "linux" and os.geteuid() == 0:
        request = "GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n"
        ask = f"exec 3<>/dev/tcp/127.0.0.1/{bot.port}; printf '{request}' >&3"
        assert b" 403 " in subprocess.check_output(["bash", "-c", f"{ask}; head -1 <&3"], user="nobody", cwd="/")

    second = stage.deploy()
    assert second.start(wait=False).wait_for_exit() == 1
    assert "Another `footnote serve` is using" in second.log


def test_it_is_not_ready_without_models_and_a_token_guards_the_metrics(stage):
    bot = stage.deploy(metrics_token="for-prometheus")
    bot.env |= every_model("nobody/nothing")
    bot.start(wait=False).wait_for_log("models_not_loaded")
    assert (bot.get("/readyz")[0], bot.readiness()["models"]) == (503, "missing")
    assert "footnote setup" in bot.log and "Traceback" not in bot.log
    shown = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer for-prometheus", "Via": "1.1 proxy"}]
    assert [bot.get("/metrics", headers)[0] for headers in shown] == [403, 403, 200]


def test_damaged_checkpoints_are_discarded_and_their_run_starts_over(stage):
    bot = stage.deploy().start()
    question = stage.ask(hold=True)
    stage.wait_until_held(question)
    bot.kill()
    for file in bot.data_dir.glob("footnote-checkpoints.db*"):
        file.write_bytes(file.read_bytes()[:100].ljust(file.stat().st_size, b"\xff"))
    stage.release()
    bot.start()
    stage.assert_answered(question)
    assert "checkpoints_discarded" in bot.log and "Traceback" not in bot.log
    assert [file.name for file in bot.data_dir.glob("footnote*") if file.stat().st_mode & 0o077] == []
