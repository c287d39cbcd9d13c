"""Plain text, Markdown, JSON, CSV and XML. Their characters are kept, so a quote can be found in the file."""

import contextlib
import csv
import html
import io
import json
import re
import sys

from lxml import etree

from agent.document import Page
from agent.reading.formats.file_names import file_name
from agent.reading.formats.sniff import delimiter_of
from agent.text import addresses_in, clean_code, one_line, publication_date, unwrap

_FRONT_MATTER = re.compile(r"---\n(.{0,5000}?)\n---\n", re.DOTALL)
_FENCE = re.compile(r"^ {0,3}(?:```|~~~).*$", re.MULTILINE)
_HEADING = re.compile(r"^# +(.+)$|^(\S.*)\n={3,} *$", re.MULTILINE)
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\],:]|[^\s"{}\[\],:]+')
_JSON_LINE = 240
_XML_MARKUP = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<[/?!]?[^\W\d][^<>]*+>", re.DOTALL)


def read_text(text: str, url: str) -> Page:
    text = re.sub(r"\r\n?", "\n", text)
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip("\"'[] ") for name, value in re.findall(r"(?m)^(\w+): *(.+)$", front[1])}
        text = text[front.end() :] if fields else text
    parts = _FENCE.split(text)
    heading = _HEADING.search(parts[0][:2000])
    blocks = [
        block for n, part in enumerate(parts) for block in ([clean_code(part)] if n % 2 else unwrap(part.split("\n")))
    ]
    return Page(
        url=url,
        title=one_line(fields.get("title") or (heading and (heading[1] or heading[2])) or file_name(url)),
        text="\n".join(filter(None, blocks)),
        published=publication_date(fields.get("date", "")),
        authors=[one_line(fields["author"])] if fields.get("author") else [],
        kind="text",
        links=addresses_in(text),
    )


def read_json(text: str, url: str) -> Page:
    """About one record to a line. Works on the tokens, as loading and dumping would turn 1.10 into 1.1."""
    lines: list[str] = []
    line = previous = ""
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token.startswith('"') and "\\" in token:
            with contextlib.suppress(ValueError):  # a broken line of JSON Lines stays as it is written
                token = f'"{json.loads(token, strict=False)}"'
        record_starts = token == "{" and previous in (",", "[", "}")
        if record_starts or (previous == "," and len(line) > _JSON_LINE):
            lines.append(line)
            line = ""
        line += f"{token} " if token in (",", ":") else token
        previous = token
    return Page(url=url, title=file_name(url), text="\n".join(map(one_line, [*lines, line])), kind="json")


def read_csv(text: str, url: str) -> Page:
    csv.field_size_limit(sys.maxsize)  # the file's own size is limited
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter_of(text) or ",")
    lines = ("\t".join(map(one_line, row)) for row in rows)
    return Page(url=url, title=file_name(url), text="\n".join(line for line in lines if line.strip()), kind="csv")


def read_xml(text: str, url: str) -> Page:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, encoding="utf-8")
    try:
        lines = _xml_lines(etree.fromstring(text.strip().encode(), parser))
    except etree.XMLSyntaxError:
        # Damaged, or past a limit of libxml2. Its own recovery would silently drop text.
        pieces = enumerate(_XML_MARKUP.split(text))
        lines = [one_line(piece if n % 2 else html.unescape(piece)) for n, piece in pieces if piece]
    return Page(url=url, title=file_name(url), text="\n".join(filter(None, lines)), kind="text")


def _xml_lines(element: etree._Element) -> list[str]:
    """An element with text of its own is a line, whatever markup it holds. libxml2 limits the depth."""
    if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
        return [one_line("".join(element.itertext()))]
    return [line for child in element.iterchildren(etree.Element) for line in _xml_lines(child)]
