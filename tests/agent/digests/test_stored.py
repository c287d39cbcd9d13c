from datetime import date

import pytest

from agent.digests.article import Article, fingerprint
from agent.digests.digest import EarlierDigest, SentStory
from agent.digests.novelty import SentStories

SENTENCES = [
    "The connection of the islands was celebrated with fireworks.",
    "A bridge now joins Harwick and Tolby.",
    "It took six years to build.",
    "Ferries will stop in the autumn.",
]
ARTICLE = Article(url="copy.example", addresses=[], title="Islands connected, celebrations begin", sentences=SENTENCES)


@pytest.mark.parametrize("detail", ["opening", "fingerprints"])
def test_a_copy_is_known_although_the_stored_opening_began_at_another_sentence(detail):
    """Where an opening begins depends on the stemmer of the version that stored it."""
    opening = ARTICLE.model_copy(update={"sentences": SENTENCES[1:]})
    kept = (
        {"articles": [opening]}
        if detail == "opening"
        else {"articles": [], "fingerprints": list(map(fingerprint, SENTENCES[1:]))}
    )
    past = SentStories([SentStory(detail=detail, addresses=[], earlier=EarlierDigest(day=date(2025, 1, 1)), **kept)])
    assert ARTICLE.key_sentence() == SENTENCES[0] and past.holds_copy_of(ARTICLE)
    assert not past.holds_copy_of(ARTICLE.model_copy(update={"sentences": SENTENCES[:2]}))


def test_fingerprints_are_those_that_the_first_release_stored():
    assert fingerprint("The news: caring for cars.") == "2df6e99566"
