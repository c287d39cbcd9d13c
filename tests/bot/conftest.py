import pytest

from tests.bot.deployed_bot import staged


@pytest.fixture
def stage(tmp_path):
    with staged(tmp_path) as made:
        yield made


@pytest.fixture(scope="module")
def shared_stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage")) as made:
        yield made
