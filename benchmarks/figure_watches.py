"""Measures how a watched figure is found and followed on saved pages with edits, with no model, and prints JSON.

    python -m benchmarks.figure_watches DATA [--every N] [--skip N] [--verbose]

If DATA has questions with gold prices, "the price" of each page is watched. Otherwise three figures of each page are.
changed: the figure gets another value, which must be followed.   sale: the old value stays beside it, struck out.
removed: it is taken off the page, and must be reported as lost.  Any other figure in its place is "wrong".
"""

import argparse
import gzip
import json
import random
import re
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from agent.digests.figures.choosing import Sought, choose_on
from agent.digests.figures.condition import Condition
from agent.digests.figures.following import follow, keys_of, product_of
from agent.digests.figures.memory import Reading, Track
from agent.digests.figures.sightings import Sighting, sightings_on
from benchmarks.page_watches import read

NOW = datetime(2026, 1, 1, tzinfo=UTC)
PRICE = Sought("the price", Condition(test="falls"), NOW.date())
FIGURES_OF_A_PAGE = 3


def digits_of(one: Sighting) -> str:
    return max(re.findall(r"\d(?:[\d.,]*\d)?", one.measure.text), key=len, default="")


def edits(markup: str, one: Sighting) -> dict[str, tuple[str, str]]:
    """Each with the digits that must then be found. A shop's data writes its price in other ways too."""
    digits, value = digits_of(one), one.measure.value
    spellings = {digits, f"{value:.2f}", f"{value.normalize():f}"} if one.offer else {digits}
    anywhere = rf"(?<![\w.,#-])(?:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})(?![.,]?\d)"
    shown = rf">([^<>]{{0,8}}){re.escape(digits)}([^<>\d]{{0,8}})<"

    def other(written: str) -> str:
        return f"{int(written[0]) % 9 + 1}{written[1:]}"

    changed = re.sub(anywhere, lambda found: other(found[0]), markup)
    made = {"changed": (changed, other(digits)), "removed": (re.sub(anywhere, "", markup), "")}
    if one.measure.dimension.currency and re.search(shown, markup):
        now = shown.replace(re.escape(digits), re.escape(other(digits)))
        made["sale"] = re.sub(now, lambda m: f"><del>{m[1]}{digits}{m[2]}</del> {m[0][1:]}", changed), other(digits)
    return made


def measure(row: dict, gold: list[Decimal] | None, counts: dict[str, Counter], verbose: bool) -> None:
    def note(part: str, outcome: str, *facts: object) -> None:
        counts[part][outcome] += 1
        if verbose and outcome != "right":
            print(part, outcome, row["url"][:70], *(str(fact)[:200] for fact in facts), file=sys.stderr)

    if not (page := read(row["html"], row["url"])):
        return
    before = sightings_on(page, "", NOW.date())
    if gold is None:
        single = [one for one in before if len(digits_of(one)) > 2 and not one.measure.is_year]
        single = [one for one in single if row["html"].count(digits_of(one)) == 1]
        watched = random.Random(row["url"]).sample(single, min(FIGURES_OF_A_PAGE, len(single)))
    else:
        chosen = choose_on(page, before, PRICE)
        watched = [one for one in chosen if one.measure.value in gold][:1]
        note(
            "first pick", "right" if watched else "wrong" if chosen else "lost", gold, [c.measure.text for c in chosen]
        )
    for one in watched:
        reading = Reading(at=NOW, value=one.measure.value, written=one.measure.text, url=page.url)
        track = Track(name="", place=one.place, product=product_of(one), basis=one.offer, history=[reading])
        for name, (markup, digits) in edits(row["html"], one).items():
            edited = read(markup, row["url"])
            after = sightings_on(edited, "", NOW.date()) if edited else []
            if not edited or any(x.place.key == one.place.key and x.measure.value == reading.value for x in after):
                continue  # the edit missed it
            found = follow(track, after, set(keys_of(before)), PRICE)
            outcome = "right" if (digits_of(found) if found else "") == digits else "wrong" if found else "lost"
            note(
                name,
                outcome,
                one.offer,
                one.measure.text,
                one.place,
                found and (found.offer, found.measure.text, found.place),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder with web.jsonl.gz")
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    parser.add_argument("--skip", type=int, default=0, help="begin after so many pages")
    parser.add_argument("--verbose", action="store_true", help="list what went wrong")
    arguments = parser.parse_args()
    questions = arguments.data / "questions.jsonl"
    asked = map(json.loads, questions.read_text().splitlines() if questions.exists() else [])
    prices = {one["question"].split()[-1]: list(map(Decimal, one["gold"])) for one in asked}
    with gzip.open(arguments.data / "web.jsonl.gz", "rt") as lines:
        rows = list(map(json.loads, lines))[arguments.skip :: arguments.every]
    counts: dict[str, Counter] = defaultdict(Counter)
    for row in rows:
        measure(row, prices.get(row["url"]), counts, arguments.verbose)
    print(json.dumps(counts, indent=1))


if __name__ == "__main__":
    main()
