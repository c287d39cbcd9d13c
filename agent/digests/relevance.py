"""Whether an article is about a topic, rather than mentioning it."""

import re

from agent.digests.article import Article
from agent.evidence.finder import EvidenceFinder
from agent.inference.predictions import logit, sigmoid
from agent.text import overlap, term_overlap, terms

ON_TOPIC = 0.5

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


def lead_has_words(article: Article, words: str) -> bool:
    return term_overlap(words, article.gist) == 1


def _recurrence(topic: str, article: Article) -> float:
    """The share of the topic's words in an average sentence."""
    wanted, sentences = set(terms(topic)), [article.title, *article.sentences]
    return sum(overlap(wanted, set(terms(sentence))) for sentence in sentences) / len(sentences)


def _lacks_names(topic: str, article: Article) -> bool:
    """A zephyr and some motors are not Zephyr Motors."""
    names, text = _NAME.findall(topic), f"{article.title} {article.text}"
    found = [name.casefold() in text.casefold() or any(word in text for word in name.split()) for name in names]
    return bool(names) and not any(found)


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
        scores.append(0.0 if _ROUNDUP.search(article.title) else score / 2 if _lacks_names(topic, article) else score)
    return scores
