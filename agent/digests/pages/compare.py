"""What changed in substance between two reads of a page."""

import re
from collections.abc import Iterator

from agent.digests.pages.change import Change
from agent.digests.pages.lines import Entry, SectionLines
from agent.digests.pages.margins import without_crossings
from agent.digests.pages.noise import drop_adverts_and_timers, drop_rotating
from agent.digests.pages.offers import with_availability, with_one_price
from agent.digests.pages.outline import SHORT, Line, Section, Sheet, outline_of
from agent.digests.pages.pairing import Pairing
from agent.digests.pages.sections import pair_sections
from agent.digests.pages.tables import table_changes, whole_table
from agent.digests.pages.wording import Setting, gist, says_something, says_the_same
from agent.document import Page
from agent.text import ends_sentence

_SHOWN_LINES = 8


def changes_between(old: Page, new: Page, passing: list[str] | None = None) -> list[Change]:
    """`passing` are the texts that are known to rotate."""
    setting = Setting(
        days_read=(old.retrieved_at and old.retrieved_at.date(), new.retrieved_at and new.retrieved_at.date())
    )
    found = []
    if old.text != new.text:
        before, after = map(outline_of, without_crossings(old, new))
        found = outline_changes(before, after, passing or [], setting)
    return ranked(with_availability(with_one_price(found, new), old, new))


def outline_changes(old: Section, new: Section, passing: list[str], setting: Setting) -> list[Change]:
    for root in (old, new):
        drop_adverts_and_timers(root)
        drop_rotating(root, passing)
    return list(_Comparison(old, new, setting).changes())


def ranked(changes: list[Change]) -> list[Change]:
    """Those that alter a figure come first, removals last, and otherwise they are in the page's order."""

    def rank(change: Change) -> tuple[bool, bool, int]:
        figures = re.findall(r"\d+", change.old) != re.findall(r"\d+", change.new)
        return not (change.old and change.new and figures), not change.span, change.span[0] if change.span else 0

    # A page may say the same twice, for two sizes of screen.
    once: dict[object, Change] = {}
    for one in changes:
        once.setdefault((one.subject, one.where, one.old, one.new, one.content), one)
    return sorted(once.values(), key=rank)


