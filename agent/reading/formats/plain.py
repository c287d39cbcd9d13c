"""Plain text, whose shape shows only in the layout of its lines, and the basics of reStructuredText and AsciiDoc."""

import re
from textwrap import dedent

from agent.document import Page
from agent.reading.builder import PageBuilder
from agent.reading.formats.file_details import file_name
from agent.reading.formats.text_dialects import Dialect, asciidoc_table, dialect_of, without_inline_markup
from agent.reading.formats.text_tables import find_table, is_rule, may_be_row
from agent.reading.grid import Grid
from agent.table import NO, YES
from agent.text import addresses_in, ends_sentence, is_record, paragraphs_of, publication_date, without_controls

_ITEM = re.compile(
    r"(?:(?P<bullet>[-+•▪◦‣●○–·]|\*{1,5})|(?P<counted>#\.|\.{1,5})"
    r"|(?P<number>\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]|\d{1,3}(?:\.\d{1,3}){1,5}\.?(?=\s+[^\sa-z\d])))\s+(?=\S)"
)
_SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,5}|[IVX]{1,5}(?=\.)|[A-Z](?=\.))[.)]?\s+(?=[^\W\da-z])")
_PART = re.compile(
    r"(?:Chapter|Section|Part|Article|Appendix|Version|Release) (?:[\d.]++|[IVXL]++|[A-Z])(?:[:.]? [^a-z]|$)"
    r"|\d{4}-\d\d-\d\d(?:$|\W{1,3}(?:[Vv]ersion |v)?\d+\.\d)"
)
_MARKED_HEADING = re.compile(r"(#{1,6}|={1,6}) +(\S.*)")
_UNDERLINE = re.compile(r"([-=~^*#+_\"'`─═])\1{2,}")
_FENCE = re.compile(r"```|~~~(?=\w)")
_LISTING = re.compile(r"-{4,}|\.{4,}")
_DIRECTIVE = re.compile(r"\.\. (?:(?:\|[^|]+\| )?([\w:-]+?)::(?!\S)(.*)|_.*)")
_FIELD = re.compile(r":([\w -]{1,40}):(?:\s++(.*)|$)")
_SETTING = re.compile(r"\[[^\]]*\]\]?|//.*|\+|(?:image|include|ifn?def|endif)::.*")
_BOX = re.compile(r"\s*\[([ xX])\](?!\S)")
_LONGEST_HEADING, _MOST_HEADING_WORDS = 70, 9


def read_text(text: str, url: str) -> Page:
    builder = PageBuilder()
    fields = add_text(builder, text, dialect_of(text, url))
    page = builder.page(
        url,
        published=publication_date(fields.get("date") or fields.get("revdate") or ""),
        authors=[fields["author"]] if fields.get("author") else [],
        kind="text",
        links=addresses_in(text) if "://" in text else [],
    )
    page.title = first_heading(page, within=1) or file_name(url)
    return page


def add_text(builder: PageBuilder, text: str, dialect: Dialect = "") -> dict[str, str]:
    """Gives the values of its `:name: value` lines, by their lower-case names."""
    reader = _LineReader(builder, (without_controls(text) if "\x1b" in text else text).splitlines(), dialect)
    reader.read()
    return reader.fields


def first_heading(page: Page, within: int = 8) -> str:
    """Of the highest level, among the first few blocks."""
    headings = (block for block in page.blocks[:within] if block.kind == "heading" and block.level == 1)
    return next((page.text[block.start : block.end] for block in headings), "")


def ticked(text: str) -> str:
    """With a task's box as a tick or a cross."""
    box = _BOX.match(text)
    return f"{NO if box[1] == ' ' else YES}{text[box.end() :]}" if box else text


