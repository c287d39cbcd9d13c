"""The one gate between private text and search engines. `limits.admit` passes every search through it.

What a person typed to Footnote or allowed, and what public pages said, may go. The rest waits for the asker.
"""

from collections.abc import Iterator

from agent.evidence.wording import labelled
from agent.intent.followups import lacks_its_subject
from agent.request import Request
from agent.research.actions import Search
from agent.research.opening import LINKS_SHOWN
from agent.research.privacy.details import private_details
from agent.research.privacy.indexed_texts import IndexedTexts
from agent.research.privacy.reports import IsInternal, private_texts_of, public_quotes
from agent.research.state import State
from agent.text import addresses_in, host_of

OPENING_CHARACTERS = 20_000
"""Besides its passages, a reasoner may see this much of a private page's start, in a screenshot or a fact check."""


class Gate:
    """Indexes the run's texts once, so it does not see what the run reads later."""

    def __init__(self, state: State, is_internal: IsInternal) -> None:
        self._state = state
        self._is_internal = is_internal
        # A link to an internal page is given to be read, and may hold a token.
        typed = "\n".join(_typed_texts(state))
        links = list(filter(is_internal, addresses_in("\n".join([typed, state.question]))))
        for link in links:
            typed = typed.replace(link, " ")
        typed = "\n".join([typed, *state.request.allowed_queries])
        self._private = IndexedTexts([*_private_texts(state), *links])
        self._typed = IndexedTexts([typed])
        self._public = IndexedTexts(list(_public_texts(state)))

    def withheld(self, search: Search) -> list[str]:
        """The details that keep this search from being sent."""
        if self._state.in_folder or search.source == "feed":  # A feed is fetched whole, and is sent no words.
            return []
        internal = [site for site in search.sites if self._is_internal(site)]
        hosts = [site for site in internal if site.casefold() not in self._typed.folded]
        return hosts + self.withheld_from(" ".join([search.query, *search.sites]))

    def withheld_from(self, text: str) -> list[str]:
        # What a private picture says is unknown here, so any detail may be from it.
        sources = [self._private, *([IndexedTexts([text])] if _saw_private_picture(self._state) else [])]
        has_pronoun = lacks_its_subject(self._state.question)
        details = (private_details(text, private, self._typed, self._public, has_pronoun) for private in sources)
        return next(filter(None, details), [])

    def without_private_sites(self, sites: list[str]) -> list[str]:
        """For sites to exclude from a search, since that sends their names to the engine."""
        if self._state.in_folder:
            return sites
        hosts = [f".{host_of(page.url)}" for page in self._state.all_pages if page.private]
        return [s for s in sites if not self._is_internal(s) and not any(host.endswith(f".{s}") for host in hosts)]


def were_declined(details: list[str], request: Request) -> bool:
    """Whether the asker has refused all of these earlier in the thread."""
    declined, nothing = IndexedTexts(request.declined_queries), IndexedTexts([])
    return all(private_details(detail, declined, nothing, nothing, has_pronoun_subject=True) for detail in details)


def saw_private_text(state: State) -> bool:
    return any(_private_texts(state))


def _saw_private_picture(state: State) -> bool:
    pages = (state.page(passage.url) for passage in state.passages if passage.kind == "seen")
    return any(page and page.private and page.kind in ("picture", "pdf") for page in pages)


def _private_texts(state: State) -> Iterator[str]:
    request = state.request
    yield from (f"{picture.title}\n{picture.url}" for picture in request.pictures)
    for result in state.results:
        if not isinstance(result.action, Search) and (page := state.page("".join(result.covered))) and page.private:
            # A failure may list the page's headings or a table's values.
            yield result.failure.detail if result.failure else ""
            yield f"{page.text[result.view.start : result.view.end]}\n{result.view.rest}" if result.view else ""
    yield from [*request.discussion, *request.private_texts]
    if state.question_is_private:
        yield from [state.question, *state.claims]
    for page in [*request.documents, *state.material, *state.all_pages]:
        if page.private:
            yield from [page.title, page.url, page.text[:OPENING_CHARACTERS], *page.authors, *page.links[:LINKS_SHOWN]]
    for passage in state.passages:
        if state.is_private(passage.url):
            yield f"{passage.heading}\n{labelled(passage)}"
    for report in request.history:
        yield from private_texts_of(report)


def _typed_texts(state: State) -> Iterator[str]:
    request = state.request
    yield from [*state.steering, request.standing_context, *request.preferred_domains, *request.only_domains]
    if not state.question_is_private:
        yield from [state.question, *request.claims]
    if state.challenged:
        yield request.question
    for report in request.history:
        yield from report.steered_by
        if not report.question_is_private:
            yield report.question


def _public_texts(state: State) -> Iterator[str]:
    for passage in state.passages:
        # A computed result repeats the model's own filter.
        if not state.is_private(passage.url) and passage.kind != "derived":
            yield from [passage.title, passage.url, f"{passage.heading}\n{labelled(passage)}", *passage.authors]
    for result in state.results:
        yield from (f"{hit.title}\n{hit.url}" for hit in result.hits if not state.is_private(hit.url))
    yield from (page.text[:OPENING_CHARACTERS] for page in state.material if page.url and not page.private)
    for report in state.request.history:
        yield from public_quotes(report)
