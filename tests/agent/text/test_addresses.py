import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.addresses import addresses_in, canonical_address, domain_of, host_of, on_site, parse_address
from agent.text.search_words import keywords


@pytest.mark.parametrize(
    ("typed", "requested"),
    [
        (" <Example.COM/a b> ", "https://example.com/a%20b"),
        ("example.com:8443/x", "https://example.com:8443/x"),
        ("HTTP://Bücher.example:80/straße?q=ü#top", "http://xn--bcher-kva.example/stra%C3%9Fe?q=%C3%BC"),
        ("http://a.example/x/../y/%2Fz?sig=a%2Bb", "http://a.example/y/%2Fz?sig=a%2Bb"),
        ("http://a.example\\@b.example/", "http://a.example/@b.example/"),
    ],
)
def test_addresses_are_read_as_a_browser_reads_them(typed, requested):
    assert str(parse_address(typed)) == requested


@pytest.mark.parametrize(
    "url", ["file:///tmp/x", "javascript:go()", "", "http://", "two words", "http://a:b@c.example"]
)
def test_what_is_not_a_web_address_is_refused(url):
    with pytest.raises(ValueError, match="address"):
        parse_address(url)


@given(st.text(), st.sampled_from(["", "http://", "http://a.example/"]))
def test_any_text_gives_an_ascii_address_or_a_value_error(text, opening):
    assert isinstance(canonical_address(opening + text) + domain_of(opening + text), str)
    try:
        address = str(parse_address(opening + text))
    except ValueError:
        return
    assert address.isascii()
    assert " " not in address


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        ("https://news.bbc.co.uk/x", "bbc.co.uk"),
        ("http://www.a.example/x", "a.example"),
        ("https://ann.github.io/", "ann.github.io"),
        ("WWW.Example.com", "example.com"),
    ],
)
def test_domain(url, domain):
    assert domain_of(url) == domain


def test_spellings_of_one_page_share_an_address():
    same = ["http://www.a.example/x/?b=2&a=1&utm_source=n#top", "https://m.a.example/x/amp?a=1&b=2"]
    assert {canonical_address(url) for url in same} == {"https://a.example/x?a=1&b=2"}
    assert canonical_address("http://a.example/x?id=1") != canonical_address("http://a.example/x?id=2")


def test_on_site():
    assert on_site("https://docs.a.example/x", "www.a.example")
    assert on_site("https://github.com/QwenLM/Qwen", "github.com/qwenlm")
    assert not on_site("https://github.com/QwenLM2", "github.com/qwenlm")
    assert not on_site("https://nota.example/", "a.example")


def test_addresses_lose_the_sentences_punctuation():
    text = "See https://a.example/x_(y), (http://b.example/z). 还有https://c.example/中文。"
    assert addresses_in(text) == ["https://a.example/x_(y)", "http://b.example/z", "https://c.example/中文"]


@given(st.from_regex(r"(/[a-z]{1,5}(_\([a-z]\))?){1,3}", fullmatch=True), st.text(").,!?", max_size=9))
def test_an_address_is_found_without_the_punctuation_after_it(path, punctuation):
    assert addresses_in(f"(see http://a.example{path}{punctuation} now") == [f"http://a.example{path}"]


DOMAINS = st.text("abc", min_size=1, max_size=5).map("{}.example".format)


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=5), max_size=30).map("".join)


@given(DOMAINS, mixed("/", "..", "%2e", "?", "#", "&", "=", "\\", "@", "é", " "))
def test_nothing_after_the_host_changes_the_host(host, rest):
    url = parse_address(f"https://{host}/{rest}")
    assert url.host == host_of(str(url)) == host and on_site(str(url), host)
    assert parse_address(str(url)) == url and canonical_address(str(url)).startswith(f"https://{host}")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "[https://a.example](https://a.example),[b](https://b.example/B_(c))",
            "https://a.example https://b.example/B_(c)",
        ),
        ("见https://a.example/x，谢谢", "https://a.example/x"),
        ("“HTTPS://a.example/x”", "HTTPS://a.example/x"),
    ],
)
def test_an_address_ends_where_markdown_or_the_sentence_goes_on(text, found):
    assert addresses_in(text) == found.split()


def test_words_after_an_address_are_still_keywords():
    assert keywords("https://a.example/x，价格") == ["价格"]
