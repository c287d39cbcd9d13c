"""One `footnote serve` on SQLite, with two places for runs and a short queue."""

import resource
import sqlite3
from contextlib import closing

import pytest

from standins.towers import is_answer, is_spinning
from storage import run_id_for


@pytest.fixture(scope="module")
def bot(shared_stage):
    return shared_stage.deploy(concurrent_runs=2, channel_queue_size=3).start()


@pytest.fixture
def stage(shared_stage, bot):
    yield shared_stage
    shared_stage.release()
    shared_stage.slack.heal()
    assert shared_stage.slack.mistakes == []


def test_a_question_is_answered_once_however_often_it_is_delivered(stage, bot):
    slack = stage.slack
    slack.lose_acks(2)
    question = stage.ask(hold=True)
    stage.wait_until_held(question)
    progress = slack.wait_for_reply(question, "pages read")
    slack.drop_sockets()
    slack.wait_for_acks(*slack.redeliver(question))
    stage.release()
    answer = stage.answer_to(question)
    slack.wait_for_acks(*slack.redeliver(question))
    assert slack.replies(question) == [progress, answer]
    assert progress.readable.startswith("Done")
    assert str(question.tower.metres) in answer.readable
    run_id = run_id_for(question.channel, question.ts)
    assert len(bot.records.query(f"SELECT 1 FROM steps WHERE run_id = '{run_id}'")) >= 2
    assert bot.get("/healthz")[0] == 200
    assert bot.metric('footnote_runs_total{status="answered"}') >= 1
    slack.wait_for(lambda: not bot.records.checkpoints("SELECT 1 FROM operation_outputs"), what="the purge")


def test_a_thread_goes_in_order_while_another_overtakes_it(stage):
    slack, first = stage.slack, stage.ask(hold=True)
    stage.wait_until_held(first)
    second = stage.ask(thread=first)
    slack.wait_for_reply(second, "Waiting for the earlier question")
    stage.assert_answered(stage.ask())
    assert not slack.find(first, is_answer)
    stage.release()
    slack.wait_for_reply(first, lambda reply: is_answer(reply) and str(second.tower.metres) in reply.readable)
    answers = list(filter(is_answer, slack.replies(first)))
    assert [str(second.tower.metres) in answer.readable for answer in answers] == [False, True]


def test_a_flood_waits_is_refused_past_the_limit_and_starves_nobody(stage):
    slack, flooded = stage.slack, stage.slack.add_channel()
    running = [stage.ask(hold=True, channel=flooded) for _ in range(2)]
    for question in running:
        stage.wait_until_held(question)
    waiting = [stage.ask(hold=True, channel=flooded) for _ in range(3)]
    spinners = [slack.wait_for_reply(question, "Waiting for my turn") for question in waiting]
    refused, quiet = stage.ask(channel=flooded), stage.ask()
    slack.wait_for_reply(refused, "Please ask again in a few minutes")
    slack.wait_for_reply(quiet, "Waiting for my turn")

    slack.click(spinners[2], "Stop")
    slack.wait_for_reply(waiting[2], "Stopped before I had found anything")
    stage.release(running[0])
    stage.assert_answered(quiet)
    stage.release()
    stage.assert_answered(*running, *waiting[:2])
    assert len(slack.replies(refused)) == 1
    assert not stage.web.searches_for(waiting[2].tower)


def test_stop_ends_a_run_whose_model_never_answers(stage):
    question = stage.ask(hold=True)
    stage.wait_until_held(question)
    stage.slack.click(stage.slack.wait_for_reply(question, is_spinning), "Stop")
    assert str(question.tower.metres) in stage.answer_to(question).readable
    assert stage.slack.replies(question)[0].readable.startswith("Stopped")


def test_an_edited_question_gets_one_answer_to_its_new_wording(stage):
    question = stage.ask(hold=True)
    stage.wait_until_held(question)
    question.tower = stage.web.add_tower()
    stage.slack.edit(question, f"@Footnote {question.tower.question}")
    stage.assert_answered(question)


@pytest.mark.parametrize("how", ["delete", "forget"])
def test_a_deleted_or_forgotten_question_leaves_no_answer_and_no_byte(stage, bot, how):
    slack, question = stage.slack, stage.ask(hold=True)
    stage.wait_until_held(question)
    slack.wait_for_reply(question, is_spinning)

    def files_that_mention_it():
        return [file.name for file in bot.data_dir.glob("*.db*") if question.tower.name.encode() in file.read_bytes()]

    assert any("checkpoints" in name for name in files_that_mention_it())
    slack.delete(question) if how == "delete" else slack.mention("forget", thread=question)
    slack.wait_for(lambda: not slack.find(question, is_spinning))
    slack.wait_for(lambda: not files_that_mention_it(), what="the databases to be scrubbed")
    slack.wait_for_acks(*slack.redeliver(question))
    stage.release()
    stage.assert_answered(stage.ask())
    assert not slack.find(question, is_answer)


def test_a_revoked_token_is_named_and_the_answer_is_kept(stage, bot):
    question = stage.ask(hold=True)
    stage.wait_until_held(question)
    stage.slack.revoke_token()
    stage.slack.wait_for(lambda: bot.readiness()["slack"] == "token refused")
    stage.release()
    stage.slack.wait_for(lambda: not bot.records.query("SELECT 1 FROM runs WHERE status != 'done'"))
    assert "Slack refused SLACK_BOT_TOKEN (token_revoked)" in bot.log
    stage.slack.heal()
    bot.restart()
    stage.assert_answered(question)


def test_a_locked_database_delays_the_acknowledgement_and_loses_nothing(stage, bot):
    under_way = stage.ask(hold=True)
    stage.wait_until_held(under_way)
    with closing(sqlite3.connect(bot.data_dir / "footnote.db", timeout=60, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        stage.release()
        late = stage.ask()
        stage.slack.wait_for(lambda: bot.readiness()["database"] == "refuses writes")
        assert not any(envelope.acked for envelope in late.envelopes)
    stage.assert_answered(under_way, late)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_loses_nothing(stage, bot):
    under_way = stage.ask(hold=True)
    stage.wait_until_held(under_way)
    unlimited = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, unlimited[1]))
    stage.release()
    late = stage.ask()
    stage.slack.wait_for(lambda: bot.readiness()["database"] == "refuses writes")
    stage.slack.wait_for(lambda: all(envelope.attempts > 1 for envelope in late.envelopes))
    assert not any(envelope.acked for envelope in late.envelopes)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, unlimited)
    stage.assert_answered(under_way, late)
