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
