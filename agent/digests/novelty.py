"""Tells a copy or a retelling from a development, and groups coverage into stories."""

import asyncio
from dataclasses import dataclass, field
from typing import Literal

from agent.digests.article import Article, shingles
from agent.digests.digest import Told
from agent.evidence import Analyst
from agent.evidence.values import find_values, unmatched_values
from agent.evidence.words import coverage, overlap, rarities, terms

# Cosines between the embeddings of two articles' titles and leads.
RELATED = 0.6
SAME_DAY_SAME_EVENT = 0.7
SAME_EVENT = 0.86
COMPARED = 3
"""The closest earlier articles that get the slow comparison."""
RECALLED = 6
"""Earlier articles fetched by their words for each new one; only those are embedded."""

Relation = Literal["same", "development"]


@dataclass
class Group:
    """Articles that tell one story."""

    articles: list[Article]
    updates: Told | None = None


@dataclass
class Past:
    """All that a watch has told."""

    told: list[Told]
    _entries: list[tuple[Article, Told, list[str]]] = field(init=False)

    def __post_init__(self) -> None:
        self._entries = [(article, told, terms(article.gist)) for told in self.told for article in told.articles]

    def nearest(self, article: Article, most: int = RECALLED) -> list[tuple[Article, Told]]:
        weights = rarities(terms(f"{article.title} {article.text[:1500]}"), [words for *_, words in self._entries])
        ranked = sorted(reversed(self._entries), key=lambda entry: -coverage(weights, set(entry[2])))
        return [(earlier, told) for earlier, told, _ in ranked[:most]]

    def holds_copy_of(self, article: Article) -> bool:
        return any(is_copy(article, earlier) for earlier, _ in self.nearest(article, 4 * RECALLED))


def new_figures(article: Article, earlier: Article) -> list[str]:
    """Numbers in the title or lead that the earlier article lacks. Dates differ between tellings, so they don't count."""
    opening = f"{article.title}. {article.key_sentence()}"
    numbers = {number.text for number in find_values(opening)[1]}
    return [value for value in unmatched_values(opening, [earlier.title, earlier.text]) if value in numbers]


def is_copy(article: Article, earlier: Article) -> bool:
    """Running stories reuse their background paragraphs, so the opening must be old as well."""
    mine, theirs = shingles(article.text), shingles(earlier.text)
    if max(overlap(mine, theirs), overlap(theirs, mine)) < 0.3:
        return False
    key = article.key_sentence()
    old_opening = overlap(set(terms(key)), set(terms(f"{earlier.title} {earlier.text}"))) >= 0.75
    lifted = overlap(shingles(key), theirs) >= 0.3 or overlap(shingles(article.lead), theirs) >= 0.8
    return old_opening and lifted and not unmatched_values(key, [earlier.title, earlier.text])


async def relate(analyst: Analyst, article: Article, earlier: Article, closeness: float, topic: str) -> Relation:
    if new_figures(article, earlier):
        return "development"
    key = article.key_sentence()
    said = set(terms(f"{article.title} {key}")) - set(terms(topic))
    unheard = 1 - overlap(said, set(terms(f"{earlier.title} {earlier.text}")))
    days = abs((article.published - earlier.published).days) if article.published and earlier.published else None
    if days == 0 and closeness >= SAME_DAY_SAME_EVENT and unheard <= 0.45:
        return "same"
    if days in (0, 1) and closeness >= SAME_EVENT and unheard <= 0.22:
        return "same"
    for claim in (key, article.title) if closeness >= SAME_EVENT or days == 0 else (key,):
        if await analyst.check(claim, _passage_on(claim, earlier)) == "supported":
            return "same"
    return "development"


def _passage_on(claim: str, article: Article) -> str:
    wanted = set(terms(claim))
    best = sorted(article.sentences, key=lambda sentence: -overlap(wanted, set(terms(sentence))))[:2]
    return f"{article.title}. " + " ".join(sentence for sentence in article.sentences if sentence in best)


async def sort_out(analyst: Analyst, topic: str, articles: list[Article], past: Past) -> list[Group]:
    """The stories among the articles that the watch has not told. Give the articles oldest first."""
    if not articles:
        return []
    recalled = await asyncio.to_thread(lambda: [pair for article in articles for pair in past.nearest(article)])
    known: dict[str, tuple[Article, Told | Group]] = {earlier.url: (earlier, told) for earlier, told in recalled}
    everything = [*(earlier for earlier, _ in known.values()), *articles]
    vectors = dict(
        zip((one.url for one in everything), await analyst.embed([one.gist for one in everything]), strict=True)
    )
    groups: list[Group] = []
    for article in articles:
        ranked = sorted(((float(vectors[article.url] @ vectors[url]), url) for url in known), reverse=True)
        related = [(closeness, *known[url]) for closeness, url in ranked if closeness >= RELATED]
        home = next((story for earlier, story in known.values() if is_copy(article, earlier)), None)
        for closeness, earlier, story in related[:COMPARED]:
            if home is None and await relate(analyst, article, earlier, closeness, topic) == "same":
                home = story
        if home is None:
            home = Group([], next((story for *_, story in related if isinstance(story, Told)), None))
            groups.append(home)
        if isinstance(home, Group):
            home.articles.append(article)
        known[article.url] = (article, home)
    return groups
