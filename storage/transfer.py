"""Copies of a whole database: backups, restores, and the move from SQLite to PostgreSQL.

A copy holds no checkpoints. Its unfinished runs start over, and it looks in Slack before it sends what may stem from
the work that it holds, since the original may have gone on working.
"""

import asyncio
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic.script import ScriptDirectory
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import migrations
from storage.database import Database, DatabaseError
from storage.findings import TEXT_INDEX
from storage.outbox import OutboxStore
from storage.queue import RunQueue
from storage.restores import RestoreStore
from storage.workers import WorkerStore

BATCH = 500
NOT_COPIED = ("alembic_version", "workers", "rate_limits", "moments")


async def back_up(database: Database, file: Path) -> dict[str, int]:
    """Write one consistent SQLite file, from either kind of database and while it is in use. Returns rows by table."""
    if file.exists():
        raise DatabaseError(f"{file} already exists. Choose another name, so that no backup is overwritten.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".footnote-backup-") as folder:
            async with Database(None, Path(folder)) as copy:
                counts = await _copy(database, copy)
            assert copy.path
            _make_one_file(copy.path)
            copy.path.rename(file)
    except OSError as error:
        raise DatabaseError(f"Cannot write {file}: {error.strerror}.") from None
    return counts


async def load(file: Path, database: Database, *, replace: bool = False) -> dict[str, int]:
    """Fill a database from a SQLite file, which is left as it is. All of it arrives, or nothing changes."""
    if await WorkerStore(database).alive() and not database.path:
        raise DatabaseError(f"A `footnote serve` is using {database}. Stop all workers first.")
    with tempfile.TemporaryDirectory(prefix="footnote-") as folder:
        # An older file has to be migrated, which happens to this snapshot.
        snapshot = Database(None, Path(folder))
        assert snapshot.path
        await asyncio.to_thread(_snapshot, file, snapshot.path)
        try:
            await snapshot.__aenter__()
        except DatabaseError as error:
            raise DatabaseError(str(error).replace(str(snapshot), str(file))) from None
        try:
            async with database.write("schema") as connection:
                await _empty(database, connection, replace)
                counts = await _copy(snapshot, database)
                await RunQueue(database).start_all_over()
                await OutboxStore(database).mark_unsent_uncertain()
                await RestoreStore(database).open_gap()
        finally:
            await snapshot.close()
    return counts


async def load_over_unusable(file: Path, path: Path) -> tuple[dict[str, int], Path]:
    """Put a backup in the place of a SQLite file that cannot be opened. Also returns where that file is kept."""
    aside = path.with_name(f"{path.name}.unusable-{time.strftime('%Y%m%d-%H%M%S')}")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".footnote-restore-") as folder:
            async with Database(None, Path(folder)) as new:
                counts = await load(file, new)
            assert new.path
            _make_one_file(new.path)
            # The log goes first: beside the new file it would be taken for that file's own.
            for suffix in ("-wal", "-shm", "-journal", ""):
                if (part := Path(f"{path}{suffix}")).exists():
                    part.rename(f"{aside}{suffix}")
            new.path.rename(path)
    except OSError as error:
        raise DatabaseError(f"Cannot write in {path.parent}: {error.strerror}.") from None
    return counts, aside


def why_unusable(path: Path) -> str | None:
    """What is wrong with the file itself, if anything. A lock or a missing right is no fault of the file's."""
    if not path.is_file() or not path.stat().st_size:
        return None
    try:
        with closing(_read_only(path)) as connection:
            if (verdict := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                return f"is damaged ({' '.join(verdict.split())})"
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
                return None
            revisions = {revision for (revision,) in connection.execute("SELECT version_num FROM alembic_version")}
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        transient = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_READONLY)
        return None if getattr(error, "sqlite_errorcode", 0) & 0xFF in transient else f"is damaged ({error})"
    known = {script.revision for script in ScriptDirectory(str(Path(migrations.__file__).parent)).walk_revisions()}
    return "was written by a newer Footnote" if revisions - known else None


def _read_only(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)


def _make_one_file(path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=DELETE")


def _snapshot(file: Path, target: Path) -> None:
    if not file.is_file():
        raise DatabaseError(f"There is no file {file}.")
    try:
        with closing(_read_only(file)) as source:
            source.execute("SELECT 1 FROM alembic_version, runs, outbox LIMIT 1")
            if (verdict := source.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
            with closing(sqlite3.connect(target)) as copy:
                source.backup(copy)
    except sqlite3.Error as error:
        raise DatabaseError(f"{file} is not a sound Footnote database ({error}). Nothing was changed.") from None


async def _tables(connection: AsyncConnection, names: set[str] | None = None) -> list[sa.Table]:
    """As the database itself describes them, parents first, so that no store's table can be left out."""
    found = sa.MetaData()
    # The text index follows the rows of `findings` by itself.
    await connection.run_sync(found.reflect, only=lambda name, _: not name.startswith(TEXT_INDEX))
    return [
        table for table in found.sorted_tables if table.name not in NOT_COPIED and (not names or table.name in names)
    ]


async def _our_tables(connection: AsyncConnection) -> list[sa.Table]:
    """A PostgreSQL database may hold other programs' tables too; a new SQLite one holds exactly ours."""
    with tempfile.TemporaryDirectory(prefix="footnote-") as folder:
        async with Database(None, Path(folder)) as blank, blank.read() as reading:
            names = {table.name for table in await _tables(reading)}
    return await _tables(connection, names)


async def _empty(database: Database, connection: AsyncConnection, replace: bool) -> None:
    for table in reversed(await _our_tables(connection)):
        if not replace and await connection.scalar(sa.select(sa.literal(1)).select_from(table).limit(1)):
            raise DatabaseError(f"{database} already holds data. Nothing was changed. Add --replace to discard it.")
        await connection.execute(table.delete())


async def _copy(source: Database, target: Database) -> dict[str, int]:
    counts = {}
    async with source.read() as reading, target.write() as writing:
        # One snapshot for all tables.
        await reading.exec_driver_sql("BEGIN" if source.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        originals = {table.name: table for table in await _our_tables(reading)}
        for table in await _tables(writing, set(originals)):
            counts[table.name] = 0
            async with reading.stream(originals[table.name].select()) as rows:
                async for batch in rows.mappings().partitions(BATCH):
                    await writing.execute(table.insert(), [dict(row) for row in batch])
                    counts[table.name] += len(batch)
            if not target.path and (column := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
                following = sa.func.coalesce(sa.func.max(column), 0) + 1
                await writing.execute(sa.select(sa.func.setval(sequence, following, False)))
        await reading.rollback()
    return counts
