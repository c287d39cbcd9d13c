import pytest

from standins.postgres import shared_postgres
from storage import Database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    return shared_postgres().new_database() if request.param == "postgresql" else f"sqlite:///{tmp_path}/footnote.db"


@pytest.fixture
async def database(database_url):
    async with Database(database_url) as opened:
        yield opened
