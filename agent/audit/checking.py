"""Opens the sources of a few claims and judges them. All of it happens inside one step."""

import asyncio
import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from agent.audit.claim import Claim
from agent.audit.judgement import Checked, Judgement
from agent.audit.later_word import with_later_word
from agent.audit.local_judge import judge_locally
from agent.audit.model_judge import ModelJudge
from agent.document import Page
from agent.evidence.origins import COMPARED_CHARACTERS
from agent.failure import Failure, GaveUp
from agent.llm.chat import ModelError
from agent.llm.metering import Meter
from agent.report import Unread
from agent.research.active_run import ActiveRun
from agent.research.allowed_sites import allowed_part, refusal_of
from agent.research.compose.evidence_table import row_for
from agent.text import canonical_address, path_parts
from agent.text.messages import translate, translate_stored

READ_AT_ONCE = 12
_GAP = re.compile(r"\bnot (?:be )?(?:read|used)\b|^only |abstract only|left out")


class Outcome(BaseModel):
    claims: list[Checked]
    sources: list[Page] = []
    """Only their openings, which show copies and retractions."""
    unread: list[Unread] = []
    gave_up: GaveUp | None = None
    """Why the model left some of them to the local judge."""


class Checker:
    def __init__(self, run: ActiveRun, own: Sequence[str], model: ModelJudge | None) -> None:
        """`own` are the document's addresses."""
        self.run, self._model = run, model
        self._own = {canonical_address(url) for url in own}
        self._reads: dict[str, asyncio.Task[Page | Failure]] = {}
        self._turns = asyncio.Semaphore(READ_AT_ONCE)

    def read_ahead(self, urls: Iterable[str]) -> None:
        for url in urls:
            if url not in self._reads:
                self._reads[url] = asyncio.create_task(self._read(url))

    def keep_only(self, urls: Iterable[str]) -> None:
        """Hundreds of pages need not all be in memory at once."""
        for url in self._reads.keys() - set(urls):
            self._reads.pop(url).cancel()

    async def read(self, urls: Sequence[str]) -> dict[str, Page | Failure]:
        self.read_ahead(urls)
        return {url: await asyncio.shield(self._reads[url]) for url in urls}

    async def check(self, claims: Sequence[Claim], meter: Meter) -> Outcome:
        """They all have the same sources."""
        read = await self.read(claims[0].sources)
        pages = [page for page in read.values() if isinstance(page, Page)]
        unread = [Unread(url=url, reason=str(why)) for url, why in read.items() if isinstance(why, Failure)]
        judged, gave_up = [Judgement(finding="not_on_page")] * len(claims), None
        if pages:
            judged, gave_up = await self.judge(claims, pages, meter)
        pairs = list(zip(claims, judged, strict=True))
        return Outcome(
            claims=await asyncio.to_thread(lambda: [self._checked(*pair, pages, unread) for pair in pairs]),
            sources=list(map(_opening, pages)),
            unread=unread,
            gave_up=gave_up,
        )

    async def _read(self, url: str) -> Page | Failure:
        request = self.run.state.request
        if canonical_address(url) in self._own:
            return Failure(kind="not_allowed", detail=translate("it is the document itself"))
        if refusal := refusal_of(url, request):
            return refusal
        async with self._turns:
            page = await self.run.tools.reader.read(url, fresh=True)
        return allowed_part(page, request) if isinstance(page, Page) else page

    async def judge(
        self, claims: Sequence[Claim], pages: list[Page], meter: Meter
    ) -> tuple[list[Judgement], GaveUp | None]:
        given: list[Judgement | None] = [None] * len(claims)
        gave_up = None
        if self._model:
            try:
                given = await self._model.judge(claims, pages, meter)
                gave_up = None if all(given) else GaveUp(cause="malformed", detail="it left claims out")
            except ModelError as error:
                gave_up = error.gave_up
        # A weak model passes false claims and accuses true ones, so it decides only between the milder findings.
        doubted = () if self.run.trusts_judge else ("holds", "contradicted", None)
        left = [n for n, one in enumerate(given) if not one or one.finding in doubted]
        local = await judge_locally(self.run.tools.finder, [claims[n] for n in left], pages) if left else []
        by_place = dict(zip(left, local, strict=True))
        return [by_place.get(n) or one or Judgement(finding=None) for n, one in enumerate(given)], gave_up

    def _checked(self, claim: Claim, judgement: Judgement, pages: list[Page], unread: list[Unread]) -> Checked:
        finding = judgement.finding
        if not claim.cites and finding not in ("holds", "contradicted"):
            return Checked(finding="uncited" if claim.is_fact and finding else None)
        is_open = finding in ("partly", "not_on_page") and not (judgement.is_taken_back or judgement.is_final)
        if is_open and (unknown := _unknown(claim, pages, unread)):
            return unknown
        by_url, rate = {page.url: page for page in pages}, self.run.tools.finder.rate_source
        passages = [one.model_copy(update={"rating": rate(one.url, "", by_url[one.url])}) for one in judgement.passages]
        against = len(passages) if finding == "contradicted" else judgement.is_taken_back
        checked = Checked(
            **dict(judgement) | {"passages": passages},
            rows=[
                row_for(one, by_url[one.url], claim.text, "contradicts" if n < against else "supports")
                for n, one in enumerate(passages)
            ],
            cited=passages[0].url if passages else claim.sources[0],
        )
        return with_later_word(claim, checked, pages)


def _unknown(claim: Claim, pages: list[Page], unread: list[Unread]) -> Checked | None:
    """If what the claim lacks may be in what could not be read."""
    if unread:
        reason = translate("I could not read its source ({reason}).", reason=translate_stored(unread[0].reason))
        return Checked(finding="unreadable", cited=unread[0].url, reason=reason)
    for page in pages:
        if gaps := gaps_in(page):
            reason = translate("I could read only part of its source ({reason}).", reason=translate_stored(gaps[0]))
            return Checked(finding="unreadable", cited=page.url, reason=reason)
        if path_parts(page.url) and page.final_url and not path_parts(page.final_url):
            return Checked(finding="unreadable", cited=page.url, reason=translate("Its link leads to a front page."))
    return None if all(mark.url for mark in claim.cites) else without_address(claim)


def gaps_in(page: Page) -> list[str]:
    """Those of its labels that tell of something left unread."""
    return [label for label in page.labels if _GAP.search(label)]


def without_address(claim: Claim) -> Checked:
    """For a claim that cites nothing, or a reference that cannot be opened."""
    mark = next((mark for mark in claim.cites if not mark.url), None)
    if mark is None:
        return Checked(finding="uncited")
    if not mark.is_listed:
        reason = translate("The document lists no source for {mark}.", mark=mark.name)
        return Checked(finding="unreadable" if claim.urls else "uncited", reason=reason)
    reason = translate("Its reference has no link or DOI: {reference}", reference=mark.name[:200])
    return Checked(finding="unreadable", reason=reason)


def _opening(page: Page) -> Page:
    text = page.text[:COMPARED_CHARACTERS]
    kept = {"url", "title", "declared", "final_url", "canonical_url", "published", "authors", "kind", "labels"}
    posts = [post for post in page.posts if post.end <= len(text)]
    return Page(text=text, posts=posts, **page.model_dump(include={*kept, "retrieved_at", "private"}))
