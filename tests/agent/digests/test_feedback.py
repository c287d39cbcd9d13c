from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.digests.feedback import opinions_in, product_of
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
