"""Checks the sources' parsers against recorded replies and real feeds; prints JSON, and fails on any difference.

    python -m benchmarks.recorded_replies DATA

DATA holds `recorded/{arxiv,brave,github,pubmed,tavily}` and `feeds`. What each file should give is read from its raw
text by a separate, crude method.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import yaml

from agent.reading import Reader, ReadingOptions
from agent.sources import Hit, Query, SourceOptions
from agent.sources.feed_entries import read_entries
from agent.sources.primary.arxiv import Arxiv
from agent.sources.primary.github import GitHub
from agent.sources.primary.pubmed import PubMed, parse_ids
from agent.sources.source import SourceContext
from agent.sources.web import brave, tavily

CONTEXT = SourceContext(SourceOptions(), Reader(ReadingOptions()), partial(datetime.now, UTC))
MARKUP = re.compile(r"</(?:p|a|div|span|strong|i)>|&(?:amp|quot|#\d+);")

Case = tuple[Path, list[Hit], list[str]]
"""A file, its hits, and for each hit a string that it must hold."""


def recorded(folder: Path) -> Iterator[Case]:
    for path in folder.glob("arxiv/*.json"):
        body = json.loads(path.read_text())["body"]
        yield (
            path,
            Arxiv(CONTEXT).parse(ElementTree.fromstring(body)),
            re.findall(r"<id>http://(arxiv.org/abs/.*?)<", body),
        )
    for path in folder.glob("brave/*.json"):
        reply = json.loads(path.read_text())
        yield path, brave.parse(reply), [result["url"] for result in reply["web"]["results"]]
    for path in folder.glob("tavily/*.yaml"):
        reply = yaml.safe_load(path.read_text())["interactions"][0]["response"]["parsed_body"]
        yield path, tavily.parse(reply), [result["url"] for result in reply["results"]]
    for path in folder.glob("pubmed/pubmed*.xml"):
        pmids = re.findall(r"<MedlineCitation[^>]*>\s*<PMID[^>]*>(\d+)", path.read_text())
        yield path, PubMed(CONTEXT).parse(path.read_bytes()), pmids
    for path in folder.glob("pubmed/esearch*.xml"):
        hits = [Hit(url=pmid, title=pmid) for pmid in parse_ids(path.read_bytes())]
        yield path, hits, re.findall(r"<Id>(\d+)", path.read_text())
    for path in folder.glob("github/*.*.txt"):
        yield from github(path)


def github(path: Path) -> Iterator[Case]:
    source = GitHub(CONTEXT)
    for reply in (json.loads(line) for line in path.read_text().splitlines() if line.startswith('{"')):
        items = reply.get("items", [reply])
        if "tag_name" in reply:
            yield path, source.release_hits("o/r", items, Query(text="", today=date.today())), [reply["tag_name"]]
        elif "Issues" in path.name:
            yield path, [source.issue_hit(item) for item in items], [item["user"]["login"] for item in items]
        elif "login" not in reply:
            stars = [f"has {item['stargazers_count']:,} star" for item in items]
            yield path, [source.repository_hit(item) for item in items], stars


def feeds(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("*.xml")):
        hits = read_entries(path.read_bytes(), "https://site.example/feed") or []
        entries = re.findall(rb"<(item|entry)[\s>](.*?)</\1>", path.read_bytes(), re.DOTALL)
        worded = [entry for _, entry in entries if re.search(rb"<(?:title|description|summary|content)\b", entry)]
        yield path, hits, ["http"] * len(worded)


def difference(hits: list[Hit], expected: list[str]) -> str | None:
    if len(hits) != len(expected):
        return f"{len(hits)} hits for {len(expected)} records"
    for hit, part in zip(hits, expected, strict=True):
        if part not in hit.model_dump_json() or not (hit.title or hit.snippet):
            return f"{hit.url} lacks {part!r} or any text"
        if MARKUP.search(hit.title) or "\ufffd" in hit.title + hit.snippet:
            return f"{hit.url} has markup or undecoded text"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    cases = [*recorded(data / "recorded"), *feeds(data / "feeds")]
    if not cases:
        parser.error(f"{data} holds no recorded replies or feeds")
    differences = {path.name: found for path, hits, expected in cases if (found := difference(hits, expected))}
    result = {
        "files": Counter(path.parent.name for path in {case[0] for case in cases}),
        "records": Counter(path.parent.name for path, hits, _ in cases for _ in hits),
        "differences": differences,
    }
    print(json.dumps(result, indent=2))
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()
