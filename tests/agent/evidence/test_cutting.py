from hypothesis import given
from hypothesis import strategies as st

from agent.document import Page, Post
from agent.evidence.cutting import cut_passages
from agent.evidence.links import link_to
from agent.evidence.wording import labelled
from agent.passage import MAX_QUOTE, Passage
from standins.documents import AWKWARD_PIECES

URL = "http://a.example/page"


@given(st.lists(st.sampled_from(AWKWARD_PIECES) | st.text(max_size=30), max_size=30).map("".join))
def test_every_passage_is_an_unbroken_span_of_quotable_length(text):
    end = 0
    for passage in cut_passages(Page(url=URL, text=text)):
        assert text[passage.start :].startswith(passage.text)
        assert (1 if passage.rows else 10) <= len(passage.text.strip()) <= len(passage.text) <= MAX_QUOTE
        assert passage.start >= end
        end = passage.start + len(passage.text)


def test_rows_stay_whole_and_carry_their_header():
    rows = [f"Plan {n}\t${n}0 a month\t{n} seats" for n in range(40)]
    passages = cut_passages(Page(url=URL, text="\n".join(["Our plans are below.", "Plan\tPrice\tSeats", *rows])))
    assert [line for passage in passages[1:] for line in passage.text.split("\n")][1:] == rows
    assert labelled(passages[-1]).endswith("Plan: Plan 39; Price: $390 a month; Seats: 39 seats")


def test_passages_keep_to_one_post_and_one_pdf_page():
    text = "It crashed twice for me.\nIt has been stable here."
    posts = [Post(start=0, end=24, author="ann"), Post(start=25, end=len(text), author="bo")]
    assert [p.authors for p in cut_passages(Page(url=URL, text=text, posts=posts))] == [["ann"], ["bo"]]
    assert [p.page_number for p in cut_passages(Page(url=URL, text=text, page_starts=[0, 25]))] == [1, 2]


def test_boilerplate_is_dropped_without_joining_its_neighbours():
    page = Page(url=URL, text="The bridge opened.\nAdvertisement\nIt cost a great deal.\n© Acme. All rights reserved.")
    assert [p.text for p in cut_passages(page)] == ["The bridge opened.", "It cost a great deal."]


def test_links_open_the_page_at_the_quote():
    def link(text, url=URL, **more):
        return link_to(Passage(text=text, url=url, **more))

    assert link("A well-made, cheap & good one") == f"{URL}#:~:text=A%20well%2Dmade%2C%20cheap%20%26%20good%20one"
    assert link("a b c d e f g h i j k l", URL + "#top") == f"{URL}#top:~:text=a%20b%20c%20d%20e,h%20i%20j%20k%20l"
    assert link("Pro\t20\nTeam\t30") == f"{URL}#:~:text=Pro,30"
    assert link("In the report", page_number=4) == f"{URL}#page=4"
    assert link("stars: 24500", kind="data") == URL


def test_a_wide_table_keeps_the_names_of_all_its_columns():
    header = "\t".join(f"Measure number {n}" for n in range(30))
    [row] = cut_passages(Page(url=URL, text=header + "\n" + "1\t" * 29 + "2"))[-1].rows
    assert [cell.column for cell in row.headers + row.cells] == header.split("\t")


@given(st.lists(st.sampled_from(AWKWARD_PIECES), max_size=30).map("".join), st.integers(0, 3000), st.integers(1, 500))
def test_cutting_a_part_gives_only_what_reaches_into_it(text, start, length):
    for passage in cut_passages(Page(url=URL, text=text), [(start, start + length)]):
        assert text.startswith(passage.text, passage.start)
        assert passage.start < start + length and passage.start + len(passage.text) > start
