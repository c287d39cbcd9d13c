from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.digests.feedback import opinions_in, product_of
from agent.digests.theme_names import name_of
from agent.document import Page, Post

TODAY = date(2026, 3, 10)


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=5), max_size=30).map("".join)


@given(st.lists(mixed("Quillpad ", "loses notes", ". ", "\n", "is great! "), max_size=4))
def test_an_opinion_is_its_authors_own_words(texts):
    posts, whole = [], ""
    for number, text in enumerate(texts):
        posts.append(Post(start=len(whole), end=len(whole) + len(text), author=f"user{number}"))
        whole += f"{text}\n"
    page = Page(url="https://a.example", title="Quillpad", text=whole, posts=posts)
    assert all(one.quote in whole[one.post.start : one.post.end] for one in opinions_in([page], "Quillpad", TODAY))


@pytest.mark.parametrize(
    ("topic", "product"),
    [
        ("user feedback on Acme Notes", "Acme Notes"),
        ("what people are saying about Figma", "Figma"),
        ("Pixel 9 reviews", "Pixel 9"),
        ("小米汽车的用户反馈", "小米汽车"),
        ("Supreme Court opinions", ""),
        ("EU AI Act", ""),
    ],
)
def test_feedback_is_told_from_news(topic, product):
    assert product_of(topic) == product


def test_a_posts_date_is_no_opinion():
    text = "ann\n2026-03-09\nMarch 9, 2026 at 10:14 am\n3 days ago\nQuillpad loses my notes."
    page = Page(url="https://a.example", text=text, posts=[Post(start=0, end=len(text), author="ann")])
    assert [one.quote for one in opinions_in([page], "Quillpad", TODAY)] == ["Quillpad loses my notes."]


@pytest.mark.asyncio(loop_scope="module")
@pytest.mark.parametrize(
    ("opinions", "name"),
    [
        (
            [
                "To be honest, search is painfully slow once you pass 50k notes.",
                "Same here, Quillpad search takes ten seconds or more to return anything at all.",
                "Finding an old note with the search in Quillpad takes forever and ever for us.",
            ],
            "Search is painfully slow",
        ),
        (["用了半年，同步太慢了，真让人头疼。", "最近我的手机和家里的电脑之间的同步变得特别特别慢。"], "同步太慢了"),
    ],
    ids=["en", "zh"],
)
async def test_a_theme_is_named_by_a_clause_of_its_authors(watch, opinions, name):
    assert await name_of(watch.researcher.finder, opinions, "Quillpad") == name
