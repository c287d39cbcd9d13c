"""Which addresses may become links, and what to call them."""

import re
from urllib.parse import quote, unquote, urlsplit

from agent.report import Evidence
from bot.presentation.text import one_line

MAX_LINK = 1500
SHORT_ADDRESS = 70
# No user name: "https://bank.example@evil.example" reads as one site and opens another.
_AUTHORITY = re.compile(r"([a-z0-9_.-]{1,253}|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")


def web_address(url: str) -> str | None:
    """The address in ASCII with nothing in it that ends a link early, or None if it is no plain web address."""
    if len(url) > 2 * MAX_LINK:
        return None  # before the host is encoded, which is slow for a long one
    try:
        parts = urlsplit(url.strip())
        host, colon, port = parts.netloc.lower().partition(":")
        authority = host.encode("idna").decode() + colon + port
        rest = parts._replace(scheme="", netloc="", path="").geturl()
        address = f"{parts.scheme}://{authority}" + quote(parts.path + rest, safe="%/:?#@!$&'()*+,;=~")
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _AUTHORITY.fullmatch(authority) or len(address) > MAX_LINK:
        return None
    return address


def source_name(url: str) -> str:
    """The host of a web address or the name of a file. A page's title is never used: it could name another site."""
    if address := web_address(url):
        return (urlsplit(address).hostname or "").removeprefix("www.")
    if url.lower().startswith(("http:", "https:")):
        return one_line(url, 60)
    return file_name(url)


def file_name(url: str) -> str:
    return one_line(unquote(url.split("#")[0].rstrip("/").rsplit("/", 1)[-1]), 60)


def short_address(url: str) -> str:
    """The host and as much of the path as fits, to tell pages of one site apart."""
    name = source_name(url)
    address = web_address(url)
    path = unquote(urlsplit(address).path).rstrip("/") if address else ""
    return name + one_line(path, max(SHORT_ADDRESS - len(name), 2))


def is_on_no_page(row: Evidence) -> bool:
    """A calculation from cited figures. What was computed over a table belongs to that table's page."""
    return row.kind == "derived" and not (row.rows and row.url)


def quote_address(row: Evidence) -> str | None:
    """Where a citation leads: to the quote if it can, else to its page."""
    if is_on_no_page(row):
        return None
    page, deep = web_address(row.url), web_address(row.link)
    return deep if page and deep and source_name(deep) == source_name(page) else page
