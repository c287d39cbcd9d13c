"""Which files of a folder can be read, and a summary of those that cannot."""

import os
import stat
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path

from agent.failure import Failure
from agent.reading.formats.office.suffixes import OFFICE_SUFFIXES, SAVE_AS

CONTENT_TYPES = {
    **dict.fromkeys([".md", ".markdown", ".mdx"], "text/markdown"),
    **dict.fromkeys([".txt", ".text", ".rst", ".adoc"], "text/plain"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "text/html"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "application/json"),
    ".pdf": "application/pdf",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".xml": "application/xml",
    **dict.fromkeys(OFFICE_SUFFIXES, "application/zip"),
}
READABLE = "Markdown, text, HTML, CSV, TSV, JSON, XML, PDF, Word, Excel or PowerPoint"
SKIPPED_NAMES = {"node_modules", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}
MAX_FILES = 5000
MAX_OTHER_FILES = 100_000
MAX_LISTED = 12
MAX_NAMED = 3
_FIRST_REAL_TIME = datetime(1981, 1, 1, tzinfo=UTC).timestamp()


@dataclass
class FolderListing:
    """By paths as strings: making a Path takes longer than asking the disk about it."""

    stamps: dict[str, str] = field(default_factory=dict)
    """For each document, what changes when its content or its permissions do."""
    others: dict[str, Failure] = field(default_factory=dict)
    most: int = MAX_FILES
    follows_links: bool = True
    """To files. Those to folders are never followed."""

    @property
    def excess(self) -> str | None:
        if len(self.stamps) > self.most:
            return f"more than {self.most:,} documents"
        return f"more than {MAX_OTHER_FILES:,} other files" if len(self.others) > MAX_OTHER_FILES else None

    def add(self, path: str) -> None:
        suffix = os.path.splitext(path)[1].lower()
        try:
            status = os.stat(path, follow_symlinks=self.follows_links)
        except OSError as error:
            self.others[path] = not_opened(error)
            return
        if stat.S_ISLNK(status.st_mode):
            self.others[path] = Failure(kind="not_allowed", detail="links are not followed")
        elif stat.S_ISDIR(status.st_mode):
            self.others[path] = Failure(kind="unsupported", detail="links to folders are not followed")
        elif suffix in CONTENT_TYPES and stat.S_ISREG(status.st_mode):
            self.stamps[path] = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
        else:
            sort = f"{suffix} files" if suffix and suffix not in CONTENT_TYPES else "files of no known type"
            remedy = f"; save as {SAVE_AS[suffix]}" if suffix in SAVE_AS else ""
            self.others[path] = Failure(kind="unsupported", detail=f"{sort} are not read{remedy}")


def changed_on(stamp: str) -> date | None:
    """None for the times that archives and builds put in place of one, which are 1980 at the latest."""
    seconds = int(stamp.partition(" ")[0]) / 1e9
    return date.fromtimestamp(seconds) if _FIRST_REAL_TIME <= seconds <= time.time() + 86_400 else None


def list_files(root: Path, listing: FolderListing, skipped: Path | None = None) -> FolderListing:
    """Fills the listing. `skipped` is Footnote's own cache, which may lie inside and holds pages that others read."""
    left_out = str(skipped.resolve()) if skipped else None
    if not root.is_dir():
        listing.add(str(root))
        return listing

    def closed(error: OSError) -> None:
        listing.others[error.filename] = not_opened(error)

    for folder, subfolders, names in os.walk(root, onerror=closed):
        subfolders[:] = sorted(
            name for name in filter(_is_visible, subfolders) if os.path.join(folder, name) != left_out
        )
        links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
        for name in [*sorted(filter(_is_visible, names)), *links]:
            listing.add(os.path.join(folder, name))
        if listing.excess:
            break
    return listing


def _is_visible(name: str) -> bool:
    """Not hidden, and not what a program left behind, such as Office's lock files."""
    return not name.startswith((".", "~$")) and name not in SKIPPED_NAMES


def not_opened(error: OSError) -> Failure:
    return Failure(kind="unreachable", detail=f"it could not be opened ({error.strerror})")


def summarise_failures(root: Path, failures: dict[Path, Failure]) -> dict[str, Failure]:
    """One entry for each file, by address. When there are too many, files with the same reason share one."""
    alike: defaultdict[str, list[Path]] = defaultdict(list)
    for path in sorted(failures):
        alike[failures[path].detail].append(path)
    # Documents come before pictures, programs and the like.
    groups = sorted(alike.values(), key=lambda paths: not is_document(paths[0]))
    rest = sorted(path for paths in groups[MAX_LISTED - 1 :] for path in paths) if len(groups) > MAX_LISTED else []
    groups = groups[: MAX_LISTED - 1] if rest else groups
    spare = MAX_LISTED - len(groups) - bool(rest)
    entries: dict[str, Failure] = {}
    for first, *more in sorted(groups, key=lambda paths: (not is_document(paths[0]), len(paths))):
        failure = failures[first]
        if len(more) <= spare:
            spare -= len(more)
            entries |= {path.as_uri(): failure for path in [first, *more]}
        else:
            detail = f"{failure.detail}; likewise {len(more):,} more: {_some_names(more)}"
            entries[first.as_uri()] = Failure(kind=failure.kind, detail=detail)
    if rest:
        detail = f"{len(rest):,} other files were not read: {_some_names(rest)}"
        entries[root.as_uri()] = Failure(kind="unsupported", detail=detail)
    return entries


def is_document(path: Path) -> bool:
    return path.suffix.lower() in CONTENT_TYPES.keys() | SAVE_AS.keys()


def _some_names(paths: list[Path]) -> str:
    return ", ".join(printable(path.name) for path in paths[:MAX_NAMED]) + ", …" * (len(paths) > MAX_NAMED)


def printable(name: str) -> str:
    """A name that is not valid UTF-8 could be neither shown nor stored."""
    return os.fsencode(name).decode(errors="replace")
