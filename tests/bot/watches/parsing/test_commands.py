from dataclasses import replace
from datetime import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.intent.local import read_locally
from agent.intent.situation import Situation
from bot.watches.errors import WatchError
from bot.watches.parsing.commands import Control, Create, ListWatches, Reschedule, parse
from bot.watches.parsing.plain_words import new_watch
from bot.watches.schedule import EVERY_DAY, LAST, WEEKDAYS, Schedule
from tests.bot.watches.conftest import MONDAY

OWN = Schedule(zone="Asia/Tokyo")


def read(text):
    """As Slack does: a command as it stands, and plain words as an offer."""
    if command := parse(text, OWN.zone):
        return command
    intent = read_locally(text, Situation())
    return replace(parse(new_watch(intent, text, OWN.zone), OWN.zone), sure=False) if intent.kind == "watch" else None


def understood(text):
    command = read(text)
    assert isinstance(command, Create)
    return command.subject.topic, str(command.requested.applied_to(OWN)).removesuffix(" (Asia/Tokyo)"), command.sure


@pytest.mark.parametrize(
    ("text", "topic", "schedule"),
    [
        ("watch AI chips every day at 9:00 Europe/Berlin", "AI chips", "every day at 9:00 (Europe/Berlin)"),
        ("Watch  “AI chips”\u00a0EVERY WEEKDAY AT 8AM.", "AI chips", "every weekday at 8:00"),
        ("watch AI Mondays 17.30", "AI", "every Monday at 17:30"),
        ("watch AI every day at 9 for me", "AI", "every day at 9:00"),
        ("watch AI daily", "AI", "every day at 9:00"),
        ("watch AI, weekly, please", "AI", "every Monday at 9:00"),
        ("watch AI weekly on Friday at 4 p.m. PST", "AI", "every Friday at 16:00 (America/Los_Angeles)"),
        ("watch AI mon, wed and fri at noon", "AI", "every Monday, Wednesday and Friday at 12:00"),
        ("watch AI Mon-Fri 0830 new york time", "AI", "every weekday at 8:30 (America/New_York)"),
        ("watch AI at 12am UTC+2 every day", "AI", "every day at 0:00 (Etc/GMT-2)"),
        ("watch AI every evening at 7", "AI", "every day at 19:00"),
        ("watch AI every day except weekends at 9 and 17h30", "AI", "every weekday at 9:00 and 17:30"),
        ("watch AI every 6 hours", "AI", "every day at 3:00, 9:00, 15:00 and 21:00"),
        ("watch AI hourly", "AI", "every day, every hour"),
        ("watch AI monthly on the 15th", "AI", "on day 15 of every month at 9:00"),
        ("watch every morning at 7:15 AI news", "AI news", "every day at 7:15"),
        ("watch AI daily at 9 (europe/london)", "AI", "every day at 9:00 (Europe/London)"),
        ("watch AI every day at 9 UTC+5:30", "AI", "every day at 9:00 (Asia/Kolkata)"),
        ("watch AI every day at half past eight", "AI", "every day at 8:30"),
        ("watch AI hourly, but only on weekdays", "AI", "every weekday, every hour"),
        ('watch "fares after 6pm" every other day', "fares after 6pm", "every 2 days at 9:00"),
        ("watch The Weeknd daily", "The Weeknd", "every day at 9:00"),
        ("watch 737 daily", "737", "every day at 9:00"),
        ("watch Black Friday every day", "Black Friday", "every day at 9:00"),
        ("watch Python 3.12 daily", "Python 3.12", "every day at 9:00"),
        ("watch The Daily Show on Sundays", "The Daily Show", "every Sunday at 9:00"),
        ("watch monday.com pricing weekly", "monday.com pricing", "every Monday at 9:00"),
        ("watch news on Node.js daily", "news on Node.js", "every day at 9:00"),
        ("watch .NET daily", ".NET", "every day at 9:00"),
        ("watch rents every day in Berlin", "rents in Berlin", "every day at 9:00"),
        ("watch 大模型 every day at ９：３０", "大模型", "every day at 9:30"),
    ],
)
def test_a_command_with_a_schedule_is_sure(text, topic, schedule):
    assert understood(text) == (topic, schedule, True)


