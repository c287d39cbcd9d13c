"""Where to look: search providers, specialised APIs, feeds, or a folder of documents."""

from typing import TYPE_CHECKING

from agent.sources.options import SourceOptions
from agent.sources.query import Hit, Query

if TYPE_CHECKING:
    from agent.sources.catalogue import Sources

__all__ = ["Hit", "Query", "SourceOptions", "Sources"]


def __getattr__(name: str) -> object:
    # Reading the settings imports this package, and must not pay for every source.
    if name == "Sources":
        from agent.sources.catalogue import Sources

        return Sources
    raise AttributeError(name)
