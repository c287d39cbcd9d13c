"""The text and the words of a folder's documents, in a SQLite file, so that a file is read once for each change."""

import os
import sqlite3
import threading
import time
from collections.abc import Collection
from pathlib import Path

from agent.document import Page
from agent.failure import Failure
from agent.text import pieces, terms

PIECE = 100_000
FAILURES_STAND = 24 * 3600
"""Seconds. After them a file that could not be read is tried again, in case the fault was this machine's."""
_WAIT_FOR_OTHERS = 30

_SCHEMA = """
pragma synchronous = off;
pragma secure_delete = on;
create table if not exists files (id integer primary key, path blob unique, stamp text, failure text, read_at real);
create table if not exists pages (id integer primary key, page text);
create virtual table if not exists words using fts5 (terms, tokenize = "ascii tokenchars '.'");
"""


class FolderIndex:
    """Its methods block, and raise one of `ERRORS`. Without a file it lives in memory."""

    ERRORS = (sqlite3.Error, OSError, ValueError)

    def __init__(self, file: Path | None) -> None:
        if file:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(0o600)  # The time of its last use is what retention goes by.
        self._lock = threading.Lock()
        self._database = sqlite3.connect(file or ":memory:", _WAIT_FOR_OTHERS, check_same_thread=False)
        try:
            self._database.executescript(_SCHEMA)
        except sqlite3.Error:
            self._database.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def keep_only(self, stamps: dict[str, str]) -> dict[str, Failure | None]:
        """Forgets the files that have changed or gone. Gives the others, each with the reason if it was not read."""
        kept = {}
        with self._lock, self._database:
            self._database.execute("begin immediate")
            rows = self._database.execute("select * from files").fetchall()
            for number, name, stamp, failure, read_at in rows:
                path = os.fsdecode(name)
                if stamps.get(path) == stamp and not (failure and time.time() - read_at > FAILURES_STAND):
                    kept[path] = Failure.model_validate_json(failure) if failure else None
                else:
                    self._forget(number)
            if len(kept) < len(rows):
                # FTS5 only notes a deletion, and keeps the words until it merges their segment.
                self._database.execute("insert into words (words) values ('optimize')")
        return kept

    def add(self, path: str, stamp: str, read: Page | Failure, name: str) -> None:
        """`name` is searched along with the title and the text."""
        failure = read.model_dump_json() if isinstance(read, Failure) else None
        words = " ".join(all_terms(f"{name} {read.title} {read.text}")) if isinstance(read, Page) else ""
        with self._lock, self._database:
            run = self._database.execute
            run("begin immediate")  # Another process may be adding the same file.
            for (number,) in run("select id from files where path = ?", [os.fsencode(path)]).fetchall():
                self._forget(number)
            row = os.fsencode(path), stamp, failure, time.time()
            number = run("insert into files values (null, ?, ?, ?, ?)", row).lastrowid
            if isinstance(read, Page):
                run("insert into pages values (?, ?)", [number, read.model_dump_json()])
                run("insert into words (rowid, terms) values (?, ?)", [number, words])

    def best_pages(self, wanted: Collection[str], limit: int, fill: bool = True) -> list[Page]:
        """Best first, by BM25. Files with none of the terms may fill the list, as the passage ranker knows synonyms."""
        ranked = "select id from words join files on id = words.rowid where words match ? order by rank, path limit ?"
        with self._lock:
            run = self._database.execute
            best = run(ranked, [_any_or_all(wanted, "OR"), limit]).fetchall()
            rest = run("select id from files where failure is null order by path limit ?", [limit * fill]).fetchall()
            chosen = list(dict.fromkeys(best + rest))[:limit]
            rows = [row for number in chosen for row in run("select page from pages where id = ?", number)]
        return [Page.model_validate_json(page) for (page,) in rows]

    def pages_at(self, path: str) -> list[Page]:
        """One or none."""
        with self._lock:
            query = "select page from pages join files using (id) where path = ?"
            rows = self._database.execute(query, [os.fsencode(path)]).fetchall()
        return [Page.model_validate_json(page) for (page,) in rows]

    def count_holding(self, wanted: Collection[str]) -> int:
        """The files that hold every one of the terms."""
        with self._lock:
            query = "select count(*) from words where words match ?"
            return self._database.execute(query, [_any_or_all(wanted, "AND")]).fetchone()[0]

    def _forget(self, number: int) -> None:
        for table in ("files", "pages", "words"):
            self._database.execute(f"delete from {table} where rowid = ?", [number])


def all_terms(text: str) -> list[str]:
    return [term for piece in pieces(text, PIECE) for term in terms(piece)]


def _any_or_all(wanted: Collection[str], operator: str) -> str:
    """Quoted, so that no word is taken for an operator. A term never holds a quotation mark."""
    return f" {operator} ".join(f'"{term}"' for term in sorted(wanted)) or '""'
