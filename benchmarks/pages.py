"""Measures reading against a saved web on loopback, and prints JSON.

    python -m benchmarks.pages DATA [--parts quality baselines speed parsing] [--pages N] [--rounds N]

quality: text and dates of the saved pages. The shipped model was fitted on one such set, so on that set see
         benchmarks.pages_fit --cross-validate instead.
baselines: the same scores for trafilatura's defaults, and for all text less navigation tags.
speed:   ten pages at 0.2 s latency, against a browser that reads them one by one until the network is idle.
parsing: the mean time from a page's bytes to its document, one page after another.
"""

import argparse
import asyncio
import contextlib
import json
import logging
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import structlog
import trafilatura
from lxml import etree
from playwright.async_api import TimeoutError as NeverIdle
from playwright.async_api import async_playwright

from agent.document import Page
from agent.reading import Reader, ReadingOptions
from agent.reading.browser_setup import find_browser
from agent.reading.errors import ReadError
from agent.reading.html.tree import parse_html
from agent.reading.parser import Parser
from benchmarks import frozenweb, score

LATENCY = 0.2
BATCH = 10


@contextlib.contextmanager
def frozen_web(data: Path, latency: float = 0) -> Iterator[ReadingOptions]:
    """In a process of its own, so that serving does not share our interpreter."""
    command = [sys.executable, frozenweb.__file__, data / "web.jsonl.gz", "--port", "0", "--latency", str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            settings = dict(setting.split("=", 1) for setting in server.stdout.readline().split())
            yield ReadingOptions(proxy=settings["FOOTNOTE_PROXY"], host_rate=100, straggler_wait=120)
        finally:
            server.kill()


async def quality(options: ReadingOptions, urls: list[str], data: Path) -> dict:
    async with Reader(options) as reader:
        results = await asyncio.gather(*map(reader.read, urls))
    rows = [result.model_dump(mode="json") | {"url": url} for url, result in zip(urls, results, strict=True)]
    unread = Counter(result.kind for result in results if not isinstance(result, Page))
    return score.pages(data, rows) | {"unread": unread}


def baselines(rows: list[dict], data: Path) -> dict:
    def all_text(markup: str) -> str:
        root = parse_html(markup)
        etree.strip_elements(root, "head", "script", "style", "nav", "header", "footer", "aside", with_tail=False)
        return " ".join(root.itertext())

    return {
        name: score.pages(data, [{"url": row["url"], "text": read(row["html"])} for row in rows])["f1_by_kind"]
        for name, read in (("trafilatura", trafilatura.extract), ("all_text", all_text))
    }


async def speed(options: ReadingOptions, urls: list[str], rounds: int) -> dict:
    """Both sides are warmed first. Ours starts each round with no cache, connection or robots.txt."""
    async with Reader(options.model_copy(update={"browser": False})) as reader:
        sample = urls[: rounds * BATCH * 2]
        results = await asyncio.gather(*map(reader.read, sample))
    static = [result.url for result in results if isinstance(result, Page)]
    ours, theirs = [], []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_browser(options),
            proxy={"server": options.proxy.get_secret_value(), "bypass": "<-loopback>"},
            args=["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"],
        )
        tab = await browser.new_page()
        for start in range(0, min(rounds, len(static) // BATCH) * BATCH, BATCH):
            batch = static[start : start + BATCH]
            async with Reader(options) as reader:
                started = time.perf_counter()
                results = await reader.read_many(batch)
                our_seconds = time.perf_counter() - started
            if unread := [str(result) for result in results if not isinstance(result, Page)]:
                raise RuntimeError(f"the timed batch was not read in full: {unread}")
            started = time.perf_counter()
            try:
                for url in batch:
                    await tab.goto(url, wait_until="networkidle")
                    await tab.inner_text("body")
            except NeverIdle:
                # Counting the time limit against the browser would flatter us.
                print(f"Left out a round: {url} never went idle.", file=sys.stderr)
            else:
                ours.append(our_seconds)
                theirs.append(time.perf_counter() - started)
            await tab.goto("about:blank")
        await browser.close()
    return {
        "footnote_seconds": [round(seconds, 2) for seconds in ours],
        "browser_seconds": [round(seconds, 2) for seconds in theirs],
        "times_faster": round(median(slow / fast for slow, fast in zip(theirs, ours, strict=True)), 1),
    }


async def parsing(rows: list[dict]) -> dict:
    parser = Parser(ReadingOptions())
    seconds = []
    for row in [rows[0], *rows]:  # the first call starts the process
        started = time.perf_counter()
        with contextlib.suppress(ReadError):  # finding that a page is a wall takes time too
            await parser.parse(row["html"].encode(), row["url"], "text/html; charset=utf-8")
        seconds.append(time.perf_counter() - started)
    parser.close()
    return {"mean_ms": round(1000 * mean(seconds[1:]), 1), "median_ms": round(1000 * median(seconds[1:]), 1)}


def log_warnings_only() -> None:
    structlog.configure(
        wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parts = ["quality", "baselines", "speed", "parsing"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--pages", type=int, help="score only the first so many")
    parser.add_argument("--rounds", type=int, default=3, help="batches of ten pages to time")
    arguments = parser.parse_args()
    log_warnings_only()
    rows = frozenweb.load(arguments.data / "web.jsonl.gz")
    urls = [row["url"] for row in rows]
    figures = {}
    if "quality" in arguments.parts:
        with frozen_web(arguments.data) as options:
            figures["quality"] = asyncio.run(quality(options, urls[: arguments.pages], arguments.data))
    if "baselines" in arguments.parts:
        figures["baselines"] = baselines(rows[: arguments.pages], arguments.data)
    if "speed" in arguments.parts:
        with frozen_web(arguments.data, LATENCY) as options:
            figures["speed"] = asyncio.run(speed(options, urls, arguments.rounds))
    if "parsing" in arguments.parts:
        figures["parsing"] = asyncio.run(parsing(rows[: arguments.pages]))
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
