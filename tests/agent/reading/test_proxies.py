"""The environment's proxy variables. Every name is looked up in a table, and every proxy is on loopback."""

import socket

import pytest
from yarl import URL

from agent.reading import Fetcher, ReadingOptions
from agent.reading.errors import ReadError
from standins.documents import ARTICLE, STORY
from standins.web import StandinWeb, article_html

NAMES = {"news.example": ["93.184.216.34"], "payroll.company.example": ["93.184.216.34", "10.0.0.7"]}


async def look_up(host):
    if host not in NAMES:
        raise socket.gaierror
    return NAMES[host]


@pytest.fixture
def environment(monkeypatch):
    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_variables


@pytest.fixture
def behind(make_reader, environment):
    async def make(proxy, **options):
        environment(all_proxy=proxy)
        reader = await make_reader(proxy=None, **options)
        reader.fetcher.proxies.look_up = look_up
        return reader

    return make


def chosen(url, **options):
    proxy = Fetcher(ReadingOptions(**options)).proxies.choose(URL(url))
    return proxy and proxy.url.host


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_each_scheme_has_its_variable_and_ours_comes_first(environment, case):
    assert chosen("https://a.example") is None
    environment(**{case("https_proxy"): "secure:3128"})
    assert (chosen("https://a.example"), chosen("http://a.example")) == ("secure", None)
    environment(**{case("all_proxy"): " https://any:3128/ "})
    assert (chosen("https://a.example"), chosen("http://a.example")) == ("secure", "any")
    environment(**{case("http_proxy"): "http://plain", case("no_proxy"): "b.example"})
    assert (chosen("http://a.example"), chosen("http://b.example")) == ("plain", None)
    assert chosen("https://b.example", proxy="ours:1") == "ours"


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("localhost, A.example", "https://www.a.example", "https://data.example"),
        (".a.example,*.b.example", "https://x.b.example", "https://a.example.org"),
        ("a.example:8443", "https://a.example:8443", "https://a.example"),
        ("::1 93.184.0.0/16", "https://93.184.216.34", "https://93.185.0.1"),
        ("[2606:2800::1]", "https://[2606:2800::1]", "https://[2606:2800::2]"),
    ],
)
def test_no_proxy_as_people_write_it(environment, no_proxy, direct, proxied):
    environment(HTTPS_PROXY="proxy:3128", NO_PROXY=no_proxy)
    assert (chosen(direct), chosen(proxied)) == (None, "proxy")


@pytest.mark.parametrize("value", ["socks5://ann:hunter2@proxy:1080", "http://ann:hunter2@proxy:port"])
def test_a_proxy_that_cannot_be_used_is_named_and_not_bypassed(environment, value):
    environment(ALL_PROXY=value)
    with pytest.raises(ReadError, match="ALL_PROXY does not name an HTTP proxy") as refused:
        chosen("https://a.example")
    assert "hunter2" not in str(refused.value)
    environment(NO_PROXY="*")
    assert chosen("https://a.example") is None


async def test_pages_apis_and_the_browser_use_it_and_the_guard_holds(web, private, behind):
    inside = web.add("http://payroll.company.example/", ARTICLE)
    with StandinWeb() as wiki:
        reader = await behind(f"ann:hunter2@{web.host}", internal_hosts=[wiki.host])
        assert STORY in (await reader.read(wiki.add("/page", ARTICLE))).text
        assert not web.seen

    assert STORY in (await reader.read(web.add("http://news.example/a", ARTICLE))).text
    assert (await reader.fetcher.request(web.add("http://only-the-proxy-knows.example/api", "{}"))).status == 200
    scripts = f'<script src="{inside}"></script><script src="/app.js"></script>'
    shell = web.add("http://news.example/app", article_html("Barrier", STORY, shell=True) + scripts)
    assert STORY in (await reader.read(shell)).text
    assert "http://news.example/app.js" in web.requests
    assert {seen.headers["Proxy-Authorization"] for seen in web.seen} == {"Basic YW5uOmh1bnRlcjI="}

    bounce = web.add("http://news.example/bounce", status=302, headers={"Location": inside})
    for url in (inside, bounce, f"{private.url}/secret"):
        assert "private address" in (await reader.read(url)).detail
    assert not private.seen and not any("payroll" in seen.url for seen in web.seen)


async def test_a_proxys_failure_names_its_variable(web, behind):
    web.add("http://news.example/robots.txt", status=407)
    failure = await (await behind(web.url)).read("http://news.example/a")
    assert failure.detail == "the proxy wants a user name and password in ALL_PROXY"
    with StandinWeb() as gone:
        pass
    failure = await (await behind(gone.url)).read("https://news.example/a")
    assert failure.detail == "the proxy in ALL_PROXY cannot be reached"
