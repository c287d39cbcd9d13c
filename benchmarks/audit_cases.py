"""Sound claims from the public sets, each with the page that bears it out, and the faults that are planted in them."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from agent.text import split_sentences, term_overlap, usual_case
from benchmarks.offline import is_held_out
from bot.scoring.rows import Row, load

FAULTS = ("figure", "name", "page", "link")
FIGURE = re.compile(r"(?<![\w.,:/-])\d+(?:[.,]\d+)*(?![\w:/-]|[.,]\d)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}\b")
_PROSE = re.compile(r"[A-Z][\w ,.'’%$()-]{60,260}[a-z\d]\.")


@dataclass(frozen=True)
class Case:
    source: str
    claim: str
    page: Row
    url: str
    """What the brief cites."""
    fault: str = ""


def sound_cases(data: Path, size: int, held_out: bool, skip: int = 0) -> dict[str, list[Case]]:
    """Up to `size` of each set, after the first `skip`. No page is in both halves."""
    found = {
        "citations": _paraphrased(data / "citations", "supported"),
        "claims": _paraphrased(data / "claims", "supported"),
        "news": _copied(data / "news"),
        "manuals": _copied(data / "manuals"),
        "prices": _prices(data / "prices"),
    }
    cases = {name: list({case.url: case for case in each}.values()) for name, each in found.items()}
    for each in cases.values():
        random.Random(0).shuffle(each)
    return {
        name: [one for one in each if is_held_out(one.url) == held_out][skip:][:size] for name, each in cases.items()
    }


def half_true_cases(data: Path, size: int, held_out: bool) -> list[Case]:
    """Sentences that people found their page to support in part or not at all."""
    cases = _paraphrased(data / "citations", "unsupported")
    return [replace(one, fault="half") for one in cases if is_held_out(one.url) == held_out][:size]


def _paraphrased(folder: Path, gold: str) -> Iterator[Case]:
    for row in load(folder / "claims.jsonl"):
        if (row["gold"] == "supported") == (gold == "supported") and len(split_sentences(row["claim"])) == 1:
            title = re.search(r"^\(meta data\) TITLE: (.*)", row["evidence"], re.MULTILINE)
            text = re.sub(r"^\(meta data\).*\n|^#+ ", "", row["evidence"], flags=re.MULTILINE)
            url = f"http://{folder.name}-{re.sub(r'[^a-z0-9]', '', str(row['id']).lower())}.example/page"
            page = {"url": url, "title": title[1] if title else "", "text": text, "authors": [], "published": None}
            yield Case(folder.name, row["claim"].strip(), page, url)


def _copied(folder: Path) -> Iterator[Case]:
    """A sentence of the page itself, with a figure or a name."""
    for page in load(folder / "web.jsonl.gz")[::2]:
        page.pop("html", None)  # Edits are made to its text.
        sentences = [one for one in split_sentences(page["text"][:6000]) if _PROSE.fullmatch(one)]
        if fit := [one for one in sentences if FIGURE.search(one) and names_in(one)]:
            yield Case(folder.name, random.Random(page["url"]).choice(fit), page, page["url"])


def _prices(folder: Path) -> Iterator[Case]:
    pages = {page["url"]: page for page in load(folder / "web.jsonl.gz")}
    for row in load(folder / "questions.jsonl"):
        page = pages[row["question"].rpartition(" ")[2]]
        title = re.search(r"<h1[^>]*>\s*([^<>&]{8,80}?)\s*</h1>", page["html"])
        named = title and term_overlap(title[1], "".join(re.findall(r"<title[^>]*>([^<]*)", page["html"])[:1])) > 0.7
        if named and FIGURE.fullmatch(row["gold"][0]) and len(split_sentences(name := " ".join(title[1].split()))) == 1:
            yield Case("prices", f"{name} costs {row['gold'][0]}.", page, page["url"])


def names_in(text: str) -> list[re.Match[str]]:
    return [found for found in _NAME.finditer(text) if usual_case(found[0]) != "lower"]


def with_faults(cases: list[Case]) -> list[Case]:
    """One fault each, the kinds in turn as far as a claim has the place for them."""
    chance, planted = random.Random(0), []
    for number, case in enumerate(cases):
        tries = (_plant(FAULTS[(number + n) % len(FAULTS)], case, cases, chance) for n in range(len(FAULTS)))
        planted.append(next(filter(None, tries)))
    return planted


def _plant(fault: str, case: Case, others: list[Case], chance: random.Random) -> Case | None:
    claim = case.claim
    if fault == "link":
        return replace(case, fault=fault, url=f"{case.url.rstrip('/')}-moved")
    if fault == "page":  # The likest other page, so that its subject alone does not give it away.
        rest = [one for one in others if one.page.get("text", one.url) != case.page.get("text") and one is not case]
        rest = [one for one in rest if term_overlap(claim, one.claim) < 0.5]
        other = max(rest, key=lambda one: term_overlap(claim, one.page.get("text", one.claim)[:3000]))
        return replace(case, fault=fault, url=other.url)
    if fault == "figure" and (figures := list(FIGURE.finditer(claim))):
        found = figures[-1] if case.source == "prices" else chance.choice(figures)
        return replace(
            case, fault=fault, claim=claim[: found.start()] + changed(found[0], chance) + claim[found.end() :]
        )
    if fault == "name" and case.source != "prices" and (names := names_in(claim)):
        # Half of the time another name of the same page, which is harder.
        text = case.page["text"] if chance.random() < 0.5 else " ".join(one.claim for one in others)
        found, rivals = chance.choice(names), [one[0] for one in names_in(text) if one[0][:4] not in claim]
        if rivals:
            return replace(case, fault=fault, claim=claim.replace(found[0], chance.choice(rivals)))
    return None


def changed(figure: str, chance: random.Random) -> str:
    if re.fullmatch(r"(?:1[89]|20)\d\d", figure):
        return str(int(figure) + chance.choice([-3, -2, -1, 1, 2]))
    return chance.choice([digit for digit in "123456789" if digit != figure[0]]) + figure[1:]
