"""Audits briefs with planted faults, and watches them while their sources are edited. It prints JSON.

    python -m benchmarks.audits DATA_ROOT [--size 50] [--skip 0] [--tuning] [--only briefs|watches] [--verbose]

DATA_ROOT holds the sets citations, claims, news, manuals and prices. Without --tuning, the half that was set aside
is used. No model key is.
"""

import argparse
import asyncio
import json
import random
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from datetime import date
from pathlib import Path
from urllib.parse import unquote

from agent import Host, Limits, Report, Request, Researcher, ResearchOptions, audit_document
from agent.digests.audit_check import check_audit
from agent.digests.audit_memory import memory_of
from agent.digests.digest import WatchMemory
from agent.digests.subject import Subject
from agent.evidence.finder import EvidenceFinder
from agent.inference.calls import Inference
from benchmarks.audit_cases import Case, half_true_cases, sound_cases, with_faults
from benchmarks.audit_edits import COSMETIC, FACTUAL
from benchmarks.offline import Memory, RememberingWorker
from bot.scoring.saved_web import FrozenWeb

Counts = dict[str, Counter]
NO_LIMIT = Limits(seconds=36_000)


def brief_of(cases: list[Case], style: int) -> str:
    """In Markdown, with numbered references, footnotes or links."""
    lines, notes = [], []
    for number, case in enumerate(cases, 1):
        mark = (f" [{number}]", f"[^{number}]", f" ([source](<{case.url}>))")[style % 3]
        claim = "".join(f"\\{sign}" if sign in "*_#<>|`" else sign for sign in case.claim)
        lines.append(claim + mark)
        notes.append((f"[{number}] {case.url}", f"[^{number}]: {case.url}", "")[style % 3])
    return "\n\n".join(["# Brief", *lines, "## Sources", *notes])


async def audited(researcher: Researcher, cases: list[Case], style: int) -> Report:
    page = await researcher.reader.parse(brief_of(cases, style).encode(), "file:///brief.md", whole=True)
    return await audit_document(researcher, Request(question="brief", task="audit", documents=[page], limits=NO_LIMIT))


def findings_of(report: Report, cases: list[Case]) -> Iterator[tuple[Case, str, str]]:
    """A case that was split counts by its worst part, and one that was not found as a claim counts as passed."""
    order = ["contradicted", "not_on_page", "partly", "unreadable", "uncited", "holds"]
    assert report.document
    for case, block in zip(cases, report.document.blocks[1:], strict=False):
        own = [one for one in report.claims if one.span and block.start <= one.span[0] < block.end]
        worst = min(own, key=lambda one: order.index(str(one.finding)), default=None)
        yield case, str(worst.finding) if worst else "missed", worst.reason if worst else ""


async def measure_briefs(researcher: Researcher, sets: dict[str, list[Case]], half: list[Case], verbose: bool) -> dict:
    counts: Counts = defaultdict(Counter)
    briefs = [*sets.values(), *map(with_faults, sets.values()), half]
    for style, cases in enumerate(briefs):
        for case, finding, reason in findings_of(await audited(researcher, cases, style), cases):
            is_planted = case.fault not in ("", "half")
            for name in (
                ("faults", case.fault) if is_planted else ("half true",) if case.fault else ("sound", case.source)
            ):
                counts[name].update({"n": 1, finding: 1})
            if verbose and (finding == "holds") == bool(case.fault):
                print(case.source, case.fault or "sound", finding, reason, case.claim, case.url, file=sys.stderr)
    faults, sound = counts["faults"], counts["sound"]
    return {
        "faults_flagged": round(1 - (faults["holds"] + faults["missed"]) / faults["n"], 3),
        "sound_contradicted": round(sound["contradicted"] / sound["n"], 3),
        "sound_holds": round(sound["holds"] / sound["n"], 3),
        **counts,
    }


async def measure_watches(researcher: Researcher, web: FrozenWeb, sets: dict[str, list[Case]], verbose: bool) -> dict:
    """Every sound claim counts, also one that its audit could not confirm."""
    counts: Counts = defaultdict(Counter)
    for cases in sets.values():
        report = await audited(researcher, cases, 0)
        memory = WatchMemory(audit=memory_of(report))
        for part, edits in (("factual", FACTUAL), ("cosmetic", COSMETIC)):
            edited = {}
            for number, case in enumerate(cases):
                tries = (
                    (edit, edit(case, random.Random(case.url))) for edit in [*edits, *edits][number % len(edits) :]
                )
                if made := next(((edit.__name__, page) for edit, page in tries if page), None):
                    edited[case.url], web.by_url[unquote(case.url).rstrip("/")] = made
            request = Request(question="", limits=NO_LIMIT)
            digest = await check_audit(researcher, Subject(audit=True), memory, request, Host(), date.today())
            alerts = {story.url: story for story in digest.stories}
            for case in (case for case in cases if case.url in edited):
                for name in (part, f"{part}: {edited[case.url]}", f"{part}, {case.source}"):
                    counts[name].update({"n": 1, "alerts": int(case.url in alerts)})
                if verbose and (case.url in alerts) == (part == "cosmetic"):
                    print(part, edited[case.url], case.claim, case.url, alerts.get(case.url), file=sys.stderr)
            web.by_url |= {unquote(case.url).rstrip("/"): case.page for case in cases}
    shares = {f"{part}_alerted": counts[part]["alerts"] / counts[part]["n"] for part in ("factual", "cosmetic")}
    return {name: round(share, 3) for name, share in shares.items()} | dict(sorted(counts.items()))


@asynccontextmanager
async def researcher_on(web: FrozenWeb, memory: Path | None) -> AsyncIterator[Researcher]:
    threading.Thread(target=web.serve_forever, daemon=True).start()
    researcher = Researcher(options := ResearchOptions(**web.settings))
    if memory:
        researcher.finder = EvidenceFinder(options, Inference(options, RememberingWorker(options, Memory(memory))))
    async with researcher:
        yield researcher
    web.shutdown()


async def main(args: argparse.Namespace) -> None:
    found = sound_cases(args.data, args.size, held_out=not args.tuning, skip=args.skip)
    sets = {name: cases for name, cases in found.items() if len(cases) > 1}
    half = half_true_cases(args.data, args.size, held_out=not args.tuning)
    figures, started = {}, time.monotonic()
    with FrozenWeb([case.page for cases in [*sets.values(), half] for case in cases], scripts=False) as web:
        async with researcher_on(web, args.memory) as researcher:
            if args.only != "watches":
                figures["briefs"] = await measure_briefs(researcher, sets, half, args.verbose)
                figures["briefs"]["seconds"] = round(time.monotonic() - started)
            if args.only != "briefs":
                figures["watches"] = await measure_watches(researcher, web, sets, args.verbose)
    print(json.dumps(figures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=50, help="sound claims from each set")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of each set, for new claims")
    parser.add_argument("--tuning", action="store_true", help="use the half that the thresholds were chosen on")
    parser.add_argument("--only", choices=["briefs", "watches"])
    parser.add_argument("--memory", type=Path, help="keep the local models' outputs in this file")
    parser.add_argument("--verbose", action="store_true", help="print the cases that went wrong")
    asyncio.run(main(parser.parse_args()))
