import json

from agent.digests.digest import Digest, Story
from agent.digests.subject import Followed, Subject
from bot.slack.blocks import digests, watches
from bot.watches.schedule import Schedule
from bot.watches.watch import Saved, Watch, WatchSpec

PAGES = [f"https://shop.example/{'catalogue/' * 9}{number}" for number in range(10)]
PLAN = WatchSpec(subject=Subject(followed=[Followed(kind="address", name=url) for url in PAGES]), schedule=Schedule())
WATCH = Watch(id="C1:1", channel="C1", number=1, owner="U1", plan=PLAN.model_dump_json())


def text_of(*messages):
    return json.dumps([message.blocks for message in messages], ensure_ascii=False)


def test_what_the_channel_message_has_no_room_for_is_in_the_thread():
    stories = [
        Story(kind="page change", url=url, title="价" * 100, line=f"change {number}. {'格' * 300}", evidence=[])
        for number, url in enumerate(PAGES * 2)
    ]
    notes = [f"First look at {url}: changes to it are reported from now on." for url in PAGES]
    digest = Digest(title=PLAN.subject.title, since="2025-06-01", day="2025-06-02", stories=stories, notes=notes)
    channel, thread = digests.render_digest(WATCH, digest, 5), digests.render_thread(digest, 5)
    assert "more and the evidence in the thread" in text_of(channel) and "did not fit" not in text_of(channel)
    assert [text_of(channel, *thread).count(f"change {number}.") for number in range(20)] == [1] * 20
    assert all(note in text_of(*thread) for note in notes)


def test_a_confirmation_names_every_page():
    assert all(url in text_of(watches.render_saved(Saved(WATCH, None))) for url in PAGES)
