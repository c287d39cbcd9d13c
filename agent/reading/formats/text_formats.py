"""Which reader takes each format of text other than HTML."""

from collections.abc import Callable

from agent.document import Page
from agent.reading.formats.feeds import read_feed
from agent.reading.formats.plain import read_csv, read_json, read_text, read_xml

READERS: dict[str, Callable[[str, str], Page]] = {
    "feed": read_feed,
    "json": read_json,
    "csv": read_csv,
    "xml": read_xml,
    "text": read_text,
}
