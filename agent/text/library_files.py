"""How a file of the team's library is marked, addressed and named."""

from urllib.parse import unquote

from agent.text.lines import one_line
from agent.text.messages import translatable

LIBRARY = translatable("team library")
"""The label of its pages, passages and rows of evidence."""
EARLIER_ANSWER = translatable("earlier answer by Footnote")
"""The label of a file that Footnote exported."""
LIBRARY_ROOT = "library:///"
"""Stands for the folder in an address that people on other machines will see."""


def library_file_name(url: str) -> str:
    """With its folders inside the library, where the address tells them from those outside."""
    return one_line(unquote(url.removeprefix(LIBRARY_ROOT) if url.startswith(LIBRARY_ROOT) else url.rpartition("/")[2]))
