"""Answers for `benchmarks.speed` through the public API alone, so that any version can: a line in, its seconds out."""

import asyncio
import json
import sys
import time

from agent import Request, Researcher, ResearchOptions


async def main(web: str) -> None:
    options = ResearchOptions(search=["searxng"], searxng_url=web, proxy=web, host_rate=100)
    async with Researcher(options) as researcher:
        while line := await asyncio.to_thread(sys.stdin.readline):
            began = time.monotonic()
            report = await researcher.research(Request(**json.loads(line)))
            if report.status == "failed":
                sys.exit(report.answer)
            print(f"seconds {time.monotonic() - began}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