class _Comparison:
    def __init__(self, old: Section, new: Section, setting: Setting) -> None:
        self._setting = setting
        self._old, self._new = list(old.walk()), list(new.walk())
        self._earlier = pair_sections(old, new)
        self._later = {before: after for after, before in self._earlier.items()}
        self._same: set[Entry | Sheet | Line] = set()
        """What has only moved to another section."""

    def changes(self) -> Iterator[Change]:
        pairs: list[tuple[Section | None, Section | None]] = [(self._earlier.get(one), one) for one in self._new]
        pairs += [(one, None) for one in self._old if one not in self._later]
        lines = {pair: SectionLines(*pair, self._setting) for pair in pairs if _texts(pair[0]) != _texts(pair[1])}
        yield from self._moves(list(lines.values()))
        yield from self._tables()
        for old, new in pairs:
            if old and new:
                yield from self._title(old, new)
                if (old, new) in lines:
                    yield from lines[old, new].changes(self._moved)
            elif (section := old or new) and (section.parent in self._earlier or section.parent in self._later):
                yield from self._whole_section(section, is_new=bool(new))

    def _moves(self, sections: list[SectionLines]) -> Iterator[Change]:
        """A line that was a heading and is one no longer has not changed either."""
        sides = []
        for side, (all_sections, paired) in enumerate(((self._old, self._later), (self._new, self._earlier))):
            entries = [entry for one in sections for entry in (one.lines.gone, one.lines.came)[side]]
            sides.append(entries + [Entry(s.heading, s) for s in all_sections if s.heading and s not in paired])
        moves = Pairing(*sides)
        moves.by_key(lambda entry: entry.line.text, self._may_have_moved)
        moves.by_key(
            lambda entry: gist(entry.line.text) if len(entry.line.text) > SHORT else None, self._may_have_moved
        )
        self._moved = {entry for pair in moves.pairs for entry in pair}
        self._same |= {entry.line for entry in self._moved}
        for old, new in moves.pairs:
            if not says_the_same(old.line.text, new.line.text, self._setting):
                yield Change("text", new.section.path, old.line.text, new.line.text, new.line.span)
            elif self._is_reassigned(old, new):
                yield Change("move", (), old.section.title, new.section.title, new.line.span, new.line.text)

    def _may_have_moved(self, old: Entry, new: Entry) -> bool:
        """A card that comes or goes has lines of its own, though another has the same."""
        lone = [
            one.section for one in (old, new) if one.section not in self._earlier and one.section not in self._later
        ]
        if len(lone) == 2:
            return len(new.line.text) > SHORT and not (old.section.is_card and new.section.is_card)
        return not (lone and old.section.is_card and new.section.is_card)

    def _is_reassigned(self, old: Entry, new: Entry) -> bool:
        """Whether a feature or a name now stands under another heading, which says something else of it."""
        left, joined = self._later.get(old.section), self._earlier.get(new.section)
        if not left or not joined or left is new.section or left.parent is not new.section.parent:
            return False
        if old.section.is_card and new.section.is_card:
            return True
        is_name = new.line.kind == "item" or (len(new.line.text) <= SHORT and not ends_sentence(new.line.text))
        # What follows the last section seems to be part of it, and of another when the sections change places.
        return (
            is_name
            and (old.section.start < joined.start) == (left.start < new.section.start)
            and not (self._is_last(old.section) and self._is_last(new.section))
        )

    @staticmethod
    def _is_last(section: Section) -> bool:
        return bool(section.parent and section.parent.children[-1] is section)

    def _title(self, old: Section, new: Section) -> Iterator[Change]:
        was, now = (
            one.heading.text if one.heading and old.heading and new.heading else one.title for one in (old, new)
        )
        setting = Setting(new.parent.title if new.parent else "", days_read=self._setting.days_read)
        if was and now and not says_the_same(was, now, setting):
            yield Change("title" if new.content else "text", new.path[:-1], was, now, _opening(new))

    def _tables(self) -> Iterator[Change]:
        homes = {table: section for section in self._old + self._new for table in section.tables if table.rows}
        old = [table for section in self._old for table in section.tables if table.rows]

        def home(table: Sheet) -> Section:
            return self._later.get(homes[table], homes[table])

        def cells(table: Sheet) -> set[str]:
            return {value for row in (table.header, *table.rows) if row for value in row.values if value}

        def names(table: Sheet) -> set[str]:
            return {row.values[0] for row in table.rows} | set(table.header.values if table.header else ())

        tables = Pairing(old, (table for section in self._new for table in section.tables if table.rows))
        tables.by_key(lambda table: (home(table), frozenset(cells(table))))
        tables.by_likeness(lambda table: [(home(table), cell) for cell in cells(table)], 0.5)
        tables.by_likeness(lambda table: [(home(table), name) for name in names(table)], 0.2)
        tables.by_likeness(cells, 0.8, lambda old, new: homes[old] in self._later or homes[new] in self._earlier)
        tables.by_key(lambda table: (home(table), len(table.rows[0].values)))
        for before, after in tables.pairs:
            self._same |= {before, after}
            yield from table_changes(before, after, homes[after].path, self._setting)
        for is_new, lone in ((False, tables.gone), (True, tables.came)):
            yield from (whole_table(one, homes[one].path, is_new) for one in lone if home(one) in self._earlier)

    def _whole_section(self, section: Section, is_new: bool) -> Iterator[Change]:
        """One change for all that is in it."""
        content = []
        for part in section.walk():
            if part not in self._earlier and part not in self._later:
                content += [part.title] * (part is not section and part.heading not in self._same)
                content += [line.text for line in part.lines if line not in self._same]
                tables = (table for table in part.tables if table not in self._same)
                content += [" | ".join(row.values) for table in tables for row in table.rows[: _SHOWN_LINES + 1]]
        content = [text for text in content if text != section.title]
        has_own_title = section.heading and section.heading not in self._same and says_something(section.title)
        if has_own_title or any(map(says_something, content)):
            shown = "; ".join(content[:_SHOWN_LINES]) + "; …" * (len(content) > _SHOWN_LINES)
            old, new, span = ("", section.title, _opening(section)) if is_new else (section.title, "", None)
            yield Change("section", section.path[:-1], old, new, span, shown)


def _texts(section: Section | None) -> list[str]:
    return [line.text for line in section.lines] if section else []


def _opening(section: Section) -> tuple[int, int]:
    """Its title and first lines."""
    spans = [line.span for line in (section.heading, *section.lines[:3]) if line]
    spans = spans or [table.span for table in section.tables[:1]] or [_opening(one) for one in section.children[:1]]
    return (min(spans)[0], max(spans)[1]) if spans else (section.start, section.start + len(section.title))