@pytest.mark.parametrize(
    ("text", "topic", "schedule"),
    [
        ("watch Black Friday", "Black Friday", "every day at 9:00"),
        ("watch daily active users", "daily active users", "every day at 9:00"),
        ("watch Biden at 80", "Biden at 80", "every day at 9:00"),
        ("Could you keep an eye on the EU AI Act for me?", "the EU AI Act", "every day at 9:00"),
        ("track OpenAI releases", "OpenAI releases", "every day at 9:00"),
        ("keep an eye on Figma every Friday at 3pm", "Figma", "every Friday at 15:00"),
        ("send us a weekly digest of fusion news", "fusion news", "every Monday at 9:00"),
        ("every day at 8, tell me about chip exports", "chip exports", "every day at 8:00"),
        ("每天9点监控OpenAI的新闻", "OpenAI的新闻", "every day at 9:00"),
        ("请每周五下午三点半帮我关注新能源汽车", "新能源汽车", "every Friday at 15:30"),
        ("毎朝8時に生成AIを監視して", "生成AI", "every day at 8:00"),
        ("Behalte täglich um 7:30 Uhr den Strompreis im Auge", "den Strompreis", "every day at 7:30"),
        ("surveille Mistral tous les lundis à 10h", "Mistral", "every Monday at 10:00"),
        ("следи за курсом евро каждый день в 10:00", "курсом евро", "every day at 10:00"),
    ],
)
def test_free_words_or_no_schedule_get_the_choice(text, topic, schedule):
    assert understood(text) == (topic, schedule, False)


@pytest.mark.parametrize(
    "text",
    [
        "watch prices in Japan?",
        "watches made in Glashütte",
        "watchOS 11 features",
        "track and field records",
        "monitor sizes for gaming",
        "can you track down the source of this quote?",
        "please check the price of gold",
        "check whether the store is open on Sundays",
        "let me know about the history of Rome",
        "关注度最高的电影是什么",
        "how much water should I drink every day?",
        "tell me how many babies are born every day",
        "what happens every 4 years?",
        "监控摄像头哪个好？",
        "每天喝多少水",
    ],
)
def test_questions_stay_questions(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("watch AI every day at 25:00", "not a time"),
        ("watch AI daily at 9:5", "not a time"),
        ("watch AI every day at 9:00 Mars/Olympus", "Mars/Olympus"),
        ("watch AI every day at 9 IST", "Asia/Kolkata or"),
        ("watch AI every day at 9:00 Narnia", "Narnia"),
        ("watch AI every Funday at 9", "every Funday"),
        ("watch AI every 5 minutes", "every few hours"),
        ("watch AI every 2nd Tuesday at 10am", '"every 2 weeks on Tuesday", or "the 2nd Tuesday of every month"'),
        ("watch AI twice a week", "Name the days"),
        ("watch AI weekdays at 9, weekends at 11", "more than one schedule"),
        ("watch AI hourly from 22 to 6 on Fridays", "runs into the next day"),
        ("watch https://a.example/x daily until June", '"until June"'),
        ("keep an eye on AI every full moon", '"every full moon"'),
        ("watch AI alle zwei Wochen", "alle zwei Wochen"),
        ("watch run 11111111111111111111111111 daily", "number"),
        ("watch every day at 9", "What should I watch"),
        ("watch this answer daily", "Watch this answer"),
        ("watch delete", "Which one"),
        ("watch pause all", "number"),
        ("watch change 2 whenever", "can't read"),
        ("watch change 2 banana", "could not read"),
        ("watch " + "x " * 200 + "daily", "too long"),
    ],
)
def test_what_cannot_be_followed_is_explained(text, cause):
    with pytest.raises(WatchError, match=cause):
        read(text)


def test_sources_are_followed_and_left_out():
    subject = parse(
        "watch vector databases daily at 8, follow https://a.example/feed.xml, github.com/qdrant/qdrant and b.example, "
        "leave out c.example and https://b.example/jobs, excluding crypto"
    ).subject
    assert subject.topic == "vector databases"
    assert [(source.kind, source.name) for source in subject.followed] == [
        ("address", "https://a.example/feed.xml"),
        ("repository", "qdrant/qdrant"),
        ("site", "b.example"),
    ]
    assert [source.name for source in subject.left_out] == ["c.example", "https://b.example/jobs"]
    assert subject.left_out_words == ["crypto"]
    assert subject.searches_web
    assert not parse("watch chips only from a.example daily").subject.searches_web


@pytest.mark.parametrize(
    "text", ["watch https://a.example/daily for changes every day", "keep an eye on https://a.example/daily"]
)
def test_an_address_alone_is_a_watch(text):
    subject = read(text).subject
    assert (subject.topic, subject.title) == ("", "https://a.example/daily")


def test_controls():
    assert isinstance(parse(" Watch  LIST "), ListWatches)
    assert isinstance(parse("watch list?"), ListWatches)
    assert parse("please pause watch 1") == parse("watch pause 1, thanks") == Control("pause", 1)
    assert parse("watch pause #2") == Control("pause", 2)
    assert parse("delete watch 3.") == parse("unwatch 3") == Control("delete", 3)


