"""The real Chromium, against loopback servers."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from standins.documents import ARTICLE, STORY, until
from standins.web import Reply, article_html

URL = "http://app.example/story"
SHELL = article_html("Tidal barrier opens", STORY, "2024-03-05", shell=True)
SHOW = f"document.getElementById('root').innerHTML = {json.dumps(ARTICLE.partition('<body>')[2])}"

needs_proc = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="finds processes through /proc")


def shell(script, markup=""):
    return f'<!doctype html><title>App</title><div id="root"></div>{markup}<script>{script}</script>'


def processes():
    """The parent of each living process."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = path.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if state != "Z":
            parents[int(path.parent.name)] = int(parent)
    return parents


def descendants(pid):
    """Parents first."""
    parents, found = processes(), [pid]
    for known in found:
        found += [child for child, parent in parents.items() if parent == known]
    return found[1:]


async def test_shells_of_several_kinds(web, reader):
    web.add("http://app.example/data", json.dumps(STORY), "application/json", delay=1)
    banner = (
        '<div id="cookie-wall" style="position:fixed">We use cookies. <button onclick="go()">Reject all</button></div>'
    )
    shells = {
        "plain": SHELL,
        "slow": shell(
            "root.textContent = 'Loading...'; fetch('/data').then(r => r.json()).then(t => root.innerText = t)",
            '<img src="/photo.png"><style>@font-face{font-family:x;src:url(/x.woff)}*{font-family:x}</style>',
        ),
        "consent": shell(f"function go() {{ {SHOW} }}", banner),
        "shadow": shell(f"root.attachShadow({{mode: 'open'}}).innerHTML = {json.dumps(ARTICLE)}"),
        "moves": shell("const next = '/story/' + 'plain'; location.href = next"),
        "route": shell(f"if (location.hash == '#/news') {SHOW}"),
    }
    urls = [web.add(f"{URL}/{name}", markup) + "#/news" * (name == "route") for name, markup in shells.items()]
    dead, *pages = await reader.read_many([web.add(f"{URL}/dead", shell("0")), *urls])
    assert dead.kind == "empty"
    assert [STORY in page.text and "cookies" not in page.text for page in pages] == [True] * len(shells)
    assert (str(pages[0].published), pages[4].final_url) == ("2024-03-05", f"{URL}/plain")
    assert web.requests.count(f"{URL}/slow") == 1
    assert all(url.startswith("http://app.example/") and not url.endswith((".png", ".woff")) for url in web.requests)
    assert all(seen.headers["User-Agent"].startswith("Footnote/") for seen in web.seen)

    web.add("http://app.example/chart.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>", "image/svg+xml")
    picture = await reader.screenshot(web.add(f"{URL}/chart", f'{ARTICLE}<img src="/chart.svg">'))
    assert picture.startswith(b"\x89PNG")
    assert "http://app.example/chart.svg" in web.requests


@pytest.mark.parametrize("direct", [True, False], ids=["no upstream proxy", "upstream proxy"])
async def test_the_guard_holds_for_the_browsers_own_requests(web, private, make_reader, direct):
    reader, site = await make_reader(direct=direct), web.url if direct else "http://app.example"
    secret = f"{private.url}/secret"
    web.add(f"{site}/bounce", status=302, headers={"Location": secret})
    web.add_handler(f"{site}/echo", lambda seen: Reply(seen.body))
    attempts = f"""
        const socket = new Promise(done => new WebSocket('ws://{private.host}/secret').onclose = done);
        const echo = fetch('/echo', {{method: 'POST', body: 'Posted and echoed.'}}).then(r => r.text());
        Promise.allSettled([echo, fetch('{secret}'), fetch('/bounce'), socket])
            .then(([echoed]) => {{ {SHOW}; root.querySelector('p').prepend(echoed.value) }})"""
    page, *sent_away = await reader.read_many(
        [
            web.add(f"{site}/tries", shell(attempts, f'<iframe src="{secret}"></iframe><p class="spinner"></p>')),
            web.add(f"{site}/leaves", shell(f"const to = '{secret}'; location.href = to")),
            web.add(f"{site}/bounces", shell("const to = '/bounce'; location.href = to")),
        ]
    )
    assert f"Posted and echoed.{STORY}" in page.text
    assert [failure.kind for failure in sent_away] == ["not_allowed", "not_allowed"]
    assert not private.seen
    assert not any(private.host in url for url in web.requests)


async def test_only_shells_need_the_browser(web, make_reader):
    reader = await make_reader(browser_path="no-such-browser")
    assert STORY in (await reader.read(web.add(URL, f"{ARTICLE}<script>track()</script>"))).text
    assert (await reader.read(web.add(URL, "<p>All is well.</p><script>track()</script>"))).text == "All is well."
    assert "FOOTNOTE_BROWSER_PATH" in (await reader.read(web.add(URL, SHELL))).detail


@needs_proc
async def test_it_survives_a_hung_page_and_crashes_and_leaves_nothing(web, make_reader):
    before = set(descendants(os.getpid()))

    def ours():
        return [pid for pid in descendants(os.getpid()) if pid not in before]

    async with await make_reader() as reader:
        hung = asyncio.create_task(
            reader.read(web.add(f"{URL}/hung", shell("fetch('/started'); setTimeout(() => { for (;;); }, 50)")))
        )
        await until(lambda: "http://app.example/started" in web.requests)
        assert STORY in (await reader.read(web.add(URL, SHELL))).text
        hung.cancel()
        started = set(ours())
        for victim in (1, 0):  # Chromium, then Playwright's driver
            os.kill(ours()[victim], signal.SIGKILL)
            assert STORY in (await reader.read(URL)).text
            started |= set(ours())
    await until(lambda: not started & set(processes()))


@needs_proc
async def test_no_browser_is_left_after_kill_9(web):
    web.add(URL, shell("fetch('/never')"))
    web.add("http://app.example/never", delay=600)
    program = (
        "import asyncio; from agent.reading import Reader, ReadingOptions\n"
        f"asyncio.run(Reader(ReadingOptions(proxy={web.url!r}, browser_timeout=600)).read({URL!r}))"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            await until(lambda: "http://app.example/never" in web.requests)
            started = set(descendants(process.pid))
        finally:
            process.kill()
    assert len(started) > 2
    await until(lambda: not started & set(processes()))
