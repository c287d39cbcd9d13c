"""Keeps the settings file and the data folder from the machine's other users."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


def is_public(path: Path) -> bool:
    """Every user may read it. Access for a group alone was somebody's choice."""
    return bool(path.stat().st_mode & stat.S_IROTH)


def make_private(path: Path) -> bool:
    """Whether it was changed. What is another user's, or on a read-only disk, cannot be; `doctor` names it."""
    with suppress(OSError):
        status = path.stat()
        if status.st_uid == os.geteuid() and is_public(path) and (path.is_file() or path.is_dir()):
            path.chmod(stat.S_IMODE(status.st_mode) & ~_OTHER_USERS)
            return True
    return False


def data_files(folder: Path) -> list[Path]:
    """What Footnote keeps at the top of its data folder."""
    return [*folder.glob("footnote*.db*"), *folder.glob("footnote.lock"), *folder.glob("cache")]


def make_data_private(folder: Path) -> None:
    """For a folder that was made by hand, copied, or left by an earlier version. New files are private anyway."""
    with suppress(OSError):
        ours = data_files(folder)
        for path in filter(make_private, ours):
            for inner in path.rglob("*"):
                make_private(inner)
        # Somebody may have named /tmp or /srv, which others need.
        shared = folder.stat().st_mode & stat.S_ISVTX or any(p.is_dir() and p not in ours for p in folder.iterdir())
        if not shared:
            make_private(folder)
