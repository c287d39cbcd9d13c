"""Fills one cell of a comparison from the best page on its subject. An empty cell is better than a wrong one."""

import asyncio
import re
from datetime import date
from itertools import groupby

from agent.document import Page
from agent.evidence.confidence import is_from_maker, is_primary
from agent.evidence.finder import EvidenceFinder
from agent.evidence.lookups.aspects import Entry, entries_on, is_about_price, names_aspect, plan_prices, priced_thing
from agent.evidence.lookups.cards import CONDITION
from agent.evidence.reliability import CREDIBLE, ESTABLISHED, in_library
from agent.passage import Passage
from agent.reasoners.local.beside_library import both_cells
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.searching import pages_read
from agent.research.cells import cell_goal
from agent.research.draft import DraftCell
from agent.research.state import State
from agent.text import HAN, host_of, letters_and_digits, mentions, quantities_in, term_overlap, terms
from agent.text.money import PERIOD, find_amounts

LONGEST_VALUE = 400
MOST_RANKED = 12
RELEVANT, LIKELY, ALIKE = 0.05, 0.5, 0.6
OLD_DAYS = 365


class CellFiller:
    def __init__(self, state: State, finder: EvidenceFinder, subject: str, rivals: list[str]) -> None:
        self._state, self._finder, self._subject, self._rivals = state, finder, subject, rivals
        self._entries: dict[str, list[Entry]] = {}

    async def fill(self, aspect: str) -> DraftCell | None:
        tiers = self._pages_by_trust(aspect)
        web = [others for pages in tiers if (others := [page for page in pages if not in_library(page)])]
        own = [page for pages in tiers for page in pages if in_library(page)]
        ours = await self._fill(aspect, [own]) if own else None
        return await both_cells(await self._fill(aspect, web), ours, self._finder)

    async def _fill(self, aspect: str, tiers: list[list[Page]]) -> DraftCell | None:
        for pages in tiers:
            if found := await self._best(aspect, pages):
                return self._cell(aspect, *found)
        return await self._ask_as_question(aspect, [page for pages in tiers for page in pages])

    def _pages_by_trust(self, aspect: str) -> list[list[Page]]:
        """The maker's, established sites, one that only bears its name, others. Old ones come last or not at all."""
        state, goal = self._state, cell_goal(self._subject, aspect)
        ranks: list[tuple[int, Page]] = []
        for page in filter(self._names_subject, pages_read(state)):
            source = Passage(
                text="", url=page.url, rating=self._finder.rate_source(page.url, goal, page, state.all_pages)
            )
            if is_primary(goal, source) or is_from_maker(source):
                ranks.append((0 if is_primary(goal, source) else 2, page))
            elif source.rating.reliability >= CREDIBLE and not page.posts:
                ranks.append(
                    (4 if _is_old(page, state.today) else 1 if source.rating.reliability >= ESTABLISHED else 3, page)
                )
        has_maker = any(rank in (0, 2) for rank, _ in ranks)
        kept = (one for one in ranks if in_library(one[1]) or not (has_maker and one[0] == 4))
        ranks = sorted(kept, key=lambda one: one[0])
        return [[page for _, page in tier] for _, tier in groupby(ranks, key=lambda one: one[0])]

    def _names_subject(self, page: Page) -> bool:
        return self._is_its_page(page) or mentions(page.text, self._subject)

    def _is_its_page(self, page: Page) -> bool:
        named = f"{page.title} {host_of(page.url)}"
        maker, _, plan = self._subject.partition(" ")
        plans = [*(group.title for group in page.groups), *(name for table in page.tables for name in table.columns)]
        # "Acme Team" is one of Acme's plans, but "Google Meet" is not what a page on Google One is about.
        has_plan = term_overlap(plan, " ".join([*plans, *re.findall(r"(?m)^[^\t\n]+(?=\t)", page.text[:20_000])])) == 1
        is_named = term_overlap(self._subject, named) == 1 or (has_plan and mentions(named, maker))
        is_named |= len(whole := letters_and_digits(self._subject)) > 4 and whole in host_of(page.url)
        return is_named and not any(mentions(named, rival) for rival in self._rivals)

    def _about_subject(self, entries: list[Entry], page: Page) -> list[Entry]:
        """A sentence that names a rival is left alone, as code cannot tell whose figure is whose."""
        is_its_page = self._is_its_page(page)
        heads = " ".join(column for table in page.tables for column in table.columns)

        def is_about(entry: Entry) -> bool:
            said = f"{entry.context} {entry.value}"
            if any(mentions(said, rival) for rival in self._rivals):
                return False
            is_compared = entry.kind == "table" and mentions(page.text[slice(*entry.spans[0])] + heads, self._subject)
            return is_its_page or is_compared or mentions(said, self._subject)

        return list(filter(is_about, entries))

    async def _on(self, page: Page) -> list[Entry]:
        if page.url not in self._entries:
            found = await asyncio.to_thread(lambda: list(entries_on(page, self._subject, self._rivals)))
            self._entries[page.url] = self._about_subject(found, page)
        return self._entries[page.url]

    async def _best(self, aspect: str, pages: list[Page]) -> tuple[Page, list[Entry]] | None:
        pages = sorted(pages, key=lambda page: str(page.published or self._state.today), reverse=True)
        entries = [(page, entry) for page in pages for entry in await self._on(page)]
        if is_about_price(aspect):
            for page in () if priced_thing(aspect) else pages:
                if plans := self._about_subject(plan_prices(page, self._subject, self._rivals), page):
                    return page, [e for e in plans if e.label and term_overlap(e.label, self._subject) == 1] or plans
            fitting = [(p, e) for p, e in entries if e.kind == "sentence" and _states_price(e, aspect, self._subject)]
            fitting = [(p, e) for p, e in fitting if PERIOD.search(e.value) or "month" in e.value] or fitting
        elif terms(aspect) == terms("features"):
            return _features(entries)
        else:
            fitting = [(p, e) for p, e in entries if names_aspect(e, aspect)] or await self._alike(aspect, entries)
        for kind in ("table", "card", "sentence"):
            if same := [(page, entry) for page, entry in fitting if entry.kind == kind]:
                return await self._chosen(aspect, same, fitting)
        return None

    async def _alike(self, aspect: str, entries: list[tuple[Page, Entry]]) -> list[tuple[Page, Entry]]:
        """Rows and features that go by other words: "Location updates" for "refresh rate"."""
        labelled = [(page, entry) for page, entry in entries if entry.kind != "sentence"][: 10 * MOST_RANKED]
        vectors = await self._finder.embed([aspect, *(entry.label for _, entry in labelled)])
        if alike := [one for one, vector in zip(labelled, vectors[1:], strict=True) if vector @ vectors[0] >= ALIKE]:
            return alike
        # "The trial lasts 14 days" lacks a word of "free trial".
        near = [
            one for one in entries if one[1].kind == "sentence" and term_overlap(aspect.split()[-1], one[1].label) == 1
        ]
        scores = await self._finder.relevance(aspect, [entry.label for _, entry in near[:MOST_RANKED]]) if near else []
        return [one for one, score in zip(near, scores, strict=False) if score >= LIKELY]

    async def _chosen(
        self, aspect: str, same: list[tuple[Page, Entry]], fitting: list[tuple[Page, Entry]]
    ) -> tuple[Page, list[Entry]] | None:
        page, best = min(same, key=lambda one: len(terms(one[1].label)))
        if best.kind == "sentence":
            same = same[:MOST_RANKED]
            texts = [f"{page.title}. {entry.context}. {entry.value}" for page, entry in same]
            scores = await self._finder.relevance(cell_goal(self._subject, aspect), texts)
            page, best = same[scores.index(max(scores))]
            # The ranker finds "There is no set-up fee" irrelevant to a setup fee.
            has_phrase = " " in aspect and mentions(best.label.replace("-", ""), aspect.replace("-", ""))
            if max(scores) < RELEVANT and not has_phrase:
                return None
        is_listed = best.kind == "card" or (best.kind == "sentence" and is_about_price(aspect))
        chosen = [entry for other, entry in same if other is page] if is_listed else [best]
        # What a plan lacks may be sold apart.
        extras = [e for other, e in fitting if other is page and e.kind == "sentence" and find_amounts(e.value)]
        return page, list(dict.fromkeys(chosen + extras[:1]))

    def _cell(self, aspect: str, page: Page, entries: list[Entry]) -> DraftCell:
        quoter, kept = Quoter(self._state, self._finder), entries[:1]
        while len(kept) < len(entries) and sum(len(e.value) for e in entries[: len(kept) + 1]) <= LONGEST_VALUE:
            kept = entries[: len(kept) + 1]
        value = "; ".join(entry.value.removesuffix(".") for entry in kept) + "; …" * (len(kept) < len(entries))
        if page.published and _is_old(page, self._state.today) and not in_library(page):  # which is always dated
            value += f" ({page.published.year})"
        numbers = [number for entry in kept for span in entry.spans for number in quoter.cite(page, *span)]
        return DraftCell(subject=self._subject, aspect=aspect, value=value, passages=list(dict.fromkeys(numbers)))

    async def _ask_as_question(self, aspect: str, pages: list[Page]) -> DraftCell | None:
        """For a page that says "holds 2 litres" where the asker said "capacity"."""
        state, subject, by_url = self._state, self._subject, {page.url: page for page in pages}
        passages = [passage for passage in state.passages_for(cell_goal(subject, aspect)) if passage.url in by_url]
        if not passages or is_about_price(aspect):
            return None
        question = f"{subject}的{aspect}是什么？" if HAN.search(aspect) else f"What is the {aspect} of {subject}?"
        finding = await self._finder.find_answer(question, passages, state.all_pages, state.today)
        value = finding.short_answer if finding.status == "answered" and finding.likelihood >= LIKELY else None
        if not value or not any(quantity.is_measure for quantity in quantities_in(value)):
            return None
        page = by_url[state.passage(finding.supporting[0]).url]
        stating = [entry for entry in await self._on(page) if entry.kind == "sentence" and value in entry.value]
        return self._cell(aspect, page, stating[:1]) if stating else None


