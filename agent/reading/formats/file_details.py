"""The title, authors and date of a file. What it has saved about itself is often its program's or its template's."""

import re
from datetime import date
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from agent.text import one_line, publication_date

_NO_TITLE = re.compile(
    r"^(?:untitled|microsoft (?:word|powerpoint)|(?:(?:word )?document|presentation) ?\d*$"
    r"|(?:slide|folie|diapositiv[ae]) \d+$|(?:\w+ (?:de |do )?)?powerpoint(?:\W+\w+)?$)|\.\w{3,4}$",
    re.IGNORECASE,
)
_NO_AUTHOR = re.compile(
    r"(?:microsoft office |windows )?user|admin\w*|owner|author|anonymous|unknown.*|python-\w+|openpyxl|apache poi|",
    re.IGNORECASE,
)


def file_name(url: str) -> str:
    return one_line(unquote(PurePosixPath(urlsplit(url).path).name))


def saved_title(saved: str) -> str:
    return "" if _NO_TITLE.search(title := one_line(saved)) else title


def saved_authors(saved: str) -> list[str]:
    return [name for name in map(one_line, re.split(r";| and ", saved)) if not _NO_AUTHOR.fullmatch(name)]


def saved_date(created: str, opening: str) -> date | None:
    """A file may be made long after its content, so its date counts only if the opening names that year."""
    day = publication_date(created)
    return day if day and str(day.year) in opening else None
