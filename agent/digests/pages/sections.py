"""Finds which sections of the old page are which of the new, also when they were renamed or moved."""

from collections import Counter
from collections.abc import Iterable

from agent.digests.pages.outline import Section
from agent.digests.pages.pairing import Pairing
from agent.digests.pages.wording import gist
from agent.text.money import find_amounts


def pair_sections(old: Section, new: Section) -> dict[Section, Section]:
    """The old section for each new one that has one."""
    return _Matcher(old, new).run()


class _Matcher:
    def __init__(self, old: Section, new: Section) -> None:
        self._old, self._new = old, new
        self._counts = [Counter(root.content) for root in (old, new)]
        self._earlier: dict[Section, Section] = {}
        self._taken: set[Section] = set()

    def run(self) -> dict[Section, Section]:
        self._descend([(self._old, self._new)])
        # A heading that comes or goes gives the sections after it another parent.
        for fits in (lambda old, new: old.title == new.title, None):
            strays = self._unpaired(self._old.walk(), self._new.walk())
            strays.by_key(lambda one: (one.title, *sorted(one.content)), lambda _, new: self._is_unique(new.title))
            strays.by_likeness(self._telling, 0.5, fits)
            strays.by_key(lambda one: one.title if self._is_unique(one.title) else None)
            self._descend(strays.pairs)
        return self._earlier

    def _descend(self, pairs: list[tuple[Section, Section]]) -> None:
        for old, new in pairs:
            self._earlier[new] = old
            self._taken.add(old)
        for old, new in pairs:
            children = self._unpaired(old.children, new.children)
            children.by_key(lambda one: (one.title, *sorted(one.content)))
            children.by_likeness(lambda one: one.content, 0.3, lambda old, new: old.title == new.title)
            children.by_key(lambda one: one.title)
            children.by_key(lambda one: gist(one.title))
            children.by_likeness(self._telling, 0.5, self._is_renamed)
            children.by_place(self._is_replaced)
            self._descend(children.pairs)

    def _unpaired(self, old: Iterable[Section], new: Iterable[Section]) -> Pairing[Section]:
        return Pairing((one for one in old if one not in self._taken), (one for one in new if one not in self._earlier))

    def _is_unique(self, text: str) -> bool:
        return all(counts[text] <= 1 for counts in self._counts)

    def _telling(self, section: Section) -> list[str]:
        """What it holds and no other section does."""
        return [text for text in section.content if self._is_unique(text)]

    def _is_renamed(self, old: Section, new: Section) -> bool:
        """Not if either title is still on the other page, and so only has another parent."""
        before, after = self._counts
        return not (after[old.title] >= before[old.title] or before[new.title] >= after[new.title])

    def _is_replaced(self, old: Section, new: Section) -> bool:
        """For two sections in the same place. A price or a state may be set as a heading."""
        if old.content == new.content or all(_is_price(section.title) for section in (old, new)):
            return True
        one, other = (set(gist(" ".join([section.title, *section.content[:20]])).split()) for section in (old, new))
        return self._is_renamed(old, new) and len(one & other) >= 0.6 * len(one | other)


def _is_price(title: str) -> bool:
    return any(amount.start < 6 for amount in find_amounts(title))
