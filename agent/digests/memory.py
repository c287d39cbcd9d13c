"""How much a watch keeps of the stories that it sent: the older a story, the less."""

from agent.digests.article import fingerprint
from agent.digests.digest import Detail, SentStory

NEWEST_KEPT: dict[Detail, int] = {"whole": 100, "opening": 1000, "fingerprints": 10_000}
"""A story keeps that much detail while it is among this many newest. Past the last figure it is forgotten."""


def with_less_detail(story: SentStory, detail: Detail) -> SentStory:
    """An opening can still match a rewrite or a follow-up; fingerprints and addresses match only a copy."""
    if detail == "whole":
        return story
    articles = [first.model_copy(update={"sentences": first.opening}) for first in story.articles[:1]]
    if detail == "opening":
        return story.model_copy(update={"detail": detail, "articles": articles})
    fingerprints = [fingerprint(sentence) for article in articles for sentence in article.sentences]
    return story.model_copy(update={"detail": detail, "articles": [], "fingerprints": fingerprints})
