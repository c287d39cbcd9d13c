"""Sends a query to the web, a specialised source or the folder of documents."""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from agent.failure import Failure
from agent.llm.metering import Meter
from agent.reading import Reader
from agent.sources.filters import common_sites, extract_site_operators, keep_matching
from agent.sources.folder import Folder
from agent.sources.options import SourceOptions, source_name
from agent.sources.primary import SOURCES
from agent.sources.query import Hit, Query, with_note
from agent.sources.source import SourceContext
from agent.sources.web.chain import ProviderChain
from agent.text import on_site


class Sources:
    def __init__(self, options: SourceOptions, reader: Reader, docs: Path | None = None) -> None:
        """With `docs`, that folder takes the place of the web and every other source is off."""
        self.clock: Callable[[], datetime] = partial(datetime.now, UTC)
        """The time as the services see it. A replay of a saved web sets its own."""
        context = SourceContext(options, reader, lambda: self.clock())
        self._folder = Folder(docs, reader) if docs else None
        self._web = ProviderChain(context)
        enabled = () if docs else (source for source in SOURCES if source.name not in options.disabled_sources)
        self._primary = {source.name: source(context) for source in enabled}

    def close(self) -> None:
        if self._folder:
            self._folder.close()

    def describe(self, only: Sequence[str] = ()) -> dict[str, str]:
        """For each specialised source that is on and covers those sites, one line on what to put in its query."""
        return {name: source.usage for name, source in self._primary.items() if self.covers(name, only)}

    def covers(self, name: str, only: Sequence[str]) -> bool:
        """Whether a source may have pages on any of these sites. With none, all sites count."""
        source = self._primary.get(source_name(name))
        return not only or source is None or (sites := source.sites()) is None or bool(common_sites(sites, only))

    def route(self, question: str, today: date, only: Sequence[str] = ()) -> list[Query]:
        """Queries for the primary sources that the question clearly calls for; usually none."""
        return [
            Query(text=text, source=name, today=today)
            for name, source in self._primary.items()
            if self.covers(name, only)
            for text in source.route(question)
        ]

    def addresses_in(self, query: Query) -> list[str]:
        """The feed or forum that a query's text names. A model's query may name only addresses that it was given."""
        source = self._primary.get(source_name(query.source))
        return source.addresses_in(extract_site_operators(query)) if source else []

    def unread_files(self) -> dict[str, Failure]:
        """The files of the folder that the searches so far could not read, by address."""
        return self._folder.unread if self._folder else {}

    async def search(self, query: Query, meter: Meter | None = None) -> list[Hit] | Failure:
        """Hits, best first. Finding nothing is the failure "empty". A paid provider needs `meter`."""
        query = extract_site_operators(query)
        if not query.text and not query.sites:
            return Failure(kind="empty", detail="the query has no words")
        if source_name(query.source) != "web":
            found = await self._search_primary(query)
            if isinstance(found, Failure):
                found = await self._search_web_instead(query, found, meter)
        else:
            found = await (self._folder.search(query) if self._folder else self._web.search(query, meter))
        return found or Failure(kind="empty", detail=f"nothing was found{_bounds(query)}")

    async def _search_web_instead(self, query: Query, failure: Failure, meter: Meter | None) -> list[Hit] | Failure:
        """For a source that is down or blocks us, where the web has the same facts."""
        source = self._primary.get(source_name(query.source))
        text = source.web_query(query) if source and source.needs_cooldown(failure) else None
        if not text:
            return failure
        found = await self.search(query.model_copy(update={"text": text, "source": "web"}), meter)
        return (
            failure if isinstance(found, Failure) else with_note(found, f"{failure.detail}. The web was used instead.")
        )

    async def _search_primary(self, query: Query) -> list[Hit] | Failure:
        source = self._primary.get(source_name(query.source))
        if source is None:
            available = ", ".join(["web", *self._primary])
            return Failure(kind="not_allowed", detail=f"{query.source[:40]!r} is not a source; use one of {available}")
        if any(on_site(url, site) for url in source.addresses_in(query) for site in query.excluded_sites):
            return Failure(kind="not_allowed", detail="that site is excluded")
        found = source.cooldown.cause or await source.attempt(query)
        return found if isinstance(found, Failure) else keep_matching(found, query)


def _bounds(query: Query) -> str:
    sites = f" on {', '.join(query.sites)}" if query.sites else ""
    return sites + (f" since {query.since}" if query.since else "")
