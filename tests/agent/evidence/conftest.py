from datetime import date, timedelta

import pytest

from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions

TODAY = date(2026, 3, 10)


@pytest.fixture(scope="session")
def finder():
    return EvidenceFinder(EvidenceOptions())


@pytest.fixture
def today():
    return TODAY


@pytest.fixture
def page():
    def make(address, text, age=2, **more):
        published = None if age is None else TODAY - timedelta(age)
        return Page(url=f"http://{address}", text=text, published=published, **more)

    return make


@pytest.fixture
def ask(finder, today):
    async def find(question, *pages):
        passages = await finder.best_passages(question, list(pages), today, 20)
        passages = [passage.model_copy(update={"number": n}) for n, passage in enumerate(passages, 1)]
        passages = await finder.mark_origins(passages, list(pages))
        return await finder.find_answer(question, passages, list(pages), today)

    return find
