import json
from datetime import date
from functools import partial
from pathlib import Path

import pytest

WEBS = Path(__file__).with_name("webs")


def asking(harness, name):
    for page in map(json.loads, (WEBS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()):
        harness.web.add(page["url"], page["html"])
        harness.web.list_in_search(page["url"], page["title"], page["text"], page["published"])
    return partial(harness.ask, as_of=date(2026, 12, 30))


@pytest.fixture
def vendors(harness):
    """Asks on an invented web of four helpdesk vendors and an old review."""
    return asking(harness, "vendors")


@pytest.fixture
def batteries(harness):
    """Asks on an invented web of papers, a retraction, statistics, a rule and its amendment."""
    return asking(harness, "analyst")


@pytest.fixture
def publish(harness):
    def add(address, title, body, published="2026-03-01"):
        url, meta = f"http://{address}", f'<meta property="article:published_time" content="{published}">'
        harness.web.add(url, f"<html><head><title>{title}</title>{meta}<body><main><h1>{title}</h1>{body}</main>")
        harness.web.list_in_search(url, title, body, published)

    return add
