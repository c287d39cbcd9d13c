import pytest

from agent.document import Declared
from agent.evidence.cutting import cut_passages
from agent.evidence.overrides import override_of, retraction_of
from agent.evidence.reliability import rate_source

TRIAL = "Seaweed oil cut the methane of steers by 54%. Their daily weight gain rose by 4.1%."


@pytest.fixture
def paper(page):
    def make(name, text, authors, title="Seaweed oil and the methane of steers", journal="Feed Research", age=400):
        declared = Declared(doi=f"10.5555/{name}", journal=journal)
        return page(f"journal.example/{name}", text, age, title=title, authors=authors, declared=declared)

    return make


@pytest.mark.parametrize(
    ("later", "new"),
    [
        ("The cut in methane of steers was revised from 54% to 46%.", "46%"),
        ("The cut in methane of steers has been revised to 46% from 54%.", "46%"),
        ("The cut in methane of steers was given as 54%; it should read 46%.", "46%"),
        ("We incorrectly gave the cut in methane of steers as 54%. The correct figure is 46%.", "46%"),
        ("Correction: the methane of steers fell by 46%, not 54%.", "46%"),
        ("The cut in methane of steers was revised from 46% to 54%.", None),
        ("The methane of steers fell from 54% to 46% of the farm's total.", None),
        ("The methane of steers rose from 54% to 66%. The next trial was delayed.", None),
        ("The cut in methane of steers can be revised from 54% to 46%.", None),
        ("In doi:10.5555/a.1 the cut in methane of steers was given as 54%. It should read 46%.", "46%"),
        ("Turnout in the election was revised from 54% to 46%.", None),
        ("The weight gain of steers was revised from 4.1% to 3.2%. Their methane is as reported.", None),
    ],
)
def test_only_a_change_of_that_very_figure_overrides_it(page, later, new):
    first = page("a.example/trial", TRIAL, age=90)
    found = override_of("54%", "the methane of steers", cut_passages(first)[0], [first, page("b.example/1", later)])
    assert (found and found.new) == new


@pytest.mark.parametrize(
    ("text", "is_retracted"),
    [
        ("The editors have retracted the article 10.5555/oil.", True),
        ("The journal retracted the study by Halabi and Strand on Monday.", True),
        ("The editors have retracted the article 10.5555/oil-2.", False),
        ("The eyelid was retracted as described by Halabi and Strand.", False),
        ("The journal retracted a paper on graphene by Halabi et al.", False),
        ("Critics have called for the study by Halabi and Strand to be retracted.", False),
        ("The study by Halabi and Strand has not been retracted.", False),
        ("Halabi and Strand found a cut. An earlier study by Thackeray was retracted.", False),
    ],
)
def test_a_retraction_must_be_of_this_paper(page, paper, text, is_retracted):
    work = paper("oil", TRIAL, ["Noor Halabi", "Strand, Peter"])
    news = page("daily.example/beef", "Halabi says that seaweed oil cut the methane of steers by 54%.")
    pages = [work, news, page("watch.example/1", text)]
    assert [bool(retraction_of(one, pages)) for one in pages] == [is_retracted, is_retracted, False]


@pytest.mark.parametrize(
    ("text", "changes", "labels"),
    [
        (TRIAL, {}, []),
        (f"This has not been peer reviewed. {TRIAL}", {}, ["preprint"]),
        (f"We left out studies that were not peer-reviewed. {TRIAL}", {}, []),
        (TRIAL, {"journal": "bioRxiv"}, ["preprint"]),
        (TRIAL, {"title": "RETRACTED: Seaweed oil"}, ["retracted"]),
    ],
)
def test_a_papers_tags_give_its_type_and_labels(paper, text, changes, labels):
    work = paper("oil", text, ["Noor Halabi"], **changes)
    rating = rate_source(work.url, "", work)
    assert (rating.source_type, rating.labels) == ("academic", labels) and rating.reliability < 0.7


async def test_a_journal_is_not_one_origin_but_a_paper_and_its_news_are(finder, page, paper):
    pages = [
        paper("oil", TRIAL, ["Noor Halabi"]),
        paper("again", "We could not repeat the result of Halabi and colleagues.", ["Ruth Osei"], "A replication"),
        page("daily.example/beef", "Steers on seaweed oil gave 54% less methane, Noor Halabi told us."),
    ]
    marked = await finder.mark_origins([cut_passages(one)[0] for one in pages], pages)
    assert [passage.origin for passage in marked] == [1, 2, 1]
