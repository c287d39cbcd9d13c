import pytest
import sqlalchemy as sa

from agent.memory.index_terms import index_terms
from storage import Database, FindingIndex, RunStore, transfer
from storage.findings import findings
from storage.sqlite_connection import rewrite
from tests.sample_findings import finding, store
from tests.storage.old_versions import unpack

STORED = {
    "en": "Helpwave raised its prices.",
    "fr": "La société Crédit Agricole a déménagé.",
    "de": "Die Kunden wohnen in der Hauptstraße.",
    "zh": "特斯拉在上海卖茶。",
    "ja": "東京タワーの高さは333メートルです。",
}
FOUND_BY = {
    "en": ["helpwave", "price", '"Helpwave" NEAR(x y) OR* -z:* & !(w | \\'],
    "fr": ["credit", "SOCIETE"],
    "de": ["Kunde", "hauptstrasse"],
    "zh": ["特斯拉", "茶"],
    "ja": ["タワー", "３３３"],
}


async def search(database, words, language="en", channel="C1"):
    return await FindingIndex(database).search(channel, dict.fromkeys(index_terms(words, language), 1), 10)


async def test_a_channel_finds_its_own_reports_in_any_script(database):
    ids = {code: await store(database, code, finding("?", text, language=code)) for code, text in STORED.items()}
    await store(database, "dm", finding("?", " ".join(STORED.values())), channel="D1")
    await store(database, "recall", finding("?", STORED["en"], purpose="recall"))
    await store(database, "none", finding("?", STORED["en"], status="not_found"))
    for language, queries in FOUND_BY.items():
        for query in queries:
            assert await search(database, query, language) == [ids[language]], query
    index = FindingIndex(database)
    assert await index.search("C1", dict.fromkeys(['a" OR "price', "x' | 'price", "pri*", "pri:*", "\\"], 1), 10) == []
    assert await index.search("C1", {}, 2) == [ids["ja"], ids["zh"]]


async def test_the_index_follows_its_reports_and_survives_a_backup_and_a_restore(database, tmp_path):
    runs = RunStore(database)
    kept, deleted = [await store(database, ts, finding("?", "Helpwave grew.")) for ts in "12"]
    await runs.replace_report(kept, finding("?", "Deskly grew."))
    await runs.delete(deleted)
    await transfer.back_up(database, tmp_path / "backup.db")
    await store(database, "3", finding("?", "Helpwave shrank."))
    await transfer.load(tmp_path / "backup.db", database, replace=True)
    later = await store(database, "4", finding("?", "Deskly shrank."))
    assert await search(database, "Deskly") == [later, kept] and await search(database, "Helpwave") == []
    async with Database(f"sqlite:///{tmp_path}/backup.db") as backup:
        assert await search(backup, "Deskly") == [kept]


async def test_what_the_release_stored_is_indexed(database, tmp_path):
    await transfer.load(unpack("0003", tmp_path / "old"), database)
    done = await RunStore(database).with_status("done")
    channel = done[0].question.channel
    assert done[0].id in await search(database, "metres", channel=channel)
    digests = [run for run in done if run.question.watch_id]
    assert digests
    for run in digests:
        assert run.id in await FindingIndex(database).of_watch(run.question.channel, run.question.watch_id)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_deleted_words_leave_the_file(database):
    await store(database, "1", finding("?", "Helpwave grew."))
    await RunStore(database).delete(await store(database, "2", finding("?", "Zorblax grew.")))
    rewrite(database.path)
    assert not any(b"orblax" in file.read_bytes() for file in database.path.parent.glob("footnote.db*"))
    assert await search(database, "Helpwave")


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_postgresql_can_answer_from_its_gin_index(database):
    query = sa.select(findings.c.number).where(FindingIndex(database)._has("helpwav"))
    async with database.write() as connection:
        await connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        compiled = query.compile(dialect=connection.dialect)
        plan = await connection.exec_driver_sql(f"EXPLAIN {compiled}", compiled.params)
        assert "findings_text" in str(plan.all())
