import asyncio
import json
from datetime import date

from mcp import Client
from mcp.types import ElicitResult

from agent import Report
from agent.host import utc_now
from bot.mcp.results import LARGEST
from bot.settings import load_settings
from standins.model import StandinModel, Turn
from storage import TERMINAL, Database, Ledger, Question, RunStore


async def result(client, tool, **arguments):
    called = await client.call_tool(tool, arguments)
    assert not called.is_error, called.content
    forms = called.content[0].text, json.dumps(called.structured_content, ensure_ascii=False)
    assert max(len(form.encode()) for form in forms) <= LARGEST
    return called.structured_content


async def error(client, tool, **arguments):
    called = await client.call_tool(tool, arguments)
    assert called.is_error
    return called.content[0].text


async def test_a_cancelled_call_stops_its_run_and_the_next_is_answered_within_the_limits(connect):
    with StandinModel() as model:
        model.script(Turn(delay=600))
        async with connect(model.env(), "legacy", limits={"searches": 1, "steps": 1}) as client:
            call = asyncio.create_task(client.call_tool("research", {"question": "Who makes Figma?", "thread": "t"}))
            while not model.requests:
                assert not call.done()
                await asyncio.sleep(0.02)
            call.cancel()
            answer = await result(client, "research", question="deep: When was Acme Robotics founded?", thread="t")
            assert answer["stop_reason"] == "step_limit" and "resume" in answer["next"]
            more = await result(client, "resume", ticket=answer["ticket"])
            assert more["thread"] == "t" and "2014" in more["answer"]
            assert "last report" in await error(client, "resume", ticket=answer["ticket"])
            bridge = "The bridge is 840 metres long."
            checked = await result(client, "check_claim", claim=bridge, evidence=bridge)
            assert "no argument cost" in await error(client, "research", question="Who?", cost=100)
    assert "2014" in answer["answer"] and answer["reasoner"] != "local" and answer["usage"]["searches"] == 1
    assert checked["verdict"] == "supported" and model.requests[-1].is_judge and not model.rejected
    async with Database(None, load_settings().data_dir) as database:
        stopped, *_ = reports = await RunStore(database).history(TERMINAL, "mcp:t")
        spent = await Ledger(database).spent(TERMINAL, date.min)
    assert stopped.stop_reason == "stopped" and stopped.usage.cost_usd > 0
    assert 0 < spent.cost_usd - sum(report.usage.cost_usd for report in reports) < 0.01  # the check's


async def test_a_spent_budget_binds_a_check(connect):
    with StandinModel() as model:
        async with connect(model.env() | {"FOOTNOTE_CHANNEL_DAILY_USD": "0"}) as client:
            assert "budget is spent" in await error(client, "check_claim", claim="It rains.", evidence="It rains.")
    assert model.requests == []


async def test_a_check_is_kept_from_the_model_as_the_library_is(connect, tmp_path):
    (library := tmp_path / "library").mkdir()
    with StandinModel() as model:
        async with connect(model.env(), library=library) as client:
            checked = await result(client, "check_claim", claim="Ilse runs the depot.", evidence="Ilse runs the depot.")
    assert model.requests == [] and checked["verdict"] == "supported" and "--send-to-model" in checked["notes"][0]


async def test_a_long_page_is_read_whole_by_offsets_or_by_part(connect, web):
    rules = [
        [f"第{n}条规定 valve {n}.{k} must be closed before the pump starts." for k in range(40)] for n in range(30)
    ]
    chapters = (f"<h2>Chapter {n}</h2><p>{'</p><p>'.join(lines)}</p>" for n, lines in enumerate(rules))
    url = web.add("http://manual.example/", f"<main><h1>Manual</h1>{''.join(chapters)}</main>")
    async with connect({"FOOTNOTE_PAGE_CACHE_MB": "0"}) as client:
        parts = [await result(client, "read_page", url=url)]
        while offset := parts[-1]["next_offset"]:
            parts.append(await result(client, "read_page", url=url, offset=offset))
        assert web.requests == [url]
        chapter = await result(client, "read_page", url=url, part="Chapter 17")
        found = await result(client, "read_page", url=url, find="valve 23.31")
        assert "past the end" in await error(client, "read_page", url=url, offset=10**6)
        assert "no section has that name" in await error(client, "read_page", url=url, part="Index")
    whole = "".join(part["text"] for part in parts)
    assert len(parts) == 3 and len(whole) == parts[0]["length"] and whole.endswith(rules[-1][-1])
    assert any("Chapter 29" in line for line in parts[0]["outline"])
    assert chapter["text"].splitlines() == ["Chapter 17", *rules[17]]
    best = found["passages"][0]
    assert "23.31" in best["text"] and whole[best["offset"] :].startswith(best["text"])


