"""Which reader takes each format of text other than HTML."""

import gc
from collections.abc import Callable
from functools import partial

from agent.document import Page
from agent.reading.formats.delimited import read_csv
from agent.reading.formats.feeds import read_feed
from agent.reading.formats.json_data import read_json
from agent.reading.formats.markdown import read_markdown
from agent.reading.formats.plain import read_text
from agent.reading.formats.xml_data import read_xml

Read = Callable[[str, str], Page]


def _without_collecting(read: Read, text: str, url: str) -> Page:
    """Looking for cycles among a long file's rows, which have none, would take as long as reading them."""
    gc.disable()
    try:
        return read(text, url)
    finally:
        gc.enable()


READERS: dict[str, Read] = {
    "feed": read_feed,
    "json": partial(_without_collecting, read_json),
    "csv": partial(_without_collecting, read_csv),
    "xml": partial(_without_collecting, read_xml),
    "markdown": partial(_without_collecting, read_markdown),
    "text": read_text,
}
