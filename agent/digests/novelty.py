"""Tells a copy or a rewrite from a new development, and groups coverage into stories."""

import asyncio
import math
import re
from dataclasses import dataclass, field
from datetime import timedelta
from functools import lru_cache, partial

from agent.digests.article import Article, fingerprint
from agent.digests.digest import SentStory
from agent.evidence.finder import EvidenceFinder
from agent.text import (
    coverage,
    find_dates,
    find_values,
    overlap,
    rarities,
    relative_dates,
    shingles,
    term_overlap,
    terms,
    unmatched_values,
)

RELATED = 0.6
"""The cosine between two articles' gists from which one may follow up on the other."""
VERY_CLOSE = 0.82
SHARED_WORDS = 0.4
SAME_MATTER = 0.6
"""The cosine between two articles' bodies from which one may explain the other's news."""
BODY_SENTENCES = 20
EXPLAINED_FOR_DAYS = 7
NEWS_FOR_DAYS = 2
SAME_DAY_TITLES, SAME_DAY_GISTS = 0.4, 0.75
KNOWN_HEADLINE = 0.8
COMPARED = 3
"""The closest earlier articles that get the slow comparison."""
RECALLED = 6
"""Earlier articles fetched by their words for each new one; only those are embedded."""

_shingles = lru_cache(maxsize=128)(partial(shingles, size=4))
_WEEKDAY = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(?:周|星期)[一二三四五六日]")


@dataclass
class StoryGroup:
    """Articles that tell one story."""

    articles: list[Article]
    updates: SentStory | None = None


@dataclass
class SentStories:
    """The stories that a watch has sent, oldest first."""

    stories: list[SentStory]
    _entries: list[tuple[Article, SentStory, list[str]]] = field(init=False)

    def __post_init__(self) -> None:
        self._entries = [(article, sent, terms(article.gist)) for sent in self.stories for article in sent.articles]

    def nearest(self, article: Article, most: int = RECALLED) -> list[tuple[Article, SentStory]]:
        weights = rarities(terms(f"{article.title} {article.text[:1500]}"), [words for *_, words in self._entries])
        ranked = sorted(self._entries, key=lambda entry: coverage(weights, set(entry[2])))[::-1]
        return [(earlier, sent) for earlier, sent, _ in ranked[:most]]

    def holds_copy_of(self, article: Article) -> bool:
        near = self.nearest(article, 4 * RECALLED)
        if any(is_copy(article, earlier) for earlier, _ in near):
            return True
        openings = [set(sent.fingerprints) for sent in self.stories if sent.fingerprints]
        openings += [set(map(fingerprint, earlier.sentences)) for earlier, sent in near if sent.detail == "opening"]
        key, mine = fingerprint(article.key_sentence()), set(map(fingerprint, article.sentences))
        # Announcements reuse a first sentence or a boilerplate, so the key sentence and most of the rest must be old.
        # A whole opening will do without it, since another version's stemmer may have chosen another key sentence.
        return any(overlap(old, mine) >= 0.8 if key in old else len(old) > 1 and old <= mine for old in openings)


def new_figures(article: Article, earlier: Article) -> list[str]:
    """Numbers in the title or lead that the earlier article lacks. Dates don't count: reports differ in them."""
    opening = f"{article.title}. {article.key_sentence()}"
    numbers = {number.text for number in find_values(opening)[1]}
    return [value for value in unmatched_values(opening, [earlier.title, earlier.text]) if value in numbers]


def is_copy(article: Article, earlier: Article) -> bool:
    """Running stories reuse their background paragraphs, so the sentence that carries the news must be old as well."""
    mine, theirs = _shingles(article.text), _shingles(earlier.text)
    if max(overlap(mine, theirs), overlap(theirs, mine)) < 0.3:
        return False
    key, known = article.key_sentence(), [earlier.title, earlier.text]
    if unmatched_values(key, known) and not any(_is_cut_from(key, sentence) for sentence in earlier.opening):
        return False
    if not set(terms(key)) & set(terms(article.title)):
        return True  # it is the copier's own introduction, which carries no news
    is_copied = overlap(_shingles(key), theirs) >= 0.3 or overlap(_shingles(article.lead), theirs) >= 0.4
    return is_copied and term_overlap(key, " ".join(known)) >= 0.75


def _is_cut_from(short: str, sentence: str) -> bool:
    """Leaving out words can make a figure look new, as when "September 7" becomes "7"."""
    rest = iter(sentence.split())
    return all(word in rest for word in short.split())


@dataclass(frozen=True)
class Cosines:
    """Cosines between the embeddings of two articles."""

    gists: float
    titles: float


