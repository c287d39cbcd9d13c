"""Two real `footnote serve` processes, one for each reasoner. Tests share them, each in channels of its own."""

import pytest

from tests.e2e.office import open_office


@pytest.fixture(scope="session")
def local_office(tmp_path_factory):
    with open_office(tmp_path_factory.mktemp("local")) as office:
        yield office


@pytest.fixture(scope="session")
def claude_office(tmp_path_factory):
    with open_office(tmp_path_factory.mktemp("claude"), with_model=True) as office:
        yield office


def checked(office):
    yield office
    office.slack.heal()
    mistakes, office.slack.mistakes[:] = list(office.slack.mistakes), []
    assert mistakes == []
    assert "event_failed" not in office.new_log()


@pytest.fixture
def office(local_office):
    yield from checked(local_office)


@pytest.fixture
def paying(claude_office):
    yield from checked(claude_office)


@pytest.fixture(params=["local", "claude"])
def either(request):
    yield from checked(request.getfixturevalue(f"{request.param}_office"))


@pytest.fixture
def slack(office):
    return office.slack


@pytest.fixture
def channel(slack):
    return slack.add_channel()
