"""The outcome of one check, and what a watch remembers from one check to the next."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from agent.digests.article import Article
from agent.digests.audit_memory import AuditMemory
from agent.digests.figures.memory import FigureMemory
from agent.digests.pages.snapshot import Snapshot
from agent.report import Chart, Evidence, Report, StopReason, Unread, Usage
from agent.text import domain_of
from agent.text.messages import current_language, translate

Detail = Literal["whole", "opening", "fingerprints"]


class EarlierDigest(BaseModel):
    """The digest that first reported something."""

    day: date
    link: str = ""


class SentStory(BaseModel):
    """A story that was delivered."""

    detail: Detail = "whole"
    """How much of it is kept. It comes first, because the store looks for it at the start of the JSON."""
    articles: list[Article]
    """Its coverage, the one that was shown first."""
    addresses: list[str]
    earlier: EarlierDigest
    fingerprints: list[str] = []
    """Of its opening sentences, once its text is no longer kept."""


class Theme(BaseModel):
    examples: list[str]
    authors: list[str]
    """Hashes of their names, so that nobody is counted twice."""
    told_authors: int = 0
    label: str = ""
    earlier: EarlierDigest | None = None
    last_heard: date


class LastReport(BaseModel):
    """Of a watch whose checks are deep reports."""

    report: Report
    day: date
    sentences: dict[str, list[str]] = {}
    """The fingerprints of all that each quoted page said, by its address. Those quoted last come last."""


class WatchMemory(BaseModel):
    """Replaced as a whole, and only once a check's findings are delivered."""

    passed_over: list[str] = []
    """Addresses that were judged to be no news, oldest first; they are not read again."""
    snapshots: dict[str, Snapshot] = {}
    feeds: list[str] = []
    """The followed addresses that turned out to be feeds."""
    themes: list[Theme] = []
    answer: Report | None = None
    """For a watched answer, the one that its thread last saw."""
    superseded: list[Evidence] = []
    """The evidence of its earlier versions."""
    figures: FigureMemory = FigureMemory()
    last_report: LastReport | None = None
    audit: AuditMemory | None = None
    had_gaps: bool = False


class Story(BaseModel):
    kind: Literal["news", "page change", "theme", "correction", "figure", "alert", "lost", "report", "stale"] = "news"
    """A "figure" only says which one is followed. A "stale" one has a document's claim as its title."""
    url: str
    title: str
    line: str
    details: list[str] = []
    """Further changes to a page."""
    before: str = ""
    """What an answer said until now."""
    was: Evidence | None = None
    """The quote that bore a stale claim out."""
    evidence: list[Evidence]
    updates: EarlierDigest | None = None
    weight: float = 0.0
    articles: list[Article] = []


class Digest(BaseModel):
    title: str
    since: date
    day: date
    stories: list[Story] = []
    """Most important first."""
    failure: str | None = None
    """Why it cannot be said that nothing is new."""
    gaps: list[str] = []
    """What could not be checked. With gaps, the next check covers this one's days again."""
    summary: str | None = None
    """How the check went, where a count of its stories would not say."""
    report: Report | None = None
    """The whole of a deep report."""
    charts: list[Chart] = []
    sample: str = ""
    """For feedback, whose opinions were read."""
    notes: list[str] = []
    unread: list[Unread] = []
    searched: list[str] = []
    reasoner: str = "local"
    stop_reason: StopReason = "no_progress"
    usage: Usage = Usage()
    notebook: WatchMemory = WatchMemory()
    private: bool = False
    """Its stories repeat a private document."""

    @property
    def is_about_figures(self) -> bool:
        return any(story.kind in ("figure", "alert", "lost") for story in self.stories)

    def as_report(self) -> Report:
        """In the shape of an answer, for the table of evidence, exports and follow-up questions."""
        if self.report:
            return self.report
        evidence: list[Evidence] = []
        lines = []
        origins: dict[str, int] = {}
        for story in self.stories:
            markers = "".join(f"[{len(evidence) + number}]" for number in range(1, len(story.evidence) + 1))
            for row in story.evidence:
                # A story's rows are independent of each other; across stories, a site or a person is one origin.
                source = " ".join([domain_of(row.url), *(row.authors if story.kind == "theme" else [])])
                evidence.append(row.model_copy(update={"origin": origins.setdefault(source, len(origins) + 1)}))
            # A stale claim is the document's, and must not read as a finding of ours.
            lead = (
                f"“{story.title}”: " if story.kind == "stale" else "" if self.is_about_figures else f"{story.title}: "
            )
            lines.append(f"{lead}{story.line} {markers}")
        question = translate("What is new about {subject}?", subject=self.title)
        return Report(
            question=question,
            standalone_question=question,
            status="failed" if self.failure else "answered" if self.stories else "not_found",
            answer="\n".join(lines) or self.failure or translate("Nothing new since {day}.", day=self.since),
            confidence="medium" if self.stories else "low",
            evidence=evidence,
            unread=self.unread,
            stop_reason=self.stop_reason,
            usage=self.usage,
            reasoner=self.reasoner,
            notes=[note for note in (*self.gaps, self.sample, *self.notes) if note],
            searched=self.searched,
            charts=self.charts,
            private=self.private,
            question_is_private=self.private,
            language=current_language(),
        )

    def delivered(self, link: str, count: int | None = None) -> tuple[list[SentStory], WatchMemory]:
        """What to remember now that people have it, or its first `count` stories, at `link`."""
        earlier = EarlierDigest(day=self.day, link=link)
        sent = [
            SentStory(
                articles=story.articles[:3],
                addresses=[address for article in story.articles for address in article.addresses],
                earlier=earlier,
            )
            for story in self.stories[:count]
            if story.articles
        ]
        themes = [
            theme.model_copy(update={"earlier": earlier}) if theme.told_authors and not theme.earlier else theme
            for theme in self.notebook.themes
        ]
        return sent, self.notebook.model_copy(update={"themes": themes, "had_gaps": bool(self.gaps)})
