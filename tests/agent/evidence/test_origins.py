import pytest

from agent.document import Post
from agent.evidence.confidence import assess
from agent.evidence.cutting import cut_passages

QUESTION = "When will the Harwick bridge reopen?"
STORY = (
    "The Harwick bridge will reopen in June after engineers replaced forty corroded cables, the county said on Monday. "
    "Repairs began last autumn when inspectors found cracks beneath the northern deck, and drivers have faced a long "
    "detour through the valley since then."
)
EDITED = STORY.replace("said on Monday", "announced").replace("long detour", "lengthy diversion")
OWN = ["Traffic returns to Harwick bridge in June.", "June is the month for Harwick's crossing.", "We saw June posted."]


@pytest.fixture
def marked(finder):
    async def mark(*pages, question=QUESTION):
        passages = [
            passage.model_copy(update={"rating": finder.rate_source(page.url, question, page)})
            for page in pages
            for passage in cut_passages(page)
        ]
        return await finder.mark_origins(passages, list(pages))

    return mark


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (("a.example/1", OWN[0]), ("b.example/1", OWN[1]), False),
        (("a.example/1", OWN[0]), ("b.example/1", OWN[0]), False),
        (("www.a.example/1", OWN[0]), ("blog.a.example/2", OWN[1]), True),
        (("bbc.co.uk/1", OWN[0]), ("bbc.com/2", OWN[1]), True),
        (("a.example/1", STORY), ("b.example/1", EDITED), True),
        (("reuters.com/1", OWN[0]), ("b.example/1", "It reopens in June, according to Reuters."), True),
        (("a.example/1", "LONDON (AP) — " + OWN[0]), ("b.example/1", "The Associated Press reported June."), True),
        (("harwickgazette.example/1", OWN[0]), ("b.example/1", "It is June, the Harwick Gazette reported."), True),
        (("a.example/1", "June, Acme said in a statement."), ("b.example/1", "According to Acme, it is June."), True),
        (("a.example/1", "June, according to Acme."), ("b.example/1", "According to Zenith, it is June."), False),
        (("a.example/1", "据新华社报道，大桥六月开通。"), ("news.cn/1", "六月份大桥将恢复通车。"), True),
        (("github.com/ann/x", OWN[0]), ("github.com/bo/y", OWN[1]), False),
        (("github.com/ann/x", OWN[0]), ("github.com/Ann/y", OWN[1]), True),
        (("ann.substack.com/p/x", OWN[0]), ("bo.substack.com/p/y", OWN[1]), False),
    ],
)
async def test_which_pages_share_an_origin(marked, page, first, second, same):
    assert [p.origin for p in await marked(page(*first), page(*second))] == [1, 1 if same else 2]


async def test_papers_are_grouped_by_author_across_journals(marked, page):
    passages = await marked(
        page("arxiv.org/abs/1", OWN[0], authors=["Ada Byron", "Li Wei"]),
        page("arxiv.org/abs/2", OWN[1], authors=["Sam Okoro"]),
        page("nature.com/articles/3", OWN[2], authors=["Byron, Ada"]),
    )
    assert [p.origin for p in passages] == [1, 2, 1]
    assert "preprint" in passages[0].rating.labels


async def test_each_poster_of_a_forum_is_an_origin(marked, page):
    text = "\n".join(OWN)
    posts = [
        Post(start=text.index(line), end=text.index(line) + len(line), author=author)
        for line, author in zip(OWN, ["ann", "bo", "ann"], strict=True)
    ]
    assert [p.origin for p in await marked(page("a.example/t/1", text, kind="forum", posts=posts))] == [1, 2, 1]


@pytest.mark.parametrize(
    ("sources", "confidence", "reason"),
    [
        (zip(["a.example", "b.example", "c.example"], OWN), "high", "3 independent sources, newest 2 days old"),  # noqa: B905
        ([(f"{name}.example", STORY) for name in "abc"], "low", "1 source (a.example); its 3 pages or copies"),
        ([("cnn.com/1", STORY), ("cnn.com/2", EDITED), ("b.example", STORY)], "medium", "1 source (cnn.com)"),
        ([("cnn.com/1", STORY), ("cnn.com/2", OWN[0])], "high", "established publisher (cnn.com) whose 2 separate"),
        ([("a.example/1", STORY), ("a.example/2", OWN[0])], "low", "1 source (a.example)"),
        ([("dot.gov/1", STORY)], "high", "the primary source (dot.gov)"),
        ([("theonion.com/1", STORY)], "low", "only satire"),
    ],
)
async def test_confidence_and_its_reason(marked, page, today, sources, confidence, reason):
    judged = assess(QUESTION, await marked(*(page(*source) for source in sources)), today)
    assert judged.confidence == confidence
    assert reason in judged.reason


async def test_a_vendor_settles_its_price_but_not_its_quality(marked, page, today):
    async def settled(question):
        passages = await marked(page("figma.com/pricing", "Figma is superb and costs $9."), question=question)
        return assess(question, passages, today).settled

    assert await settled("How much does Figma cost?") == "primary_source"
    assert await settled("Is Figma any good?") is None


async def test_age_and_dissent_lower_confidence(marked, page, today):
    passages = await marked(*(page(f"{name}.example", text, age=900) for name, text in zip("abc", OWN, strict=True)))
    old = assess("What is the current state of the bridge?", passages, today)
    assert (old.confidence, old.settled) == ("medium", None)
    assert old.reason.endswith("2 years old, which is old for this question")
    assert assess("What is new with the bridge this week?", passages, today).confidence == "low"
    assert assess("When did the bridge reopen in 2023?", passages, today).confidence == "high"
    assert assess(QUESTION, passages[:1], today, passages[1:]).reason.endswith("2 disagree")


async def test_a_page_that_quotes_several_others_joins_only_one(marked, page):
    other = (
        "Ferry operators expect their trade to halve once lorries can cross at Harwick again this summer, and two of "
        "the five boats have already been sold to a firm in Norway that will take them north before winter."
    )
    first, second, both = page("a.example/1", STORY), page("b.example/1", other), f"{STORY}\n{other}"
    for quoting in (
        page("c.example/1", both, age=1),
        page("c.example/1", both, links=[first.url, second.url]),
        page("c.example/1", both).model_copy(update={"url": "library:///notes.md"}),
    ):
        origins = [passage.origin for passage in await marked(first, second, quoting)]
        assert origins[:2] == [1, 2] and max(origins) == 2
    original = page("c.example/1", both, age=3)
    assert {passage.origin for passage in await marked(first, second, original)} == {1}
    citing = page("c.example/1", "It is June, according to Reuters. The Associated Press reported June too.")
    wires = await marked(page("reuters.com/1", OWN[0]), page("apnews.com/1", OWN[1]), citing)
    assert len({passage.origin for passage in wires}) == 2
