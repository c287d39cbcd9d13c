"""Ask a data set's questions through the Python API, on its saved web; prints one report a line.

    python -m benchmarks.ask_set data/news [--size 60] [--jobs 2] [--latency 0.2] > out.jsonl

A question's "history" becomes earlier reports of its thread. Gold labels never reach the product.
"""

import argparse
import asyncio
import threading
from pathlib import Path

from agent import Researcher, ResearchOptions
from benchmarks.offline import request_for
from bot.scoring.rows import load
from bot.scoring.saved_web import FrozenWeb


async def ask_all(folder, size, jobs, latency, threads):
    web = FrozenWeb(load(folder / "web.jsonl.gz"), latency=latency)
    threading.Thread(target=web.serve_forever, daemon=True).start()
    options = ResearchOptions(**web.settings, inference_threads=threads)
    turns = asyncio.Semaphore(jobs)
    async with Researcher(options) as researcher:

        async def ask(row):
            async with turns:
                report = await researcher.research(request_for(row))
            print(report.model_dump_json(), flush=True)

        await asyncio.gather(*map(ask, load(folder / "questions.jsonl")[:size]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--latency", type=float, default=0.0)
    parser.add_argument("--threads", type=int, default=0)
    asyncio.run(ask_all(**vars(parser.parse_args())))
