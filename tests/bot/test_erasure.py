"""What recalls took from a run goes with it, on both databases."""

from datetime import date
from types import SimpleNamespace

from agent.host import utc_now
from agent.report import EarlierAnswer
from bot.engine.memory import without_forgotten
from bot.erasure import Erasure
from storage import FindingIndex, Question, RunStore
from tests.sample_findings import finding, store
from tests.storage.conftest import database, database_url  # noqa: F401

SECRET = finding("Is project Ptarmigan late?", "The bridge opens in May.")


def taking_from(run_id, purpose):
    earlier = EarlierAnswer(run_id=run_id, day=date.today(), line=SECRET.question)
    return finding("What about the bridge?", "The bridge opens in May.", purpose=purpose, earlier=[earlier])


async def test_retention_reaches_recalls_their_threads_and_repeats(database, tmp_path):  # noqa: F811
    source, runs = await store(database, "1", SECRET, days_ago=40), RunStore(database)
    recall = await store(database, "2", taking_from(source, "recall"))
    await store(database, "3", finding("In one line?", "Project Ptarmigan is late.", evidence=[]), thread="2")
    fresh = await store(database, f"research:{recall}", finding("Tell me about the bridge", "It is red."), thread="2")
    repeat = await store(database, "4", taking_from(source, "research"))
    await Erasure(database, lambda _: False).expire(30, tmp_path)
    left = await runs.recent()
    assert [run.id for run in left] == [repeat, fresh] and "Ptarmigan" not in str(left)
    assert await FindingIndex(database).search("C1", {"ptarmigan": 1}, 5) == []
    # These were still being made when it went.
    assert await without_forgotten(database, taking_from(source, "recall")) is None
    assert (await without_forgotten(database, taking_from(source, "research"))).earlier == []


async def test_a_deleted_watchs_digests_are_recalled_no_more(database):  # noqa: F811
    digest, other = [await store(database, f"watch:C1:{number}:9", SECRET) for number in (1, 12)]
    recall = await store(database, "2", taking_from(digest, "recall"))
    watch = SimpleNamespace(id="C1:1", channel="C1", spec=SimpleNamespace(thread_ts=None))
    await Erasure(database, lambda _: False).delete_watch(watch)
    assert await FindingIndex(database).search("C1", {}, 5) == [other] and not await RunStore(database).get(recall)


async def test_only_an_edit_that_takes_words_out_ends_an_answers_recall(database):  # noqa: F811
    audit = {"task": "audit", "is_private": True}
    edits = [
        ("card.docx", "audit this please", audit, True),
        ("When does teh brigde opne?", "When does the bridge open?", {}, True),
        ("Is the Har low bridgeopen?", "Is the Harlow bridge open?", {}, True),
        ("Is project Ptarmigan late?", "Is the project late?", {}, False),
        ("Is our price of 4200 high?", "Is our price of 4300 high?", {}, False),
        ("http://wiki.example/ptarmigan", "audit this", {"task": "audit"}, False),
    ]
    for ts, (old, new, more, stays) in enumerate(edits):
        question = Question(channel="C1", thread_ts=str(ts), ts=str(ts), user="U1", text=old, **more)
        run_id = await RunStore(database).record(question, SECRET, utc_now())
        await Erasure(database, lambda _: False).reword_question(run_id, new)
        assert await FindingIndex(database).holds([run_id]) == stays, old
