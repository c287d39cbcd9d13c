"""The team's library: how fast its index is, and what it does to answers. No model key is used.

python -m benchmarks.library speed data/news [--files 5000]
python -m benchmarks.library answers data/news data/manuals [--size 40] [--held-out] [--reports out.jsonl]
"""

import argparse
import asyncio
import json
import re
import statistics
import threading
import time
from collections.abc import Awaitable
from contextlib import closing
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from agent import Report, Researcher, ResearchOptions
from agent.reading import Reader
from agent.sources.library import Library
from benchmarks.offline import is_held_out, request_for
from bot.scoring.grading import is_right
from bot.scoring.rows import Row, load
from bot.scoring.saved_web import FrozenWeb

SAMPLES = 9


def write_files(folder: Path, pages: list[Row], count: int = 0) -> dict[str, str]:
    """Gives each page's address by its file's. With a count they are numbered, and repeat if there are too few."""
    addresses = {}
    for number, page in zip(range(count or len(pages)), cycle(pages)):
        name = f"{number // 100}/{number}" if count else page["url"].split("/", 3)[-1].removesuffix(".html")
        (path := folder / f"{name}.md").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page["text"] if page["text"].startswith("# ") else f"# {page['title']}\n\n{page['text']}")
        addresses[path.resolve().as_uri()] = page["url"]
    return addresses


async def timed(work: Awaitable[object]) -> tuple[float, float]:
    """Its seconds, and the longest that the event loop was held up meanwhile."""
    started, longest, task = time.monotonic(), 0.0, asyncio.ensure_future(work)
    while not task.done():
        before = time.monotonic()
        await asyncio.wait([task], timeout=0.01)
        longest = max(longest, time.monotonic() - before - 0.01)
    task.result()
    return time.monotonic() - started, longest


async def speed(data: Path, files: int, scratch: Path) -> dict[str, float]:
    folder, figures = scratch / "files", {}
    write_files(folder, load(data / "web.jsonl.gz"), files)
    figures["files, MB"] = sum(path.stat().st_size for path in folder.rglob("*.md")) / 1e6
    for name, shared in (("terminal", False), ("bot", True)):
        async with Reader(ResearchOptions(), scratch / name) as reader:
            with closing(Library(folder, reader, shared)) as library:
                figures[f"first index, {name}"], figures[f"longest stall, {name}"] = await timed(library.refresh())
                assert library.status.files == files and not library.status.unread
    figures["index, MB"] = sum(path.stat().st_size for path in (scratch / "bot").rglob("*.sqlite")) / 1e6
    times: dict[str, list[float]] = {"reopen": [], "unchanged": [], "one changed file": [], "query": []}
    async with Reader(ResearchOptions(), scratch / "bot") as reader:
        for number, row in enumerate(load(data / "questions.jsonl")[:SAMPLES]):
            with closing(Library(folder, reader, shared=True)) as library:
                times["reopen"].append((await timed(library.refresh()))[0])
                times["unchanged"].append((await timed(library.refresh()))[0])
                (folder / "0" / f"{number}.md").write_text(f"The code word is zorblat{number}.")
                times["one changed file"].append((await timed(library.refresh()))[0])
                assert f"zorblat{number}" in (await library.pages_about(f"zorblat{number}"))[0].text
                times["query"].append((await timed(library.pages_about(row["question"])))[0])
    return figures | {name: statistics.median(values) for name, values in times.items()}


async def ask(rows: list[Row], pages: list[Row], library: Path | None, cache: Path) -> list[Report]:
    web = FrozenWeb(pages, latency=0)
    threading.Thread(target=web.serve_forever, daemon=True).start()
    try:
        async with Researcher(ResearchOptions(**web.settings), cache, library=library) as researcher:
            return [await researcher.research(request_for(row)) for row in rows]
    finally:
        web.shutdown()


def with_other_figure(report: Report) -> tuple[str, str] | None:
    """The answer's first quote with the figure changed, as a team's stale note might have it, and that figure."""
    row, figure = report.evidence[0], re.search(r"\d+", report.short_answer or "")
    if not figure or (short := str(report.short_answer)) not in row.quote:
        return None
    other = short.replace(figure[0], str(int(figure[0]) + 3), 1)
    return f"# Notes: {row.title}\n\n{row.quote.replace(short, other)}", other


async def answers(news: Path, manuals: Path, size: int, held_out: bool, reports: Path | None, scratch: Path) -> Row:
    webs = {data: load(data / "web.jsonl.gz") for data in (news, manuals)}
    asked = {
        data: [{"match": "short"} | row for row in load(data / "questions.jsonl") if is_held_out(row["id"]) == held_out]
        for data in webs
    }
    asked[news] = asked[news][:: max(1, len(asked[news]) // size)][:size]
    addresses, figures, right = write_files(scratch / "manuals", webs[manuals]), {}, []

    async def measure(name: str, rows: list[Row], web: list[Row], library: Path | None) -> list[Report]:
        given = await ask(rows, web, library, scratch / "cache")
        for row, report in zip(rows, given, strict=True):
            for evidence in report.evidence:
                evidence.url = addresses.get(evidence.url, evidence.url)
            if reports:
                with reports.open("a") as file:
                    print(json.dumps({"run": name, "gold": row["gold"], **report.model_dump(mode="json")}), file=file)
        graded = [is_right(row, report.model_dump()) for row, report in zip(rows, given, strict=True)]
        if not library:
            right.extend((row, report) for row, report, good in zip(rows, given, graded, strict=True) if good)
        figures[name] = {
            "questions": len(rows),
            "right": sum(graded),
            "disputed": sum(report.status == "disputed" for report in given),
            "private": sum(report.private for report in given),
            "median seconds": statistics.median(report.usage.seconds for report in given),
        }
        return given

    await measure("news", asked[news], webs[news], None)
    await measure("news, with the manuals as the library", asked[news], webs[news], scratch / "manuals")
    await measure("manuals on the web", asked[manuals], webs[manuals], None)
    await measure("manuals as the library, beside the news", asked[manuals], webs[news], scratch / "manuals")
    await measure("manuals as both", asked[manuals], webs[manuals], scratch / "manuals")

    planted = [(row, *stale) for row, report in right if (stale := with_other_figure(report))]
    write_files(scratch / "stale", [{"url": "", "text": text} for _, text, _ in planted], len(planted))
    given = await measure("stale notes", [row for row, *_ in planted], webs[news] + webs[manuals], scratch / "stale")
    figures["stale notes"]["both given"] = sum(
        report.status == "disputed" and other in report.answer and "team library" in report.answer
        for (*_, other), report in zip(planted, given, strict=True)
    )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["speed", "answers"])
    parser.add_argument("news", type=Path)
    parser.add_argument("manuals", type=Path, nargs="?")
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--size", type=int, default=40, help="how many of the news questions")
    parser.add_argument("--held-out", action="store_true", help="the half that no threshold was chosen on")
    parser.add_argument("--reports", type=Path, help="a file to add every report to")
    given = parser.parse_args()
    if given.part == "answers" and not given.manuals:
        parser.error("`answers` needs the manuals too")
    with TemporaryDirectory() as scratch:
        if given.part == "speed":
            work = speed(given.news, given.files, Path(scratch))
        else:
            work = answers(given.news, given.manuals, given.size, given.held_out, given.reports, Path(scratch))
        for name, value in asyncio.run(work).items():
            print(f"{name}: {value:.3f}" if isinstance(value, float) else f"{name}: {value}")


if __name__ == "__main__":
    main()
