"""The name of a file, for a document that has no title."""

from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from agent.text import one_line


def file_name(url: str) -> str:
    return one_line(unquote(PurePosixPath(urlsplit(url).path).name))
