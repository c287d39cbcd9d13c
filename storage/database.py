"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import asyncio
import errno
import re
import sqlite3
import tempfile
import zlib
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from agent.host import Clock, utc_now
from storage.sqlite_connection import connector

SQLITE_FILE = "footnote.db"
TRIAL_BYTES = 2**20

metadata = sa.MetaData()
"""Each table is defined beside its store, and created by a migration."""


class DatabaseError(Exception):
    """The database cannot be used. The message is for the operator and holds no password."""


class DatabaseUnavailable(DatabaseError):
    """Locked, full or out of reach: the same call may succeed later."""


class DatabaseDamaged(DatabaseError):
    """SQLite cannot make sense of the file."""


def is_damage(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def why_unwritable(folder: Path) -> str | None:
    """The system's own reason and its remedy, found by trying. SQLite says "disk I/O error" for many of them."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(TRIAL_BYTES))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return (
                f"the disk that holds {folder} is full ({error.strerror}). "
                "Free some space, or move the folder to another disk and name it in FOOTNOTE_DATA_DIR."
            )
        return f"{folder} cannot be written ({error.strerror}). Set FOOTNOTE_DATA_DIR to a folder of yours."
    return None


def resolve_url(url: str | None, data_dir: Path) -> sa.URL:
    """The address as people write it, with our drivers filled in."""
    remedy = "FOOTNOTE_DATABASE_URL must look like postgresql://user:password@host/name or sqlite:///path/to/file.db."
    if not url or not url.strip():
        return sa.URL.create("sqlite+aiosqlite", database=str((data_dir / SQLITE_FILE).absolute()))
    try:
        parsed = sa.make_url(_with_password_quoted(url.strip()))
    except (sa.exc.ArgumentError, ValueError):
        raise DatabaseError(remedy) from None
    backend = parsed.get_backend_name().lower()
    if backend in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and parsed.database and parsed.database != ":memory:":
        return parsed.set(drivername="sqlite+aiosqlite", database=str(Path(parsed.database).expanduser().absolute()))
    raise DatabaseError(remedy)


def _with_password_quoted(url: str) -> str:
    """A password runs to the last @. SQLAlchemy would stop at the first, and show the rest as the host."""
    scheme, _, rest = url.partition("://")
    login, _, place = rest.rpartition("@")
    user, _, password = login.partition(":")
    if not password or "/" in user:
        return url
    if re.search(r"\?\w+=", password):
        raise DatabaseError(
            "FOOTNOTE_DATABASE_URL can be read in two ways. In its password and its options, write @ as %40 and "
            "? as %3F."
        )
    if "\ufffd" not in unquote(password):  # otherwise its % signs are its own
        password = unquote(password)
    return f"{scheme}://{user}:{quote(password, safe='')}@{place}"


def storable(text: str) -> str:
    """Without what one of the databases refuses: NUL and half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


class UtcTime(sa.TypeDecorator[datetime]):
    """An aware datetime, kept as seconds since 1970 so that both databases compare it alike."""

    impl = sa.Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


class Database:
    """Use as `async with Database(url, data_dir) as database`, which also migrates it."""

    def __init__(self, url: str | None, data_dir: Path = Path(), clock: Clock = utc_now) -> None:
        self.clock = clock
        """The time that new rows get."""
        self.url = resolve_url(url, data_dir)
        self.path = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.is_sqlite = self.path is not None
        self._transactions: dict[object, tuple[AsyncConnection, list[Callable[[], None]]]] = {}
        self.refuses_writes = False
        """Whether the latest transaction failed for a temporary reason."""
        # SQLite has one writer, and its own waiting is by sleeping and trying again, which is slow and unfair.
        self._writer = asyncio.Lock()
        self._unhurried = asyncio.Lock()
        # Parameters are people's questions, which must not reach a log through an error's text.
        common: dict[str, Any] = {"pool_size": 8, "max_overflow": 4, "hide_parameters": True}
        if self.path:
            connect = connector(self.path)
            self._engine = create_async_engine(self.url, async_creator=connect, pool_reset_on_return=None, **common)
        else:
            # A frozen worker must not keep a lock that the others need.
            options = "-c lock_timeout=30s -c idle_in_transaction_session_timeout=20s"
            self._engine = create_async_engine(
                self.url, connect_args={"connect_timeout": 5, "options": options}, pool_pre_ping=True, **common
            )

    def __str__(self) -> str:
        return str(self.path or self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True))

    async def __aenter__(self) -> Self:
        try:
            await self._migrate()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._engine.dispose()

    async def verify(self) -> None:
        """Reads the whole of a SQLite file. Raises DatabaseDamaged."""
        if self.path:
            async with self.read() as connection:
                verdict = (await connection.exec_driver_sql("PRAGMA quick_check(1)")).scalar()
            if verdict != "ok":
                raise self._damaged(str(verdict).splitlines()[-1])

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.path else postgresql.insert(table)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        if current := self._transactions.get(asyncio.current_task()):
            yield current[0]
            return
        with self._named_errors():
            async with self._engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def write(self, lock: str | None = None, *, urgent: bool = False) -> AsyncIterator[AsyncConnection]:
        """A transaction. Reads and writes nested in it by the same task join it, so stores compose atomically.

        Transactions that name the same `lock` run one at a time on all workers. Urgent ones, on which an
        acknowledgement waits, go ahead of the others.
        """
        task = asyncio.current_task()
        if current := self._transactions.get(task):
            await self._lock(current[0], lock)
            yield current[0]
            return
        callbacks: list[Callable[[], None]] = []
        async with (
            self._unhurried if self.path and not urgent else nullcontext(),
            self._writer if self.path else nullcontext(),
        ):
            with self._named_errors(writing=True):
                async with self._engine.begin() as connection:
                    if self.path:
                        await connection.exec_driver_sql("BEGIN IMMEDIATE")
                    await self._lock(connection, lock)
                    self._transactions[task] = (connection, callbacks)
                    try:
                        yield connection
                    finally:
                        del self._transactions[task]
        self.refuses_writes = False
        for callback in callbacks:
            callback()

    def after_commit(self, callback: Callable[[], None]) -> None:
        """Call back once what this task has written can be seen by others."""
        if current := self._transactions.get(asyncio.current_task()):
            current[1].append(callback)
        else:
            callback()

    async def _lock(self, connection: AsyncConnection, name: str | None) -> None:
        if name and not self.path:
            key = sa.literal(zlib.crc32(f"footnote:{name}".encode()), sa.BigInteger)
            await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))

    @contextmanager
    def _named_errors(self, writing: bool = False) -> Iterator[None]:
        try:
            yield
        except (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError, sa.exc.TimeoutError) as error:
            self.refuses_writes |= writing
            reason = str(getattr(error, "orig", error)).partition("\n")[0]
            raise DatabaseUnavailable(f"The database {self} cannot be used: {reason}") from error
        except sa.exc.DatabaseError as error:
            if not (self.path and is_damage(error.orig)):
                raise
            self.refuses_writes = True
            raise self._damaged(str(error.orig)) from error

    def _damaged(self, reason: str) -> DatabaseDamaged:
        return DatabaseDamaged(
            f"The database {self} is damaged: {reason}. Put a backup in its place with "
            "`footnote database restore --replace FILE`, or move it away to start empty."
        )

    async def _migrate(self) -> None:
        from storage import migrations

        try:
            if self.path:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
            async with self.write("schema") as connection:
                await connection.run_sync(migrations.upgrade)
        except migrations.UnknownSchema as error:
            raise DatabaseError(
                f"The database {self} was written by a newer Footnote: {error}. Nothing was changed. "
                "Upgrade Footnote, or restore a backup made by this version."
            ) from None
        except (OSError, sa.exc.DatabaseError, DatabaseUnavailable) as error:
            cause = error.__cause__ if isinstance(error, DatabaseUnavailable) else error
            reason = str(getattr(cause, "orig", cause)).partition("\n")[0]
            if self.path:
                why = why_unwritable(self.path.parent) or f"{reason}. Check the file and FOOTNOTE_DATA_DIR."
            else:
                why = f"{reason}. Check FOOTNOTE_DATABASE_URL."
            raise DatabaseError(f"The database {self} cannot be opened: {why}") from None


class Store:
    """The queries on one subject's tables. They join a transaction that the calling task has open."""

    LOCK: str | None = None
    """Taken by each `_write`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def _read(self, query: sa.Executable) -> sa.CursorResult[*tuple[Any, ...]]:
        async with self._database.read() as connection:
            return await connection.execute(query)

    async def _write(
        self, statement: sa.Executable, rows: Any = None, urgent: bool = False
    ) -> sa.CursorResult[*tuple[Any, ...]]:
        async with self._database.write(self.LOCK, urgent=urgent) as connection:
            return await connection.execute(statement, rows)