def _states_price(entry: Entry, aspect: str, subject: str) -> bool:
    """Of the subject itself, or of what the aspect names: "API price". Fees and add-ons are not its price."""
    if not (find_amounts(entry.label) or mentions(entry.label, "is free")):
        return False
    if rest := priced_thing(aspect):
        return names_aspect(entry, rest)
    is_recurring = mentions(entry.label, subject) and PERIOD.search(entry.label)
    is_priced = re.search(
        r"\b(?:plans?|costs?|price[ds]?|starts?|sells for|is free|is \W\d|month)|售价|价格", entry.label, re.I
    )
    return bool(is_recurring or is_priced) and not CONDITION.search(entry.label)


def _features(entries: list[tuple[Page, Entry]]) -> tuple[Page, list[Entry]] | None:
    """What each plan's card lists, or else the rows of a table that ticks them off."""
    for kind in ("card", "table"):
        listed = [(page, entry) for page, entry in entries if entry.kind == kind and not find_amounts(entry.value)]
        if not listed or (kind == "table" and not any(" (not " in entry.value for _, entry in listed)):
            continue
        page = listed[0][0]
        own = [
            entry
            for other, entry in listed
            if other is page and (kind == "card" or page.text[slice(*entry.spans[0])].startswith(entry.label))
        ]
        plans = [list(group) for _, group in groupby(own, key=lambda entry: entry.value.partition(": ")[0])]
        return page, [
            Entry(
                "card",
                "",
                ", ".join([plan[0].value, *(e.label for e in plan[1:])]),
                ((plan[0].spans[0][0], plan[-1].spans[0][1]),),
            )
            for plan in plans
        ]
    return None


def _is_old(page: Page, today: date) -> bool:
    return bool(page.published and (today - page.published).days > OLD_DAYS)
