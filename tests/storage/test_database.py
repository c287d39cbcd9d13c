import asyncio
import importlib
import pkgutil
from pathlib import Path
from urllib.parse import quote

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st

import storage
from standins.postgres import free_port
from storage import Database, DatabaseError
from storage.database import metadata, resolve_url
from storage.findings import TEXT_INDEX
from storage.receipts import Receipts
from storage.serve_lock import serve_lock


async def test_migrations_build_exactly_the_tables_that_the_stores_use(database):
    for module in pkgutil.iter_modules(storage.__path__, "storage."):
        importlib.import_module(module.name)
    # The text index differs between the databases, and test_findings.py searches both.
    options = {"include_name": lambda name, *_: not (name or "").startswith(TEXT_INDEX)}
    async with database.read() as connection:
        differences = await connection.run_sync(
            lambda c: compare_metadata(MigrationContext.configure(c, opts=options), metadata)
        )
    assert differences == []


async def test_nested_writes_succeed_or_fail_together(database):
    receipts, told = Receipts(database), []
    with pytest.raises(RuntimeError):
        async with database.write():
            await receipts.first_time("a")
            database.after_commit(lambda: told.append("failed"))
            raise RuntimeError
    async with database.write():
        assert await receipts.first_time("a")
        database.after_commit(lambda: told.append("committed"))
        assert told == []
    assert told == ["committed"]


async def test_a_cancelled_transaction_leaves_no_lock(database):
    receipts = Receipts(database)

    async def write(key):
        async with database.write("test"):
            await receipts.first_time(key)

    for number in range(20):
        task = asyncio.create_task(write(f"cancelled{number}"))
        await asyncio.sleep(number / 5000)
        task.cancel()
        await asyncio.wait([task])
        await write(f"kept{number}")
    assert not await receipts.first_time("kept19")


async def test_a_newer_database_is_refused(database, database_url):
    async with database.write() as connection:
        await connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(DatabaseError, match=r"newer Footnote: its schema is 9999.*Upgrade Footnote"):
        await Database(database_url).__aenter__()


@pytest.mark.parametrize("password", ["hunter2", "p@hunter2", "a/b?hunter2#c", "a@b:hunter2@[", "x@db/y?z=hunter2"])
async def test_a_database_out_of_reach_is_named_without_its_password(password):
    with pytest.raises(DatabaseError, match="FOOTNOTE_DATABASE_URL") as raised:
        await Database(f"postgres://me:{password}@127.0.0.1:{free_port()}/db").__aenter__()
    assert "hunter2" not in str(raised.value)


@given(st.text("a@:/?#[]%&$ é\\'", min_size=1), st.booleans())
def test_a_password_is_taken_whole_whether_typed_or_quoted(password, quoted):
    url = resolve_url(f"postgres://me@az:{quote(password) if quoted else password}@db:1/f?sslmode=require", Path())
    assert (url.username, url.password, url.host, url.query) == ("me@az", password, "db", {"sslmode": "require"})


async def test_damage_deep_in_the_file_is_named_with_its_remedy(tmp_path):
    async with Database(None, tmp_path) as database, database.read() as connection:
        await database.verify()
        page = (await connection.exec_driver_sql("SELECT rootpage FROM sqlite_master WHERE name = 'runs'")).scalar()
    with database.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    async with Database(None, tmp_path) as database:
        with pytest.raises(DatabaseError, match=r"is damaged.*restore --replace"):
            await database.verify()
        with pytest.raises(DatabaseError, match="is damaged"):
            async with database.read() as connection:
                await connection.exec_driver_sql("SELECT * FROM runs")


async def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "footnote.db").write_text("my notes " * 100)
    with pytest.raises(DatabaseError, match="not a database"):
        await Database(None, tmp_path).__aenter__()
    assert (tmp_path / "footnote.db").read_text() == "my notes " * 100


@pytest.mark.parametrize("url", ["mysql://host/db", "just words", "sqlite://", "postgresql://host:port/db"])
def test_an_unusable_address_gets_an_example(url, tmp_path):
    with pytest.raises(DatabaseError, match="must look like postgresql://"):
        resolve_url(url, tmp_path)


def test_sqlite_is_served_by_one_process(tmp_path):
    database = Database(None, tmp_path)
    with (
        serve_lock(database),
        pytest.raises(DatabaseError, match="Several workers need PostgreSQL"),
        serve_lock(database),
    ):
        pass
