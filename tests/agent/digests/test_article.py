from hypothesis import given
from hypothesis import strategies as st

from agent.digests.article import article_of
from agent.digests.novelty import is_copy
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


def test_a_copy_that_lost_a_word_of_its_date_is_still_a_copy():
    text = "Zephyr Motors opens its Porto factory on September 7 with a parade of vans through the old town."
    shortened, changed = text.replace("September ", ""), text.replace("parade of", "parade of 40")
    first, *later = (
        article_of(Page(url="http://a.example/", title="Zephyr opens in Porto", text=one))
        for one in (text, shortened, changed)
    )
    assert [is_copy(article, first) for article in later] == [True, False]
