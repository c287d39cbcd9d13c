"""How parsing time and memory grow with a page. Each size is parsed in a fresh process, for its peak memory."""

import asyncio
import json
import re
import subprocess
import sys
import time
from pathlib import Path

from agent.page import Page
from agent.reading import Reader, ReadingOptions

USUAL_BYTES = 150_000
REPEATS = 5
SENTENCE = "In week {n} the survey team measured the barrier again, and found it had settled a little, as planned. "
SHAPES = {
    "article": ("{}", f'<h2>Week {{n}}</h2><p class="text">{SENTENCE * 4}<a href="/w/{{n}}">Notes</a></p>'),
    "forum": (
        "{}",
        '<div class="post"><div class="head"><a class="username" href="/u/{n}">user{n}</a><div>2024-03-05</div></div>'
        f'<div class="message-text"><p>{SENTENCE * 3}</p></div></div>',
    ),
    "listing": (
        '<div class="grid">{}</div>',
        '<div class="card"><a href="/p/{n}"><img src="/i/{n}.png"><h3>Tide gauge {n}</h3></a><div>${n}.00</div></div>',
    ),
    "table": ('<table class="data">{}</table>', '<tr class="row"><td>Gauge {n}</td><td>{n} m</td><td>{n} kg</td></tr>'),
}


def page_of(shape: str, size: int) -> bytes:
    frame, unit = SHAPES[shape]
    content = frame.format(
        "".join(unit.format(n=n) for n in range(10_000, 10_000 + size // len(unit.format(n=10_000))))
    )
    menu = "".join(f'<li class="item"><a href="/s/{n}">Section {n}</a></li>' for n in range(40))
    body = f'<ul class="menu">{menu}</ul><div class="main"><div class="body"><h1>Barrier</h1>{content}</div></div>'
    return f"<!doctype html><title>Barrier</title><body>{body}</body>".encode()


def kilobytes(name: str) -> int:
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


async def measure_one(shape: str, size: int) -> dict[str, float]:
    url, data = f"http://site.example/{shape}/all", page_of(shape, size)
    async with Reader(ReadingOptions()) as reader:
        await reader.parse(page_of(shape, 12_000), url)
        before, seconds, peak = kilobytes("VmRSS"), [], 0
        for _ in range(REPEATS):
            started = time.process_time()
            page = await reader.parse(data, url)
            seconds.append(time.process_time() - started)
            peak = peak or kilobytes("VmHWM") - before
    if not isinstance(page, Page):
        raise RuntimeError(f"the {shape} page was not read: {page}")
    return {"cpu_seconds": min(seconds), "megabytes": peak / 1024, "characters": len(page.text)}


def measure() -> dict[str, dict]:
    """For each shape: the figure at the usual size, at ten times that, and their ratio. Linux only."""
    figures = {}
    for shape in SHAPES:
        commands = ([sys.executable, "-m", __spec__.name, shape, str(size)] for size in (USUAL_BYTES, 10 * USUAL_BYTES))
        usual, large = (json.loads(subprocess.check_output(command)) for command in commands)
        figures[shape] = {
            name: {
                "usual": round(usual[name], 3),
                "large": round(large[name], 3),
                "ratio": round(large[name] / usual[name], 1),
            }
            for name in usual
        }
    return figures


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure_one(sys.argv[1], int(sys.argv[2])))))
