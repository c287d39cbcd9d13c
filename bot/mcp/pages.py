"""The tools that work on one page or text: `read_page`, and `check_claim` with its evidence."""

from collections import OrderedDict

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from agent import Request
from agent.document import Page
from agent.failure import Failure
from agent.host import utc_now
from agent.llm.chat import ModelError
from agent.passage import Passage
from agent.research.allowed_sites import allowed_part, refusal_of
from agent.research.checks.judge import check_claim
from agent.text import addresses_in, parse_address
from agent.text.messages import translate
from bot.local.runs import KEPT_HERE, LocalRuns
from bot.local.store import terminal_budget
from bot.mcp.page_parts import excerpts_of, page_result, passages_result
from bot.mcp.privacy import Disclosed
from bot.mcp.results import Checked, excerpt_lines, paragraphs, tool_result

PAGES_KEPT = 8
FOUND, CLOSEST, JUDGED = 8, 3, 24
"""Passages: for `find`, beside a verdict, and for the judge in place of a page that is too long for it."""
JUDGED_WHOLE = 80_000
"""Bytes."""
_MEANINGS = {
    "supported": "The evidence bears out the whole claim. That does not show that the evidence is right.",
    "refuted": "The evidence contradicts the claim.",
    "unsupported": "The evidence does not bear out all of the claim. The claim may still be true.",
}


class Pages:
    """`bounds` holds the limits, and the sites that may be used."""

    def __init__(self, runs: LocalRuns, bounds: Request, disclosed: Disclosed) -> None:
        self._runs, self._researcher, self._bounds, self._disclosed = runs, runs.researcher, bounds, disclosed
        self._being_read: OrderedDict[str, Page] = OrderedDict()

    async def read(self, url: str, part: str, offset: int, find: str, fresh: bool) -> CallToolResult:
        # An offset belongs to the text that it was counted in, and not every page is cached.
        page = (self._being_read.get(url) if offset and not fresh else None) or await self._open(url, fresh)
        self._being_read[url] = page
        self._being_read.move_to_end(url)
        if len(self._being_read) > PAGES_KEPT:
            self._being_read.popitem(last=False)
        if not find:
            return self._shown(page, page_result(page, part, offset))
        return self._shown(page, passages_result(page, await self._nearest(find, page, FOUND)))

    async def check(self, claim: str, evidence: str) -> CallToolResult:
        page = await self._open(evidence) if _is_address(evidence) else None
        text, passages, notes = evidence, [], []
        # The caller may have the claim or the evidence from the documents, in any wording.
        stays_here = self._runs.documents.must_stay_here(self._disclosed.private_reports)
        models = None if stays_here else self._researcher.models
        if page:
            text, passages = page.text, await self._nearest(claim, page, JUDGED)
            notes += [f"About the page: {label}." for label in page.labels]
            if models and len(text.encode()) > JUDGED_WHOLE:
                text = "\n\n".join(f"{one.heading}\n{one.text}" for one in excerpts_of(passages))
                notes.append(f"The page is long, so only its {len(passages)} passages nearest the claim were judged.")
        elif addresses_in(evidence):
            notes.append("The evidence was judged as text: no address in it was opened.")
        if stays_here and self._researcher.has_model:
            notes.append(translate(KEPT_HERE))
        if not models:
            notes.append("Judged by small local models, which miss some claims that are true but reworded.")
        budget = terminal_budget(self._runs.settings, self._runs.database)
        finder, most = self._researcher.finder, self._bounds.limits.cost_usd
        try:
            verdict = await check_claim(claim, text, finder, models, most, budget)
        except ModelError as error:
            raise ToolError(f"The model could not judge the claim: {error}.") from None
        url, closest = page and (page.final_url or page.url), excerpts_of(passages[:CLOSEST])
        checked = Checked(
            verdict=verdict, meaning=_MEANINGS[verdict], claim=claim, url=url, closest_passages=closest, notes=notes
        )
        quoted = [f"The passages of {url} that are closest to the claim:", *excerpt_lines(closest)] if closest else []
        result = tool_result(paragraphs(f"{verdict}: {checked.meaning}", *notes, *quoted), checked)
        return self._shown(page, result) if page else result

    async def _open(self, url: str, fresh: bool = False) -> Page:
        try:
            address = str(parse_address(url))
        except ValueError as error:
            raise ToolError(f"That cannot be read: {error}.") from None
        await self._disclosed.refuse_leaks([address])
        read = refusal_of(address, self._bounds) or await self._researcher.reader.read(url, fresh)
        if isinstance(page := read if isinstance(read, Failure) else allowed_part(read, self._bounds), Failure):
            raise ToolError(f"{address} could not be read ({page}).")
        return page

    async def _nearest(self, words: str, page: Page, most: int) -> list[Passage]:
        return await self._researcher.finder.best_passages(words, [page], utc_now().date(), most)

    def _shown(self, page: Page, result: CallToolResult) -> CallToolResult:
        self._disclosed.add_page(page)
        if page.private:
            self._disclosed.add_private_text("\n".join(part.text for part in result.content if part.type == "text"))
        return result


def _is_address(evidence: str) -> bool:
    return len(evidence.split()) == 1 and ("://" in evidence or evidence.startswith("www."))
