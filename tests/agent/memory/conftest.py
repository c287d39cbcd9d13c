import pytest

from agent import Host, Request
from agent.memory.answering import answer_with_memory
from agent.request import Intent
from bot.engine.memory import ChannelMemory
from storage import Database, Question
from tests.sample_findings import store


class Channel:
    """With a real index behind it."""

    def __init__(self, harness, database):
        self.harness, self.database, self.stored = harness, database, 0

    def keep(self, report, ts=None, **where):
        self.stored += 1
        return self.harness.runner.run(store(self.database, ts or str(self.stored), report, **where))

    def ask(self, question, may_send_files=True, **request):
        memory = ChannelMemory(self.database, Question(channel="C1", thread_ts="new", ts="new", user="U", text=""))
        asked = Request(question=question, **request)
        return self.harness.runner.run(
            answer_with_memory(self.harness.researcher, asked, memory, Host(), may_send_files)
        )

    def recall(self, about, question=None, **request):
        question = question or f"What did we already find out about {about}?"
        return self.ask(question, intent=Intent(kind="recall", about=about), **request)


@pytest.fixture
def channel(harness, tmp_path):
    database = harness.runner.run(Database(None, tmp_path).__aenter__())
    yield Channel(harness, database)
    harness.runner.run(database.close())
