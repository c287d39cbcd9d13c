import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy.exc import ProgrammingError

from storage import DatabaseUnavailable, Question, RunStore
from storage.channels import ChannelStore, SettingChange
from storage.inbox import InboxStore, inbox
from storage.threads import ThreadStore, proposals
from storage.votes import VoteStore

NOW = datetime(2030, 1, 15, tzinfo=UTC)
QUESTION = Question(channel="C1", thread_ts="1.0", ts="1.0", user="U1", text="Why?")


async def test_settings_are_kept_by_channel_with_their_record(database):
    store = ChannelStore(database)
    change = SettingChange(channel="C1", user_id="U1", name="searches", old="12", new="3", at=NOW)
    await store.change("C1", {"searches": 3, "blocked_domains": ["a.example"]}, [change])
    await store.change("C1", {"searches": None, "steps": 2}, [])
    assert await store.settings("C1") == {"blocked_domains": ["a.example"], "steps": 2}
    assert await store.changes("C1") == await store.changes() == [change]
    assert (await store.settings("C2"), await store.changes("C2")) == ({}, [])


async def test_a_person_has_one_vote_and_it_goes_with_the_run(database):
    votes, runs = VoteStore(database), RunStore(database)
    database.clock = lambda: NOW
    await runs.add(QUESTION, NOW)
    for user, up in [("U1", True), ("U1", False), ("U2", True)]:
        await votes.cast(QUESTION.run_id, user, up)
    await votes.cast("forgotten", "U1", True)
    assert (await votes.totals(NOW), await votes.voted_down(NOW)) == ((1, 1), [QUESTION.run_id])
    await runs.delete(QUESTION.run_id)
    assert await votes.totals(NOW) == (0, 0)


async def test_the_inbox_hands_out_each_lane_in_order_to_one_worker(database):
    store = InboxStore(database)
    for key, lane in [("a1", "a"), ("a2", "a"), ("b1", "b"), ("a1", "a")]:
        await store.add(key, lane, "{}")
    claims = await asyncio.gather(*(store.claim(10) for _ in range(4)))
    assert sorted(item.key for claim in claims for item in claim) == ["a1", "b1"]
    await store.remove("a1")
    assert [item.key for item in await store.claim(10)] == ["a2"]


async def test_a_dead_workers_hold_lapses(database):
    store = InboxStore(database)
    await store.add("dead", "a", "{}")
    await store.add("alive", "b", "{}")
    await store.claim(10)
    async with database.write() as connection:
        await connection.execute(inbox.update().values(held_until=0))
    await store.renew(["alive"])
    assert [item.key for item in await store.claim(10)] == ["dead"]


async def test_threads_and_proposals_expire(database):
    store, later = ThreadStore(database), NOW + timedelta(days=2)
    database.clock = lambda: NOW
    for thread in ("1.0", "2.0"):
        await store.follow("C1", thread, "U1")
    await store.propose(QUESTION)
    database.clock = lambda: later
    await store.mark("C1", "2.0", others_spoke=True)
    assert await store.proposal(QUESTION.run_id) == QUESTION
    await store.purge(later, later)
    assert (await store.followed("C1", "1.0"), await store.followed("C1", "2.0")) == (None, ("U1", True))
    assert not await store.drop_proposal(QUESTION.run_id)


async def test_a_thread_is_forgotten_whole_or_not_at_all(database):
    store = ThreadStore(database)
    await store.follow("C1", "1.0", "U1")
    async with database.write() as connection:
        await connection.run_sync(proposals.drop)
    with pytest.raises((DatabaseUnavailable, ProgrammingError)):
        await store.forget("C1", "1.0")
    assert await store.followed("C1", "1.0")
