"""Finds variables that were meant as settings but are not spelt as one, among those of other programs."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

PREFIX = "FOOTNOTE_"
ENV_FILE = "FOOTNOTE_ENV_FILE"
# Kubernetes sets these in every pod, for a service whose name begins with "footnote".
_SERVICE_LINK = re.compile(r"_SERVICE_(?:HOST|PORT)|_PORT_\d+_(?:TCP|UDP)|_PORT=(?:tcp|udp)://")


@dataclass(frozen=True)
class Misnamed:
    name: str
    meant: str | None
    """The setting that it resembles."""
    certain: bool
    """Too likely meant for Footnote, or too costly if it was, to go on without it."""

    def __str__(self) -> str:
        if self.meant is None:
            return f"{self.name} is not a setting of Footnote. docs/settings.md lists them."
        asked = f"{self.name} is not a setting. Did you mean {self.meant}?"
        if self.certain and self.meant.startswith(PREFIX) and not _has_prefix(self.name):
            return f"{asked} If it is another program's, set {self.meant} too, even to nothing."
        return asked


@dataclass(frozen=True)
class Names:
    settings: list[str]
    limits: Mapping[str, Callable[[str], bool]]
    """The settings that limit spending, access or retention, each with a test of whether a value could be its."""

    def misnamed(self, variables: Mapping[str, str], named: set[str], ours: bool) -> Iterator[Misnamed]:
        """`named` is what is set under its right name. `ours` says that the source is Footnote's own file."""
        for name, value in variables.items():
            if name in self.settings or not value or _SERVICE_LINK.search(f"{name}={value}"):
                continue
            meant = self._misspelt(name)
            if _has_prefix(name):
                yield Misnamed(name, meant or self._nearest(name), certain=True)
            elif meant := meant or (self._reworded_limit(name, value) if ours else None):
                if meant not in named:
                    yield Misnamed(name, meant, certain=ours or (meant in self.limits and self.limits[meant](value)))
                elif ours:
                    yield Misnamed(name, meant, certain=False)
            elif ours:
                yield Misnamed(name, None, certain=False)

    def _misspelt(self, name: str) -> str | None:
        """The setting that this is, but for its prefix, its separators and a slip or two."""
        typed = _letters(name).removeprefix(_letters(PREFIX))
        slips = {setting: OSA.distance(typed, _letters(_bare(setting)), score_cutoff=2) for setting in self.settings}
        best = min(slips, key=slips.__getitem__)
        return best if slips[best] <= min(len(typed) // 6, 2) else None

    def _reworded_limit(self, name: str, value: str) -> str | None:
        """The limit that has at least half of its words in this name, as MONTHLY_BUDGET has in MAX_BUDGET."""
        words = set(name.split("_"))
        shares = {
            limit: sum(word in words for word in _bare(limit).split("_")) / len(_bare(limit).split("_"))
            for limit, fits in self.limits.items()
            if fits(value)
        }
        return max((limit for limit in shares if shares[limit] >= 0.5), key=shares.__getitem__, default=None)

    def _nearest(self, name: str) -> str | None:
        bare = {setting: _bare(setting) for setting in self.settings}
        found = process.extractOne(name[len(PREFIX) - 1 :].strip("_-."), bare, scorer=fuzz.ratio, score_cutoff=58)
        return found[2] if found else None


def _has_prefix(name: str) -> bool:
    first = re.split("[_.-]", name.replace("FOOT_NOTE", "FOOTNOTE"), maxsplit=1)[0]
    return first != name and OSA.distance(first, PREFIX.rstrip("_"), score_cutoff=1) <= 1


def _bare(setting: str) -> str:
    return setting.removeprefix(PREFIX)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))
