"""Groups people's opinions of a product into themes, and notices a theme that grows."""

import asyncio
import hashlib
import re
from dataclasses import dataclass
from datetime import date, timedelta
from heapq import nlargest
from itertools import compress

from agent.digests.citing import evidence_row, quoted_passage
from agent.digests.digest import Story, Theme
from agent.digests.subject import Subject
from agent.digests.theme_names import name_of, without_name
from agent.digests.wishes import Wishes
from agent.document import Page, Post
from agent.evidence.finder import EvidenceFinder
from agent.passage import MAX_QUOTE
from agent.text import domain_of, find_dates, fold, overlap, relative_dates, split_sentences, terms
from agent.text.messages import translate

SAME_THEME = 0.4
"""The mean cosine between an opinion and a theme's examples."""
MIN_AUTHORS = 2
MAX_OPINIONS, MAX_THEMES, MAX_REPORTED, EXAMPLES, QUOTES = 400, 150, 5, 4, 3
LONE_OPINION_KEPT = timedelta(days=30)

_CUE = re.compile(
    r"\bwhat (?:do |are )?(?:people|users|customers|developers) (?:are )?(?:say(?:ing)?|think)(?: about| of)?\b"
    r"|\b(?:(?:user|customer|product|public) )?(?:feedback|complaints|reactions|opinions|sentiment|reviews)\b"
    r"(?: (?:on|about|to|of|for|zu|über|sur|sobre)\b)?|的?(?:用户)?(?:反馈|评价|口碑|吐槽)",
    re.IGNORECASE,
)
_NOT_FEEDBACK = re.compile(
    r"\b(?:(?:chemical|allergic|nuclear|adverse|chain) reactions|(?:court|legal) (?:opinions|complaints)"
    r"|(?:human|haptic|climate) feedback|feedback loops?|(?:systematic|peer|code|literature) reviews"
    r"|(?:consumer|market|investor) sentiment|sentiment analysis)\b",
    re.IGNORECASE,
)
_POSITIVE = re.compile(
    r"\b(?:love[sd]?|great|excellent|fantastic|amazing|awesome|wonderful|brilliant|impress\w+|best)\b|喜欢|很棒"
)
_NEGATIVE = re.compile(
    r"\b(?:hate[sd]?|terrible|awful|horrible|worst|worse|poor|bad|broken?|crash\w*|drain\w*|disappoint\w*|useless|too"
    r"|annoy\w+|fail\w*)\b|太差|失望|崩溃"
)


def product_of(topic: str) -> str:
    """What a topic wants feedback on; empty for a topic that wants news."""
    if not _CUE.search(topic) or _NOT_FEEDBACK.search(topic):
        return ""
    product = " ".join(_CUE.sub(" ", topic).split())
    return re.sub(r"^(?:(?:the|our|and) )+| and$| (?:on|from|in) reddit$", "", product, flags=re.IGNORECASE)


def product_in(subject: Subject) -> str:
    """Papers on feedback are no feedback."""
    return "" if subject.papers_only else product_of(subject.topic)


@dataclass(frozen=True)
class Opinion:
    quote: str
    post: Post
    page: Page

    @property
    def author(self) -> str:
        """One name on two platforms may be two people."""
        name = fold(self.post.author).strip("@ ")
        return hashlib.sha256(f"{name} {'' if '@' in name else domain_of(self.page.url)}".encode()).hexdigest()[:12]


def opinions_in(pages: list[Page], product: str, since: date) -> list[Opinion]:
    """A page without posts, such as a review, is one author's opinion if it names its author."""
    wanted, found = set(terms(product)), []
    for page in pages:
        whole = [Post(start=0, end=len(page.text), author=name, published=page.published) for name in page.authors[:1]]
        in_title = wanted.intersection(terms(page.title))
        for post in page.posts or whole:
            text, day = page.text[post.start : post.end], post.published or page.published
            if page.kind == "data" or (day or since) < since or not (day or page.posts):
                continue
            if overlap(wanted, in_title.union(terms(text))) <= 0.5:
                continue
            sentences = [one[:MAX_QUOTE] for one in split_sentences(text) if _says_something(one, wanted, since)]
            sentences = [one for one in sentences if post.author not in one and (page.posts or one != page.title)]
            sentences.sort(key=lambda one: (not _tone(one), not wanted & set(terms(one))))
            found += [Opinion(quote, post, page) for quote in sentences[:2]]
            if len(found) >= MAX_OPINIONS:
                return found[:MAX_OPINIONS]
    return found


def _says_something(sentence: str, product: set[str], day: date) -> bool:
    """A post also holds its date, its number and its votes, which any two posts would share."""
    rest = find_dates(sentence)[1].lower()
    for named in relative_dates(rest, day):
        rest = rest.replace(named.words, " ")
    return len(set(terms(re.sub(r"\d[\d:.]*(?: ?[ap]m\b)?", " ", rest))) - product) >= 2


def _tone(text: str) -> int:
    text = text.lower()
    if re.search(r"\b(?:not|never|no)\b|n['’]t\b", text):
        return 0
    return bool(_POSITIVE.search(text)) - bool(_NEGATIVE.search(text))


