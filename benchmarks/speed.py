"""This checkout's speed beside an earlier commit's, taking turns; prints JSON. docs/benchmarks.md gives the method.

python -m benchmarks.speed data/news [--chinese data/zh] [--against 2b3ffb4] [--parts cold news folder memory]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import frozenweb

ROOT = Path(__file__).parents[1]
KETTLE = "How much does the Moonkettle Classic cost?"
WARM_UPS = 3
REPEATS = 5
USE_EVERY_MODEL = """
import asyncio, sys
from agent import Request, Researcher, ResearchOptions
from benchmarks.frozenweb import load

async def main(web, *files):
    options = ResearchOptions(search=["searxng"], searxng_url=web, proxy=web, host_rate=100)
    async with Researcher(options) as researcher:
        for row in (row for file in files for row in load(file)[:int(sys.argv[1])]):
            report = await researcher.research(Request(question=row["question"], as_of=row.get("as_of")))
            quotes = [row.quote for row in report.evidence] or [report.question]
            await researcher.finder.embed(quotes)
            await researcher.finder.check(quotes[0], " ".join(quotes))
        print(sum(model in researcher.finder.models for model in options.local_models()))

asyncio.run(main(*sys.argv[2:]))
"""


@contextmanager
def started(command: list[Any], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def saved_web(pages: Path, latency: float) -> Iterator[str]:
    """In a process of its own, where it does not hold the lock of the interpreter that is being timed."""
    with started([sys.executable, frozenweb.__file__, pages, "--port", "0", "--latency", str(latency)]) as server:
        yield re.search(r"http://\S+", server.stdout.readline())[0]


def environment(tree: Path, data_dir: Path) -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ANTHROPIC_", "OPENAI_", "SLACK_", "FOOTNOTE_"))}
    return kept | {"PYTHONPATH": str(tree), "FOOTNOTE_DATA_DIR": str(data_dir), "FOOTNOTE_ENV_FILE": os.devnull}


def time_command(env: dict[str, str], folder: Path, question: str, expected: str) -> float:
    began = time.monotonic()
    command = [sys.executable, "-P", "-m", "bot", "ask", "--docs", folder, question]
    printed = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    if expected not in printed:
        sys.exit(f"The answer lacks {expected}:\n{printed}")
    return time.monotonic() - began


def compared(turns: list[dict[str, float]]) -> dict[str, float]:
    seconds = {side: median(turn[side] for turn in turns) for side in turns[0]}
    first, second = seconds.values()
    return {side: round(value, 2) for side, value in seconds.items()} | {"ratio": round(first / second, 2)}


def cold(trees: dict[str, Path], scratch: Path) -> dict[str, float]:
    """Each command starts with an empty data folder, so it has no index of the documents."""

    def ask(tree: Path) -> float:
        env = environment(tree, Path(tempfile.mkdtemp(dir=scratch)))
        return time_command(env, ROOT / "examples/docs", KETTLE, "249")

    turns = [{side: ask(tree) for side, tree in trees.items()} for _ in range(1 + REPEATS)]
    return compared(turns[1:])


def news(trees: dict[str, Path], scratch: Path, data: Path, size: int, latency: float) -> dict[str, float]:
    rows = frozenweb.load(data / "questions.jsonl")
    with ExitStack() as stack:
        command = [sys.executable, "-P", Path(__file__).with_name("speed_worker.py")]
        command.append(stack.enter_context(saved_web(data / "web.jsonl.gz", latency)))
        workers = {
            side: stack.enter_context(started(command, env=environment(tree, scratch))) for side, tree in trees.items()
        }

        def ask(worker: subprocess.Popen[str], row: dict[str, Any]) -> float:
            time.sleep(0.3)  # for the other side to close its tabs
            print(json.dumps({"question": row["question"], "as_of": row.get("as_of")}), file=worker.stdin, flush=True)
            return float(next(line for line in worker.stdout if line.startswith("seconds ")).split()[1])

        spread = rows[:: max(1, len(rows) // (size + WARM_UPS))][: size + WARM_UPS]
        turns = [{side: ask(worker, row) for side, worker in workers.items()} for row in spread]
    return compared(turns[WARM_UPS:])


def folder(scratch: Path, data: Path) -> dict[str, float]:
    """Each folder holds the example documents, and saved pages for the rest."""
    folders = {f"{size} files": scratch / f"{size}-files" for size in (5000, 50)}
    for name, path in folders.items():
        path.mkdir()
        examples = [(file.name, file.read_bytes()) for file in (ROOT / "examples/docs").iterdir()]
        pages = zip(range(int(name.split()[0]) - len(examples)), cycle(frozenweb.load(data / "web.jsonl.gz")))
        for file, content in examples + [(f"{n}.md", f"# {p['title']}\n\n{p['text']}".encode()) for n, p in pages]:
            (path / file).write_bytes(content)
    env = environment(ROOT, scratch / "folder-data")
    turns = [
        {name: time_command(env, path, KETTLE, "249") for name, path in folders.items()} for _ in range(1 + REPEATS)
    ]
    return compared(turns[1:]) | {"first time, 5000 files": round(turns[0]["5000 files"], 1)}


def memory(scratch: Path, sets: list[Path], size: int) -> dict[str, int]:
    """The most that the answering process holds. Each answer is also embedded and checked, as a digest's would be."""
    pages = scratch / "web.jsonl"
    pages.write_text("".join(json.dumps(row) + "\n" for data in sets for row in frozenweb.load(data / "web.jsonl.gz")))
    with saved_web(pages, 0) as web:
        command = [sys.executable, "-P", "-c", USE_EVERY_MODEL, str(size), web, *(d / "questions.jsonl" for d in sets)]
        with subprocess.Popen(command, env=environment(ROOT, scratch), stdout=subprocess.PIPE) as process:
            models, used = int(process.stdout.read()), os.wait4(process.pid, 0)[2]
    return {"models": models, "megabytes": used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) // 10**6}


def main() -> None:
    parts = ["cold", "news", "folder", "memory"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the news set")
    parser.add_argument("--chinese", type=Path, help="the zh set, for the memory of all models")
    parser.add_argument("--against", default="2b3ffb4", help="a commit; its dependencies must be installed")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--questions", type=int, default=40)
    parser.add_argument("--latency", type=float, default=0.2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        trees = {given.against: scratch / "earlier", "this checkout": ROOT}
        trees[given.against].mkdir()
        archive = subprocess.check_output(["git", "archive", given.against], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", trees[given.against]], input=archive, check=True)
        sets = {"English": [given.data]} | ({"all": [given.data, given.chinese]} if given.chinese else {})
        measures = {
            "cold": lambda: cold(trees, scratch),
            "news": lambda: news(trees, scratch, given.data, given.questions, given.latency),
            "folder": lambda: folder(scratch, given.data),
            "memory": lambda: {name: memory(scratch, data, given.questions) for name, data in sets.items()},
        }
        for part in given.parts:
            print(json.dumps({part: measures[part]()}), flush=True)


if __name__ == "__main__":
    main()
