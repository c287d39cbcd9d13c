"""Joins runs into lines, with raised and struck-out text marked."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import product

from agent.reading.builder import struck_out
from agent.reading.formats.pdf.drawing import between
from agent.reading.formats.pdf.glyphs import END_HYPHEN, Glyphs
from agent.reading.formats.pdf.parts import Drawing, Line
from agent.reading.formats.pdf.runs import WIDE_GAP, Run, cut_at, rules_through
from agent.reading.notation import ORDINAL, raised
from agent.table import NO, YES

_SIGNS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", END_HYPHEN: "-"}
    | dict.fromkeys("\uf0fc\uf0fe✔☑☒", YES)  # the private codes are those of Wingdings and Symbol
    | dict.fromkeys("\uf0fb✘☐", NO)
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076", "•")
)
# TeX's bitmap fonts name no characters, so these come as their places in the font.
_TEX_CODES = {"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl", "\x10": "“", "\x11": "”", "\x15": "–"}
_TEX_CODES |= {"\x16": "—", "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\x88": "•"}
_UNNAMED = re.compile(
    r"(?<=[a-zA-Z])[\x0b\x0c\x0e\x0f\x1b-\x1f]|[\x0b\x0c\x0e\x0f\x1b-\x1f](?=[a-z])|[\x10\x11\x15\x16]|^\x88"
    r"|(?<=\d)[\x00-\x08\x0e-\x1f\x7f-\x9f](?=\d)"
)
"""Any other between two digits leaves a mark, so that they do not become one figure."""
_ODD = re.compile(f"[\0-\x1f\x7f-\xa0\ud800-\udfff{''.join(map(chr, _SIGNS))}]")
_LEADER = re.compile(r"(?: ?[._·…]){5,} ?")


def lines_of(glyphs: Glyphs, runs: list[Run], drawing: Drawing) -> list[Line]:
    if drawing.upright:
        runs = [part for run in runs for part in _parted_by_rules(glyphs, run, drawing)]
    groups: list[list[Run]] = []
    for run in runs:
        if groups and _goes_on(glyphs, groups[-1], run, drawing):
            groups[-1].append(run)
        else:
            groups.append([run])
    lines = [_line(glyphs, group, drawing) for group in _with_late_marks(groups)]
    return [part for line in lines if line.text for part in _without_leaders(line)]


def _with_late_marks(groups: list[list[Run]]) -> list[list[Run]]:
    """A raised mark may be drawn long before or after the word that it is on."""
    largest = max((group[0].size for group in groups), default=0)
    marks = [g for g in groups if len(g) == 1 and g[0].end - g[0].start < 4 and g[0].size < min(0.85 * largest, 9)]
    if not marks:
        return groups
    ends = {(round(run.right / 4), round(run.base / 4)): (group, run) for group in groups for run in group}
    for lone in marks:
        mark = lone[0]
        near = product(
            (round(mark.left / 4), round(mark.left / 4) - 1), range(round(mark.base / 4), round(mark.base / 4) + 3)
        )
        for group, run in filter(None, map(ends.get, near)):
            is_on_it = abs(mark.left - run.right) < 0.2 * run.size and 0.17 < (run.base - mark.base) / run.size < 0.6
            if is_on_it and mark.size < 0.85 * run.size and run in group:
                group.insert(group.index(run) + 1, lone.pop(0))
                break
    return [group for group in groups if group]


def _parted_by_rules(glyphs: Glyphs, run: Run, drawing: Drawing) -> list[Run]:
    places = rules_through(drawing, run.left + 1, run.right - 1, run.base - 0.3 * run.size)
    return cut_at(glyphs, run, places, between_words=True) if places else [run]


def _goes_on(glyphs: Glyphs, group: list[Run], run: Run, drawing: Drawing) -> bool:
    last = group[-1]
    size, gap = max(run.size, last.size), run.left - last.right
    if not -size < gap < WIDE_GAP * size:
        return False
    # A subscript under a power is far from that, but near the line that both are on.
    if abs(run.base - last.base) > 0.7 * size and not (len(group) > 1 and abs(run.base - group[-2].base) < 0.5 * size):
        return False
    if drawing.upright and gap > 0 and rules_through(drawing, last.right - 1, run.left + 1, run.base - 0.3 * size):
        return False
    is_level = abs(run.base - last.base) < 0.1 * size
    is_bare_gap = gap > 0.2 * size and is_level and run.start > last.end and glyphs.draws_spaces
    return not (is_bare_gap and all(glyphs.are_added(range(last.end, run.start))))


def _line(glyphs: Glyphs, runs: list[Run], drawing: Drawing) -> Line:
    first, last = runs[0], runs[-1]
    main = first if len(runs) == 1 else _main(runs)
    strokes = _strokes(drawing, main, first.left, last.right) if drawing.across else []
    if strokes:
        runs = [part for run in runs for part in cut_at(glyphs, run, strokes, between_words=False)]
    text = (
        glyphs.text[first.start : first.end] if len(runs) == 1 and not strokes else _text(glyphs, runs, main, strokes)
    )
    if _ODD.search(text):
        text = _UNNAMED.sub(lambda code: _TEX_CODES.get(code[0], "\ufffd"), text).translate(_SIGNS).replace("\0", "")
        text = " ".join(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())
    bold = first.face.bold and (last if last.size >= main.size else main).last_face.bold
    fixed_width = first.face.fixed_width and last.last_face.fixed_width
    return Line(text, first.left, max(last.right, first.left), main.base, main.size, first.start, bold, fixed_width)


def _main(runs: list[Run]) -> Run:
    """The run whose baseline and size are the line's. A mark may be longer than the figure it is on."""
    longest = max(runs, key=lambda run: run.end - run.start)
    largest = max(runs, key=lambda run: (run.size, run.base))
    return largest if longest.end - longest.start < 8 and largest.base > longest.base else longest


