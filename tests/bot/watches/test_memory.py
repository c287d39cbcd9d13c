"""What a watch keeps of its stories, on both databases."""

from collections import Counter
from datetime import UTC, date, datetime

import sqlalchemy as sa

from agent.digests.article import Article
from agent.digests.digest import EarlierDigest, SentStory, WatchMemory
from agent.digests.novelty import SentStories
from standins.news import FACTORY, RECALL, RECALL_FINE
from storage import Database
from storage.watches import WatchStore, stories
from tests.storage.conftest import database_url  # noqa: F401

RELEASED = {"articles", "addresses", "earlier"}
BACKGROUND = [f"Paragraph {n} gives the background that every such report repeats at some length." for n in range(40)]


def article(url, title, text):
    return Article(url=url, addresses=[url], title=title, sentences=text.split("\n"))


def story(url, title="Filler", text="Nothing happened."):
    return SentStory(articles=[article(url, title, text)], addresses=[url], earlier=EarlierDigest(day=date(2025, 1, 1)))


async def test_old_stories_shrink_and_their_copies_are_still_known(database_url):  # noqa: F811
    told = [story(f"filler.example/{n}") for n in range(10_050)]
    told[60] = story("wire.example/recall", RECALL[0], "\n".join([RECALL[1], *BACKGROUND]))
    told[-500] = story("auto.example/porto", FACTORY[0], "\n".join([FACTORY[1], *BACKGROUND]))
    told[-1] = story("wire.example/newest", "Paragraphs", "\n".join(BACKGROUND))
    async with Database(database_url) as database:
        store = WatchStore(database)
        busy, calm = [(await store.add("C1", "U1", "{}", datetime.now(UTC))).id for _ in range(2)]
        await store.remember(calm, [told[60]], WatchMemory())
        async with database.write() as connection:  # as a version without the limit left them
            await connection.execute(
                stories.insert(), [{"watch_id": busy, "told": one.model_dump_json(include=RELEASED)} for one in told]
            )
        kept = await store.sent_stories(busy)
        assert [one.addresses for one in kept] == [one.addresses for one in told[50:]]
        assert kept[-1] == told[-1] and await store.sent_stories(calm) == [told[60]]
        assert len(kept[-500].model_dump_json()) < 1000 and len(kept[10].model_dump_json()) < 250

        await store.remember(busy, [story("wire.example/today")], WatchMemory())
        async with database.read() as connection:
            stored = await connection.scalars(sa.select(stories.c.told).where(stories.c.watch_id == busy))
            details = Counter(SentStory.model_validate_json(one).detail for one in stored)
        assert details == {"whole": 100, "opening": 900, "fingerprints": 9000}

    past = SentStories(kept)
    for _, text in (RECALL, FACTORY):
        assert past.holds_copy_of(article("copy.example", "Zephyr Motors in the news", "\n".join([text, *BACKGROUND])))
    another_recall = RECALL[1].replace("40,000", "9,000")
    for title, text in (RECALL_FINE, (RECALL[0], another_recall)):
        assert not past.holds_copy_of(article("new.example", title, "\n".join([text, *BACKGROUND])))
