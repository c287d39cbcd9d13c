"""Prints the snapshots that an earlier version stores of saved pages, as JSON, for benchmarks.page_watches.

PYTHONPATH=CHECKOUT python benchmarks/page_watches_stored.py DATA... > stored.json

DATA is a folder with web.jsonl.gz, or a file of any format. CHECKOUT is a version whose snapshots are lines.
"""

import asyncio
import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from agent.digests.changes import snapshot_of

from agent.reading import Reader, ReadingOptions


def documents(path: Path) -> Iterator[tuple[str, bytes, bool]]:
    if path.is_file():
        yield f"http://files.example/{path.name}", path.read_bytes(), False
        return
    with gzip.open(path / "web.jsonl.gz", "rt") as rows:
        yield from ((row["url"], row["html"].encode(), True) for row in map(json.loads, rows))


async def main() -> None:
    stored = {}
    async with Reader(ReadingOptions()) as reader:
        for url, data, is_html in (one for path in sys.argv[1:] for one in documents(Path(path))):
            try:
                page = (await reader._parser.parse(data, url, "text/html; charset=utf-8" * is_html)).page
            except Exception as error:  # noqa: BLE001  each version has its own
                print(f"Not read: {url}: {error}", file=sys.stderr)
                continue
            if page:
                stored[url] = snapshot_of(page, page).model_dump()
    print(json.dumps(stored, ensure_ascii=False, indent=0))


if __name__ == "__main__":
    asyncio.run(main())
