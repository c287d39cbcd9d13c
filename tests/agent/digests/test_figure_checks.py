"""Checks of a figure, a comparison and a recurring report, one after another."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from agent.digests.answer_check import ask_again
from agent.digests.digest import WatchMemory
from agent.digests.figure_check import check_figure
from agent.digests.recurring_report import report_again
from agent.digests.subject import Subject
from agent.host import Host, NoSharedBudget
from agent.request import DEEP_LIMITS, Request
from bot.watches.parsing.commands import parse
from bot.watches.parsing.conditions import split_condition
from standins.model import Error
from standins.model_player import play, say
from tests.agent.digests.pages.reading import card, markup, table
from tests.agent.digests.test_figures import plans

pytestmark = pytest.mark.asyncio(loop_scope="module")

URL = "http://acme.example/pricing"


class OneKeyOneCall(NoSharedBudget):
    def __init__(self):
        self.keys = []

    async def reserve(self, key, usd):
        assert key not in self.keys
        self.keys.append(key)
        return True


async def check(watch, subject, with_model=False):
    """As the bot keeps its memory; then it is tomorrow."""
    subject = parse(f"watch {subject}").subject if isinstance(subject, str) else subject
    now = datetime.combine(watch.today, datetime.min.time(), UTC)
    watch.researcher.sources.clock = lambda: now
    request = Request(question="", local_only=not with_model, limits=DEEP_LIMITS)
    given = watch.researcher, subject, watch.notebook, request, Host(clock=lambda: now, budget=OneKeyOneCall())
    work = report_again if subject.deep else ask_again if watch.notebook.answer else None
    digest = await (work(*given, watch.today) if work else check_figure(*given))
    if not digest.failure:
        watch.notebook = WatchMemory.model_validate_json(digest.delivered("")[1].model_dump_json())
    watch.today += timedelta(days=1)
    return digest


@pytest.mark.parametrize(
    ("condition", "values", "told"),
    [
        ("falls below $60", [70, 60, 59, 55, 65, 50], "f-a--a"),
        ("falls below $60", [50, 45, 70, 40], "a--a"),
        ("reaches $60", [50, 61, 70, 55, 60], "fa--a"),
        ("changes by 10%", [100, 106, 111, 115, 99], "f-a-a"),
        ("falls by 10%", [100, 150, 134, 130], "f-a-"),
        ("falls below $60", [70, None, None, 72, None, 50], "fl-fla"),
    ],
)
async def test_an_alert_comes_once_for_each_crossing(watch, condition, values, told):
    """Each letter is the kind of a check's story: figure, alert or lost."""
    kinds = ""
    for value in values:
        watch.web.add(URL, markup(plans(f"${value} a month" if value else "Ask us")))
        digest = await check(watch, f"{URL} daily, tell me if the Pro price {condition}")
        kinds += "".join(story.kind[0] for story in digest.stories) or "-"
        assert bool(digest.gaps) == (value is None)
        assert all(f"${value}" in row.quote for story in digest.stories for row in story.evidence)
    assert kinds == told
    assert [one.value for one in watch.notebook.figures.tracks[0].history] == list(filter(None, values))


async def test_a_new_threshold_keeps_the_history_and_an_unread_page_fails(watch):
    watch.web.add(URL, markup(plans()))
    await check(watch, f"{URL}, tell me if the Pro price falls below $20")
    (story,) = (await check(watch, f"{URL}, tell me if the Pro price falls below $30")).stories
    assert "already below $30" in story.line and len(watch.notebook.figures.tracks[0].history) == 2
    watch.web.remove(URL)
    assert URL in (await check(watch, f"{URL}, tell me if the Pro price falls below $30")).failure


async def test_a_researched_figure_moves_only_to_a_newer_source(watch):
    def publish(site, sentence, day):
        text = (
            f"{sentence}\nMakers in three countries have opened new lines, and demand from grid storage keeps growing."
        )
        watch.web.add_article(f"http://{site}.example/cells", "Sodium-ion cell prices", text, day)

    words = "the sodium-ion cell price and alert me if it falls below $60/kWh"
    publish(
        "stats", "The average sodium-ion cell price is $70 per kWh, and an LFP cell costs $54 per kWh.", "2025-05-01"
    )
    publish("maker", "Natrix expects the sodium-ion cell price to be $40 per kWh by 2027.", "2025-05-20")
    assert "$70 per kWh" in (await check(watch, words)).stories[0].line
    publish("old", "The sodium-ion cell price is $55 per kWh.", "2024-01-01")
    assert (await check(watch, words)).stories == []
    publish("wire", "The sodium-ion cell price fell from $70 per kWh to $58 per kWh.", "2025-06-03")
    digest = await check(watch, words)
    assert "now $58 per kWh" in digest.stories[0].line and "now comes from wire.example" in digest.notes[0]


