"""Commands that change what a watch is about, from the words to the confirmation."""

import pytest

from agent.report import Matrix
from agent.text.messages import in_language
from bot.watches.amendment import Amendment
from bot.watches.cells import cells_named
from bot.watches.describing import confirmation, details_of
from bot.watches.errors import WatchError
from bot.watches.manager import WatchManager
from bot.watches.options import WatchOptions
from bot.watches.parsing.commands import Create, Show, parse
from bot.watches.schedule import PartialSchedule
from storage import Database

URL = "https://a.example/pricing"


@pytest.fixture
async def manager(tmp_path, clock):
    async with Database(f"sqlite:///{tmp_path}/watches.db") as database:
        yield WatchManager(database, WatchOptions(), clock)


async def say(manager, text):
    command = parse(text)
    if isinstance(command, Create):
        return await manager.create("C1", "U1", command.spec("UTC"), command.requested)
    return await manager.change("C1", command.number, command.amendment, command.requested)


async def test_each_narrowing_keeps_the_others_and_can_be_undone(manager):
    await say(manager, "watch AI startups daily")
    for words, details in [
        ("only funding news from now on", ["Only what is about funding."]),
        ("leave out a.example and opinion", ["Only what is about funding.", "Leaving out: a.example, opinion."]),
        ("all news", ["Leaving out: a.example, opinion."]),
        ("include opinion again", ["Leaving out: a.example."]),
        ("only from a.example", ["Only following: a.example."]),
        ("from anywhere", []),
        ("weekly, only papers, leave out ads and b.example", ["Only papers.", "Leaving out: b.example, ads."]),
        ("everything", []),
    ]:
        saved = await say(manager, f"watch change 1 {words}")
        assert details_of(saved.watch.spec.subject) == details, words
    assert confirmation(saved)[:2] == [
        "Changed: I now watch AI startups every Monday at 9:00 (UTC), as watch 1.",
        "No longer: Only papers.",
    ]
    saved = await manager.change("C1", 1, Amendment(unlike=["The AI bubble"]), PartialSchedule())
    assert "New: Leaving out stories like “The AI bubble”." in confirmation(saved)


async def test_asking_again_changes_the_one_watch(manager):
    with in_language("de"):
        await say(manager, "watch AI startups daily")
    saved = await say(manager, "watch ai startups daily, excluding opinion")
    assert (saved.watch.number, saved.watch.spec.language) == (1, "de")
    assert "New: Leaving out: opinion." in confirmation(saved)
    assert confirmation(await say(manager, "watch AI startups"))[0].startswith("I already watch")
    numbers = [
        (await say(manager, text)).watch.number
        for text in (
            "watch new arxiv papers on AI startups weekly",
            "watch deep: AI startups monthly",
            f"watch {URL} daily, tell me if the Pro price falls below $60",
            f"watch {URL} daily, tell me if the Team price falls below $60",
            f"watch {URL}, tell me if the Pro price falls below $50",
        )
    ]
    assert numbers == [2, 3, 4, 5, 4]
    saved = await say(manager, "watch change 4 tell me if it changes")
    assert details_of(saved.watch.spec.subject) == ["The figure: the Pro price.", "Alert if it changes."]


@pytest.mark.parametrize(
    ("watch", "change", "cause"),
    [
        (f"{URL} daily", f"leave out {URL}", "nothing to check"),
        (f"{URL}, tell me if it falls below 5", "only papers", "no news to filter"),
        ("deep: vans monthly", "tell me if it falls below 5", "recurring report"),
        ("vans daily", "include opinion", "does not leave out"),
        ("vans daily", "tell me if the CEO changes", "which figure"),
        ("vans daily", "daily except holidays", "except holidays"),
    ],
)
async def test_a_change_that_would_do_nothing_is_refused(manager, watch, change, cause):
    await say(manager, f"watch {watch}")
    with pytest.raises(WatchError, match=cause):
        await say(manager, f"watch change 1 {change}")


def test_show_and_papers():
    assert parse("watch show 2") == parse("watch history #2") == parse("watch 2 chart") == Show(2)
    subjects = [parse(f"watch {words} weekly").subject for words in ("papers on anodes", "Panama papers")]
    assert [(one.topic, one.papers_only) for one in subjects] == [("anodes", True), ("Panama papers", False)]


def test_words_name_rows_and_columns():
    table = Matrix(subjects=["Deskora", "Helpwave"], aspects=["monthly cost", "SSO", "API limits"], cells=[])
    assert cells_named(table, "any of them their prices") == ([], ["monthly cost"])
    assert cells_named(table, "helpwave's single sign-on or api") == (["Helpwave"], ["SSO", "API limits"])
    assert cells_named(table, "anything in this table") == ([], [])
    with pytest.raises(WatchError, match="no row or column for “uptime”"):
        cells_named(table, "uptime")
