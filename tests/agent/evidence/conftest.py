from datetime import date, timedelta

import pytest

from agent.evidence import Analyst, EvidenceOptions
from agent.page import Page

TODAY = date(2026, 3, 10)


@pytest.fixture(scope="session")
def analyst():
    return Analyst(EvidenceOptions())


@pytest.fixture
def today():
    return TODAY


@pytest.fixture
def page():
    def make(address, text, age=2, **more):
        published = None if age is None else TODAY - timedelta(age)
        return Page(url=f"http://{address}", text=text, published=published, **more)

    return make
