from hypothesis import given
from hypothesis import strategies as st

from agent.digests.article import article_of
from agent.document import Page


@given(
    st.lists(
        st.sampled_from(["LEEDS (AP) — ", "Vans are back", " sold out", ". ", "\n", "Sign up", "大模型。", "A" * 400])
    )
)
def test_an_article_s_sentences_are_on_its_page(pieces):
    page = Page(url="http://a.example", text="".join(pieces))
    article = article_of(page)
    assert all(sentence in page.text for sentence in article.sentences) if article else "Vans" not in page.text
