"""Claude's own web search as a plain provider: one metered call for a query, of which only the addresses are kept."""

import asyncio
import re
from datetime import date, datetime, timedelta

from agent.failure import FailureKind
from agent.llm.chat import NO_CONNECTION, Json, ModelError, Prompt, Reply, text_block
from agent.llm.metering import MIN_OUTPUT_TOKENS
from agent.llm.prompts import render
from agent.sources.query import Hit, Query
from agent.sources.source import SourceError
from agent.sources.web.provider import Provider, groups_of
from agent.text import host_of, one_line, parse_date

MAX_DOMAINS = 50
NO_COOLDOWN = 0.0
_DOMAIN = re.compile(r"[a-z0-9.-]+(/[!-~]*)?")
_AGO = re.compile(r"(\d{1,3}) (minute|hour|day)s? ago")


class ClaudeSearch(Provider):
    name, title = "claude", "Claude's web search"

    def site_groups(self, sites: list[str]) -> list[list[str]]:
        return groups_of(sites, MAX_DOMAINS)

    async def find(self, query: Query) -> list[Hit]:
        # The model writes the query that is sent, so it is shown nothing but ours.
        message = {"role": "user", "content": [text_block(query.text[:400] or " ".join(query.sites))]}
        reply = await self._call(
            Prompt([message], render(__package__, "search"), max_tokens=MIN_OUTPUT_TOKENS, web_search=_domains(query))
        )
        found = next((block["content"] for block in reply.content if block["type"] == "web_search_tool_result"), None)
        if found is None:
            raise SourceError("blocked", f"{self.title} was not run: the model answered without it", NO_COOLDOWN)
        if isinstance(found, dict):
            about_query = found["error_code"] not in ("unavailable", "too_many_requests")
            raise SourceError(
                "blocked", f"{self.title} failed with {found['error_code']}", NO_COOLDOWN if about_query else None
            )
        now = self.context.now()
        return [
            Hit(url=result["url"], title=one_line(result.get("title")), published=_day(result.get("page_age"), now))
            for result in found
        ]

    async def _call(self, prompt: Prompt) -> Reply:
        options = self.options.claude_options
        if options is None or self._meter is None:
            raise SourceError("not_allowed", f"{self.title} costs money, so it needs ANTHROPIC_API_KEY and a budget")
        from agent.llm.claude import ClaudeChat  # the SDK takes a second to load

        chat = ClaudeChat(options, options.search_model, options.prices_of(options.search_model))
        try:
            async with asyncio.timeout(options.model_timeout):
                return await self._meter.call(chat, prompt)
        except TimeoutError:
            raise SourceError("timed_out", f"{self.title} did not answer within {options.model_timeout:g} s") from None
        except ModelError as error:
            # One query's refusal, or one channel's budget, says nothing of the next search.
            cooldown = None if error.gave_up.cause == "unavailable" else NO_COOLDOWN
            kind: FailureKind = "unreachable" if str(error).startswith(NO_CONNECTION) else "blocked"
            raise SourceError(kind, f"{self.title} could not be used: {error}", cooldown) from None
        finally:
            await chat.close()


def _domains(query: Query) -> Json:
    """The tool takes one of the two lists. Filtering afterwards covers the other."""
    if query.sites:
        # It takes ASCII only, so münchen.de goes in its encoded form.
        sites = [site if _DOMAIN.fullmatch(site) else host_of(site) for site in query.sites]
        return {"allowed_domains": sites} if all(map(_DOMAIN.fullmatch, sites)) else {}
    excluded = list(filter(_DOMAIN.fullmatch, query.excluded_sites))[:MAX_DOMAINS]
    return {"blocked_domains": excluded} if excluded else {}


def _day(age: str | None, now: datetime) -> date | None:
    """From "April 30, 2025" or "3 days ago". "2 months ago" names no day."""
    if ago := _AGO.fullmatch(age or ""):
        return (now - timedelta(**{f"{ago[2]}s": int(ago[1])})).date()
    return parse_date(age)