@pytest.mark.parametrize(
    ("text", "schedule"),
    [
        ("watch change 2 to 8am", "every Friday at 8:00 (Asia/Tokyo)"),
        ("watch 2 every weekday", "every weekday at 9:00 (Asia/Tokyo)"),
        ("watch schedule 2 Tuesday", "every Tuesday at 9:00 (Asia/Tokyo)"),
        ("watch change 2 Europe/Paris", "every Friday at 9:00 (Europe/Paris)"),
    ],
)
def test_a_change_keeps_what_it_does_not_name(text, schedule):
    command = parse(text)
    assert isinstance(command, Reschedule)
    assert str(command.requested.applied_to(Schedule(days=(4,), zone="Asia/Tokyo"))) == schedule


def test_daily_ends_an_hourly_schedule_and_weekdays_does_not():
    hourly = parse("watch AI hourly").requested.applied_to(Schedule())
    assert str(parse("watch change 1 daily").requested.applied_to(hourly)) == "every day at 9:00 (UTC)"
    assert str(parse("watch change 1 on weekdays").requested.applied_to(hourly)) == "every weekday, every hour (UTC)"


@pytest.mark.parametrize("address", ["https://w.example/Mercury_(planet)", "https://a.example/?a[]=1&b=Mon-Fri,9:00"])
@pytest.mark.parametrize("around", ["{}", "({})", "<{}>", "“{}”", "`{}`", "*{}*", "{},", "page: {}.", "{}，"])
def test_an_address_stays_whole(address, around):
    command = parse(f"watch {around.format(address)} daily for changes")
    assert (command.subject.topic, command.subject.title, command.sure) == ("", address, True)


def test_model_labelled_phrasings():
    """Each line of the file is a request, then its topic and schedule or the word "refused"."""
    lines = Path(__file__).with_name("phrasings.txt").read_text().splitlines()

    def outcome(text):
        try:
            return " | ".join([text, *understood(text)[:2]])
        except WatchError:
            return f"{text} | refused"

    assert [outcome(line.partition(" | ")[0]) for line in lines] == lines


TOPICS = ["ferry fares", "Black Friday deals", "quarterly earnings of Acme", "Windows 11", "The Sun", "Prime Day"]
DATES = st.one_of(
    st.fixed_dictionaries({"days": st.sets(st.integers(0, 6), min_size=1).map(sorted), "interval": st.integers(1, 26)}),
    st.fixed_dictionaries({"interval": st.integers(2, 60), "unit": st.just("day")}),
    st.fixed_dictionaries(
        {
            "days": st.sampled_from([(1,), (6,), WEEKDAYS, EVERY_DAY]),
            "places": st.sets(st.sampled_from([1, 2, 3, 4, LAST]), min_size=1).map(sorted),
            "interval": st.integers(1, 6),
            "unit": st.just("month"),
        }
    ),
)
TIMES = st.sets(st.builds(time, st.integers(0, 23), st.integers(0, 59)), min_size=1, max_size=4).map(sorted)
WINDOWS = st.integers(0, 15).map(lambda first: [time(hour, 30) for hour in range(first, first + 8)])


@given(st.sampled_from(TOPICS), DATES, TIMES | WINDOWS, st.sampled_from(["UTC", "America/New_York"]))
def test_a_schedule_as_we_word_it_is_read_back(topic, dates, times, zone):
    worded = str(Schedule(**dates, times=times, zone=zone))
    assert understood(f"watch {topic} {worded}") == (topic, worded, True)


TIMING = (
    "every day,daily,weekly,monthly,hourly,every other week,on Monday,Fridays,on weekdays,at 9,at 5pm,from 9 to 17,"
    "on the 15th,the last Friday of the month,twice a week,in the morning,except Sunday,until June,for two weeks,"
    "starting tomorrow,every so often,on holidays,before lunch,quarterly,UTC"
)


@given(st.lists(st.sampled_from(TIMING.split(",")), min_size=1, max_size=4), st.sampled_from([" ", ", ", " and "]))
def test_timing_never_joins_the_topic(phrases, joint):
    try:
        command = parse(f"watch ferry fares every week {joint.join(phrases)}")
    except WatchError:
        return
    assert command.subject.topic == "ferry fares"


WORDS = (
    "every day at 9 99 :00 am pm mon - fri , and from a.example http://[x except UTC+99 每天 十 点 month 0th 0 hours"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=5), max_size=9), st.sampled_from(["watch ", ""]))
def test_any_text_gives_a_schedule_that_fires_or_an_explanation(words, start):
    try:
        command = parse(start + " ".join(words))
    except WatchError as error:
        assert str(error)
    else:
        assert (
            not isinstance(command, Create)
            or command.requested.applied_to(OWN).starting(MONDAY).next_after(MONDAY) > MONDAY
        )
