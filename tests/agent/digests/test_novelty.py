import pytest

from agent.digests.subject import Subject
from standins.news import RECALL

pytestmark = pytest.mark.asyncio(loop_scope="module")

ZEPHYR = Subject(topic="Zephyr Motors")
BACKGROUND = (
    "Owners of Zephyr Motors vans can ask a dealer to look at the brakes.\n"
    "A recall repair is free, and Zephyr Motors lends a van while it is done."
)


@pytest.mark.parametrize(
    ("title", "lead", "is_news"),
    [
        ("Is your Zephyr Motors van safe?", "Drivers wonder if a Zephyr Motors van is safe.", False),
        ("Why Zephyr Motors halted its line", "Zephyr Motors halted its van line on Tuesday.", True),
        ("Why Zephyr Motors set aside $75 million", "Zephyr Motors has set aside $75 million for vans.", True),
    ],
    ids=["explainer", "later day", "new figure"],
)
async def test_an_explainer_is_news_only_with_a_development(watch, title, lead, is_news):
    watch.web.add_article("http://wire.example/recall", *RECALL, "2025-06-01")
    assert (await watch.digest(ZEPHYR)).stories
    watch.web.add_article("http://other.example/why", title, f"{lead}\n{BACKGROUND}", "2025-06-03")
    assert bool((await watch.digest(ZEPHYR)).stories) == is_news


async def test_a_briefing_that_leads_with_the_topic_is_no_story(watch):
    items = [
        "Zephyr Motors is recalling its vans over faulty brakes.",
        "Heavy snow has closed mountain passes across the north.",
        "The senate votes on the farm bill later this week.",
        "A rare orchid has flowered at the botanic garden.",
        "The national team lost its opening match on penalties.",
        "Coffee prices are at their highest in a decade.",
        "A novelist from Lagos has won a major book prize.",
        "Astronomers have found water on a distant planet.",
    ]
    watch.web.add_article("http://wire.example/day", "Zephyr Motors, snow, farm bill", "\n".join(items), "2025-06-01")
    assert not (await watch.digest(ZEPHYR)).stories