async def test_a_model_chooses_once_and_knows_a_renamed_plan(watch):
    def player(seen):
        lines = seen.passages.items()
        return [say(json.dumps({"figures": [n for n, line in lines if line.startswith(("$24", "$19"))] + [999]}))]

    words, watch.model.player = f"{URL}, tell me if the middle tier falls below $20", player
    watch.web.add(URL, markup(plans()))
    digest = await check(watch, words, with_model=True)
    assert digest.stories[0].line == "Pro: $24 a month." and digest.usage.cost_usd > 0
    assert (await check(watch, words, with_model=True)).usage.model_calls == 0
    watch.web.add(URL, markup(plans("$19 a month", name="Team")))
    (story,) = (await check(watch, words, with_model=True)).stories
    assert story.line.startswith("Team: fell below $20")

    watch.notebook, watch.model.player = WatchMemory(), lambda seen: Error(401, "authentication_error")
    digest = await check(watch, f"{URL}, tell me if the Basic price changes", with_model=True)
    assert digest.stories[0].line == "Basic: $9 a month." and "rules chose" in digest.notes[0]


def vendor(watch, name, price, sso="—", button="Try it"):
    cards = card("Starter", "$9 per seat a month", button) + card("Team", f"{price} per seat a month", button)
    features = table("Feature|Starter|Team", f"SSO|{sso}|✓", "Audit log|—|✓")
    url = f"http://{name.lower()}.example/pricing"
    watch.web.add(url, markup(f"<div>{cards}</div>{features}").replace("Acme", name))
    watch.web.list_in_search(url, f"{name} pricing", f"{name} price SSO")


async def test_a_comparison_tells_the_cells_that_changed(watch):
    vendor(watch, "Deskora", "$29")
    vendor(watch, "Helpwave", "$24")
    request = Request(question="compare Deskora and Helpwave on price and SSO", local_only=True)
    watch.notebook = WatchMemory(answer=await watch.researcher.research(request))
    whole = Subject(topic=request.question)

    async def changes(subject=whole):
        digest = await check(watch, subject)
        return [story.title for story in digest.stories], digest.gaps

    vendor(watch, "Deskora", "$29", button="Start now")
    assert await changes() == ([], [])
    vendor(watch, "Deskora", "$31", sso="✓")
    watch.web.remove("http://helpwave.example/pricing")
    digest = await check(watch, whole.model_copy(update={"columns": ["price"]}))
    (story,) = digest.stories
    assert ("$29" in story.before, "$31" in story.line, "$31" in story.evidence[0].quote) == (True, True, True)
    assert digest.gaps == ["Not found this time, so neither changed nor unchanged: Helpwave: price."]
    vendor(watch, "Helpwave", "$24")
    assert await changes() == (["Deskora: SSO"], [])

    cheap = whole.model_copy(update={"condition": split_condition("tell me if any falls below $20")[0]})
    vendor(watch, "Helpwave", "$22")
    assert await changes(cheap) == ([], [])
    vendor(watch, "Helpwave", "$19")
    assert await changes(cheap) == (["Helpwave: price"], [])


RULE = (
    "The ferry safety rule requires two engineers on every ferry from 1 May 2026.\n"
    "The ferry safety rule was agreed with the harbour boards after a consultation of eleven weeks."
)
FINE = "Under the ferry safety rule, operators now face a fine of $40,000 for each missing engineer on a ferry."


def rule(watch, text=RULE):
    watch.web.add_article("http://authority.example/rule", "The ferry safety rule", text, "2025-01-10")


async def test_a_recurring_report_leads_with_new_and_changed_passages(watch):
    words = "deep: ferry safety rule monthly"
    rule(watch)
    assert "1 May 2026" in (await check(watch, words)).report.answer
    watch.web.add_article(
        "http://old.example/a",
        "Ferry safety rule planned",
        "A ferry safety rule is being planned by the ministry, which wants more crew on each ferry that leaves the "
        "harbour.",
        "2023-01-01",
    )
    assert (
        await check(watch, words)
    ).report.answer == "I found nothing that has changed since the report of 2025-06-02."
    rule(watch, RULE.replace("1 May 2026", "1 June 2027"))
    watch.web.add_article("http://wire.example/fine", "Ferry safety rule brings fines", FINE, "2025-06-04")
    report = (await check(watch, words)).report
    changed, new = sorted(report.answer.split("\n")[1:])
    assert changed.startswith("- Changed:") and changed.index("1 June 2027") < changed.index("1 May 2026")
    assert new.startswith("- New:") and "$40,000" in new and "2027" in report.sections[0].text


@pytest.mark.parametrize(("day", "is_kept"), [("1 June 2027", True), ("1 June 2031", False)])
async def test_a_model_is_shown_the_last_report_and_its_changes_are_checked(watch, day, is_kept):
    text, shown = f"The ferry safety rule requires two engineers on every ferry from {day}.", []

    def player(seen):
        if "Tell them what has changed" not in seen.text:
            return play(seen)
        shown.append(seen.text)
        return [say(json.dumps({"changes": [{"text": text, "passages": [1], "replaces": 1}]}))]

    words, watch.model.player = "deep: ferry safety rule engineers monthly", player
    rule(watch)
    await check(watch, words, with_model=True)
    rule(watch, RULE.replace("1 May 2026", "1 June 2027"))
    line = (await check(watch, words, with_model=True)).report.answer.split("\n")[1]
    assert "1 May 2026" in shown[0].partition("</earlier>")[0]
    assert line.startswith(f"- {text} [1] The last report said:" if is_kept else "- Changed:") and "2031" not in line
