"""Puts each of a form's values beside its label."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from agent.reading.formats.pdf.parts import Box, Line, Tabular, usual_size
from agent.reading.formats.pdf.widgets import Widget
from agent.reading.grid import Grid
from agent.table import YES

_Side = Literal["left", "right", "above", "below"]
_FARTHEST = 40
"""In points, from a field to what stands above or below it."""


@dataclass(eq=False)
class _Thing:
    box: Box
    line: Line | None = None
    widget: Widget | None = None


class _Form:
    def __init__(self, lines: list[Line], widgets: list[Widget]) -> None:
        self.size = usual_size(lines)
        self.fields = [_Thing(widget.box, widget=widget) for widget in widgets if widget.kind != "remark"]
        texts = [_Thing(Box(x.left, x.base - 0.8 * x.size, x.right, x.base + 0.2 * x.size), x) for x in lines]
        self._things = sorted(texts + self.fields, key=lambda thing: thing.box.top)
        self.used: set[Line] = set()

    def beside(self, thing: _Thing, side: _Side) -> tuple[float, _Thing | None]:
        """The nearest text or field on that side, and how far it is."""
        box = thing.box
        reach = box.top - 2 * _FARTHEST, box.bottom + _FARTHEST
        start, end = (bisect_left(self._things, y, key=lambda other: other.box.top) for y in reach)
        found = ((_distance(box, other.box, side), other) for other in self._things[start:end] if other is not thing)
        distance, nearest = min(found, key=lambda pair: pair[0], default=(0, None))
        return (distance, nearest) if distance < float("inf") else (distance, None)

    def label(self, thing: _Thing, side: _Side, ems: float = 100) -> Line | None:
        distance, other = self.beside(thing, side)
        return other.line if other and other.line not in self.used and distance < ems * self.size else None

    def take(self, label: Line | None) -> Line | None:
        if label:
            self.used.add(label)
        return label


def with_fields(lines: list[Line], widgets: list[Widget]) -> list[Line]:
    form = _Form(lines, widgets)
    labels: dict[_Thing, Line | None] = {}
    for field in form.fields:
        if field.widget and field.widget.kind != "text":
            labels[field] = form.take(_label_of_tick(form, field))
    written = [field for field in form.fields if field not in labels]
    cells = _in_a_grid(form, written)
    for side, ems in (("left", 100.0), ("above", 1.8), ("below", 1.0)):
        for field in (field for field in written if field not in cells and not labels.get(field)):
            labels[field] = form.take(form.label(field, side, ems))  # type: ignore[arg-type]
    questions = _questions(form, labels)
    added = [_as_text(widget, form.size) for widget in widgets if widget.kind == "remark"]
    for field in form.fields:
        if field.widget and field in cells:
            added += [_as_text(field.widget, form.size)] if field.widget.value else []
        elif field.widget:
            added.append(_as_field(field.widget, labels[field], questions.get(field), form.size))
    return [line for line in lines if line not in form.used] + added


def _distance(box: Box, other: Box, side: _Side) -> float:
    """Infinite if it is not on that side. A label may reach a little way into its field."""
    if side in ("left", "right"):
        is_level = min(box.bottom, other.bottom) - max(box.top, other.top) > 0.4 * (other.bottom - other.top)
        is_on_side = other.left < box.left - 2 if side == "left" else other.left > box.right - 3
        gap = box.left - other.right if side == "left" else other.left - box.right
    else:
        is_level = other.left < box.right - 2 and other.right > box.left + 2
        is_on_side = other.top < box.top + 3 if side == "above" else other.top > box.bottom - 3
        gap = box.top - other.bottom if side == "above" else other.top - box.bottom
    return max(gap, 0) if is_level and is_on_side else float("inf")


def _label_of_tick(form: _Form, tick: _Thing) -> Line | None:
    """In a row of several, the text lies between two boxes. The row's end tells whose it is."""
    left, right = form.label(tick, "left"), form.label(tick, "right", 3)
    if not left or not right:
        return left or right or form.label(tick, "above", 1.8)
    return right if right.left - tick.box.right <= tick.box.left - left.right + 0.3 * form.size else left


def _in_a_grid(form: _Form, fields: list[_Thing]) -> set[_Thing]:
    """Fields that stand in rows and columns, with the labels only at the edges, are a table's cells."""
    cells: set[_Thing] = set()
    for field in fields:
        left, above = form.beside(field, "left")[1], form.beside(field, "above")[1]
        if left and left.widget and above and above.widget:
            corner = form.beside(above, "left")[1]
            if corner and corner.widget and abs(corner.box.left - left.box.left) < 3:
                cells |= {field, left, above, corner}
    return cells & set(fields)


def _questions(form: _Form, labels: dict[_Thing, Line | None]) -> dict[_Thing, str]:
    """What each radio button answers, and each box in a row of boxes after a question."""
    groups: defaultdict[object, list[_Thing]] = defaultdict(list)
    for field in form.fields:
        if field.widget and field.widget.kind != "text":
            groups[field.widget.name if field.widget.kind == "radio" else round(field.box.top / 4)].append(field)
    questions: dict[_Thing, str] = {}
    for name, group in groups.items():
        first = min(group, key=lambda field: (round(field.box.top / 4), field.box.left))
        label = labels[first]
        start = _Thing(first.box._replace(left=min(first.box.left, label.left if label else first.box.left)))
        line = form.label(start, "left") if len(group) > 1 else None
        if isinstance(name, str):
            just_above = start.box._replace(top=start.box.top - 5, right=start.box.right + 3 * form.size)
            line = line or form.label(_Thing(just_above), "above", 2.5)
        if form.take(line) or isinstance(name, str):
            questions |= dict.fromkeys(group, line.text if line else str(name))
    return questions


def _as_field(widget: Widget, label: Line | None, question: str | None, size: float) -> Line:
    name, value = label.text if label else widget.option if question else widget.name, widget.value
    if question:
        name, value = (question, name) if widget.kind == "radio" and value == YES else (f"{question} {name}", value)
    line = _as_text(widget, size)
    line.left = min(line.left, label.left) if label else line.left
    line.order, line.table = label.order if label else line.order, Tabular(Grid([[name, value]]), [])
    return line


def _as_text(widget: Widget, size: float) -> Line:
    left, top, right, bottom = widget.box
    base = min((top + bottom) / 2, top + size) + 0.3 * size
    return Line(widget.value, left + 2, max(right - 2, left + 2), base, size, 0)
