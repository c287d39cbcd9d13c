"""The index of a folder outlives the process, so each search here is made by a new reader, as a new command's is."""

import asyncio
import os
import stat
from contextlib import closing
from datetime import date

import pytest

from agent.failure import Failure
from agent.reading import Reader, ReadingOptions
from agent.reading.cache import drop_cached_pages
from agent.sources import Query, folder_index
from agent.sources.folder import Folder


class Commands:
    def __init__(self, root):
        self.docs, self.cache = root / "docs", root / "cache"
        self.docs.mkdir()
        self.write(leave="Staff get 28 days of holiday.", travel="Trains are booked through the office.")

    def write(self, **texts):
        for name, text in texts.items():
            (self.docs / f"{name}.txt").write_text(text)

    @property
    def indexes(self):
        return list(self.cache.glob("folders/*"))

    async def search(self, text, failing=None, **settings):
        """The texts that were found. `parsed` is then the files that had to be read for it."""
        self.parsed = []
        async with Reader(ReadingOptions(**settings), self.cache) as reader:
            parse = reader.parse

            async def counted(data, url, content_type):
                self.parsed.append(url.rsplit("/")[-1])
                return failing or await parse(data, url, content_type)

            reader.parse = counted
            with closing(Folder(self.docs, reader)) as folder:
                hits = await folder.search(Query(text=text, today=date(2026, 3, 10)))
                self.unread = [url.rsplit("/")[-1] for url in folder.unread]
        return hits if isinstance(hits, Failure) else [hit.page.text for hit in hits]


@pytest.fixture
def commands(tmp_path):
    return Commands(tmp_path)


async def test_only_new_and_changed_files_are_read_again(commands):
    first = await commands.search("holiday")
    assert sorted(commands.parsed) == ["leave.txt", "travel.txt"]
    assert await commands.search("holiday") == first and commands.parsed == []

    commands.write(leave="Staff get 30 days of holiday.", desks="Desks are cleaned on Fridays.")
    assert (await commands.search("holiday"))[0] == "Staff get 30 days of holiday."
    assert sorted(commands.parsed) == ["desks.txt", "leave.txt"]


async def test_a_copy_that_keeps_the_size_and_the_date_is_noticed(commands):
    await commands.search("holiday")
    before = (commands.docs / "leave.txt").stat()
    commands.write(leave="Staff get 31 days of holiday.")
    os.utime(commands.docs / "leave.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (await commands.search("holiday"))[0] == "Staff get 31 days of holiday."


async def test_the_text_of_a_deleted_file_leaves_the_index(commands):
    await commands.search("holiday")
    [index] = commands.indexes
    assert b"Staff get 28 days" in index.read_bytes()
    (commands.docs / "leave.txt").unlink()
    assert await commands.search("holiday") == ["Trains are booked through the office."]
    assert b"Staff get 28 days" not in index.read_bytes()
    (commands.docs / "travel.txt").unlink()
    assert (await commands.search("holiday")).kind == "not_found"
    assert b"Trains are booked" not in index.read_bytes()


async def test_the_index_is_private_and_goes_with_the_cached_pages(commands):
    await commands.search("holiday")
    [index] = commands.indexes
    assert (stat.S_IMODE(index.stat().st_mode), stat.S_IMODE(index.parent.stat().st_mode)) == (0o600, 0o700)
    os.utime(index, (1000, 1000))
    await commands.search("holiday")
    drop_cached_pages(commands.cache, unused_since=2000)
    assert commands.indexes == [index]
    drop_cached_pages(commands.cache)
    assert commands.indexes == []


async def test_nothing_is_kept_when_the_cache_is_off(commands):
    assert "28 days" in (await commands.search("holiday", page_cache_mb=0))[0]
    assert not commands.cache.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b'{"url"', b"{'url'"),
    ],
    ids=["overwritten", "cut short", "a page"],
)
async def test_a_damaged_index_is_made_anew(commands, damage):
    first = await commands.search("holiday")
    [index] = commands.indexes
    index.write_bytes(damage(index.read_bytes()))
    assert await commands.search("holiday") == first
    assert await commands.search("holiday") == first and commands.parsed == []


async def test_a_cache_that_cannot_be_written_costs_only_time(commands):
    commands.cache.write_text("a file where the folder should be")
    assert "28 days" in (await commands.search("holiday"))[0]


async def test_a_file_that_could_not_be_read_is_still_named_and_is_tried_again_in_time(commands, monkeypatch):
    (commands.docs / "broken.pdf").write_bytes(b"%PDF-1.7\n\x00\x01")
    await commands.search("holiday")
    await commands.search("holiday")
    assert (commands.parsed, commands.unread) == ([], ["broken.pdf"])
    monkeypatch.setattr(folder_index, "FAILURES_STAND", -1)
    await commands.search("holiday")
    assert commands.parsed == ["broken.pdf"]


async def test_a_timeout_is_not_remembered(commands):
    await commands.search("holiday", failing=Failure(kind="timed_out", detail="the machine was busy"))
    assert "28 days" in (await commands.search("holiday"))[0]


async def test_a_raised_limit_lets_a_refused_file_in(commands):
    assert (await commands.search("holiday", max_html_mb=0.00001)).kind == "unsupported"
    assert "28 days" in (await commands.search("holiday"))[0]


@pytest.mark.parametrize("query", ['holiday" OR NEAR(a b) AND terms:* ^-', "version 2.10", "ÜBERSTUNDEN", "the of"])
async def test_a_query_is_only_ever_words(commands, query):
    commands.write(a="Version 2.1 has 10 seats.", holiday="Version 2.10 counts Überstunden as holiday.")
    best = (await commands.search(query))[0]
    assert best.startswith("Version 2.1 " if query == "the of" else "Version 2.10")


async def test_two_commands_may_build_one_index_at_once(commands):
    commands.write(**{f"note{n}": f"Note number {n} is about parking." for n in range(30)})
    first, second = await asyncio.gather(commands.search("holiday"), commands.search("holiday"))
    assert first == second == await commands.search("holiday") and len(set(first)) == 10
    assert commands.parsed == []
