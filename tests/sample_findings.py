"""Stored answers for the tests of memory."""

from datetime import timedelta

from agent.host import utc_now
from agent.report import Evidence, Report
from storage import Question, RunStore


def finding(question, sentence, url="https://news.example/a", **more):
    row = Evidence(claim=sentence, quote=sentence, url=url, private=more.get("private", False))
    given = {"status": "answered", "answer": f"{sentence} [1]", "evidence": [row], "confidence": "medium"} | more
    return Report(question=question, standalone_question=question, stop_reason="reasoner_finished", **given)


async def store(database, ts, report, channel="C1", days_ago=0, thread=None):
    question = Question(channel=channel, thread_ts=thread or ts, ts=ts, user="U1", text=report.question)
    return await RunStore(database).record(question, report, utc_now() - timedelta(days=days_ago))
