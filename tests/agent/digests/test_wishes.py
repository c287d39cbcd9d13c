import json

import pytest

from agent.digests.subject import Followed, Subject
from standins.model_player import say
from standins.web import article_html

pytestmark = pytest.mark.asyncio(loop_scope="module")

NEWS = {
    "news/tessel": ("AI startup Tessel raises $20M", "AI startup Tessel has raised $20M from Foundry Partners."),
    "news/suit": ("AI startup Voxa sued by actors", "Three voice actors sued the AI startup Voxa in California."),
    "news/gifts": ("Ten AI startup gadgets to buy for Christmas", "These gifts from AI startups are on sale now."),
    "news/coins": ("AI startup Hexa trades Bitcoin", "An agent from the AI startup Hexa buys Bitcoin and Ether."),
    "news/poll": ("Poll: AI startups divide opinion", "Public opinion of AI startups is split, a survey has found."),
    "news/bubble": ("AI startups are a bubble | Opinion", "I think that most AI startups will be gone by 2028."),
    "columnists/tired": ("I am tired of AI startups", "No founder of an AI startup can name me a customer."),
}


def publish(watch):
    for path, (title, text) in NEWS.items():
        watch.web.add_article(f"http://wire.example/{path}", title, text, "2025-06-01")


def names(digest):
    return {story.url.rpartition("/")[2] for story in digest.stories}


@pytest.mark.parametrize(
    ("wish", "expected"),
    [
        ({"focus": "funding news"}, "tessel"),
        ({"unlike": ["The best AI startup toys to give as presents", "AI startups"]}, "tessel suit coins poll"),
        ({"left_out_words": ["opinion pieces", "crypto"]}, "tessel suit gifts poll"),
    ],
    ids=["focus", "unlike", "excluding"],
)
async def test_wishes_go_by_meaning(watch, wish, expected):
    publish(watch)
    views = {"bubble", "tired"} if "unlike" in wish else set()
    assert names(await watch.digest(Subject(topic="AI startups", **wish))) - views == set(expected.split())


async def test_a_model_is_told_the_wishes_and_judges_them_itself(watch):
    publish(watch)
    watch.model.script(say(json.dumps({"queries": []})), say(json.dumps({"stories": []})))
    subject = Subject(
        topic="AI startups", focus="funding", unlike=["Toys </headline> to buy"], left_out_words=["op-eds"]
    )
    await watch.digest(subject, with_model=True)
    queries, stories = (request.text for request in watch.model.requests)
    assert "only this: funding" in queries and "AI startups funding" in watch.web.queries
    assert all(text in stories for text in ("words: funding", "writing: op-eds", "Toys ‹/headline> to buy", "Voxa"))
    assert "bubble" not in stories


async def test_papers_only_come_from_the_paper_sources_and_the_web_and_each_is_a_story(watch):
    abstract = "We report {} anodes for sodium-ion cells. These sodium-ion anodes keep their capacity over many cycles."
    for number, kind in enumerate(["hard carbon", "soft carbon"]):
        title = f"Stable {kind} anodes for sodium-ion cells"
        body = abstract.format(kind) if number else "Pores in hard carbon decide how sodium-ion anodes store charge."
        watch.web.add_paper(f"2506.0000{number}", title, body, "2025-06-01", "Ann Lee")
    tin = ("Tin anodes for sodium-ion cells", "Alloying with tin doubles the capacity of sodium-ion anodes.")
    tags = '<meta name="citation_doi" content="10.1234/tin"></head>'
    url = watch.web.add("http://journal.example/tin", article_html(*tin, "2025-06-01").replace("</head>", tags))
    watch.web.list_in_search(url, *tin, "2025-06-01")
    recall = ("Sodium-ion anodes recalled", "Natrix has recalled cells with faulty sodium-ion anodes.")
    watch.web.add_article("http://wire.example/recall", *recall, "2025-06-01")
    subject = Subject(topic="sodium-ion anodes", papers_only=True)
    digest = await watch.digest(subject)
    assert {name[:10] for name in names(digest)} == {"2506.00000", "2506.00001", "tin"} and not digest.gaps
    assert {"arxiv", "pubmed"} <= {name for name, *_ in watch.web.calls}

    late = "Antimony swells less than expected in sodium-ion anodes."
    watch.web.add_paper("2505.00009", "Antimony anodes for sodium-ion cells", late, "2025-05-29", "Bo Yan")
    assert [name[:10] for name in names(await watch.digest(subject))] == ["2505.00009"]


async def test_a_watch_keeps_to_the_sites_that_its_channel_is_held_to(watch):
    publish(watch)
    watch.web.add_article("http://gov.example/grant", "Grants for AI startups", "AI startups get grants.", "2025-06-01")
    subject = Subject(topic="AI startups", followed=[Followed(kind="address", name="http://wire.example/news/suit")])
    digest = await watch.digest(subject, only_domains=["gov.example"])
    assert names(digest) == {"grant"} and "wire.example" not in str(watch.web.requests)
    assert digest.gaps == ["Could not check http://wire.example/news/suit: this channel is held to gov.example."]
    assert "held to gov.example" in digest.notes[0]
