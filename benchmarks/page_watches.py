"""Measures page watches on saved pages with edits, and prints JSON.

    python -m benchmarks.page_watches DATA [--stored FILE] [--every N] [--skip N] [--verbose]

planted:  how often an edit to the main text is told, and how often something else is told with it.
cosmetic: how often an edit that changes nothing of substance gives an alert.
upgrade:  the same from an earlier version's snapshots, which benchmarks/page_watches_stored.py makes.
"""

import argparse
import gzip
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from agent.digests.pages.describing import describe
from agent.digests.pages.look import look_at
from agent.digests.pages.snapshot import Snapshot, snapshot_of
from agent.document import Page
from agent.reading.formats.dispatch import read_bytes
from agent.reading.html.rules import SiteRules
from agent.reading.options import ReadingOptions
from benchmarks.page_edits import Editor

OPTIONS = ReadingOptions()
RULES = SiteRules.load(OPTIONS.site_rules)


def read(markup: str, url: str) -> Page | None:
    parsed = read_bytes(markup.encode(), url, "text/html; charset=utf-8", "http", "", RULES, OPTIONS)
    page = getattr(parsed, "page", None)
    return page if page and page.text else None


class Tally:
    def __init__(self, verbose: bool) -> None:
        self.counts: dict[str, dict[str, Counter]] = defaultdict(lambda: defaultdict(Counter))
        self._verbose = verbose

    def add(self, part: str, edit: str, before: Snapshot, page: Page, sign: str = "") -> None:
        changes = look_at(page, before).changes
        others = [one for one in changes if not sign or sign not in one.old + one.new + one.content]
        is_told = len(others) < len(changes)
        outcome = {"told": is_told, "with_false": bool(others)} if sign else {"false": bool(others)}
        for name in (edit, "all"):
            self.counts[part][name].update({"pages": 1, **{key: int(value) for key, value in outcome.items()}})
        if self._verbose and (others or (sign and not is_told)):
            print(part, edit, page.url, outcome, [describe(one, page.title, 80) for one in others[:3]], file=sys.stderr)


def measure(row: dict, stored: Snapshot | None, tally: Tally) -> None:
    url = row["url"]
    if not (page := read(row["html"], url)):
        return
    if stored:
        tally.add("upgrade, unchanged", page.kind, stored, page)
    editor = Editor(row["html"], page)
    unedited = read(editor.unedited, url)
    for part, edits in (("planted", editor.planted()), ("cosmetic", editor.cosmetic())):
        for name, edit in edits.items():
            if not (edited := edit()):
                continue
            before, after = read(edited.before, url) if edited.before else unedited, read(edited.after, url)
            if before and after:
                tally.add(part, name, snapshot_of(before, []), after, edited.sign)
            if stored and after and edited.sign and any(edited.was in line for line in stored.lines):
                tally.add("upgrade, planted", name, stored, after, edited.sign)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder with web.jsonl.gz")
    parser.add_argument("--stored", type=Path, help="an earlier version's snapshots of these pages")
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    parser.add_argument("--skip", type=int, default=0, help="begin after so many pages")
    parser.add_argument("--verbose", action="store_true", help="list what went wrong")
    arguments = parser.parse_args()
    stored = json.loads(arguments.stored.read_text()) if arguments.stored else {}
    with gzip.open(arguments.data / "web.jsonl.gz", "rt") as lines:
        rows = list(map(json.loads, lines))[arguments.skip :: arguments.every]
    tally = Tally(arguments.verbose)
    for row in rows:
        measure(row, Snapshot(**stored[row["url"]]) if row["url"] in stored else None, tally)
    print(json.dumps(tally.counts, indent=1))


if __name__ == "__main__":
    main()
