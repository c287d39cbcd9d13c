"""Whether an article is about a topic, rather than mentioning it."""

import re

from agent.digests.article import Article
from agent.evidence.finder import EvidenceFinder
from agent.inference.predictions import logit, sigmoid
from agent.text import overlap, terms

ON_TOPIC = 0.5
SENTENCES_COMPARED = 8
SCATTERED = 0.16
"""The mean cosine between an article's first sentences, below which they are on different subjects."""
RARELY_NAMED = 0.25

_ROUNDUP = re.compile(
    r"\b(?:\d+|five|ten) things (?:to|you need to) know\b|\b(?:daily|morning|evening) (?:briefing|roundup)\b"
    r"|\b(?:photos|pictures) (?:this|of the) (?:week|day)\b|\bweek in (?:photos|pictures)\b|\bnews from around\b"
    r"|\b(?:mon|tues|wednes|thurs|fri)day['’]s news\b|\bin review\b.{0,100}\bfast facts\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_ASKING_FOR_NEWS = re.compile(
    r"^(?:the )?(?:latest |recent |new )?(?:news|updates?|developments?) (?:on|about|in|of|from) "
    r"|(?<!fake)(?<!fox) (?:news|updates)$|的?(?:最新)?(?:新闻|动态|消息)$",
    re.IGNORECASE,
)


def bare_topic(topic: str) -> str:
    """ "news about Acme" is about Acme."""
    return _ASKING_FOR_NEWS.sub("", topic) or topic


def _recurrence(topic: str, article: Article) -> float:
    """The share of the topic's words in an average sentence."""
    wanted, sentences = set(terms(topic)), [article.title, *article.sentences]
    return sum(overlap(wanted, set(terms(sentence))) for sentence in sentences) / len(sentences)


def _lacks_names(topic: str, article: Article) -> bool:
    """A zephyr and some motors are not Zephyr Motors, nor is Hurricane Idalia Hurricane Hilary."""
    names, text = _NAME.findall(topic), f"{article.title} {article.text}"
    return bool(names) and not any(_has_name(text, name) for name in names)


def _has_name(text: str, name: str) -> bool:
    *first, last = name.split()
    alone = rf"(?:{'|'.join(first)})\b(?! [A-Z])"
    return name.casefold() in text.casefold() or last in text or bool(re.search(alone, text))


async def _lists_many_stories(finder: EvidenceFinder, topic: str, article: Article) -> bool:
    """A briefing may lead with the topic, and its title need not say that it is one."""
    if len(article.sentences) < SENTENCES_COMPARED or _recurrence(topic, article) >= RARELY_NAMED:
        return False
    vectors = await finder.embed(article.sentences[:SENTENCES_COMPARED])
    between = float((vectors @ vectors.T).sum()) - len(vectors)
    return between / (len(vectors) * (len(vectors) - 1)) < SCATTERED


async def topicality(finder: EvidenceFinder, topic: str, articles: list[Article]) -> list[float]:
    """From 0 to 1, out of three signals: a ranking model, an embedding, and how often the topic's words recur."""
    if not articles:
        return []
    topic = bare_topic(topic)
    gists = [article.gist for article in articles]
    vectors = await finder.embed([topic, *gists])
    ranks = await finder.relevance(topic, gists)
    scores = []
    for article, rank, cosine in zip(articles, ranks, vectors[1:] @ vectors[0], strict=True):
        # Weights from a logistic fit on the benchmark's tuning topics. The cap keeps a short page that repeats one
        # word of the topic from passing on that alone.
        score = sigmoid(0.39 * logit(rank) + 3.5 * float(cosine) + 12 * min(_recurrence(topic, article), 0.25) - 1.6)
        if _ROUNDUP.search(article.title):
            score = 0.0
        elif _lacks_names(topic, article) or (score >= ON_TOPIC and await _lists_many_stories(finder, topic, article)):
            score /= 2
        scores.append(score)
    return scores