async def is_same_story(
    finder: EvidenceFinder, article: Article, earlier: Article, cosines: Cosines, was_sent: bool
) -> bool:
    """False for another story, and for a development of the earlier one."""
    days = abs((article.published - earlier.published).days) if article.published and earlier.published else 1
    if days <= EXPLAINED_FOR_DAYS and await _only_explains(finder, article, earlier):
        return True
    if days == 0 and cosines.titles < SAME_DAY_TITLES and cosines.gists < SAME_DAY_GISTS:
        return False  # on a big day every story gives the same background, so only its headline sets it apart
    is_headline_known = term_overlap(article.title, f"{earlier.title} {earlier.text}") >= KNOWN_HEADLINE
    if not is_headline_known and _tells_of_a_later_day(article, earlier):
        return False  # an event, whose preview said nearly the same
    mine, theirs = _WEEKDAY.findall(article.lead), _WEEKDAY.findall(earlier.lead)
    other_day = bool(mine and theirs and mine[0] not in theirs)
    # Log-odds, from a logistic fit on 223 model-labelled pairs of news articles.
    odds = 6.4 * cosines.gists + 5.8 * cosines.titles - 1.8 * math.log1p(min(days, 7)) - 2.4 * other_day - 8
    odds += 1.4 * (days == 0)
    # Two reports of one day's event pick different figures from it.
    if (days or was_sent) and new_figures(article, earlier):
        return False
    key = article.key_sentence()
    shared = _shared_words(article, earlier)
    # The topic's own words make any two short articles look alike, so they must share others too.
    same_day = days == 0 and max(shared, _shared_words(earlier, article)) >= SHARED_WORDS
    if odds > -1 and (same_day or (shared >= 0.6 and cosines.gists >= 0.75 and not other_day)):
        return True
    if cosines.gists < RELATED or other_day:
        return False
    # A rewrite that comes days later looks like a follow-up, so check whether the old text entails it.
    # A preview all but entails its event's lead, so unless the two are very close the title must be old as well.
    for claim in [key] if cosines.gists >= VERY_CLOSE else [article.title, key]:
        if await finder.check(claim, _passage_on(claim, earlier)) != "supported":
            return False
    return True


async def _only_explains(finder: EvidenceFinder, article: Article, earlier: Article) -> bool:
    """For days after an event come pieces on its how and why. Their angles differ, but their bodies do not."""
    if not article.explains or _tells_of_a_later_day(article, earlier):
        return False
    if any(figure in article.title for figure in new_figures(article, earlier)):
        return False
    own = article.sentences[:BODY_SENTENCES]
    vectors = await finder.embed([*own, *earlier.sentences[:BODY_SENTENCES]])
    mine, theirs = vectors[: len(own)].sum(0), vectors[len(own) :].sum(0)
    return float(mine @ theirs) >= SAME_MATTER * math.sqrt((mine @ mine) * (theirs @ theirs))


def _tells_of_a_later_day(article: Article, earlier: Article) -> bool:
    """Whether its news is dated after the earlier article, which then cannot have had it."""
    if not article.published or not earlier.published:
        return False
    key, recent = article.key_sentence(), (article.published - timedelta(n) for n in range(NEWS_FOR_DAYS + 1))
    relative = {meant for named in relative_dates(key, article.published) for meant in named.meanings}
    written = {meant for named in find_dates(key)[0] for meant in named.meanings}
    return any(str(day) in relative or (day.month, day.day) in written for day in recent if day > earlier.published)


def _shared_words(article: Article, other: Article) -> float:
    """The share of an article's title and key sentence that the other has words for."""
    return term_overlap(f"{article.title} {article.key_sentence()}", f"{other.title} {other.text}")


def _passage_on(claim: str, article: Article) -> str:
    wanted = set(terms(claim))
    best = sorted(article.sentences, key=lambda sentence: -overlap(wanted, set(terms(sentence))))[:2]
    return f"{article.title}. " + " ".join(sentence for sentence in article.sentences if sentence in best)


def _original_of(
    article: Article, known: list[tuple[Article, SentStory | StoryGroup]]
) -> SentStory | StoryGroup | None:
    return next((story for earlier, story in known if is_copy(article, earlier)), None)


def group_new_papers(articles: list[Article], past: SentStories) -> list[StoryGroup]:
    """Papers on one subject read alike, yet each is its own news. Only a paper's versions and listings are one."""
    sent = {fingerprint(earlier.title) for story in past.stories for earlier in story.articles}
    groups: dict[str, StoryGroup] = {}
    for article in articles:
        if (title := fingerprint(article.title)) not in sent:
            same = next((key for key, group in groups.items() if is_copy(article, group.articles[0])), title)
            groups.setdefault(same, StoryGroup([])).articles.append(article)
    return list(groups.values())


async def group_new_stories(finder: EvidenceFinder, articles: list[Article], past: SentStories) -> list[StoryGroup]:
    """The stories among the articles that the watch has not sent. Give the articles oldest first."""
    if not articles:
        return []
    recalled = await asyncio.to_thread(lambda: [pair for article in articles for pair in past.nearest(article)])
    known: dict[str, tuple[Article, SentStory | StoryGroup]] = {
        earlier.url: (earlier, sent) for earlier, sent in recalled
    }
    everything = {one.url: one for one in [*(earlier for earlier, _ in known.values()), *articles]}
    vectors = await finder.embed([text for one in everything.values() for text in (one.gist, one.title)])
    gists, titles = (dict(zip(everything, vectors[first::2], strict=True)) for first in (0, 1))
    groups: list[StoryGroup] = []
    for article in articles:
        cosines = {
            url: Cosines(float(gists[article.url] @ gists[url]), float(titles[article.url] @ titles[url]))
            for url in known
        }
        ranked = sorted(known, key=lambda url: -cosines[url].gists - cosines[url].titles)
        match = await asyncio.to_thread(_original_of, article, list(known.values()))
        for url in ranked[:COMPARED]:
            earlier, story = known[url]
            if match is None and await is_same_story(
                finder, article, earlier, cosines[url], isinstance(story, SentStory)
            ):
                match = story
        if match is None:
            related = [known[url][1] for url in ranked if cosines[url].gists >= RELATED]
            match = StoryGroup([], next((story for story in related if isinstance(story, SentStory)), None))
            groups.append(match)
        if isinstance(match, StoryGroup):
            match.articles.append(article)
        known[article.url] = (article, match)
    return groups
