import asyncio

from storage import Database
from storage.outbox import OutboxItem, OutboxStore, Priority


def progress(content):
    return OutboxItem(key="p", channel="C1", thread_ts="1", content=content, priority=Priority.PROGRESS, final=False)


async def test_a_letter_is_claimed_by_one_worker_and_leaves_no_copy(database, database_url):
    store = OutboxStore(database)
    await store.add(OutboxItem(key="a", channel="C1", content="first"))
    async with Database(database_url) as other:
        mine, theirs = await asyncio.gather(store.claim(["a"], "one"), OutboxStore(other).claim(["a"], "two"))
    (item,) = mine + theirs
    await store.delivered(item, "7")
    await store.add(OutboxItem(key="a", channel="C1", content="second"))
    kept = await store.get("a")
    assert (kept.status, kept.ts, kept.content) == ("delivered", "7", None)


async def test_content_that_changed_on_the_way_follows_as_an_update(database):
    store = OutboxStore(database)
    await store.add_or_replace(progress("planning"))
    (item,) = await store.claim(["p"], "one")
    await store.add_or_replace(progress("reading"))
    await store.close("p", "done")
    await store.add_or_replace(progress("too late"))
    await store.delivered(item, "7")
    (update,) = await store.claim(["p"], "one")
    assert (update.ts, update.content, update.final) == ("7", "done", True)


async def test_progress_that_nobody_saw_is_dropped_unless_it_may_have_arrived(database):
    store = OutboxStore(database)
    await store.add_or_replace(progress("planning"))
    await store.add_or_replace(progress("planning").model_copy(update={"key": "q"}))
    await store.claim(["q"], "dead")
    await store.reclaim(["dead"])
    await store.close("p", "done")
    await store.close("q", "done")
    assert [item.key for item in await store.unsent()] == ["q"]
    assert (await store.get("q")).uncertain


async def test_a_worker_taken_for_dead_cannot_release_anothers_claim(database):
    store = OutboxStore(database)
    await store.add(OutboxItem(key="a", channel="C1", content="text"))
    (stale,) = await store.claim(["a"], "slow")
    await store.reclaim(["slow"])
    await store.claim(["a"], "quick")
    await store.retry(stale, "timeout", 0, uncertain=True)
    assert (await store.get("a")).status == "sending"
