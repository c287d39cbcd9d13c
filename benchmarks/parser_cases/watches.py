"""What people type to the bot, the pages that watches read, and the text of reports."""

from agent.digests.article import article_of
from agent.digests.pages.describing import describe
from agent.digests.pages.look import look_at
from agent.digests.pages.snapshot import Snapshot, snapshot_of
from agent.document import LeftOut, Page
from agent.intent.local import read_locally
from agent.intent.situation import Situation
from agent.intent.syntax import fact_check_material
from agent.report import Evidence, Report
from benchmarks.parser_cases import Case, repeated, runs
from bot.export import export_report
from bot.presentation.links import short_address
from bot.slack.parsing.commands import mistyped_command, parse_command
from bot.watches.errors import WatchError
from bot.watches.parsing.commands import parse

ACCENTS = "\u0301\u0316"


def as_command(text: str) -> object:
    return parse_command(text), mistyped_command(text), fact_check_material(text)


def as_thread_talk(text: str) -> object:
    return read_locally(text, Situation(addressed=False, working_on="a question"))


def page_of(text: str) -> Page:
    return Page(url="https://a.example/page", text=text)


def compare(text: str) -> object:
    """The page against itself with every 1 made a 2, and against the lines that an earlier version stored."""
    old, new = page_of(text), page_of(text.replace("1", "2") + "x")
    old.left_out = new.left_out = [LeftOut(0, line) for line in text.replace("1", "3").split("\n")]
    looks = look_at(new, snapshot_of(old, [])), look_at(new, Snapshot(lines=text.split("\n")))
    return [describe(change, "", 300) for look in looks for change in look.changes[:40]]


def export(text: str) -> object:
    row = Evidence(claim=text, quote=text, url="https://a.example", title=text)
    report = Report(question=text, status="answered", answer=text, evidence=[row], stop_reason="no_progress")
    return [export_report(report, format) for format in ("md", "csv", "html")]


_REQUESTS = {
    **runs("1", "1 ", "1,", before="watch run ", after=" daily"),
    **runs(
        "ferry fares ", "every ", "mon,", "at 9 ", "1st, ", "please ", "a.", "a-", before="watch ", after=" x daily"
    ),
    **runs("from a.example ", "https://a.example/{n} ", "(", " skip", ACCENTS, before="watch x", after=" daily"),
    **runs("how are you ", "请", "を監視して"),
}

CASES = [
    Case("watch request", parse, usual=140, shapes=_REQUESTS, refusals=(WatchError,)),
    Case("overlong watch request", parse, usual=4000, shapes=_REQUESTS, refusals=(WatchError,)),
    Case(
        "command",
        as_command,
        usual=4000,
        shapes={
            **runs(",", "steps=1 ", "a=“x ", "a", " a", before="limits steps=", after="x"),
            **runs(", ", before="limits context=a", after="x"),
            **runs("\n", "?", " ", ". ", before="is this true", after="x"),
            **runs("a", "please "),
        },
    ),
    Case(
        "thread talk", as_thread_talk, usual=4000, shapes=runs("you ", "ok ", ":a", ", team ", "and ", "!", after="x")
    ),
    Case(
        "page changes",
        compare,
        usual=8000,
        shapes={
            "prices": repeated("Plan {n} costs $10 a month\n"),
            "rows": repeated("Plan {n}\t$10\t1 seat\n"),
            "values": repeated("Plan\n$10\n"),
            "sentences": repeated("Plan {n} costs $10. "),
            **runs("1 day ", "1 views ", "updated ", "1:1", "-1", before="Ends in "),
            **runs("1", "1.", "1 ", "word 1 ", "a", "jan", "!", "©", ACCENTS, before="Total "),
        },
    ),
    Case(
        "article",
        lambda text: article_of(page_of(text).model_copy(update={"title": text})),
        usual=1800,
        shapes=runs("A", "A ", " - A", "A sentence, as news has them. ", '."', before="News - ", after="!"),
    ),
    Case("link", short_address, usual=150, shapes=runs("é", "a.", "/%41", "中", before="https://")),
    Case("export", export, usual=2000, shapes=runs("Some words [1]. ", "[1,", "&a", ';"', "\n", "1")),
]
