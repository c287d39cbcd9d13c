"""One look at a followed page: what to tell, and what to keep for the next."""

from dataclasses import dataclass

from agent.digests.pages.change import Change
from agent.digests.pages.compare import changes_between
from agent.digests.pages.noise import rotating
from agent.digests.pages.outline import outline_of
from agent.digests.pages.snapshot import Snapshot, snapshot_of
from agent.digests.pages.upgrade.first_check import changes_since_lines
from agent.document import Page
from agent.text.messages import translate, translate_count, translate_stored

MAX_PASSING = 300
_NOT_READ = "not read"
"""In the label of a page that lacks a frame, a further page or what its scripts add."""


@dataclass
class Look:
    changes: list[Change]
    snapshot: Snapshot
    note: str = ""


def look_at(page: Page, before: Snapshot | None, just_before: Page | None = None) -> Look:
    """`just_before` is a read of a moment ago. What differs from it rotates, and is no change."""
    passing = before.passing if before else []
    if just_before and just_before.text != page.text and not _lacks(page, just_before) + _lacks(just_before, page):
        # A rotating line can show in both reads by chance, so those that were caught once stay known.
        passing = list(dict.fromkeys(passing[-MAX_PASSING:] + rotating(outline_of(just_before), outline_of(page))))
    snapshot = snapshot_of(page, passing)
    if not before:
        return Look(
            [], snapshot, translate("First look at {url}: changes to it are reported from now on.", url=page.url)
        )
    if not before.page:
        first = changes_since_lines(before.lines, passing, before.whole, page)
        note = translate_count(
            first.unsure,
            "An earlier version of Footnote saved {url} and read it differently, so {count:,} passage could not be "
            "compared this once.",
            "An earlier version of Footnote saved {url} and read it differently, so {count:,} passages could not be "
            "compared this once.",
            url=page.url,
        )
        return Look(first.changes, snapshot, note if first.unsure else "")
    changes = changes_between(before.page, page, passing)
    if _lacks(before.page, page):
        known = {group.url for group in before.page.groups}
        unseen = [group for group in page.groups if group.kind == "included" and group.url not in known]
        changes = [
            one for one in changes if one.old or not any(one.span and g.start <= one.span[0] < g.end for g in unseen)
        ]
    if missing := _lacks(page, before.page):
        # What could not be read has not been removed.
        changes = [one for one in changes if one.new]
        return Look(
            changes,
            snapshot if changes else before,
            translate("Part of {url} was not compared: {reason}.", url=page.url, reason=translate_stored(missing[0])),
        )
    return Look(changes, snapshot)


def _lacks(page: Page, other: Page) -> list[str]:
    """Why it is without parts that the other has."""
    own, others = ([label for label in one.labels if _NOT_READ in label] for one in (page, other))
    return [label for label in own if label not in others] if len(own) > len(others) else []
