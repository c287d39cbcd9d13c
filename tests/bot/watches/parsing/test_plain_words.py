from datetime import date

import pytest

from agent.digests.digest import Digest, Story
from agent.digests.subject import Subject
from agent.intent.local import read_locally
from agent.intent.situation import Situation
from agent.report import Evidence
from agent.request import Intent
from bot.watches.errors import WatchError
from bot.watches.parsing.plain_words import change_meant, new_watch, watch_meant
from bot.watches.schedule import Schedule
from bot.watches.watch import Watch, WatchSpec

TITLES = ["Acme raises $20M", "Why agents are overhyped", "Orbit releases a model"]
STORIES = [
    Story(
        url=f"http://n.example/{n}",
        title=title,
        line="So.",
        evidence=[Evidence(claim="", quote="So.", url="", title=title)],
    )
    for n, title in enumerate(TITLES)
]
DIGEST = Digest(title="AI startups", since=date(2026, 1, 1), day=date(2026, 1, 2), stories=STORIES).as_report()
WATCHES = [
    Watch.model_construct(
        number=n,
        owner="U1",
        run_id=None,
        plan=WatchSpec(subject=Subject(topic=topic), schedule=Schedule(zone="UTC")).model_dump_json(),
    )
    for n, topic in enumerate(["AI startups", "EU payroll law", "chip exports"], 1)
]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("tell me when helpwave changes its price", "watch helpwave's price, tell me if it changes"),
        ("ping me if brent crude falls below $60", "watch brent crude, tell me if it falls below $60"),
        ("keep an eye on Figma every Friday at 3pm", "watch Figma every Friday at 15:00 (UTC)"),
        ("send us a deep report on battery rules every monday", "watch deep: battery rules every Monday at 9:00 (UTC)"),
        ("sag bescheid wenn der goldpreis unter 2000 € fällt", "watch der goldpreis, tell me if it reaches 2000 €"),
    ],
)
def test_a_new_watch(text, command):
    assert new_watch(read_locally(text, Situation()), text, "UTC") == command


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("only funding news from now on", "watch change 1 only funding news"),
        ("make this weekly instead", "watch change 1 every Monday at 9:00 (UTC)"),
        ("no more crypto in these", "watch change 1 leave out crypto"),
        ("less like the second one", f"watch change 1 leave out {TITLES[1]}"),
        ("less of this", f"watch change 1 leave out {'; '.join(TITLES)}"),
    ],
)
def test_a_change_under_a_digest(text, words):
    intent = read_locally(text, Situation(history=[DIGEST], under_digest=True, thread_watch=1))
    assert change_meant(intent, text, 1, "UTC", DIGEST).words == words


@pytest.mark.parametrize(
    ("text", "about", "own", "meant"),
    [
        ("pause the payroll one", "payroll", 0, (2, True)),
        ("pause watch 3", "", 1, (3, True)),
        ("pause this", "", 1, (1, True)),
        ("pause the weather digest", "weather", 1, (1, False)),
        ("pause it", "", 0, (3, False)),
    ],
)
def test_which_watch_is_meant_and_whether_that_is_plain(text, about, own, meant):
    watch, is_plain = watch_meant(Intent(kind="watch_change", action="pause", about=about), text, WATCHES, own, "U1")
    assert (watch.number, is_plain) == meant


def test_a_name_that_fits_no_watch_is_asked_about():
    with pytest.raises(WatchError, match=r"2\. EU payroll law"):
        watch_meant(
            Intent(kind="watch_change", action="pause", about="weather"), "pause the weather one", WATCHES, 0, "U1"
        )
