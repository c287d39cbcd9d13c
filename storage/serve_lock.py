"""Keeps a second process from serving, or replacing, a SQLite database that is being served."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from storage.database import Database, DatabaseError


@contextmanager
def serve_lock(database: Database) -> Iterator[None]:
    """The lock ends with the process, however that ends. PostgreSQL needs none."""
    if database.path is None:
        yield
        return
    try:
        database.path.parent.mkdir(parents=True, exist_ok=True)
        lock = database.path.with_suffix(".lock").open("a")
    except OSError as error:
        raise DatabaseError(
            f"Cannot write in {database.path.parent} ({error.strerror}). Set FOOTNOTE_DATA_DIR to a folder of yours."
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DatabaseError(
                f"Another `footnote serve` is using {database}. Stop it first. "
                "Several workers need PostgreSQL, named in FOOTNOTE_DATABASE_URL."
            ) from None
        yield
