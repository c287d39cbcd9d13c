"""Crashes, upgrades and restores of the real `footnote serve`."""

import json
import re
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.slack.events import Said
from standins import kill_drill
from standins.kill_audit import VIOLATIONS
from standins.model_player import answer, call, play
from standins.towers import is_answer, play_towers
from storage import run_id_for
from tests.storage.old_versions import REVISIONS, unpack


def test_the_short_fault_harness_finds_nothing(tmp_path):
    result = kill_drill.measure(tmp_path, kills=3)
    assert {name: result[name] for name in VIOLATIONS if result[name]} == {}
    assert result["runs_interrupted"] and result["quotes_checked"]


def test_an_upgrade_strands_no_run_and_keeps_the_threads_history(stage):
    bot = stage.deploy(concurrent_runs=2).start()
    answered = stage.ask()
    stage.assert_answered(answered)
    fits, misfits = stage.ask(hold=True), stage.ask(hold=True)
    stage.wait_until_held(fits)
    stage.wait_until_held(misfits)
    queued = stage.ask()
    stage.slack.wait_for_reply(queued, "Waiting for my turn")
    assert bot.stop() == 0

    # As if the version that made these checkpoints had taken other steps.
    workflow = f"answer:{run_id_for(misfits.channel, misfits.ts)}:1"
    bot.records.checkpoints(
        f"UPDATE operation_outputs SET function_name = 'retired' WHERE workflow_uuid = '{workflow}' AND function_id = 3"
    )
    stage.release()
    bot.start()
    stage.assert_answered(fits, misfits, queued)
    assert [stage.web.searches_for(each.tower) for each in (fits, misfits)] == [3, 6]

    follow_up = stage.slack.say("and how tall is it in metres?", thread=answered)
    assert str(answered.tower.metres) in stage.slack.wait_for_reply(follow_up, is_answer).readable


def test_deep_research_goes_on_after_a_kill_without_paying_twice(stage):
    towers = [stage.web.add_tower() for _ in range(2)]
    held, released = threading.Event(), threading.Event()

    def player(seen):
        is_first = len(seen.body["messages"]) == 1
        if seen.is_judge:
            return play(seen)
        if "one part of a larger" not in seen.text:
            found = re.findall(r"^- (.*) \[([\d, ]+)\]$", seen.last, re.MULTILINE)
            report = answer(*((text, json.loads(f"[{numbers}]")) for text, numbers in found))
            return [call("plan", parts=[tower.question for tower in towers]) if is_first else report]
        if seen.line("Question") == towers[1].question and not is_first:
            held.set()
            released.wait(300)
        return play_towers(seen)

    stage.model.player, bot = player, stage.deploy().start()
    try:
        question = stage.slack.mention("deep: two towers")
        stage.slack.wait_for(held.is_set)
        decided = "SELECT 1 FROM operation_outputs WHERE function_name LIKE '%decide%'"
        stage.slack.wait_for(lambda: len(bot.records.checkpoints(decided)) == 4)
        bot.kill()
    finally:
        released.set()
    before = len(stage.model.requests)
    bot.start()
    assert all(str(tower.metres) in stage.answer_to(question).readable for tower in towers)
    again = [seen.line("Question") for seen in stage.model.requests[before:] if not seen.is_judge]
    assert again == [towers[1].question, "two towers"]


def test_a_restored_backup_finishes_its_runs_without_repeating_an_answer(stage):
    bot, backup = stage.deploy().start(), stage.folder / "backups" / "monday.db"
    answered_since, still_open = stage.ask(hold=True), stage.ask(hold=True)
    stage.wait_until_held(answered_since)
    stage.wait_until_held(still_open)
    assert "2 are questions" in bot.command("database", "backup", backup).stdout
    assert "Stop it first" in bot.command("database", "restore", backup, "--replace").stderr
    stage.release(answered_since)
    in_inbox = stage.ask()
    stage.assert_answered(answered_since, in_inbox)
    bot.kill()
    # As if the backup had caught this one between its acknowledgement and the queue.
    place = {"channel": in_inbox.channel, "ts": in_inbox.ts, "thread_ts": in_inbox.ts}
    event = Said(key="caught", user=in_inbox.user, text=in_inbox.tower.question, mentioned=True, **place)
    with closing(sqlite3.connect(backup)) as connection, connection:
        row = (event.key, event.lane, event.model_dump_json())
        connection.execute("INSERT INTO inbox (key, lane, content, held_until) VALUES (?, ?, ?, 0)", row)

    assert bot.command("database", "restore", backup, "--replace").returncode == 0
    stage.release()
    bot.start()
    stage.assert_answered(still_open)
    unsettled = "SELECT 1 FROM runs WHERE status != 'done' UNION SELECT 1 FROM outbox WHERE content IS NOT NULL"
    stage.slack.wait_for(lambda: len(bot.records.reports()) == 3 and not bot.records.query(unsettled))
    stage.assert_answered(answered_since, in_inbox)


@pytest.mark.parametrize("revision", REVISIONS)
def test_runs_that_a_released_version_left_unfinished_are_answered(stage, revision):
    bot = stage.deploy(retention_days=0)
    unpack(revision, bot.data_dir)
    # The web is seeded, so these are the towers that were asked about.
    towers = [stage.web.add_tower() for _ in range(3)]
    unfinished = [
        run_id for (run_id,) in bot.records.query("SELECT id FROM runs WHERE status != 'done' ORDER BY number")
    ]
    bot.start()
    stage.slack.wait_for(lambda: set(unfinished) <= bot.records.reports().keys())
    for run_id, tower in zip(unfinished, towers[1:], strict=True):
        assert str(tower.metres) in bot.records.reports()[run_id]["answer"]