def _strokes(drawing: Drawing, main: Run, left: float, right: float) -> list[float]:
    """Where rules through the middle of the letters begin and end. One that reaches well beyond them is a chart's."""
    rules = between(drawing.across, main.base - 0.45 * main.size, main.base - 0.17 * main.size)
    inside = [rule for rule in rules if left - 0.6 * main.size < rule.start < rule.end < right + 0.6 * main.size]
    return sorted(end for rule in inside for end in rule[1:])


def _text(glyphs: Glyphs, runs: list[Run], main: Run, strokes: list[float]) -> str:
    pieces: list[str] = []
    struck: list[str] = []
    for last, run in zip([runs[0], *runs], runs, strict=False):
        text, gap = glyphs.text[run.start : run.end], run.left - last.right
        has_space = " " in glyphs.text[last.end : min(run.start, last.end + 4)]
        space = " " if gap > (0.1 if has_space else 0.2) * main.size else ""
        lift = (main.base - run.base) / main.size
        if lift > (0.17 if run.size < 0.92 * main.size else 0.28):
            text = _raised(text, "" if space or not pieces else pieces[-1][-1:])
            space = space if gap > 0.2 * main.size else ""
        elif last is runs[0] and main.base - last.base > 0.17 * main.size and len(text) > 2:
            space = " "  # after the mark that a footnote begins with
        middle = (run.left + run.right) / 2
        # A rule that is as wide as the run strikes it out; a fraction's bar lies between two that are not on the line.
        if bisect_left(strokes, middle) % 2 and abs(lift) < 0.1:
            pieces += [] if struck else [space]
            struck += [space, text]
        else:
            pieces += [struck_out("".join(struck)), space, text] if struck else [space, text]
            struck = []
    return "".join([*pieces, struck_out("".join(struck))]).strip()


def _raised(text: str, after: str) -> str:
    marks = [raised(mark.strip()) for mark in text.split(",")]
    if None not in marks:
        return "˒".join(filter(None, marks)) + "," * text.endswith(",")
    is_plain = not after.isalnum() or not text[0].isalnum() or (after.isdigit() and ORDINAL.fullmatch(text))
    return text if is_plain else f"^{text}"


def _without_leaders(line: Line) -> list[Line]:
    """Dots or a blank to write on are a gap. The words' places beside it are estimated."""
    if line.text.count(".") + line.text.count("_") < 5 and "…" not in line.text and "·" not in line.text:
        return [line]
    before, *rest = _LEADER.split(line.text, maxsplit=1)
    if not rest:
        return [line]
    after, room = _LEADER.sub(" ", rest[0]).strip(), line.right - line.left
    letter = min(0.5 * line.size, 0.9 * room / max(len(before) + len(after), 1))
    return [
        replace(line, text=text, left=left, right=left + letter * len(text))
        for text, left in ((before, line.left), (after, line.right - letter * len(after)))
        if text
    ]
