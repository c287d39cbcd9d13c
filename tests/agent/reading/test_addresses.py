"""Addresses and the guard, as pure functions: nothing here opens a connection."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading import ReadingOptions
from agent.reading.errors import ReadError
from agent.reading.guard import Guard
from agent.text.addresses import canonical_address, domain_of, on_site, parse_address


def allowed(url, internal_hosts=()):
    address = parse_address(url)
    try:
        Guard(internal_hosts).check(address.raw_host, address.port)
    except ReadError:
        return False
    return True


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
    "host",
    [
        "127.0.0.1",
        "127.1",
        "2130706433",
        "0x7f.0.0.1",
        "0177.0.0.1",
        "0.0.0.0",
        "10.0.0.8",
        "172.16.3.4",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.1",
        "[::1]",
        "[::]",
        "[fe80::1]",
        "[fd00::1]",
        "[::ffff:127.0.0.1]",
        "[64:ff9b::a00:1]",
        "[2002:a00:1::]",
        "localhost",
        "LOCALHOST.",
        "app.localhost",
        "printer.local",
        "db.internal",
        "intranet",
        "１２７．０．０．１",
        "%31%32%37.0.0.1",
        "127.0.0.1.",
        "1.2.3.4.5",
    ],
)
def test_private_hosts_are_refused_in_every_spelling(host):
    assert not allowed(f"http://{host}/")


@pytest.mark.parametrize("host", ["a.example", "93.184.216.34", "[2606:4700::1]", "localhost.example.com", "163.com"])
def test_public_hosts_pass(host):
    assert allowed(f"http://{host}/")


def test_a_name_with_any_private_address_is_refused():
    Guard().check_resolved("a.example", 80, ["93.184.216.34"])
    with pytest.raises(ReadError, match="private"):
        Guard().check_resolved("a.example", 80, ["93.184.216.34", "10.0.0.1"])


def test_the_operator_allows_only_the_named_hosts():
    hosts = ReadingOptions(internal_hosts="HTTP://Wiki.corp/, *.eng.internal 10.1.2.3:8080").internal_hosts
    assert all(allowed(url, hosts) for url in ["wiki.corp", "http://a.eng.internal", "http://10.1.2.3:8080"])
    assert not any(allowed(url, hosts) for url in ["x.wiki.corp", "http://xeng.internal", "http://10.1.2.3"])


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
