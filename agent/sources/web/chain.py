"""Asks the search providers in the operator's order until one has results."""

import asyncio

from agent.failure import Failure
from agent.llm.metering import Meter
from agent.sources.filters import keep_matching
from agent.sources.query import Hit, Query, with_note
from agent.sources.source import SourceContext
from agent.sources.web.brave import Brave
from agent.sources.web.claude import ClaudeSearch
from agent.sources.web.metasearch import Metasearch
from agent.sources.web.provider import MAX_HITS, Provider
from agent.sources.web.searxng import Searxng
from agent.sources.web.tavily import Tavily
from agent.text import term_overlap
from agent.text.messages import translate, translate_stored

PROVIDERS = {provider.name: provider for provider in (Metasearch, Brave, Tavily, Searxng, ClaudeSearch)}
RANK_STEP = 0.05
"""What one place in an engine's list is worth, as a share of the query's words."""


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
            found = await _ask(provider.paid_by(meter), query)
            if isinstance(found, Failure):
                failures[provider] = found
            elif found:
                return found[:MAX_HITS]
            else:
                one_works = True
        return [] if one_works else _joined([failure for failure in failures.values() if failure])


async def _ask(provider: Provider, query: Query) -> list[Hit] | Failure:
    """The hits within the query's bounds. More sites than a request can name take several requests."""
    parts = [query.model_copy(update={"sites": sites}) for sites in provider.site_groups(query.sites)]
    replies = list(zip(parts, await asyncio.gather(*map(provider.attempt, parts)), strict=True))
    lists = [keep_matching(reply, part) for part, reply in replies if not isinstance(reply, Failure)]
    failed = [(part, reply) for part, reply in replies if isinstance(reply, Failure)]
    hits = lists[0] if len(lists) == 1 else keep_matching(_merged(lists, query), query)
    if not failed:
        return hits
    failure, missed = failed[0][1], ", ".join(site for part, _ in failed for site in part.sites)
    note = translate(
        "One search left out {sites}: {reason}.", sites=missed, reason=translate_stored(failure.detail.rstrip("."))
    )
    return with_note(hits, note) or failure


def _merged(lists: list[list[Hit]], query: Query) -> list[Hit]:
    """Sites with nothing on the subject have a first result too, so places alone cannot be compared."""
    scored = [
        (term_overlap(query.text, f"{hit.title} {hit.snippet}") - RANK_STEP * place, hit)
        for hits in lists
        for place, hit in enumerate(hits)
    ]
    return [hit for _, hit in sorted(scored, key=lambda pair: -pair[0])]


def _is_paid_fallback(provider: Provider) -> bool:
    return isinstance(provider, ClaudeSearch)


def _joined(failures: list[Failure]) -> Failure:
    # "unreachable" tells the asker that there is no network, so any other kind goes first.
    kind = next((failure.kind for failure in failures if failure.kind != "unreachable"), "unreachable")
    return Failure(kind=kind, detail="; ".join(failure.detail for failure in failures))