async def test_what_is_not_the_callers_cannot_be_reached(connect, web, tmp_path):
    (secret := tmp_path / "secret.md").write_text("The code is 918273.")
    own = web.add_article("/admin", "Admin", "The code is 918273.")
    web.add("http://short.example/", status=302, headers={"Location": "http://daily.example/acme"})
    async with connect(limits={"blocked_domains": ["daily.example"]}) as client:
        for tool, name, more in [("read_page", "url", {}), ("check_claim", "evidence", {"claim": "It is 918273."})]:
            assert "only http and https" in await error(client, tool, **{name: secret.as_uri()}, **more)
            assert "not allowed" in await error(client, tool, **{name: own}, **more)
            assert "blocked" in await error(client, tool, **{name: "http://daily.example/acme"}, **more)
        assert web.requests == []
        assert "blocked" in await error(client, "read_page", url="http://short.example/")
        assert "reads no local files" in await error(client, "audit", file=str(secret))
        assert "only http and https" in await error(client, "audit", url=secret.as_uri())
        assert "exactly one" in await error(client, "audit", url=own, text="It rains.")
        assert "is empty" in await error(client, "check_claim", claim="It rains.", evidence=" ")
        assert "no argument source" in await error(client, "check_claim", claim="It rains.", source="It rains.")

        async with Database(None, load_settings().data_dir) as database:
            for channel, thread in ((TERMINAL, "t"), ("C1", "mcp:t")):
                asked = Question(channel=channel, thread_ts=thread, ts="1", user="U1", text="The code?")
                report = Report(question=asked.text, status="answered", answer="918273", stop_reason="no_progress")
                ticket = await RunStore(database).record(asked, report, utc_now())
                assert "No result has that ticket" in await error(client, "collect", ticket=ticket)
    assert web.queries == []


async def test_only_the_person_releases_what_the_caller_knows_from_private_text(serve, web):
    founders = {"Harlow": "Mina Okafor", "Tindra": "Ole Brandt"}
    for name, founder in founders.items():
        web.add_article(f"http://news.example/{founder[0]}", name, f"{name} was founded by {founder}.")
    memo = web.add_article("/memo", "Plans", "We are buying Harlow and Tindra next month, with money from Blue Harbor.")
    shown, replies = [], []

    async def person(context, request):
        shown.append(request.message)
        return replies.pop(0) if replies else ElicitResult(action="accept", content={"send": True})

    async with serve({"FOOTNOTE_INTERNAL_HOSTS": web.host}) as server:
        async with Client(server) as client:
            assert "Harlow" in (await result(client, "read_page", url=memo))["text"]
            for question in ("Who founded Harlow?", "who runs blue harbor?", "Did Acme buy Harlow?"):
                held = await result(client, "research", question=question)
                assert held["stop_reason"] == "needs_permission" and "ask_permission" in held["next"]
            assert (await result(client, "check_claim", claim="Harlow is for sale."))["held"]
            assert "footnote ask --thread" in await error(client, "ask_permission", ticket=held["ticket"])
            assert "Harlow" in await error(client, "read_page", url="http://news.example/find?q=Harlow+price")
            assert web.queries == [] and web.requests == [memo]
            own = await result(client, "research", question="When was Acme founded?", depth="quick")
            assert own["status"] == "answered"

        # The two versions of the protocol ask the person in different ways.
        for mode, (name, founder) in zip(("legacy", "auto"), founders.items(), strict=True):
            replies += [ElicitResult(action="cancel"), ElicitResult(action="accept", content={"send": False})]
            question = {"question": f"Who founded {name}?", "depth": "quick"}
            async with Client(server, mode=mode, elicitation_callback=person) as client:
                ticket = (await result(client, "research", **question))["ticket"]
                assert "no argument reply" in await error(client, "ask_permission", ticket=ticket, reply={"send": True})
                for told in ("without deciding", "refused", "already declined"):
                    assert told in await error(client, "ask_permission", ticket=ticket)
                assert name in shown[-1] and not any(name in query for query in web.queries)
                ticket = (await result(client, "research", **question))["ticket"]
                assert founder in (await result(client, "ask_permission", ticket=ticket))["answer"]


async def test_a_text_a_file_and_an_address_are_audited_without_a_search(connect, web, tmp_path):
    brief = (
        "# Acme brief\n\nAcme Robotics was founded in 2014 [by engineers in Leeds](http://daily.example/acme).\n\n"
        "Acme Robotics employs [900 people](http://daily.example/acme) today.\n\n"
        "Tindra raised [$4 million](http://deals.example/tindra) in 2025.\n"
    )
    (tmp_path / "brief.md").write_text(brief)
    url, progress = web.add("http://team.example/brief.md", brief, "text/markdown"), []

    async def note(count, total, message):
        progress.append(message)

    async with connect(audit_folders=(tmp_path.resolve(),)) as client:
        called = await client.call_tool("audit", {"text": brief}, progress_callback=note)
        others = [await result(client, "audit", url=url), await result(client, "audit", file="brief.md")]
        assert "no statement of fact" in await error(client, "audit", text="Hello!")
        again = await result(client, "research", question="Are you sure?", thread=others[0]["thread"])
        assert again["purpose"] == "audit" and web.queries == [] and progress
        for tool in ("read_page", "audit"):
            for made_up in ("http://tindra.example/", "http://tindra.daily.example/"):
                assert "was not opened" in await error(client, tool, url=made_up)
        links = web.add(
            "http://daily.example/links", "<p>See <a href='http://tindra.example/a'>their own site</a>.</p>"
        )
        await result(client, "read_page", url=links)
        for given in ("http://deals.example/tindra", "http://tindra.example/a"):
            assert "404" in await error(client, "audit", url=given)
        assert (await result(client, "research", question="Who founded Tindra?"))["held"]
    for report in (called.structured_content, *others):
        assert [claim["finding"] for claim in report["claims"]] == ["holds", "contradicted", "unreadable"]
        assert report["claims"][1]["cited"] == "http://daily.example/acme" and "document" not in report
    assert "320 people" in called.content[0].text
