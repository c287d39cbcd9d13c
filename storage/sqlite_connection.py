"""How SQLite is opened."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import aiosqlite

LOCK_WAIT_SECONDS = 4
ROWS_PER_FETCH = 64
_TEXT_INDEXES = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'"


class _Connection(aiosqlite.Connection):
    """Goes to its thread only for what can wait: taking the write lock, committing, and reads outside a transaction.

    aiosqlite makes three or four round trips for each statement. Under load each costs a turn of the event loop,
    with the only write lock held and Slack's acknowledgements queueing for it.
    """

    async def _execute(self, fn: Any, *args: Any, **kwargs: Any) -> Any:
        if self._connection is not None and (
            fn.__name__ == "cursor"
            or (self.in_transaction and isinstance(getattr(fn, "__self__", None), sqlite3.Cursor))
        ):
            return fn(*args, **kwargs)
        return await super()._execute(fn, *args, **kwargs)


def connector(path: Path) -> Callable[[], Any]:
    def open_file() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def connect() -> aiosqlite.Connection:
        connection = _Connection(open_file, ROWS_PER_FETCH)
        # As SQLAlchemy would: a connection that is left open must not keep the process alive.
        connection._thread.daemon = True
        return connection

    return connect


def rewrite(path: Path) -> float:
    """Leaves no byte of a deleted row in the file or its log. Returns the seconds for which writers had to wait.

    `secure_delete` is not enough: it misses the copies that SQLite leaves when it moves rows between pages. And
    a text index keeps a deleted row's words, marked as deleted, until it is built anew.
    """
    with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")  # so that waiting for a writer is not timed
        connection.execute("COMMIT")
        started = time.monotonic()
        for (index,) in connection.execute(_TEXT_INDEXES).fetchall():
            connection.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
        connection.execute("VACUUM")
        seconds = time.monotonic() - started
        for _ in range(LOCK_WAIT_SECONDS):
            if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                return seconds
            time.sleep(1)
    raise sqlite3.OperationalError("another program keeps reading it")
