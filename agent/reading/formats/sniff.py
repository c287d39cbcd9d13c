"""Tells formats apart by their bytes. Labels and suffixes are believed only where the bytes allow either."""

import codecs
import gzip
import io
import re
import zlib
from typing import Literal
from urllib.parse import urlsplit

from agent.reading.errors import ReadError
from agent.reading.formats.delimiters import delimiter_of, is_delimited
from agent.reading.formats.front_matter import has_front_matter
from agent.text.messages import translatable

TextFormat = Literal["html", "feed", "json", "csv", "xml", "markdown", "text"]

_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_PROLOG = re.compile(
    r"(?:\s+|<\?[^>]*>|<!--.*?-->|<!doctype (?!html)[^>\[]*+(?:\[.*?\]\s*)?>)*+", re.IGNORECASE | re.DOTALL
)
_HTML_TAG = r"<(?:!doctype html|html|head|body|title|meta|link|script|style|div|p|h[1-6]|table|article|main|br|a)[\s>/]"
JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed')
_JSON = re.compile(
    r"""(?:\[\s*+)*+(?:\{\s*+(?:"[^"\n]*+"\s*+:|\})|(?:"[^"\n]*+"|[-\d.]++|true|false|null)\s*+,|\]\s*+$)"""
)
_MARKDOWN_SIGNS = [
    re.compile(sign)
    for sign in (
        r"\n\n#{1,6} \S.*\n\n",
        r"\n##+ \S",
        r"\n```",
        r"\]\((?:https?://|[./#])",
        r"\*\*\w[^*\n]*\*\*",
        r"\| ?:?---",
    )
]
_SAMPLED = 20_000


def is_pdf(data: bytes) -> bool:
    """Readers accept a little junk before the header, but a page that merely mentions it is no PDF."""
    return data.lstrip().startswith(b"%PDF-") or (
        b"%PDF-" in data[:1024] and b"%%EOF" in data[-1024:] and b"endobj" in data
    )


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b\x08")


def gunzip(data: bytes, most: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(most)
    except (zlib.error, OSError, EOFError) as error:
        raise ReadError("unsupported", translatable("the compressed file is damaged or incomplete")) from error


def raise_for_binary(data: bytes) -> None:
    if data.startswith(_IMAGES):
        raise ReadError("unsupported", translatable("this is an image, which cannot be read"))
    if is_binary(data):
        raise ReadError("unsupported", translatable("this is a binary file, not a document"))


def is_binary(data: bytes) -> bool:
    opening = data[:2048]
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]", opening))
    is_utf16 = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.startswith(_IMAGES) or (controls > max(2, len(opening) / 50) and not is_utf16)


def suffix_of(url: str) -> str:
    return urlsplit(url).path.lower().removesuffix(".gz").rpartition(".")[2]


def unfenced(text: str) -> str:
    """Data that was copied from a chat keeps the marks of its code block."""
    return text.partition("\n")[2].rstrip().removesuffix("```") if text.startswith("```") else text


def text_format(text: str, url: str, content_type: str) -> TextFormat:
    label, suffix = content_type.lower(), suffix_of(url)
    opening = text[_PROLOG.match(text).end() :][:4096]  # type: ignore[union-attr]
    if re.match(r"<(?:rss|(?:\w+:)?feed|entry xmlns\S+|rdf:RDF)[\s>]", opening):
        return "feed" if not opening.startswith("<rdf") or "purl.org/rss" in opening or "<channel" in opening else "xml"
    if re.match(r"<(?:!doctype html|html|head|body)[\s>]", opening, re.IGNORECASE):
        return "html"
    is_json = "json" in label or suffix in ("json", "jsonl", "ndjson", "jsonc")
    if opening.startswith(("{", "[", "//", "/*", "```")) and (is_json or _JSON.match(opening)):
        return "feed" if opening.startswith("{") and JSON_FEED.search(text) and '"items"' in text else "json"
    if "markdown" in label or (suffix in ("md", "markdown", "mdx") and "html" not in label):
        return "markdown"
    if suffix in ("rst", "adoc", "asciidoc", "log") and "html" not in label:
        return "text"
    if (suffix != "txt" or "html" in label) and (markup := _markup_format(text, opening, suffix, label)):
        return markup
    if suffix in ("csv", "tsv", "tab", "psv") or "csv" in label or "tab-separated" in label:
        return "csv" if delimiter_of(text) or not re.search(r"\S  +\S", opening) else "text"
    if has_front_matter(text.replace("\r\n", "\n")) or _count_markdown_signs(text) > 1:
        return "markdown"
    return "csv" if is_delimited(text) else "text"


def _markup_format(text: str, opening: str, suffix: str, label: str) -> TextFormat | None:
    find = re.search if "html" in label or suffix in ("html", "htm") else re.match
    is_xml = text.lstrip().startswith("<?xml") or (suffix == "xml" and "html" not in label)
    if find(_HTML_TAG, opening, re.IGNORECASE) and not is_xml:
        return "html"
    if re.match(r"<[^\W\d]", opening):
        return "html" if "html" in label else "xml"
    return None


def _count_markdown_signs(text: str) -> int:
    sample = "\n\n" + text[:_SAMPLED].replace("\r\n", "\n")
    return sum(bool(sign.search(sample)) for sign in _MARKDOWN_SIGNS)
