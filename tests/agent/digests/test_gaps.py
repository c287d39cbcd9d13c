import pytest

from agent.digests.subject import Subject

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_reddit_is_never_claimed_as_checked(watch):
    watch.web.add_article("http://www.reddit.com/r/notes/1", "Quillpad", "Quillpad loses notes.", "2025-06-01")
    watch.web.add_comment("Quillpad sync keeps losing my notes.", "ann", "2025-06-01")
    digest = await watch.digest(Subject(topic="feedback on Quillpad on Reddit"))
    assert "Reddit is not covered" in digest.sample and "Reddit itself was not read" in digest.notes[0]
    assert digest.gaps[0].startswith("Could not check the web") and "robots.txt" in digest.gaps[0]
    assert not any("reddit" in query.lower() for query in watch.web.queries)
