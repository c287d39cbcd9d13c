"""Judges a claim with no language model: details by code, and meaning by the local entailment models."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from agent.audit.claim import Claim
from agent.audit.details import Detail, details_in, has_name, in_place_of, is_on_page
from agent.audit.judgement import Judgement
from agent.audit.notices import notice_on
from agent.audit.statements import Matches, Statement, about, statements_on
from agent.document import Page
from agent.evidence.claim_parts import parts_of
from agent.evidence.denials import are_opposites, denial_of, is_hearsay
from agent.evidence.entailment import LONGEST_CLAIM, part_fails
from agent.evidence.finder import EvidenceFinder
from agent.passage import Passage
from agent.text import ends_sentence, language_of, normalized, terms
from agent.text.messages import translate

RANKED, EMBEDDED, WITH_FIGURES, MOST_QUOTED = 10, 80, 1000, 4
"""How many statements are looked at, in each way."""
LONGEST_PREMISE = 1000
LONGEST_LABEL, LEAST_SAID = 4, 3
"""Words before a colon, and terms after it."""
ENTAILED, NOT_ENTAILED, CONTRADICTED = 0.5, 0.3, 0.85
UNRELATED, RELATED, CLOSE, SAME, IN_ITS_WORDS = 0.2, 0.35, 0.5, 0.6, 0.75
"""Of a statement's likeness to the claim, or of the claim's words that some statements have."""
SAME_SPOT = 3
"""Words that stand around a detail in both."""


class _Difference(NamedTuple):
    own: Detail
    found: Detail
    statement: Statement
    shared: int


async def judge_locally(finder: EvidenceFinder, claims: Sequence[Claim], pages: Sequence[Page]) -> list[Judgement]:
    statements = await asyncio.to_thread(lambda: [one for page in pages for one in statements_on(page, claims)])
    if not statements:
        return [Judgement(finding="not_on_page") for _ in claims]
    cases = await asyncio.to_thread(lambda: [_Case(finder, claim, statements, pages) for claim in claims])

    async def judge(case: _Case) -> Judgement:
        async with finder.long_turns:
            return await case.judge()

    return list(await asyncio.gather(*map(judge, cases)))


class _Case:
    def __init__(
        self, finder: EvidenceFinder, claim: Claim, statements: list[Statement], pages: Sequence[Page]
    ) -> None:
        self._finder, self._statements, self._pages = finder, statements, pages
        self._text = normalized("NFKC", claim.wording or claim.text)
        self._matches = matches = Matches(claim, statements)
        is_foreign = language_of(self._text) != language_of(pages[0].text[:5000])
        self._is_translated = is_foreign and matches.of[matches.best[0]] < SAME
        # A name may be spelt otherwise in another language.
        self._details = [one for one in details_in(self._text) if one.value or not self._is_translated]
        with_figures = [one for one in matches.best if any(map(str.isdigit, one.words))][:WITH_FIGURES]
        searched = dict.fromkeys([*matches.best[:EMBEDDED], *with_figures])
        self._holders = {one: list(filter(one.is_in, searched)) for one in self._details if one.value}
        self._missing = [
            one for one in self._details if not (self._holders.get(one) or any(is_on_page(one, page) for page in pages))
        ]
        self._likeness: dict[Statement, float] = {}

    async def judge(self) -> Judgement:
        judged = await self._judge_by_text()
        if judged.finding not in ("holds", "partly"):
            return judged
        if not (notice := await asyncio.to_thread(notice_on, self._text, judged.passages[0], self._pages)):
            return judged
        reason = translate("The page has added a correction or an update on this.")
        return Judgement(finding="partly", passages=[notice, *judged.passages], reason=reason, is_taken_back=True)

    async def _judge_by_text(self) -> Judgement:
        words, best = self._text.casefold().split(), self._matches.best
        if copied := next((one for one in best if one.words.casefold().split() == words), None):
            return Judgement(finding="holds", passages=[copied.passage])
        # A line of a list may be said of another plan.
        if are_opposites(best[0].words, self._text) and ends_sentence(best[0].words):
            return Judgement(finding="contradicted", passages=[best[0].passage])
        best = await self._closest()
        if difference := await self._difference(best):
            passages, (own, found, *_) = [difference.statement.passage], difference
            return Judgement(finding="contradicted", passages=passages, claimed=own.text, found=found.text)
        holding = [
            max(found[:3], key=self._likeness.__getitem__)
            for found in self._holders.values()
            if found and best[0] not in found
        ]
        chosen = self._matches.covering([best[0], *holding], MOST_QUOTED)
        covered = 1.0 if self._is_translated else self._matches.covered_by([*chosen, *best[:3]])
        if covered < UNRELATED and self._likeness[best[0]] < RELATED and not any(self._holders.values()):
            return Judgement(finding="not_on_page")
        read = self._fitting([*chosen, *best[1:3], *best[0].beside, *best[3:6]])
        premise = self._premise(read)
        if denial := denial_of(self._text, premise):
            return Judgement(finding="contradicted", passages=_quotes([s for s in read if s.words in denial] or chosen))
        [whole] = await self._finder.entail([(premise, self._text)], for_pages=True)
        if whole.entails < ENTAILED and whole.contradicts < CONTRADICTED and (said := self._without_label(premise)):
            [whole] = await self._finder.entail([(premise, said)], for_pages=True)
        parts = parts_of(self._without_label(premise) or self._text)
        each = await self._finder.entail([(premise, part) for part in parts]) if len(parts) > 1 else []
        lacks_a_part = any(part_fails(said, premise, part) for said, part in zip(each, parts, strict=False))
        if whole.entails >= ENTAILED and len(self._text) <= LONGEST_CLAIM and not lacks_a_part:
            return self._entailed(await self._deciding(read, chosen), premise)
        if whole.contradicts >= CONTRADICTED and (against := await self._contradicting(read)):
            return Judgement(finding="contradicted", passages=[against.passage])
        doubted = [part for part, said in zip(parts, each, strict=False) if said.entails < ENTAILED]
        has_its_figures = bool(self._holders) and all(set(found) & set(chosen) for found in self._holders.values())
        is_close = covered >= RELATED and self._likeness[chosen[0]] >= (RELATED if has_its_figures else CLOSE)
        if len(doubted) == len(each) and not is_close:
            return Judgement(finding="not_on_page")
        return self._doubted(chosen, doubted if len(doubted) < len(each) else [])

    async def _closest(self) -> list[Statement]:
        """By shared words and by the ranking model, and for a paraphrase by meaning too. Best first."""
        matches = self._matches
        listed = [*matches.best[:RANKED], *(one for found in self._holders.values() for one in found[:3])]
        meaning: dict[Statement, float] = {}
        if self._is_translated or matches.of[listed[0]] < IN_ITS_WORDS:
            many = list(dict.fromkeys([*listed, *matches.best[:EMBEDDED]]))
            own, *others = await self._finder.embed([self._text, *(one.in_context for one in many)])
            meaning = {one: float(own @ other) for one, other in zip(many, others, strict=True)}
            listed += sorted(many, key=lambda one: -meaning[one])[:RANKED]
        listed = list(dict.fromkeys(listed))
        relevance = await self._finder.relevance(self._text, [one.in_context for one in listed])
        most = max(*relevance, 0.05)  # The model finds little relevant to a paraphrase, but its order is still good.
        for one, share in zip(listed, relevance, strict=True):
            words = meaning[one] if self._is_translated else matches.of[one]
            self._likeness[one] = 0.4 * words + 0.35 * meaning.get(one, words) + 0.25 * share / most
        held = {one: sum(one in found for found in self._holders.values()) for one in listed}
        return sorted(listed, key=lambda one: -self._likeness[one] - 0.1 * held[one])

    async def _difference(self, best: list[Statement]) -> _Difference | None:
        """A detail in whose place the source has another, with which the claim would hold."""
        for one in self._differences(best)[:2]:
            mended = self._text[: one.own.start] + one.found.text + self._text[one.own.end :]
            premise = self._premise([one.statement])
            as_it_is, if_mended = await self._finder.entail([(premise, self._text), (premise, mended)])
            is_same_spot = one.shared >= SAME_SPOT and self._likeness[one.statement] >= SAME
            if as_it_is.entails < NOT_ENTAILED and (if_mended.entails >= ENTAILED or is_same_spot):
                return one
        return None

    def _differences(self, best: list[Statement]) -> list[_Difference]:
        """In statements that are more like the claim than any which has its own detail, as another plan's price is."""
        likeness, found = self._likeness, []
        for detail in self._details:
            if any(detail.is_among(about(page)) for page in self._pages):
                continue  # All of the page is about it.
            holders = list(filter(detail.is_in, best))
            for statement in sorted(best, key=lambda one: -likeness[one])[:3]:
                is_closer = likeness[statement] >= RELATED and any(
                    all(by[statement] >= by[one] + 0.1 for one in holders) for by in (likeness, self._matches.of)
                )
                if is_closer and (rival := in_place_of(detail, self._text, statement, self._details)):
                    found.append(_Difference(detail, rival[0], statement, rival[1]))
        return sorted(found, key=lambda d: -likeness[d.statement] - 0.05 * d.shared - 0.1 * (d.own in self._missing))

    async def _contradicting(self, read: list[Statement]) -> Statement | None:
        """The smaller model must agree, on words that can be quoted."""
        close = [one for one in read if self._likeness.get(one, 0) >= UNRELATED]
        each = await self._finder.entail([(one.in_context, self._text) for one in close])
        against = {
            one: self._likeness[one] for one, said in zip(close, each, strict=True) if said.contradicts >= ENTAILED
        }
        is_also_held = any(said.entails >= CONTRADICTED for said in each)
        return None if is_also_held else max(against, key=against.__getitem__, default=None)

    def _without_label(self, premise: str) -> str:
        """ "Overage: 7 cents a text" has a label that no source need have. One that is another plan's name stays."""
        label, _, rest = self._text.partition(": ")
        if len(label.split()) > LONGEST_LABEL or len(terms(rest)) < LEAST_SAID:
            return ""
        headings = {
            word for one in self._statements for word in terms(one.heading or one.words.partition(": ")[0][:40])
        }
        return "" if (set(terms(label)) & headings) - set(terms(premise)) else rest

    async def _deciding(self, read: list[Statement], chosen: list[Statement]) -> list[Statement]:
        """The statement that bears the claim out best, which may have few of its words, and those that complete it."""
        each = await self._finder.entail([(self._premise([one]), self._text) for one in read])
        best = max(zip(read, each, strict=True), key=lambda pair: pair[1].entails)
        if best[1].entails < ENTAILED:  # It takes several.
            return list(dict.fromkeys([*chosen[: MOST_QUOTED - 1], best[0], *read]))[:MOST_QUOTED]
        rest = [one for one in chosen if any(one in found and best[0] not in found for found in self._holders.values())]
        return [best[0], *rest]

    def _entailed(self, chosen: list[Statement], premise: str) -> Judgement:
        reason = self._lacking()
        if not reason and is_hearsay(self._text, premise):
            reason = translate("The page passes it on only as a rumour.")
        return Judgement(finding="partly" if reason else "holds", passages=_quotes(chosen), reason=reason)

    def _doubted(self, chosen: list[Statement], parts: list[str]) -> Judgement:
        """The quote that comes nearest to what is in doubt goes first."""
        wanted = " ".join(parts)
        nearest = sorted(chosen, key=lambda one: -self._matches.covered_by([one], wanted)) if parts else chosen
        if parts:
            reason = translate("I could not confirm this part: “{words}”", words="”, “".join(parts))
        else:
            reason = translate("The page comes close, but I could not confirm all of the claim from it.")
        return Judgement(finding="partly", passages=_quotes(nearest), reason=self._lacking() or reason)

    def _lacking(self) -> str:
        named = ", ".join(dict.fromkeys(one.text for one in self._missing))
        return named and translate("I did not find {details} on the page.", details=named)

    def _fitting(self, statements: list[Statement]) -> list[Statement]:
        kept: list[Statement] = []
        for one in dict.fromkeys(statements):
            if not kept or sum(len(other.in_context) for other in [*kept, one]) <= LONGEST_PREMISE:
                kept.append(one)
        return kept

    def _premise(self, statements: list[Statement]) -> str:
        """In their page's order, after what the page says of itself, and with times in the claim's units."""
        page, words = statements[0].page, [one.in_context for one in sorted(statements, key=self._statements.index)]
        title = page.title[:100].rstrip(".")
        # A vendor's page says "we", and a paper does not name its authors.
        names = (one.text for one in self._details if not one.value and has_name(about(page), one.text))
        own = " ".join(name for name in dict.fromkeys(names) if not has_name(title, name))
        is_dated = page.published and any(one.value and one.value.kind in ("date", "year") for one in self._details)
        above = [
            own and f"From {own}:",
            title and f"{title}.",
            f"Published {page.published:%B %d, %Y}." if is_dated else "",
        ]
        premise = " ".join(dict.fromkeys(filter(None, [*above, *words])))
        for detail in self._details:
            premise = premise.replace(same, detail.text) if (same := detail.otherwise_in(premise)) else premise
        return premise


def _quotes(chosen: Sequence[Statement]) -> list[Passage]:
    return list({(one.page.url, one.passage.start): one.passage for one in chosen}.values())
