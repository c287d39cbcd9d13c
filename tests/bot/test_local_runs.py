from agent import Request
from bot.local.runs import Documents, open_runs
from bot.settings import load_settings
from standins.model import StandinModel
from tests.bot.acme_web import web as web


async def test_an_audit_with_no_model_keeps_its_thread_and_recalls_from_it(web, tmp_path, monkeypatch):
    url = web.add(
        "http://team.example/a.md", "Acme Robotics employs 900 people (http://daily.example/acme).", "text/markdown"
    )
    with StandinModel() as model:
        for name, value in (
            web.env() | model.env() | {"FOOTNOTE_DATA_DIR": str(tmp_path), "FOOTNOTE_BROWSER": "off"}
        ).items():
            monkeypatch.setenv(name, value)
        async with open_runs(load_settings(), Documents()) as runs:
            await runs.research(Request(question=url, task="audit", local_only=True), "t")
            _, again = await runs.research(Request(question="Are you sure?"), "t")
            asked = Request(question="What do we know on Acme?", intent={"kind": "recall", "about": "Acme"})
            _, recalled = await runs.research(asked, with_memory=True)
    assert again.purpose == "audit" and "900" in recalled.answer and model.requests == []
