"""Markdown as GitHub shows it."""

import re
from contextlib import suppress
from functools import cache
from html import unescape
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from agent.document import Page
from agent.reading.anchors import Link
from agent.reading.builder import PageBuilder, struck_out
from agent.reading.formats.file_details import file_name
from agent.reading.formats.front_matter import split_front_matter
from agent.reading.formats.html_tags import HTML_TAGS
from agent.reading.formats.plain import add_text, first_heading, ticked
from agent.reading.formats.records import add_data
from agent.reading.grid import Grid
from agent.reading.html.compose import MINOR_HEADING, add_markup
from agent.reading.html.metadata import absolute
from agent.reading.notation import superscript
from agent.table import NO, YES
from agent.text import addresses_in, one_line, paragraphs_of, publication_date

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

LONGEST_PARSED = 3_000_000
"""markdown-it reads about a megabyte in a second or two, so a longer file would run out of time."""
_DEEPEST = 30
"""markdown-it drops what is nested deeper. Each level of a list counts twice."""
_INLINE_MARKUP = re.compile(r"[*`\[<\\~]|&#?\w+;|_(?<![^\W_]_)|\n(?<=  \n)")
_TAG = re.compile(r"<(/?)([\w-]+)")
_HREF = re.compile(r"""\bhref=["']([^"'<>]+)""")
_BOLD_TITLE = re.compile(r"\*\*[^*\n\d]{1,60}(?<![.!:])\*\*")
_ANCHOR = re.compile(r" \{#[\w-]+\}$")
_SHORT_CODES = {":white_check_mark:": YES, ":heavy_check_mark:": YES, ":x:": NO, "✅": YES, "❌": NO}
_SHORT_CODE = re.compile(rf"(?<![\w:])(?:{'|'.join(_SHORT_CODES)})(?![\w:])")
_NUMBERS_IN_A_ROW = re.compile(r"\[(\d{1,3})\](?=\[\d{1,3}\])")
_HARD_BREAK = "\r"


