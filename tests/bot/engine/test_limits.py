"""Money, hourly limits, retention and failures, on a whole worker in this process whose clock moves when told to."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
import pytest_asyncio

from agent.report import Report
from bot.engine.server import running
from bot.engine.upkeep import Upkeep
from bot.settings import Settings, variable_names
from standins.slack import ASKER, COLLEAGUE
from standins.towers import is_answer, is_spinning
from storage import Caps, Question
from storage.channels import ChannelStore
from storage.queue import QUEUE

pytestmark = pytest.mark.asyncio(loop_scope="module")


@dataclass
class Clock:
    now: datetime = datetime(2026, 3, 2, 9, tzinfo=UTC)

    def __call__(self):
        return self.now


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def service(shared_stage):
    fields = {variable: name for name, variable in variable_names().items()}
    given = {
        fields[name]: value
        for name, value in (shared_stage.slack.env() | shared_stage.web.env() | shared_stage.model.env()).items()
    }
    settings = Settings(**given, slack_pace=100, data_dir=shared_stage.folder, inference_threads=1)
    async with running(settings, Clock()) as started:
        yield started


@pytest.fixture
def slack(shared_stage):
    return shared_stage.slack


def written(slack, channel, user=ASKER, **more):
    """A message that the bot does not hear by itself, and the question to submit for it."""
    message = slack.say("hello", channel=channel, user=user)
    return message, Question(
        channel=channel, thread_ts=message.ts, ts=message.ts, user=user, text="What is 6 * 7?", **more
    )


async def test_the_hourly_limit_is_by_person_exact_and_not_reset_by_forgetting(service, slack):
    channel = slack.add_channel()
    messages, questions = zip(*(written(slack, channel) for _ in range(4)), strict=True)
    admissions = await asyncio.gather(*(service.questions.submit(question, 2) for question in questions[:3] * 2))
    assert admissions == ["accepted", "accepted", "too_many", "duplicate", "duplicate", "duplicate"]
    await slack.until(lambda: slack.find(messages[2], "limit of 2 questions an hour"))
    await service.questions.forget(channel, messages[0].ts)
    assert await service.questions.submit(questions[3], 2) == "too_many"
    assert await service.questions.submit(written(slack, channel, COLLEAGUE)[1], 2) == "accepted"
    service.clock.now += timedelta(hours=1)
    assert await service.questions.submit(written(slack, channel)[1], 2) == "accepted"


async def test_a_deferred_question_starts_when_the_budget_renews(service, slack):
    channel = slack.add_channel()
    await service.ledger.reserve("all of it", channel, service.settings.channel_daily_usd, Caps(), service.clock())
    message, question = written(slack, channel)
    await service.questions.submit(question, deferred=True)
    await slack.until(lambda: slack.find(message, "Waiting until there is budget"))
    upkeep = Upkeep(service, None, "local")
    await upkeep.release_deferred()
    assert (await service.runs.get(question.run_id)).status == "deferred"
    service.clock.now += timedelta(days=1)
    await upkeep.release_deferred()
    assert "42" in (await slack.until(lambda: slack.find(message, is_answer))).readable


async def test_a_deferred_question_that_never_gets_budget_is_told_so(service, slack):
    channel = slack.add_channel()
    await ChannelStore(service.database).change(channel, {"daily_usd": 0}, [])
    message, question = written(slack, channel)
    await service.questions.submit(question, deferred=True)
    service.clock.now += timedelta(days=33)
    await Upkeep(service, None, "local").release_deferred()
    await slack.until(lambda: slack.find(message, "I waited a month for budget"))


async def test_a_call_that_is_repeated_after_a_crash_is_paid_for_twice(service):
    before, after = (service.budget("run", "C1", daily_usd=1.0) for _ in range(2))
    assert [await budget.reserve("call", 0.6) for budget in (before, before, after)] == [True, True, False]


async def test_a_remark_that_the_answer_missed_is_mentioned(service, slack):
    message, question = written(slack, slack.add_channel())
    report = Report(question="?", status="not_found", answer="No.", stop_reason="no_progress", steered_by=["only EU"])
    async with service.database.write(QUEUE):
        await service.questions.submit(question)
        for ts, remark in enumerate(["only EU", "in euros"]):
            await service.runs.steer(question.run_id, str(ts), remark)
        await service.questions.finish(await service.runs.get(question.run_id), report)
    answer = await slack.until(lambda: slack.find(message, "“in euros” came too late"))
    assert "only EU" not in answer.readable


async def test_a_bug_ends_in_a_plain_reply(service, slack):
    message, question = written(slack, slack.add_channel(), details={"files": "not a list"})
    await service.questions.submit(question)
    await slack.until(lambda: slack.find(message, "something went wrong on my side"))
    await slack.until(lambda: not slack.find(message, is_spinning))
    assert "Traceback" not in slack.dump(message)


async def test_a_run_claimed_by_a_worker_that_died_before_starting_it_is_answered(service, slack):
    message, question = written(slack, slack.add_channel())
    async with service.database.write(QUEUE):
        await service.questions.submit(question)
        await service.queue.claim([question.run_id], "dead", service.clock())
    await slack.until(lambda: slack.find(message, is_answer))


async def test_old_runs_expire_and_their_usage_stays(service, slack):
    channel, since = slack.add_channel(), service.clock().date()
    run_ids = []
    for days in (0, 91):
        service.clock.now += timedelta(days=days)
        message, question = written(slack, channel)
        await service.questions.submit(question)
        await slack.until(lambda message=message: slack.find(message, is_answer))
        run_ids.append(question.run_id)
    await Upkeep(service, None, "local").expire()
    assert [bool(await service.runs.get(run_id)) for run_id in run_ids] == [False, True]
    assert (await service.ledger.spent(channel, since)).runs == 2
