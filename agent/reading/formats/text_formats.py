"""Which reader takes each format of text other than HTML."""

from collections.abc import Callable

from agent.document import Page
from agent.reading.formats.delimited import read_csv
from agent.reading.formats.feeds import read_feed
from agent.reading.formats.json_data import read_json
from agent.reading.formats.markdown import read_markdown
from agent.reading.formats.plain import read_text
from agent.reading.formats.xml_data import read_xml

READERS: dict[str, Callable[[str, str], Page]] = {
    "feed": read_feed,
    "json": read_json,
    "csv": read_csv,
    "xml": read_xml,
    "markdown": read_markdown,
    "text": read_text,
}