def read_markdown(text: str, url: str) -> Page:
    values, text = split_front_matter(text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\n"))
    builder = PageBuilder()
    if values:
        add_data(builder, values)
    links = add_markdown(builder, text, url)
    about = {name.lower(): value for name, value in values.items()}
    page = builder.page(
        url,
        published=publication_date(str(about.get("date") or about.get("published") or "")),
        authors=_names(about.get("author") or about.get("authors")),
        kind="text",
        links=addresses_in(text) if links is None else links,
        labels=["too long or too deeply nested for Markdown, so read as plain text"] if links is None else [],
    )
    page.title = "".join(_names(about.get("title"))) or first_heading(page) or file_name(url)
    return page


def _names(value: Any) -> list[str]:
    names = (
        each.get("name") if isinstance(each, dict) else each for each in (value if isinstance(value, list) else [value])
    )
    return [one_line(name) for name in names if name and isinstance(name, str)]


def add_markdown(builder: PageBuilder, text: str, url: str = "") -> list[str] | None:
    """The addresses that it links to. None if it is past what markdown-it reads whole, and was added as plain text."""
    references: dict[str, Any] = {}
    tokens = _parser().parse(text, references) if len(text) <= LONGEST_PARSED else None
    if tokens is None or any(token.level >= _DEEPEST - 1 for token in tokens):
        add_text(builder, text)
        return None
    reader = _TokenReader(builder, references, url)
    reader.read(tokens)
    links = []
    for link in dict.fromkeys(reader.links):
        with suppress(ValueError):  # no address at all
            links.append(urljoin(url, link))
    return [link for link in dict.fromkeys(links) if link.startswith(("http://", "https://"))]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import reference

    def reference_but_no_footnote(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        is_footnote = state.src.startswith("[^", state.bMarks[start] + state.tShift[start])
        return not is_footnote and reference(state, start, end, silent)

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    parser.block.ruler.at("reference", reference_but_no_footnote)
    # Most lines have no markup within them, so `_TokenReader` asks for that to be parsed only where there is some.
    parser.core.ruler.enableOnly(["normalize", "block"])
    parser.normalizeLink = str  # type: ignore[method-assign,assignment]
    return parser


class _TokenReader:
    def __init__(self, builder: PageBuilder, references: dict[str, Any], url: str) -> None:
        self.links: list[str] = []
        self._builder, self._url = builder, url
        self._unplaced: list[Link] = []
        """Those of the paragraph or table that is being read."""
        self._references = references
        self._numbers: list[int | None] = []
        """For each open list, its next number."""
        self._marker: str | None = None
        """Of the item whose first words are yet to come."""
        self._rows: list[list[str]] = []
        self._markup: list[str] = []

    def read(self, tokens: list["Token"]) -> None:
        for number, token in enumerate(tokens):
            kind, start = token.type, self._builder.offset
            if kind == "inline":
                self._add_inline(token.content, tokens[number - 1].tag)
            elif kind in ("bullet_list_open", "ordered_list_open"):
                self._add_lone_marker()
                self._numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
            elif kind in ("bullet_list_close", "ordered_list_close"):
                self._numbers.pop()
            elif kind == "list_item_open":
                shown = self._numbers[-1]
                self._marker, self._numbers[-1] = ("", None) if shown is None else (f"{shown}{token.markup}", shown + 1)
            elif kind == "list_item_close":
                self._marker = None
            elif kind == "tr_open":
                self._rows.append([])
            elif kind == "table_close":
                self._builder.table(Grid(self._rows, header_rows=1))
                self._rows = []
            elif kind in ("fence", "code_block"):
                self._add_lone_marker()
                self._builder.code(token.content)
            elif kind == "html_block":
                self.links += map(unescape, _HREF.findall(token.content))
                # An empty line ends a block of HTML, but not the table that it is in.
                self._markup.append(token.content)
                if number + 1 == len(tokens) or tokens[number + 1].type != kind:
                    add_markup(self._builder, "".join(self._markup), self._url)
                    self._markup = []
            if self._unplaced and not self._rows:
                self._builder.place_links(start, self._unplaced)
                self._unplaced = []

    def _add_lone_marker(self) -> None:
        self._builder.paragraph(self._marker or "")
        self._marker = None

    def _add_inline(self, source: str, tag: str) -> None:
        text = self._shown(source)
        if tag in ("td", "th"):
            self._rows[-1].append(ticked(text))
        elif tag != "p":
            self._builder.heading(f"{self._marker or ''} {_ANCHOR.sub('', text)}", int(tag[1]))
            self._marker = None
        elif not self._numbers and _BOLD_TITLE.fullmatch(source):
            self._builder.heading(text, MINOR_HEADING)
        else:
            for paragraph in _paragraphs(text, source):
                if self._marker is None:
                    self._builder.paragraph(paragraph)
                else:
                    self._builder.item(ticked(paragraph), self._marker, len(self._numbers))
                    self._marker = None

    def _shown(self, source: str) -> str:
        if not _INLINE_MARKUP.search(source):
            return self._plain(source)
        # Code between single backticks is the most usual markup, and needs no parser.
        pieces = source.split("`")
        if len(pieces) % 2 and "``" not in source and not any(map(_INLINE_MARKUP.search, pieces[::2])):
            return "".join(piece if n % 2 else self._plain(piece) for n, piece in enumerate(pieces))
        parser = _parser()
        # To its writer "[1][2]" is two citations, and not the word "1" with the second one's address.
        source = _NUMBERS_IN_A_ROW.sub(lambda n: n[0] + "[]" * (n[1] in self._references.get("references", ())), source)
        return self._text_of(parser.inline.parse(source, parser, self._references, []))

    def _plain(self, text: str) -> str:
        if "://" in text:
            self.links += addresses_in(text)
        return _SHORT_CODE.sub(lambda code: _SHORT_CODES[code[0]], text) if ":" in text or not text.isascii() else text

    def _text_of(self, tokens: list["Token"]) -> str:
        pieces: list[str] = []
        opened: dict[str, int] = {}
        """Where each stretch that is struck out, raised or linked began."""
        target = ""
        for token in tokens:
            kind = token.type
            if kind == "text":
                pieces.append(self._plain(token.content))
            elif kind in ("text_special", "code_inline"):
                pieces.append(token.content)
            elif kind in ("softbreak", "hardbreak"):
                pieces.append("\n" if kind == "softbreak" else _HARD_BREAK)
            elif kind == "link_open":
                self.links.append(target := str(token.attrs["href"]))
                opened["a"] = len(pieces)
            elif kind == "link_close":
                self._close_link(target, pieces, opened.pop("a", len(pieces)))
            elif kind == "image":
                pieces.append(self._text_of(token.children or []))
            elif kind in ("s_open", "s_close"):
                _restyle("s", kind == "s_close", pieces, opened)
            elif kind == "html_inline" and (tag := _TAG.match(token.content)):
                self.links += map(unescape, _HREF.findall(token.content))
                name = tag[2].lower()
                if name in ("s", "del", "strike", "sup"):
                    _restyle(name, bool(tag[1]), pieces, opened)
                elif name == "a" and not tag[1]:
                    target, opened["a"] = "".join(map(unescape, _HREF.findall(token.content)[:1])), len(pieces)
                elif name == "a":
                    self._close_link(target, pieces, opened.pop("a", len(pieces)))
                elif name in ("br", "p", "li", "div"):
                    pieces.append(_HARD_BREAK)
                elif name == "img":
                    pieces += map(unescape, re.findall(r"""\balt=["']([^"']*)""", token.content))
                elif name not in HTML_TAGS and not tag[1] and "=" not in token.content:
                    pieces.append(token.content)  # as in --dir <path>
        return "".join(pieces)

    def _close_link(self, target: str, pieces: list[str], start: int) -> None:
        if target[:1] not in ("", "#") and (url := absolute(self._url, target)):
            words, before = "".join(pieces[start:]), "".join(pieces[max(0, start - 8) : start])
            if words.isdecimal() and before[-1:].isalnum():
                pieces[start:] = [words := f"[{words}]"]  # "$5[1](…)" must not read as $51
            cells = " ".join([*self._rows[-1][-2:], ""]) if self._rows else ""
            self._unplaced.append(Link(url, words, cells + before))


def _restyle(tag: str, closes: bool, pieces: list[str], opened: dict[str, int]) -> None:
    if not closes:
        opened.setdefault(tag, len(pieces))
    elif (start := opened.pop(tag, None)) is not None:
        text = "".join(pieces[start:])
        pieces[start:] = [superscript(text) if tag == "sup" else struck_out(text)]


def _paragraphs(text: str, source: str) -> list[str]:
    if _HARD_BREAK in text:
        return [paragraph for part in text.split(_HARD_BREAK) for paragraph in _paragraphs(part, "")]
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    widths = list(map(len, source.split("\n")))
    return paragraphs_of(lines, widths if source and len(widths) == len(lines) else None)
