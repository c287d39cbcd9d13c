"""Asks the search providers in the operator's order until one has results."""

from agent.failure import Failure
from agent.llm.metering import Meter
from agent.sources.filters import keep_matching
from agent.sources.query import Hit, Query
from agent.sources.source import SourceContext
from agent.sources.web.brave import Brave
from agent.sources.web.claude import ClaudeSearch
from agent.sources.web.metasearch import Metasearch
from agent.sources.web.provider import MAX_HITS, Provider
from agent.sources.web.searxng import Searxng
from agent.sources.web.tavily import Tavily

PROVIDERS = {provider.name: provider for provider in (Metasearch, Brave, Tavily, Searxng, ClaudeSearch)}


class ProviderChain:
    def __init__(self, context: SourceContext) -> None:
        self._providers = [PROVIDERS[name](context) for name in context.options.search_providers]
        self._is_configured = bool(context.options.search)

    async def search(self, query: Query, meter: Meter | None) -> list[Hit] | Failure:
        """Hits, or none if a working provider has none, or a failure if no provider worked."""
        failures = {provider: provider.cooldown.cause for provider in self._providers}
        available = [provider for provider, cause in failures.items() if not cause]
        # When no ordinary provider is available, try those in cooldown too, rather than fail for certain.
        cooling = [provider for provider, cause in failures.items() if cause]
        retried = cooling if all(map(_is_paid_fallback, available)) else []
        one_works = False
        for provider in available + retried:
            if one_works and (provider in retried or (_is_paid_fallback(provider) and not self._is_configured)):
                continue  # confirming "nothing found" is not worth a fee that nobody asked for
            found = await provider.paid_by(meter).attempt(query)
            if isinstance(found, Failure):
                failures[provider] = found
            elif hits := keep_matching(found, query):
                return hits[:MAX_HITS]
            else:
                one_works = True
        return [] if one_works else _joined([failure for failure in failures.values() if failure])


def _is_paid_fallback(provider: Provider) -> bool:
    return isinstance(provider, ClaudeSearch)


def _joined(failures: list[Failure]) -> Failure:
    # "unreachable" tells the asker that there is no network, so any other kind goes first.
    kind = next((failure.kind for failure in failures if failure.kind != "unreachable"), "unreachable")
    return Failure(kind=kind, detail="; ".join(failure.detail for failure in failures))
