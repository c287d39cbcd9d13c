import asyncio
from contextlib import closing

import pytest

from agent.failure import Failure
from agent.reading import Reader, ReadingOptions
from agent.reading.cache import drop_cached_pages
from agent.sources import library as module
from agent.sources.library import Library
from agent.text.library_files import EARLIER_ANSWER
from bot.export import export_report
from tests.bot.sample_audits import AUDIT
from tests.bot.sample_reports import ANSWERED, COMPARISON


@pytest.fixture
async def library(tmp_path):
    (tmp_path / "files/hr").mkdir(parents=True)
    (tmp_path / "files/hr/leave.txt").write_text("Staff get 28 days of holiday.")
    (tmp_path / "secret.txt").write_text("The holiday of the boss is secret.")
    async with Reader(ReadingOptions(), tmp_path / "files/cache") as reader:
        with closing(Library(tmp_path / "files", reader, shared=True)) as opened:
            yield opened


async def found(library):
    await library.refresh()
    return {page.url.removeprefix("library:///"): page.text for page in await library.pages_about("holiday")}


async def test_it_follows_its_files_while_it_is_open(library, tmp_path):
    folder, read = tmp_path / "files/hr", []
    library.show = read.append
    (folder / "desks.txt").write_text("Desks are cleaned on Fridays.")
    assert await found(library) == {"hr/leave.txt": "Staff get 28 days of holiday."}
    (folder / "leave.txt").write_text("Staff get 30 days of holiday.")
    assert await found(library) == {"hr/leave.txt": "Staff get 30 days of holiday."}
    (folder / "leave.txt").rename(folder / "Urlaub für #1.txt")
    [name] = await found(library)
    assert (await library.page_at(f"library:///{name}")).title == "Urlaub für #1.txt (hr)"
    (folder / "Urlaub für #1.txt").unlink()
    assert await found(library) == {} and len(read) == 4
    [index] = (tmp_path / "files/cache").glob("libraries/*")
    assert b"olida" not in index.read_bytes() and b"rida" in index.read_bytes()


async def test_nothing_leads_out_of_the_folder(library, tmp_path):
    (tmp_path / "files/link.txt").symlink_to(tmp_path / "secret.txt")
    (tmp_path / "files/up").symlink_to(tmp_path)
    (tmp_path / "files/cache").mkdir()
    (tmp_path / "files/cache/page.json").write_text('{"text": "A cached page on holiday"}')
    assert list(await found(library)) == ["hr/leave.txt"]
    assert library.status.unread["link.txt"].detail == "links are not followed"
    for name in ("link.txt", "../secret.txt", "up/secret.txt", str(tmp_path / "secret.txt")):
        assert (await library.content_at(f"library:///{name}")).kind == "not_found"

    (tmp_path / "files/hr/leave.txt").unlink()
    (tmp_path / "files/hr/leave.txt").symlink_to(tmp_path / "secret.txt")
    assert (await library.content_at("library:///hr/leave.txt")).kind == "not_found"


async def test_a_question_does_not_wait_out_a_shared_index(library, tmp_path, monkeypatch):
    (tmp_path / "files/slow.txt").write_text("Another holiday.")
    parse, reached, go_on = library._reader.parse, asyncio.Event(), asyncio.Event()

    async def slowly(data, url, content_type):
        if url.endswith("slow.txt"):
            reached.set()
            await go_on.wait()
        return await parse(data, url, content_type)

    monkeypatch.setattr(library._reader, "parse", slowly)
    monkeypatch.setattr(module, "SHARED_WAIT", 0.01)
    await library.prepare()
    await reached.wait()
    assert len(await library.pages_about("holiday")) == library.status.waiting == 1
    go_on.set()
    assert len(await found(library)) == 2 and not library.status.waiting


async def test_a_folder_that_is_too_large_or_away_is_refused_without_its_path(library, tmp_path, monkeypatch):
    await library.refresh()
    with monkeypatch.context() as patch:
        patch.setattr(module, "MAX_FILES", 0)
        await library.refresh()
        assert (await library.pages_about("holiday")).detail.startswith("it holds more than 0 documents")
    (tmp_path / "files").rename(tmp_path / "away")
    await library.refresh()
    assert (await library.pages_about("holiday")).detail == "its folder is missing"
    (tmp_path / "away").rename(tmp_path / "files")
    assert await found(library)


async def test_its_index_outlasts_an_erasure_and_mends_itself(library, tmp_path):
    first = await found(library)
    drop_cached_pages(tmp_path / "files/cache")
    [index] = (tmp_path / "files/cache").glob("libraries/*")
    index.write_bytes(b"not a database" * 1000)
    assert await found(library) == first
    drop_cached_pages(tmp_path / "files/cache", unused_since=2**40)
    assert not index.exists()


async def test_an_export_is_known_in_each_format_and_has_no_date(library, tmp_path):
    exports = [(ANSWERED, format) for format in ("md", "txt", "csv", "html", "docx", "xlsx")]
    names = []
    for number, (report, format) in enumerate([*exports, (COMPARISON, "csv"), (AUDIT, "csv"), (AUDIT, "md")]):
        names.append(f"{number}.{format}")
        (tmp_path / "files" / names[-1]).write_bytes(export_report(report, format)[1])
    (tmp_path / "files" / "notes.md").write_bytes(export_report(ANSWERED, "md")[1] + b"\n\nWe met them on Monday.")
    await library.refresh()
    assert EARLIER_ANSWER in (await library.page_at("library:///notes.md")).labels
    for name in names:
        page = await library.page_at(f"library:///{name}")
        assert EARLIER_ANSWER in page.labels and page.published is None, name
    assert EARLIER_ANSWER not in (await library.page_at("library:///hr/leave.txt")).labels


async def test_a_file_that_timed_out_is_tried_again_though_nothing_changes(library, monkeypatch):
    monkeypatch.setattr("agent.sources.folder.RETRY_SECONDS", 0)
    with monkeypatch.context() as slow:
        slow.setattr(library, "_content", lambda _: Failure(kind="timed_out", detail="too slow"))
        assert await found(library) == {}
    assert list(await found(library)) == ["hr/leave.txt"]
