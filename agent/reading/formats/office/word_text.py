"""The words of a Word paragraph, as they are shown."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from agent.reading.formats.office.counting import counted
from agent.reading.formats.office.equations import equation
from agent.reading.formats.office.markup import Element, W, attribute
from agent.reading.formats.office.runs import Run, in_font, joined
from agent.reading.formats.office.word_styles import VAL, Look, Styles, is_on
from agent.reading.formats.xml_tree import name_of
from agent.table import NO, YES

URL = "url"
"""The attribute in which a hyperlink is given its address, which the file keeps in another part."""
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LONGEST_SUPERSCRIPT = 6
_NOTE_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}


@dataclass
class Words:
    runs: list[Run] = field(default_factory=list)
    is_bold: bool = True
    """All of it."""
    has_baseline: bool = False
    """It ends in a word that a superscript could follow."""
    drawings: list[Element] = field(default_factory=list)
    notes: list[tuple[str, str, str]] = field(default_factory=list)
    """The kind, id and mark of each note that it refers to."""

    @property
    def text(self) -> str:
        return joined(self.runs)


class WordText:
    """To be given the paragraphs in order, since a field may run over several and notes are counted."""

    def __init__(self, styles: Styles, body: Element) -> None:
        self.field_links: list[str] = []
        self._styles = styles
        self._fields: list[str | None] = []
        """For each open field its instruction so far, or None once its result has begun."""
        self._targets: list[str] = []
        """For each open field, the address that it links to."""
        self._notes: Counter[str] = Counter()
        self._note_rules = {kind: body.find(f".//{W}sectPr/{W}{kind}Pr") for kind in _NOTE_FORMS}

    def of(self, paragraph: Element) -> Words:
        words = Words()
        self._walk(paragraph, self._styles.of(paragraph), words)
        # A field that is never closed must not swallow the rest of the document.
        self._fields = [None] * len(self._fields)
        return words

    def _walk(self, holder: Element, style: str, words: Words) -> None:
        for node in holder:
            match name_of(node):
                case "r":
                    self._run(node, style, words)
                case "oMath" | "oMathPara":
                    words.runs.append(Run(equation(node)))
                case "sdt" if (box := node.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
                    words.runs.append(Run(tick_of(box)))
                case "sdt" if is_placeholder(node):
                    pass
                case "pPr" | "sdtPr" | "sdtEndPr":
                    pass
                case _:
                    url, first = node.get(URL) or self._note_link(node.get(f"{W}instr", "")), len(words.runs)
                    self._walk(node, style, words)
                    _link(words, first, url)

    def _run(self, run: Element, style: str, words: Words) -> None:
        look = self._styles.look(run.find(f"{W}rPr"), style)
        for node in run:
            kind = name_of(node)
            if kind == "fldChar":
                words.runs += [mark for mark in self._field_mark(node) if not look.is_hidden]
            elif self._fields and self._fields[-1] is not None:
                self._fields[-1] += node.text or ""
            elif not look.is_hidden and not any(self._fields):
                first = len(words.runs)
                self._shown(node, kind, look, style, words)
                _link(words, first, next(filter(None, self._targets), ""))

    def _shown(self, node: Element, kind: str, look: Look, style: str, words: Words) -> None:
        if kind == "t":
            text = in_font(node.text or "", look.font)
            # Whole lines are shifted too, to centre them.
            is_superscript = look.is_shifted and words.has_baseline and len(text) <= _LONGEST_SUPERSCRIPT
            words.runs.append(Run(text, look.is_struck, look.is_raised or is_superscript))
            words.is_bold &= look.is_bold or not text.strip()
            words.has_baseline = is_superscript or (not look.is_shifted and bool(text[-1:].strip()))
        elif kind == "sym":
            sign = in_font(chr(int(node.get(f"{W}char", "20"), 16)), node.get(f"{W}font", ""))
            words.runs.append(Run(sign, look.is_struck, look.is_raised))
        elif kind in _SIGNS:
            words.runs.append(Run(_SIGNS[kind], look.is_struck))
        elif kind in ("footnoteReference", "endnoteReference"):
            note = kind.removesuffix("Reference")
            mark = "" if node.get(f"{W}customMarkFollows") in ("1", "true") else self._next_mark(note)
            words.notes.append((note, node.get(f"{W}id"), mark))
            words.runs.append(Run(mark and f" {mark}"))
        elif kind in ("drawing", "pict", "object"):
            words.drawings.append(node)
        elif kind == "ruby":
            self._walk(node.iterfind(f"{W}rubyBase/*"), style, words)

    def _next_mark(self, kind: str) -> str:
        """Not a raised digit, which after a figure would read as a power."""
        rules = self._note_rules[kind]
        number = self._notes[kind] + int(attribute(rules, f"{W}numStart", VAL, "1"))
        self._notes[kind] += 1
        return f"[{kind} {counted(number, attribute(rules, f'{W}numFmt', VAL, _NOTE_FORMS[kind]))}]"

    def _field_mark(self, mark: Element) -> Iterator[Run]:
        """The old kinds of check box and drop-down list have their value here, and no result."""
        if (kind := mark.get(f"{W}fldCharType")) == "begin":
            self._fields.append("")
            if (box := mark.find(f"{W}ffData/{W}checkBox")) is not None:
                checked = box.find(f"{W}checked")
                yield Run(YES if is_on(box.find(f"{W}default") if checked is None else checked) else NO)
            if (choices := mark.find(f"{W}ffData/{W}ddList")) is not None:
                chosen = int(attribute(choices, f"{W}result", VAL) or attribute(choices, f"{W}default", VAL, "0"))
                yield from (Run(entry.get(VAL, "")) for entry in choices.findall(f"{W}listEntry")[chosen : chosen + 1])
        elif self._fields:
            url = self._note_link(self._fields.pop() or "")
            del self._targets[len(self._fields) :]
            if kind == "separate":
                self._targets += [""] * (len(self._fields) - len(self._targets)) + [url]
                self._fields.append(None)

    def _note_link(self, instruction: str) -> str:
        if link := re.match(r'\s*HYPERLINK\s+"?([^"\s]+)', instruction):
            self.field_links.append(link[1])
        return link[1] if link else ""


def _link(words: Words, first: int, url: str) -> None:
    if url:
        words.runs[first:] = [run._replace(url=url) for run in words.runs[first:]]


def tick_of(box: Element) -> str:
    checked = box.find("{*}checked")
    return YES if checked is not None and {"1", "true"} & set(checked.values()) else NO


def is_placeholder(control: Element) -> bool:
    """It shows a prompt, such as "Click to enter a date", and has no value."""
    return is_on(control.find(f"{W}sdtPr/{W}showingPlcHdr"))
