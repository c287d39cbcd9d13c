"""A running bot without a model key, and the means to put questions to it and time what comes back."""

import asyncio
import itertools
import os
import statistics
import time
from datetime import timedelta
from pathlib import Path

from agent.host import StepRecord, utc_now
from agent.report import Evidence, Report
from standins.deployment import Deployment
from standins.towers import WORDINGS, is_answer
from storage import Database, Question, RunStore
from storage.outbox import OutboxItem, OutboxStore
from storage.receipts import Receipts

PATIENCE = 1800


def spread(values):
    ordered = sorted(values)
    figures = {"median": statistics.median(ordered), "p95": ordered[int(0.95 * len(ordered))], "max": ordered[-1]}
    return {name: round(value, 3) for name, value in figures.items()}


class Rig:
    def __init__(self, stack, folder, slack, web_env, next_question):
        self.slack, self.next_question = slack, next_question
        self.folder, self._stack, self._web_env = Path(folder), stack, web_env
        self._channels = itertools.cycle([slack.add_channel() for _ in range(25)])
        self.bot = None

    def start(self, name="data", **settings):
        """An ordinary process, so that its memory is all its own. Returns once it has answered a first question."""
        settings = {"slack_pace": 1, "channel_hourly_runs": 1000, **settings}
        env = self.slack.env() | self._web_env | {f"FOOTNOTE_{k.upper()}": str(v) for k, v in settings.items()}
        self.bot = Deployment(self.folder / name, env, preloaded=False)
        self._stack.callback(self.bot.kill)
        self.bot.start().wait_for_log("models_loaded")
        self.wait([self.ask()])
        return self.bot

    def ask(self, text=None, channel=None):
        return self.slack.mention(text or self.next_question(), channel=channel or next(self._channels))

    def unanswered(self, messages):
        return [message for message in messages if not self.slack.find(message, is_answer)]

    def wait(self, messages, leaving=0):
        """Until no more than `leaving` are unanswered; returns those."""
        deadline = time.monotonic() + PATIENCE
        while len(messages := self.unanswered(messages)) > leaving:
            assert self.bot.running and time.monotonic() < deadline, self.bot.log[-4000:]
            time.sleep(0.1)
        return messages

    def timings(self, messages):
        replies = [(message, self.slack.replies(message)) for message in messages]
        answers = [(message, list(filter(is_answer, found))) for message, found in replies]
        self.slack.wait_for_acks(*(envelope for message in messages for envelope in message.envelopes))
        return {
            "questions": len(messages),
            "answered_once": sum(len(found) == 1 for _, found in answers),
            "failed": sum("Not finished" in found[0].readable for _, found in answers),
            "ack_seconds": spread(envelope.ack_seconds for message in messages for envelope in message.envelopes),
            "first_reply_seconds": spread(found[0].posted_at - message.posted_at for message, found in replies),
            "answer_seconds": spread(found[0].posted_at - message.posted_at for message, found in answers),
        }

    def megabytes(self, field="VmRSS"):
        """Of the bot's own process; VmHWM is its peak."""
        lines = Path(f"/proc/{self.bot.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) // 1024 for line in lines if line.startswith(field))

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.bot.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def store_history(self, name, runs):
        """Finished runs of the usual size from the past month, with what each leaves behind. Returns megabytes."""
        asyncio.run(_store_history(self.folder / name, runs))
        return round((self.folder / name / "footnote.db").stat().st_size / 1e6)


async def _store_history(data_dir, count):
    text = WORDINGS["survey"]
    rows = [Evidence(claim=text[:90], quote=text, before=text, url=f"http://old.example/{n}") for n in range(8)]
    report = Report(question="How tall?", status="answered", answer=text, evidence=rows, stop_reason="sources_agree")
    async with Database(None, data_dir) as database, database.write():
        runs, receipts, outbox = RunStore(database), Receipts(database), OutboxStore(database)
        for n in range(count):
            at, channel = utc_now() - timedelta(days=30 * n / count), f"C{n % 200:08}"
            question = Question(channel=channel, thread_ts=f"{n}.0", ts=f"{n}.0", user=f"U{n % 500}", text="How tall?")
            await runs.record(question, report, at, [StepRecord(number=1, thought=text * 3, started_at=at)])
            database.clock = lambda at=at: at
            await receipts.first_time(f"question:{question.run_id}", f"{channel}:{question.user}")
            await outbox.add(OutboxItem(key=f"answer:{n}", channel=channel, content=None, status="delivered"))
