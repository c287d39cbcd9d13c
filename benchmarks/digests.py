"""Replays weeks of a saved web through real watches, with no model key, and scores the digests.

    python -m benchmarks.digests DATA/news [--split held_out] [--topics 13] [--days 60] [--items FILE]

The labels in digests_labels.jsonl are model-labelled from titles and opening lines, and name pages by a hash of their
address. `stories` are the events that a topic's digests should report, each with the pages that tell it; `marginal`
ones are on topic but not required; `roundups` only list what others report.
"""

import argparse
import asyncio
import hashlib
import json
import logging
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import structlog

from agent import Researcher
from agent.digests.subject import Subject
from agent.host import Host
from agent.request import Request
from benchmarks import frozenweb
from bot.scoring.saved_web import terms
from bot.settings import Settings
from bot.watches import checking
from bot.watches.manager import WatchManager
from bot.watches.schedule import PartialSchedule, Schedule
from bot.watches.watch import WatchSpec
from storage import Database

LABELS = Path(__file__).with_name("digests_labels.jsonl")
COPY_KINDS = ("verbatim", "edited", "abridged", "moved")


def key_of(url):
    return hashlib.sha256(url.encode()).hexdigest()[:10]


def copy_of(page, kind, day, number):
    """As other sites republish a story: under a later date, and mostly under a title of their own."""
    chance = random.Random(page["url"])
    paragraphs = [line for line in page["text"].split("\n") if line.strip()]
    url, title = f"http://daily-{number % 7}.example/news/{number}", f"Report: {page['title'].split('|')[0]}"
    if kind == "edited":
        thinned = [" ".join(word for word in line.split() if chance.random() > 0.08) for line in paragraphs]
        paragraphs = ["Our newsroom has the story, with reporting from the wires.", *thinned]
    elif kind == "abridged":
        paragraphs = paragraphs[: max(4, len(paragraphs) // 4)]
    elif kind == "moved":
        url, title = f"{page['url'].rstrip('/')}/latest-{number}", page["title"]
    return {"url": url, "title": title, "text": "\n".join(paragraphs), "authors": [], "published": str(day)}


class Web:
    """The saved web, with a day that moves and room for copies."""

    def __init__(self, data):
        self.server = frozenweb.FrozenWeb(frozenweb.load(data / "web.jsonl.gz"))
        self.pages = {page["url"]: page for page in self.server.pages}
        self.original = {}
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def add_copy(self, url, today):
        if url in self.original or url in self.original.values():
            return
        number, server = len(self.original), self.server
        copy = copy_of(self.pages[url], COPY_KINDS[number % 4], today + timedelta(days=1 + number % 5), number)
        self.original[copy["url"]] = url
        self.pages[copy["url"]] = server.by_url[copy["url"]] = copy
        words = [" ".join(terms(copy[part])) for part in ("title", "text")]
        with server.lock:
            server.index.execute("insert into page(rowid, title, body) values (?, ?, ?)", (len(server.pages), *words))
            server.pages.append(copy)


@dataclass
class Score:
    labels: dict
    counts: Counter = field(default_factory=Counter)
    pages: set = field(default_factory=set)
    stories: set = field(default_factory=set)

    def judge(self, url):
        groups = self.labels["stories"] + self.labels["marginal"]
        story = next((number for number, group in enumerate(groups) if key_of(url) in group), None)
        if url in self.pages:
            verdict = "repeated"
        elif story in self.stories or key_of(url) in self.labels["roundups"]:
            verdict = "retold"
        else:
            verdict = "off_topic" if story is None else "new"
        self.pages.add(url)
        self.stories |= {story} - {None}
        self.counts.update(["items", verdict])
        return verdict

    def missed(self, published, today):
        stories = enumerate(self.labels["stories"])
        due = [(number, group) for number, group in stories if min(published[key] for key in group) <= str(today)]
        self.counts["stories"] = len(due)
        return [group for number, group in due if number not in self.stories]


async def replay(web, topics, days, folder):
    url, now = web.server.url, datetime.now(UTC)
    settings = Settings(search=["searxng"], searxng_url=url, proxy=url, host_rate=100, data_dir=folder)
    first, last = (date.fromisoformat(topics[0][name]) for name in ("first_day", "last_day"))
    dates = [first + timedelta(days=n) for n in range(min(days, (last - first).days + 1))]
    scores, items, totals = [Score(labels) for labels in topics], [], Counter()
    async with Database(None, folder) as database, Researcher(settings, settings.cache_dir) as researcher:
        manager = WatchManager(database, settings, lambda: now)
        researcher.sources.clock = manager.clock
        for number, labels in enumerate(topics):
            await manager.create(
                f"C{number}",
                "",
                WatchSpec(subject=Subject(topic=labels["topic"]), schedule=Schedule()),
                PartialSchedule(),
            )
        for today in dates:
            now, web.server.today = datetime(today.year, today.month, today.day, 9, tzinfo=UTC), str(today)
            for number, score in enumerate(scores):
                watch = await manager.numbered(f"C{number}", 1)
                digest = await checking.check(
                    researcher, manager, watch, Request(question=""), Host(clock=manager.clock), today
                )
                await manager.record(watch, digest)
                totals.update(checks=1, failed_checks=bool(digest.failure), searches=digest.usage.searches)
                for story in digest.stories:
                    verdict = score.judge(web.original.get(story.url, story.url))
                    items.append({"topic": watch.title, "day": str(today), "verdict": verdict, "url": story.url})
                    items[-1] |= {"update": bool(story.updates), "title": story.title, "line": story.line}
                    for row in story.evidence:
                        page = web.pages[row.url]
                        verbatim = "".join(row.quote.split()) in "".join(f"{page['title']}{page['text']}".split())
                        totals.update(quotes=1, verbatim=verbatim)
                    web.add_copy(story.url, today)
            print(today, len(items), "items", file=sys.stderr)
    by_key = {key_of(address): page for address, page in web.pages.items()}
    for score in scores:
        missed = score.missed({key: page["published"] for key, page in by_key.items()}, dates[-1])
        totals.update(score.counts, missed=len(missed))
        items += [
            {"topic": score.labels["topic"], "verdict": "missed", "url": by_key[group[0]]["url"]} for group in missed
        ]
    return totals, items, len(dates)


def main():
    labels = [json.loads(line) for line in LABELS.read_text().splitlines()]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with web.jsonl.gz")
    parser.add_argument("--split", choices=sorted({row["split"] for row in labels}), default="held_out")
    parser.add_argument("--topics", type=int, default=13)
    parser.add_argument("--days", type=int, default=150)
    parser.add_argument("--items", type=Path, help="write each item and each missed story here, as JSON Lines")
    options = parser.parse_args()
    structlog.configure(
        wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    topics = [row for row in labels if row["split"] == options.split][: options.topics]
    web, started = Web(options.data), time.monotonic()
    known = set(map(key_of, web.pages))
    if any(key not in known for row in topics for group in row["stories"] for key in group):
        parser.error("the labels are for other pages than those in this folder")
    with tempfile.TemporaryDirectory() as folder:
        totals, items, days = asyncio.run(replay(web, topics, options.days, Path(folder)))
    if options.items:
        options.items.write_text("".join(json.dumps(item) + "\n" for item in items))

    def share(part, whole):
        return round(part / totals[whole], 3) if totals[whole] else None

    figures = {
        "split": options.split,
        "topics": len(topics),
        "days": days,
        **{name: totals[name] for name in ("checks", "failed_checks", "items", "stories")},
        "copies_added": len(web.original),
        "repeated_urls_or_copies": totals["repeated"],
        "retold": share(totals["retold"], "items"),
        "on_topic": share(totals["items"] - totals["off_topic"], "items"),
        "new_stories_reported": share(totals["stories"] - totals["missed"], "stories"),
        "quotes_verbatim": share(totals["verbatim"], "quotes"),
        "searches_a_check": share(totals["searches"], "checks"),
        "seconds_a_check": share(time.monotonic() - started, "checks"),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
