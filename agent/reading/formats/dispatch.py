"""Reads a document of any format. This is the part of parsing that runs in another process."""

from typing import TYPE_CHECKING

from agent.failure import Failure
from agent.reading.anchors import LONGEST_LINK, MAX_LINKS
from agent.reading.errors import ReadError, too_large
from agent.reading.formats import sniff
from agent.reading.formats.delimited import read_csv
from agent.reading.formats.encodings import decode
from agent.reading.formats.feeds import read_feed
from agent.reading.formats.json_data import read_json
from agent.reading.formats.markdown import read_markdown
from agent.reading.formats.office.reader import is_office, read_office
from agent.reading.formats.pdf import read_pdf
from agent.reading.formats.plain import read_text
from agent.reading.formats.xml_data import read_xml
from agent.reading.html.rules import SiteRules
from agent.reading.options import MEGABYTE, ReadingOptions
from agent.reading.parsed import Parsed
from agent.text import shortened

if TYPE_CHECKING:
    from agent.reading.html.dom import LoadedBy

LONGEST_NAME = 300
"""Of a title or an author."""
MAX_AUTHORS = 20

READERS = {
    "feed": read_feed,
    "json": read_json,
    "csv": read_csv,
    "xml": read_xml,
    "markdown": read_markdown,
    "text": read_text,
}


def check_size(data: bytes, options: ReadingOptions) -> None:
    if len(data) > options.max_download_mb * MEGABYTE:
        raise too_large(options.max_download_mb, "FOOTNOTE_MAX_DOWNLOAD_MB")


def read_bytes(
    data: bytes,
    url: str,
    content_type: str,
    loaded_by: "LoadedBy",
    refresh: str,
    rules: SiteRules,
    options: ReadingOptions,
    whole: bool = False,
) -> Parsed | Failure:
    try:
        if sniff.is_gzip(data):
            data = sniff.gunzip(data, int(options.max_download_mb * MEGABYTE) + 1)
            check_size(data, options)
        if sniff.is_pdf(data):
            return _within_limits(Parsed(read_pdf(data, url, options.max_pdf_pages)), options)
        if is_office(data):
            return _within_limits(Parsed(read_office(data, url, options.max_download_mb)), options)
        sniff.raise_for_binary(data)
        _check_text_size(len(data), options)
        text = decode(data, content_type)
        form = sniff.text_format(text, url, content_type)
        if form == "html" or (refresh and form == "text"):
            return _within_limits(_read_html(text, url, loaded_by, rules, whole, refresh), options)
        return _within_limits(Parsed(READERS[form](text, url)), options)
    except ReadError as error:
        return error.failure


def read_rendered(
    markup: str, url: str, rules: SiteRules, options: ReadingOptions, whole: bool = False
) -> Parsed | Failure:
    try:
        _check_text_size(len(markup), options)
        return _within_limits(_read_html(markup, url, "browser", rules, whole), options)
    except ReadError as error:
        return error.failure


def _check_text_size(size: int, options: ReadingOptions) -> None:
    if size > options.max_html_mb * MEGABYTE:
        raise too_large(options.max_html_mb, "FOOTNOTE_MAX_HTML_MB")


def _read_html(
    markup: str, url: str, loaded_by: "LoadedBy", rules: SiteRules, whole: bool, refresh: str = ""
) -> Parsed:
    from agent.reading.html.dom import Dom
    from agent.reading.html.extract import read_html

    return read_html(Dom(markup, url, loaded_by, whole), rules, refresh)


def _within_limits(parsed: Parsed, options: ReadingOptions) -> Parsed:
    """Metadata is copied to every passage, or handled on the event loop, so it must be small."""
    if page := parsed.page:
        if len(page.text) > options.max_download_mb * MEGABYTE:  # a small PDF can unpack to any amount
            raise too_large(options.max_download_mb, "FOOTNOTE_MAX_DOWNLOAD_MB")
        page.title = shortened(page.title, LONGEST_NAME)
        if len(page.authors) > MAX_AUTHORS:
            page.authors[MAX_AUTHORS - 1 :] = [f"{page.authors[MAX_AUTHORS - 1]} et al."]
        page.authors = [shortened(author, LONGEST_NAME) for author in page.authors]
        for post in page.posts:
            post.author = shortened(post.author, LONGEST_NAME)
        page.links = [link for link in page.links if len(link) <= LONGEST_LINK][:MAX_LINKS]
        if len(page.canonical_url or "") > LONGEST_LINK:
            page.canonical_url = None
    return parsed
