from hypothesis import given
from hypothesis import strategies as st

from bot.presentation.links import source_name, web_address
from bot.presentation.text import split_citations


@given(st.lists(st.sampled_from(["[1]", "[3]", "[4]", "[0]", "[", "]", "2", "word "])).map("".join))
def test_citations_and_the_text_between_them_make_up_the_whole(text):
    parts = list(split_citations(text, rows=3))
    assert "".join(f"[{part}]" if isinstance(part, int) else part for part in parts) == text
    assert not any("[1]" in part if isinstance(part, str) else not 1 <= part <= 3 for part in parts)


@given(st.text(alphabet='aé中/?#%|<> "()', max_size=30))
def test_a_link_keeps_its_site_and_has_nothing_that_ends_it_early(rest):
    address = web_address(f"https://www.a.example/{rest}")
    assert address.isascii() and not set(address) & set('|<> "') and source_name(address) == "a.example"
