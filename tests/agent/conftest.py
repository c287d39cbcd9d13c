import asyncio
from datetime import UTC, datetime

import pytest

from agent import Host, Request, Researcher, ResearchOptions
from agent.llm.connect import connect_models
from agent.sources import Sources
from standins.model import KEY, StandinModel
from standins.web import StandinWeb

FOUNDING = {
    "http://daily.example/acme": "Acme Robotics was founded in 2014 by a group of engineers in Leeds.\n"
    "The firm builds picking arms for warehouses and sells them across Europe.",
    "http://wire.example/acme": "Warehouse automation keeps growing in the north of England.\n"
    "Founded in 2014, Acme Robotics now employs 320 people at two sites.",
    "http://journal.example/acme": "A study of young manufacturers looked at how they pay for research.\n"
    "One of them, Acme Robotics, has grown every year since it was founded in 2014.",
}


class Harness:
    """One researcher with its real local models, a small web and a stand-in for the language model."""

    now = datetime(2026, 3, 10, 9, 30, tzinfo=UTC)

    def __init__(self, runner, web, model):
        self.runner, self.web, self.model = runner, web, model
        self.options = {"search": ["searxng"], "searxng_url": web.url, "proxy": web.url, "host_rate": 1000}
        self.researcher = Researcher(ResearchOptions(**self.options))
        self.steps, self.progress = {}, []

    def reset_traffic(self):
        self.web.clear()
        self.model.reset()
        self.steps, self.progress = {}, []

    def reset(self):
        self.reset_traffic()
        self.researcher.sources = Sources(ResearchOptions(**self.options), self.researcher.reader)
        self.use_no_model()

    def use_no_model(self):
        if self.researcher.models:
            self.runner.run(self.researcher.models.close())
        self.researcher.models = None

    def use_model(self, *script, **options):
        self.use_no_model()
        options = {"anthropic_api_key": KEY, "anthropic_base_url": self.model.url} | options
        self.researcher.models = connect_models(ResearchOptions(**options))
        self.model.script(*script)

    def publish(self, pages, title="Acme Robotics"):
        for number, (url, text) in enumerate(pages.items(), 1):
            self.web.add_article(url, f"{title}, report {'abcdefgh'[number]}", text, "2026-03-08")

    def publish_founding(self, count=3):
        self.publish(dict(list(FOUNDING.items())[:count]))

    def ask(self, question="When was Acme Robotics founded?", host=None, **request):
        host = Host(**{"observer": self, "clock": lambda: self.now} | (host or {}))
        return self.runner.run(self.researcher.research(Request(question=question, **request), host))

    async def show(self, progress):
        self.progress.append(progress)

    async def record(self, step):
        self.steps[step.number] = step


@pytest.fixture(scope="session")
def shared_harness():
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner, StandinWeb() as web, StandinModel() as model:
        harness = Harness(runner, web, model)
        runner.run(harness.researcher.__aenter__())
        yield harness
        harness.use_no_model()
        runner.run(harness.researcher.__aexit__())


@pytest.fixture
def harness(shared_harness):
    shared_harness.reset()
    return shared_harness


@pytest.fixture(params=["local", "claude"])
def any_reasoner(request, harness):
    """Runs a test once with the local reasoner and once with the model."""
    if request.param == "claude":
        harness.use_model()
    yield harness
    assert harness.model.rejected == []


class SpentBudget:
    async def reserve(self, key, usd):
        return False


@pytest.fixture
def spent_budget():
    return SpentBudget()
