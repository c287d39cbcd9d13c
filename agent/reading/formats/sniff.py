"""Tells formats apart by their bytes. Labels and suffixes are believed only where the bytes allow either."""

import codecs
import csv
import gzip
import io
import json
import re
import zlib
from typing import Literal
from urllib.parse import urlsplit

from agent.reading.errors import ReadError

TextFormat = Literal["html", "feed", "json", "csv", "xml", "text"]

_SIGNATURES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "an image",
    (b"PK\x03\x04",): "a zip archive or an Office file",
    (b"\xd0\xcf\x11\xe0", b"{\\rtf"): "an Office file",
}
_PROLOG = re.compile(r"(?:\s+|<\?[^>]*>|<!--.*?-->|<!doctype (?!html)[^>]*>)*+", re.IGNORECASE | re.DOTALL)
_HTML_TAG = r"<(?:!doctype html|html|head|body|title|meta|link|script|style|div|p|h[1-6]|table|article|main|br|a)[\s>/]"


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
        raise ReadError("unsupported", "the compressed file is damaged or incomplete") from error


def raise_for_binary(data: bytes) -> None:
    for signatures, name in _SIGNATURES.items():
        if data.startswith(signatures):
            raise ReadError("unsupported", f"this is {name}, which cannot be read")
    opening = data[:2048]
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]", opening))
    if controls > max(2, len(opening) / 50) and not opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ReadError("unsupported", "this is a binary file, not a document")


def text_format(text: str, url: str, content_type: str) -> TextFormat:
    label = content_type.lower()
    suffix = urlsplit(url).path.rpartition(".")[2].lower()
    opening = text[_PROLOG.match(text).end() :][:4096]  # type: ignore[union-attr]
    if re.match(r"<(?:rss|(?:\w+:)?feed|entry xmlns\S+|rdf:RDF)[\s>]", opening):
        return "feed"
    if re.match(r"<(?:!doctype html|html|head|body)[\s>]", opening, re.IGNORECASE):
        return "html"
    if opening.startswith(("{", "[")) and _is_json(text):
        return "feed" if re.search(r'"version"\s*:\s*"https:\\?/\\?/jsonfeed', opening) else "json"
    if "markdown" in label or (suffix in ("md", "markdown", "txt", "rst") and "html" not in label):
        return "text"
    find = re.search if "html" in label or suffix in ("html", "htm") else re.match
    if find(_HTML_TAG, opening, re.IGNORECASE) and not text.lstrip().startswith("<?xml"):
        return "html"
    if re.match(r"<[A-Za-z]", opening):
        return "html" if "html" in label else "xml"
    labelled = suffix in ("csv", "tsv") or "csv" in label or "tab-separated" in label
    return "csv" if delimiter_of(text, labelled) else "text"


def _is_json(text: str) -> bool:
    """One value, or JSON Lines."""
    try:
        end = json.JSONDecoder().raw_decode(text := text.lstrip())[1]
    except (ValueError, RecursionError):
        return False
    return re.match(r"\s*$|\s*\n[{\[]", text[end : end + 100]) is not None


def delimiter_of(text: str, labelled: bool = True) -> str | None:
    """The character that parts the opening lines into equally many short fields, if one does."""
    lines = text[:20_000].splitlines(keepends=True)[:30]
    best, best_score = None, (0.0, 0)
    for delimiter in "\t,;|":
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if row]
        rows = rows[:-1] if len(rows) > 10 else rows
        if not rows or len(rows[0]) < 2:
            continue
        even = sum(len(row) == len(rows[0]) for row in rows) / len(rows)
        # Prose puts a space after its commas.
        tabular = even == 1 and len(rows) > 2 and all(len(name) < 40 and name[:1] != " " for name in rows[0])
        if (labelled or (tabular and delimiter != "|")) and (even, len(rows[0])) > best_score:
            best, best_score = delimiter, (even, len(rows[0]))
    return best