async def group_opinions(
    finder: EvidenceFinder, subject: Subject, opinions: list[Opinion], known: list[Theme], today: date
) -> tuple[list[Story], list[Theme]]:
    """The themes worth reporting, and all themes as they should be remembered."""
    product, themes = product_in(subject), [theme.model_copy(deep=True) for theme in known]
    texts = list(dict.fromkeys([*(text for theme in themes for text in theme.examples), *(o.quote for o in opinions)]))
    rows = await finder.embed([without_name(text, product) for text in texts])
    vectors = dict(zip(texts, rows, strict=True))
    # Those with a close match go first, so that a theme forms round its clearest cases and not a chance pair.
    nearest = await asyncio.to_thread(lambda: {text: min(nlargest(2, rows @ vectors[text])) for text in texts})

    tones = {text: _tone(text) for text in texts}

    def closeness(text: str, others: list[str]) -> float:
        # Embeddings put "great battery" beside "awful battery".
        if tones[text] * sum(tones[other] for other in others) < 0:
            return 0.0
        return sum(float(vectors[text] @ vectors[other]) for other in others) / len(others)

    new_opinions: dict[int, list[Opinion]] = {}
    for opinion in sorted(opinions, key=lambda one: -nearest[one.quote]):
        await asyncio.sleep(0)  # Each is compared with every theme, and other people's questions must not wait.
        best, index = max(((closeness(opinion.quote, t.examples), n) for n, t in enumerate(themes)), default=(0, 0))
        if best < SAME_THEME:
            index = len(themes)
            themes.append(Theme(examples=[], authors=[], last_heard=today))
        theme = themes[index]
        if opinion.author not in theme.authors:
            theme.authors.append(opinion.author)
            theme.examples = [*theme.examples, opinion.quote][:EXAMPLES]
            theme.last_heard = today
            new_opinions.setdefault(index, []).append(opinion)

    stories = []
    grown = sorted(
        (n for n in new_opinions if _is_news(themes[n])), key=lambda n: themes[n].told_authors - len(themes[n].authors)
    )
    wishes = Wishes(finder, subject.model_copy(update={"topic": product}))
    wanted = compress(grown, await wishes.allow([" ".join(themes[n].examples) for n in grown]))
    for index in list(wanted)[:MAX_REPORTED]:
        theme = themes[index]
        typical = sorted(new_opinions[index], key=lambda opinion: -closeness(opinion.quote, theme.examples))[:QUOTES]
        theme.label = await name_of(finder, theme.examples, product)
        stories.append(_story(finder, theme, typical))
        theme.told_authors = len(theme.authors)
    kept = [theme for theme in themes if theme.told_authors or today - theme.last_heard <= LONE_OPINION_KEPT]
    return stories, sorted(kept, key=lambda theme: (theme.told_authors > 0, theme.last_heard))[-MAX_THEMES:]


def _is_news(theme: Theme) -> bool:
    """A reported theme is news again when it has grown by half (three people at least), or by ten people."""
    more = len(theme.authors) - theme.told_authors
    return more >= (min(max(3, theme.told_authors / 2), 10) if theme.told_authors else MIN_AUTHORS)


def _story(finder: EvidenceFinder, theme: Theme, typical: list[Opinion]) -> Story:
    # The title is one person's words, so the line gives another's.
    typical = sorted(typical, key=lambda opinion: theme.label.casefold() in opinion.quote.casefold())
    rows = []
    for origin, opinion in enumerate(typical, 1):
        own = {"authors": [opinion.post.author], "published": opinion.post.published or opinion.page.published}
        passage = quoted_passage(finder, opinion.page, opinion.quote).model_copy(update={**own, "origin": origin})
        rows.append(evidence_row(passage, opinion.page, theme.label))
    facts = {"count": len(theme.authors), "before": theme.told_authors, "quote": typical[0].quote}
    if theme.told_authors:
        line = translate("{count} people, up from {before}. “{quote}”", **facts)
    else:
        line = translate("{count} people. “{quote}”", **facts)
    return Story(kind="theme", url=rows[0].url, title=theme.label, line=line, evidence=rows, updates=theme.earlier)


def describe_sample(opinions: list[Opinion], reached: list[str], missed: list[str]) -> str:
    posts = {(opinion.page.url, opinion.post.start) for opinion in opinions}
    authors = {opinion.author for opinion in opinions}
    if len(authors) != 1:
        sample = translate("Sample: {posts} posts by {people} people.", posts=len(posts), people=len(authors))
    elif len(posts) != 1:
        sample = translate("Sample: {posts} posts by 1 person.", posts=len(posts))
    else:
        sample = translate("Sample: 1 post by 1 person.")
    said = [sample]
    said += [translate("Reached: {sites}.", sites=", ".join(reached)) if reached else translate("Reached: nothing.")]
    if len(opinions) >= MAX_OPINIONS:
        said.append(translate("Reading stops at {most} opinions, so there may be more.", most=MAX_OPINIONS))
    if missed:
        said.append(translate("Could not reach: {sites}.", sites=", ".join(missed)))
    said.append(translate("Reddit is not covered, as its robots.txt bars us."))
    return " ".join([*said, translate("X and app stores are seen only where web search leads.")])
