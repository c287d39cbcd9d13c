"""Asks the search providers in the operator's order until one has results."""

from agent.failure import Failure
from agent.sources.filters import keep_matching
from agent.sources.query import Hit, Query
from agent.sources.source import Context
from agent.sources.web.brave import Brave
from agent.sources.web.metasearch import Metasearch
from agent.sources.web.provider import MOST_HITS
from agent.sources.web.searxng import Searxng
from agent.sources.web.tavily import Tavily

PROVIDERS = {provider.name: provider for provider in (Metasearch, Brave, Tavily, Searxng)}


class Chain:
    def __init__(self, context: Context) -> None:
        self._providers = [PROVIDERS[name](context) for name in context.options.search_providers]

    async def search(self, query: Query) -> list[Hit] | Failure:
        """Hits, or none if a working provider has none, or a failure if no provider worked."""
        # With all of them resting, one more try is better than a certain failure.
        awake = [provider for provider in self._providers if not provider.rest.cause] or self._providers
        failures = []
        for provider in awake:
            found = await provider.attempt(query)
            if isinstance(found, Failure):
                failures.append(found)
            elif hits := keep_matching(found, query):
                return hits[:MOST_HITS]
        if len(failures) < len(awake):
            return []
        # "unreachable" tells the asker that there is no network, so any other kind goes first.
        kind = next((failure.kind for failure in failures if failure.kind != "unreachable"), "unreachable")
        return Failure(kind=kind, detail="; ".join(failure.detail for failure in failures))