class _LineReader:
    """Each `_add_…` takes a line's number, and gives that of the first line that it left, or 0 if it took none."""

    def __init__(self, builder: PageBuilder, lines: list[str], dialect: Dialect) -> None:
        self.fields: dict[str, str] = {}
        self._builder = builder
        self._dialect = dialect
        self._raw = lines
        self._lines = [*map(str.strip, lines), "", "", ""]
        """The empty ones stand for what is before the first line, and after the last."""
        self._styles: list[str] = []
        """Of the headings that the present line is under."""
        self._lists: list[tuple[int, int]] = []
        """The indentation of each open list, and its count of items."""
        self._looked_at, self._looked_until = -1, 0
        """The lines that were last tried as a table, so that none is tried twice."""
        self._table: Grid | None = None

    def read(self) -> None:
        at = 0
        while at < len(self._raw):
            if not self._lines[at]:
                at += 1
                continue
            end = self._add_markup(at) or self._add_heading(at) or self._add_table(at)
            if not end and (item := self._item_at(at)):
                at = self._add_item(at, item)
                continue
            if end or not self._raw[at][0].isspace():
                self._lists = []
            at = end or self._add_paragraphs(at)

    def _add_markup(self, at: int) -> int:
        line = self._lines[at]
        if line[0].isalnum() and not self._dialect:
            return 0
        if _FENCE.match(line):
            return self._add_code(at, line[:3])
        if self._dialect == "asciidoc":
            if _LISTING.fullmatch(line):
                return self._add_code(at, line)
            if line.startswith("|==="):
                end = self._closing(at, "|===")
                self._builder.table(asciidoc_table(self._lines[at + 1 : end], self._lines[at - 1]))
                return end + 1
            if _SETTING.fullmatch(line):
                return at + 1
        if self._dialect == "rst" and (directive := _DIRECTIVE.fullmatch(line)):
            return self._add_directive(at, directive[1] or "", directive[2] or "")
        return self._add_fields(at) if self._dialect else 0

    def _closing(self, at: int, mark: str) -> int:
        return next((n for n in range(at + 1, len(self._raw)) if self._lines[n].startswith(mark)), len(self._raw))

    def _add_code(self, at: int, mark: str) -> int:
        if len(mark) == 3 and self._lines[at].count(mark) > 1 and self._lines[at].strip(mark):
            return 0  # closed on the same line
        end = self._closing(at, mark)
        self._builder.code("\n".join(self._raw[at + 1 : end]))
        return end + 1

    def _add_directive(self, at: int, name: str, argument: str) -> int:
        if name in ("code", "code-block", "sourcecode"):
            start = at + 1
            while _FIELD.fullmatch(self._lines[start]):
                start += 1
            return self._add_indented_code(start, self._indent(at))
        if name and name not in ("image", "figure", "toctree", "contents", "highlight", "include"):
            self._raw[at] = self._lines[at] = f"{name.capitalize()}: {argument.strip()}".strip()
            return self._add_paragraphs(at)
        return at + 1

    def _add_indented_code(self, start: int, indent: int) -> int:
        end = start
        while end < len(self._raw) and (not self._lines[end] or self._indent(end) > indent):
            end += 1
        self._builder.code(dedent("\n".join(self._raw[start:end])))
        return end

    def _add_fields(self, at: int) -> int:
        pairs: list[tuple[str, str]] = []
        while field := _FIELD.fullmatch(self._lines[at + len(pairs)]):
            pairs.append((field[1], self._shown(field[2] or "")))
        if not pairs:
            return 0
        self._builder.fields(pairs)
        for name, value in pairs:
            self.fields.setdefault(name.lower(), value)
        return at + len(pairs)

    def _add_heading(self, at: int) -> int:
        line, below = self._lines[at], self._lines[at + 1]
        if _UNDERLINE.fullmatch(line):
            if below and self._lines[at + 2] == line and not may_be_row(below):
                return self._heading(below, line[:2], at + 3)
            return 0
        if self._is_underlined(at):
            return self._heading(line, below[0], at + 2)
        if self._lines[at - 1] and not _SETTING.fullmatch(self._lines[at - 1]):
            return 0
        if (marked := _MARKED_HEADING.fullmatch(line)) and not below.startswith(f"{marked[1]} "):
            self._builder.heading(self._shown(marked[2].rstrip("#= ")), len(marked[1]))
            return at + 1
        style = "" if self._dialect or len(line) > _LONGEST_HEADING else self._unmarked_style(at)
        return self._heading(line, style, at + 1) if style else 0

    def _is_underlined(self, at: int) -> bool:
        line, below = self._lines[at], self._lines[at + 1]
        if not _UNDERLINE.fullmatch(below) or below == "```" or len(line) > 2 * _LONGEST_HEADING:
            return False
        if self._dialect == "asciidoc" and abs(len(below) - len(line)) > 1:
            return False
        is_header_row = may_be_row(line) and may_be_row(self._lines[at + 2])
        return not is_header_row and (abs(len(below) - len(line)) < 3 or not ends_sentence(line))

    def _unmarked_style(self, at: int) -> str:
        """How a short line after an empty one shows itself a heading. Empty if it does not."""
        line, below = self._lines[at], self._lines[at + 1]
        number = _SECTION_NUMBER.match(line)
        words = line[number.end() :] if number else line
        capitals = words.isupper() and sum(map(str.isalpha, words)) > 2
        if not words[0].isalnum() or words[0].islower() or words.count(" ") >= _MOST_HEADING_WORDS or may_be_row(words):
            return ""
        if number and not below and words.count(" ") < 4 and len(self._lines[at + 2]) > 50:
            words = words.removesuffix(".")  # "1. Definitions."
        if words[-1] in ".,;!。，" or (words[-1] in ":：" and not capitals) or re.search(r"[$€£%=]|://", words):
            return ""
        after = at + 1 if below else next((n for n in range(at + 2, min(at + 6, len(self._raw))) if self._lines[n]), 0)
        if not after or below[:1].islower():
            return ""
        following = self._lines[after]
        if (
            _PART.match(line)
            and not _PART.match(following)
            and (not below or _ITEM.match(below) or ends_sentence(below))
        ):
            return "dated" if line[0].isdigit() else line.split()[0].lower()
        if is_record(words) and (below or not number):
            return ""
        if number:
            return self._numbered_style(number[1], at, after)
        if capitals and not (below.isupper() and not may_be_row(below)):
            return "capitals"
        if _ITEM.match(line):
            return ""
        is_set_out = bool(_ITEM.match(following) or is_rule(following)) or may_be_row(following)
        if below:
            # With no empty line under it, it must be too short for a wrapped line or one of several like facts.
            is_short = len(line) <= 40 and not re.search(r"\d", line) and self._indent(at) <= self._indent(after)
            is_prose = len(below) > len(line) + 25 and (ends_sentence(below) or self._lines[at + 2][:1].islower())
            is_set_out = is_set_out or (is_record(below) and is_record(self._lines[at + 2]) and line.count(" ") < 3)
            return "alone" if is_short and (is_set_out or is_prose) else ""
        if is_set_out or ends_sentence(following) or len(following) > 50 or self._lines[after + 1]:
            return "alone"
        return "" if self._builder.offset or re.search(r"\d", following) else "title"

    def _numbered_style(self, number: str, at: int, after: int) -> str:
        """An item of a list has the next item after it, or the last before it, where a heading has its section."""
        depth = number.count(".")
        following = _ITEM.match(self._lines[after])
        is_sibling = following and following["number"] and following["number"].rstrip(".").count(".") <= depth
        is_indented = after == at + 1 and self._indent(after) > self._indent(at)
        if (is_sibling and following and following["number"] not in ("1.", "1)", "a)", "(a)")) or is_indented:
            return ""
        if self._lists and self._lists[-1][1] + 1 == (int(number) if number.isdecimal() else 0):
            return ""
        if (
            number.isdecimal()
            and self._lines[at][len(number)].isspace()
            and int(number) > 1
            and "0" not in self._styles
        ):
            return ""  # "12 Harbour Road"
        return str(depth) if number[0].isdigit() else "letter"

    def _heading(self, text: str, style: str, end: int) -> int:
        """A style that is new is one level down."""
        if style in self._styles:
            del self._styles[self._styles.index(style) :]
        elif style in ("capitals", "0", "=") and self._styles[1:] and self._styles[-1] == "alone":
            self._styles.pop()
        self._styles.append(style)
        self._builder.heading(self._shown(text), len(self._styles))
        return end

    def _add_table(self, at: int) -> int:
        line = self._lines[at]
        ruled = not line[0].isalnum() and is_rule(line)
        if (ruled or may_be_row(line)) and (grid := self._table_at(at)):
            grid.rows = [list(map(self._shown, row)) for row in grid.rows] if self._dialect else grid.rows
            self._builder.table(grid)
            return self._looked_until
        return at + 1 if ruled else 0

    def _table_at(self, at: int) -> Grid | None:
        item = _ITEM.match(line := self._lines[at])
        if at >= self._looked_until and (not item or may_be_row(line[item.end() :])):
            self._looked_at, (self._table, self._looked_until) = at, find_table(self._raw, at)
        return self._table if at == self._looked_at else None

    def _item_at(self, at: int) -> re.Match[str] | None:
        item = _ITEM.match(self._lines[at])
        return None if item and item["counted"] and not self._dialect else item

    def _add_item(self, at: int, item: re.Match[str]) -> int:
        # AsciiDoc repeats the mark where others indent.
        repeats = len(mark) if (mark := item[0].strip()).strip("*.") == "" else 1
        indent = self._indent(at) + repeats + (item["number"] or "").rstrip(".").count(".")
        while self._lists and self._lists[-1][0] > indent:
            self._lists.pop()
        count = self._lists.pop()[1] + 1 if self._lists and self._lists[-1][0] == indent else 1
        self._lists.append((indent, count))
        end = self._run_end(at, in_item=True)
        lines = [self._lines[at][item.end() :], *self._lines[at + 1 : end]]
        hangs = end > at + 1 and self._indent(at + 1) > self._indent(at) and not any(map(is_record, lines[1:]))
        first, *rest = [" ".join(lines)] if hangs else paragraphs_of(lines)
        marker = f"{count}." if item["counted"] else item["number"] or ""
        self._builder.item(ticked(self._shown(first)), marker, len(self._lists))
        for paragraph in rest:
            self._builder.paragraph(self._shown(paragraph))
        return self._add_literal(at, end)

    def _add_paragraphs(self, at: int) -> int:
        end = self._run_end(at, in_item=False)
        lines = self._lines[at:end]
        # A quotation in an email keeps one mark for each paragraph.
        mark = "> " if len(lines) > 1 and all(line == ">" or line.startswith("> ") for line in lines) else ""
        for paragraph in paragraphs_of([line[2:].strip() for line in lines if line != ">"] if mark else lines):
            self._builder.paragraph(mark + self._shown(paragraph))
        return self._add_literal(at, end)

    def _add_literal(self, at: int, end: int) -> int:
        has_literal = self._dialect == "rst" and self._lines[end - 1].endswith("::")
        return self._add_indented_code(end, self._indent(at)) if has_literal else end

    def _run_end(self, at: int, in_item: bool) -> int:
        """Where the lines end that are nothing but text."""
        end = at + 1
        while line := self._lines[end]:
            if not line[0].isalnum() and (is_rule(line) or _FENCE.match(line) or self._is_dialect_markup(line)):
                break
            if (item := self._item_at(end)) and (in_item or not self._is_wrapped_number(end, item)):
                break
            if (may_be_row(line) and self._table_at(end)) or self._is_underlined(end):
                break
            end += 1
        return end

    def _is_dialect_markup(self, line: str) -> bool:
        return bool(self._dialect and (_FIELD.fullmatch(line) or _SETTING.fullmatch(line) or line.startswith("....")))

    def _is_wrapped_number(self, at: int, item: re.Match[str]) -> bool:
        """A sentence's last figure, or an initial, may come to stand at the start of a line."""
        previous = self._lines[at - 1]
        starts_list = item["bullet"] not in (None, "–") or item[0].strip("(.) \t") in ("1", "a", "i")
        return (
            not starts_list
            and len(previous) > 50
            and not ends_sentence(previous)
            and not _ITEM.match(self._lines[at + 1])
        )

    def _indent(self, at: int) -> int:
        line = self._raw[at]
        return len(line[: len(line) - len(line.lstrip())].expandtabs())

    def _shown(self, text: str) -> str:
        return without_inline_markup(text, self._dialect) if self._dialect else text
