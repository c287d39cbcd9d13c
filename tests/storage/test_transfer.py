import sqlite3
from contextlib import closing

import pytest

from agent.host import utc_now
from storage import DatabaseError, Question, RunStore, transfer
from storage.channels import ChannelStore
from storage.watches import WatchStore
from storage.workers import WorkerStore
from tests.storage.old_versions import REVISIONS, unpack

NEW = Question(channel="C9", thread_ts="9", ts="9", user="U9", text="New?")
RESET_BY_A_RESTORE = {"attempt", "worker", "status", "uncertain", "not_before"}


@pytest.fixture
def old_file(tmp_path):
    return unpack(REVISIONS[-1], tmp_path / "old")


def tables_of(file):
    with closing(sqlite3.connect(file)) as connection:
        return {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}


def contents(file, table):
    with closing(sqlite3.connect(file)) as connection:
        connection.row_factory = sqlite3.Row
        rows = map(dict, connection.execute(f"SELECT * FROM {table}"))
        # A column that a later version added is empty.
        values = ({name: value for name, value in row.items() if value is not None} for row in rows)
        return sorted(str({name: row[name] for name in row if name not in RESET_BY_A_RESTORE}) for row in values)


@pytest.mark.parametrize("revision", REVISIONS)
async def test_what_an_older_version_wrote_can_be_read(revision, database, tmp_path):
    await transfer.load(unpack(revision, tmp_path / "old"), database)
    runs, watches = RunStore(database), WatchStore(database)
    answered = (await runs.with_status("done"))[0]
    assert "metres" in answered.report.evidence[0].quote and await runs.trace(answered.id)
    assert len(await runs.with_status("queued")) == 2
    assert (await ChannelStore(database).settings(answered.question.channel))["searches"] == 7
    assert await watches.sent_stories((await watches.everywhere())[0].id)


@pytest.mark.parametrize("revision", REVISIONS)
async def test_every_row_survives_a_restore_and_a_backup(revision, database, tmp_path):
    old_file = unpack(revision, tmp_path / "old")
    loaded = await transfer.load(old_file, database)
    had = loaded.keys() & tables_of(old_file)
    assert [table for table in had if not loaded[table]] == []
    await transfer.back_up(database, tmp_path / "backup.db")
    for table in had - {"steps"}:
        assert contents(tmp_path / "backup.db", table) == contents(old_file, table)
    await RunStore(database).add(NEW, utc_now())
    assert (await RunStore(database).recent())[0].id == NEW.run_id


async def test_nothing_is_overwritten_unasked(old_file, database):
    runs = RunStore(database)
    await runs.add(NEW, utc_now())
    with pytest.raises(DatabaseError, match="already exists"):
        await transfer.back_up(database, old_file)
    with pytest.raises(DatabaseError, match="--replace"):
        await transfer.load(old_file, database)
    assert await runs.get(NEW.run_id)
    await transfer.load(old_file, database, replace=True)
    assert await runs.get(NEW.run_id) is None


async def test_a_damaged_or_newer_backup_changes_nothing(old_file, database, tmp_path):
    await RunStore(database).add(NEW, utc_now())
    (tmp_path / "cut.db").write_bytes(old_file.read_bytes()[:50_000])
    (tmp_path / "empty.db").touch()
    with closing(sqlite3.connect(old_file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    complaints = {
        "cut.db": "not a sound",
        "empty.db": "not a sound",
        "absent.db": "no file",
        old_file: "newer Footnote",
    }
    for name, complaint in complaints.items():
        with pytest.raises(DatabaseError, match=complaint):
            await transfer.load(tmp_path / name, database, replace=True)
    assert await RunStore(database).get(NEW.run_id)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_restore_spares_live_workers_and_other_programs_tables(old_file, database):
    async with database.write() as connection:
        await connection.exec_driver_sql("CREATE TABLE invoices AS SELECT 1 AS id")
    await WorkerStore(database).heartbeat("busy", 600)
    with pytest.raises(DatabaseError, match="Stop all workers"):
        await transfer.load(old_file, database, replace=True)
    await WorkerStore(database).heartbeat("busy", -1)
    await transfer.load(old_file, database, replace=True)
    async with database.read() as connection:
        assert (await connection.exec_driver_sql("SELECT id FROM invoices")).all() == [(1,)]
