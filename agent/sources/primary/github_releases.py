"""Which of a GitHub repository's releases is its latest."""

import re
from datetime import date, timedelta
from typing import Any

from agent.text import parse_date

RECENT = timedelta(days=365)
"""Older releases may follow a scheme of tags that has been given up, so they do not compete."""

_TAG = re.compile(r"(.*?)(?<![\d.])(\d{1,12}(?:\.\d{1,12})+)(?![\d.])(.*)", re.DOTALL)
_LONGEST_TAG = 255


def published(release: Any) -> date:
    """A draft has no day, and so lies in the future."""
    return parse_date(release.get("published_at")) or date.max


def latest_release(repository: str, releases: list[Any], marked: Any, today: date) -> Any:
    """None if there is no full release. `marked` is the one that GitHub gives as the latest today, if any.

    GitHub marks each new release unless its maker says not to, so the mark can sit on a fix to an older line, or on
    another package of the repository.
    """
    stable = [each for each in releases if not each["prerelease"] and published(each) <= today]
    stable.sort(key=lambda each: each["published_at"], reverse=True)
    latest = marked if marked and published(marked) <= today else next(iter(stable), None)
    if latest is None:
        return None
    recent = [latest, *(each for each in stable if published(latest) - published(each) <= RECENT)]
    versioned = [(each, *parts) for each in recent if (parts := _parts(each["tag_name"], repository))]
    if not versioned or versioned[0][0] is not latest:
        return latest
    packages = [package for _, package, _, _ in versioned]
    marked_package = marked and package_of(marked["tag_name"], repository)
    wanted = next(package for package in ("", marked_package, packages[0]) if package in packages)
    line = [(release, numbers, ending) for release, package, numbers, ending in versioned if package == wanted]
    # An ending that the newest lacks, such as -beta, is a preview that was not flagged as one.
    return max((each for each in line if each[2] in ("", line[0][2])), key=lambda each: each[1])[0]


def package_of(tag: str, repository: str) -> str:
    """The package that a tag names, if that is not the repository itself."""
    return parts[0] if (parts := _parts(tag, repository)) else ""


def _parts(tag: str, repository: str) -> tuple[str, tuple[int, ...], str] | None:
    if len(tag) > _LONGEST_TAG or not (match := _TAG.fullmatch(tag)):
        return None
    package = match[1].lower().removesuffix("v").rstrip("@=/_- ")
    is_own = package in ("release", "version", repository.rpartition("/")[2].lower())
    return "" if is_own else package, tuple(map(int, match[2].split("."))), match[3]
