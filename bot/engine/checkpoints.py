"""Where the workflows' checkpoints are kept, and how they are checked and discarded."""

import sqlite3
from contextlib import closing
from pathlib import Path

from storage import Database, is_damage

POSTGRES_SCHEMA = "footnote_checkpoints"


def checkpoint_file(database_file: Path) -> Path:
    return database_file.with_name(f"{database_file.stem}-checkpoints.db")


async def discard_checkpoints(database: Database) -> None:
    """After a restore they belong to another history. No worker may be running."""
    if database.path:
        delete_file(checkpoint_file(database.path))
    else:
        async with database.write() as connection:
            await connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {POSTGRES_SCHEMA} CASCADE")


def checkpoint_damage(file: Path) -> str | None:
    """What SQLite finds wrong in it. Raises sqlite3.Error if it cannot look."""
    if not file.exists():
        return None
    try:
        with closing(sqlite3.connect(file, timeout=30)) as connection:
            verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        # The plain error is "unsupported file format".
        if not is_damage(error) and error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise
        return str(error)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes
        return "its schema cannot be read"
    return None if verdict == "ok" else verdict.splitlines()[-1]


def delete_file(file: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
