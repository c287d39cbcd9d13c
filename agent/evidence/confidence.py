"""How far the sources behind an answer can be trusted, and the line that says why."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal
from urllib.parse import unquote

from agent.evidence.origins import COPIED_PAGE
from agent.evidence.overrides import RETRACTED
from agent.evidence.reliability import (
    CREDIBLE,
    ESTABLISHED,
    KNOWN,
    OWN_DOCUMENT,
    VENDOR_STATEMENT,
    in_library,
    may_be_vendor,
)
from agent.evidence.timing import describe_age, is_old, time_window
from agent.passage import Passage
from agent.report import Confidence
from agent.text import canonical_address, domain_of, shares_wording, shingles
from agent.text.library_files import EARLIER_ANSWER, library_file_name
from agent.text.messages import translatable, translate, translate_count

Settled = Literal["sources_agree", "primary_source"]

ENOUGH_ORIGINS = 3
_VOID = {"satire": translatable("only satire says so"), RETRACTED: translatable("only retracted work says so")}

_JUDGEMENT = re.compile(
    r"\b(?:best|better|worse|good|worth|faster|fastest|safe|safer|reliable|really|reviews?|pros|cons)\b|最好|好用", re.I
)

ONLY_LINKED = translatable("only what you linked")
"""Why an answer from given pages is at least medium: on what a page says, it is the best source, whatever its site."""


@dataclass(frozen=True)
class Backing:
    confidence: Confidence
    reason: str
    origins: int
    settled: Settled | None
    """Why more searching would add little, if it would."""

    @property
    def short_of_high(self) -> Confidence:
        return "low" if self.confidence == "low" else "medium"


def assess(question: str, supporting: list[Passage], today: date, contradicting: Sequence[Passage] = ()) -> Backing:
    """The most confidence that these sources allow. Passages must have their origins marked."""
    serious = [passage for passage in supporting if not _VOID.keys() & passage.rating.labels]
    if not serious:
        void = [words for label, words in _VOID.items() if any(label in p.rating.labels for p in supporting)]
        return Backing("low", translate(void[0]) if void else translate("no source says so"), 0, None)
    serious = _without_earlier_answers(serious)
    origins = count_origins(serious)
    level, reason, settled = _by_sources(question, serious)
    if EARLIER_ANSWER in serious[0].rating.labels:
        level, settled = "low", None
    dates = [passage.published for passage in serious if passage.published]
    if dates:
        age = describe_age(max(dates), today)
        reason += ", " + (translate("newest {age}", age=age) if len(serious) > 1 else age)
    else:
        reason += ", " + (
            translate("read just now") if any(passage.kind == "data" for passage in serious) else translate("undated")
        )
    if all(is_old(question, passage.published, today) for passage in serious):
        level, settled = "medium" if level == "high" and not time_window(question, today) else "low", None
        reason += ", " + translate("which is old for this question")
    if against := count_origins([passage for passage in contradicting if passage.rating.reliability >= CREDIBLE]):
        level, settled = "medium" if origins > against and level != "low" else "low", None
        reason += "; " + translate_count(against, "{count} disagrees", "{count} disagree")
    return Backing(level, reason, origins, settled)


def is_primary(question: str, passage: Passage) -> bool:
    """A vendor is the primary source on its prices and features, but not on their quality."""
    rating = passage.rating
    if VENDOR_STATEMENT in rating.labels:
        return not asks_for_judgement(question)
    if passage.kind == "data":
        return rating.reliability >= CREDIBLE
    return OWN_DOCUMENT in rating.labels or (rating.source_type == "official" and rating.reliability >= ESTABLISHED)


def is_from_maker(passage: Passage) -> bool:
    """Confirmed or not."""
    return VENDOR_STATEMENT in passage.rating.labels or may_be_vendor(passage.rating)


def yields_to_maker(passage: Passage, maker: Passage, today: date) -> bool:
    """Whether the maker's page is over a year newer. A name alone does not displace an established source."""
    if is_from_maker(passage) or not is_from_maker(maker) or not passage.published:
        return False
    is_proven = VENDOR_STATEMENT in maker.rating.labels or passage.rating.reliability < ESTABLISHED
    return is_proven and ((maker.published or today) - passage.published).days > 365


def asks_for_judgement(question: str) -> bool:
    return bool(_JUDGEMENT.search(question))


def _by_sources(question: str, passages: list[Passage]) -> tuple[Confidence, str, Settled | None]:
    origins = count_origins(passages)
    credible = count_origins([passage for passage in passages if passage.rating.reliability >= CREDIBLE])
    established = [passage for passage in passages if passage.rating.reliability >= ESTABLISHED]
    counted = translate_count(origins, "{count} independent source", "{count} independent sources")
    if credible >= ENOUGH_ORIGINS:
        return "high", counted, "sources_agree"
    if primary := next((passage for passage in passages if is_primary(question, passage)), None):
        name = _site_name(primary)
        reason = (
            translate("{counted}, among them the primary source ({name})", counted=counted, name=name)
            if origins > 1
            else translate("the primary source ({name})", name=name)
        )
        return "high", reason, "primary_source"
    if origins > 1:
        if credible > 1 and established:
            return "high", counted, None
        if credible:
            return "medium", counted, None
        return (
            "medium" if origins >= ENOUGH_ORIGINS else "low",
            translate("{counted}, none of them established", counted=counted),
            None,
        )
    name = _site_name((established or passages)[0])
    reports = _separate_reports([passage for passage in established if _site_name(passage) == name])
    if reports > 1:
        return (
            "high",
            translate(
                "1 established publisher ({name}) whose {reports} separate reports agree", name=name, reports=reports
            ),
            None,
        )
    pages = len({canonical_address(passage.url) for passage in passages})
    reason = translate("1 source ({name})", name=name) + (
        "; " + translate("its {pages} pages or copies count once", pages=pages) if pages > 1 else ""
    )
    is_known = any(p.rating.reliability >= KNOWN and p.rating.source_type != "community" for p in passages)
    return "medium" if established or is_known else "low", reason, None


def _separate_reports(passages: list[Passage]) -> int:
    """Pages that share neither an address, a title nor their wording."""
    reports: list[list[Passage]] = []
    for passage in passages:
        same = [report for report in reports if any(_same_report(passage, other) for other in report)]
        reports = [report for report in reports if report not in same]
        reports.append([passage, *(other for report in same for other in report)])
    return len(reports)


def _same_report(first: Passage, second: Passage) -> bool:
    return (
        canonical_address(first.url) == canonical_address(second.url)
        or (bool(first.title) and first.title == second.title)
        or first.text == second.text
        or shares_wording(shingles(first.text), shingles(second.text), COPIED_PAGE)
    )


def count_origins(passages: Sequence[Passage]) -> int:
    """The team's files are one voice, however many they are."""
    passages = _without_earlier_answers(passages)
    others = {passage.origin for passage in passages if not in_library(passage)}
    return len(others) + any(passage.origin not in others for passage in passages)


def _without_earlier_answers(passages: Sequence[Passage]) -> list[Passage]:
    """An exported answer only repeats its sources, so it stands for one only where there is no other."""
    others = [passage for passage in passages if EARLIER_ANSWER not in passage.rating.labels]
    return others or [passage for passage in passages if passage.origin == passages[0].origin]


def _site_name(passage: Passage) -> str:
    if in_library(passage):
        return translate("team library: {name}", name=library_file_name(passage.url))
    if OWN_DOCUMENT in passage.rating.labels:
        return unquote(passage.url.rpartition("/")[2]) if passage.url.startswith("file:") else passage.title
    return domain_of(passage.url)
