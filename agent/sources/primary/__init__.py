"""Specialised sources. To add one, write its file, list it here and name it in `options.PRIMARY_SOURCES`."""

from agent.sources.source import Source

SOURCES: tuple[type[Source], ...] = ()
