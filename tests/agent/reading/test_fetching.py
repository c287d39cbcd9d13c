import asyncio
import gzip
import json
import shutil
import ssl
import subprocess
import time
import zlib

import brotli
import pytest

from agent.reading import ReadingOptions
from agent.reading.connections import open_session
from agent.reading.errors import ReadError
from agent.reading.guard import Guard
from standins.documents import ARTICLE, STORY, until
from standins.web import Reply, StandinWeb

URL = "http://news.example/barrier"
RAW_UTF8 = "//other.example/neu/ü".encode().decode("latin-1")


async def test_an_article_is_read_with_its_details(web, reader):
    web.add(URL, ARTICLE)
    page = await reader.read(URL + "#costs")
    assert (page.url, page.final_url, page.title) == (URL + "#costs", None, "Tidal barrier opens")
    assert (page.text, str(page.published), page.authors) == (f"{page.title}\n{STORY}", "2024-03-05", ["Ines Varga"])
    assert all(seen.headers["User-Agent"].startswith("Footnote/") for seen in web.seen)


@pytest.mark.parametrize(
    "redirect",
    [
        *({"status": status, "headers": {"Location": RAW_UTF8}} for status in (301, 302, 303, 307, 308)),
        {"headers": {"Refresh": "0; url=http://other.example/neu/%C3%BC"}},
        {"body": "<meta http-equiv=Refresh content=\"5;URL='http://other.example/neu/ü'\">Moved."},
        {"body": "<html><frameset><frame src=/menu><frame src='http://other.example/neu/ü'></frameset>"},
        {"body": "<script>window.location.replace('http://other.example/neu/ü');</script>"},
    ],
)
async def test_redirects_of_every_kind(web, reader, redirect):
    web.add(URL, **redirect)
    web.add("http://other.example/neu/ü", ARTICLE)
    page = await reader.read(URL)
    assert (page.url, page.final_url, page.title) == (URL, "http://other.example/neu/%C3%BC", "Tidal barrier opens")


async def test_a_redirect_that_waits_for_its_cookie(web, reader):
    again = Reply(status=302, headers={"Location": URL, "Set-Cookie": "seen=1"})
    web.add_handler(URL, lambda seen: Reply(ARTICLE) if seen.headers["Cookie"] == "seen=1" else again)
    assert STORY in (await reader.read(URL)).text


async def test_a_redirect_loop_ends(web, reader):
    web.add(URL, status=302, headers={"Location": URL})
    assert (await reader.read(URL)).kind == "limit_reached"
    assert len(web.requests) == 11


@pytest.mark.parametrize("direct", [True, False])
async def test_the_guard_holds_on_every_hop(web, private, make_reader, direct):
    reader, site = await make_reader(direct=direct), web.url if direct else "http://news.example"
    secret = f"{private.url}/secret"
    web.add(f"{site}/moved", status=302, headers={"Location": secret})
    web.add(f"{site}/refresh", f'<meta http-equiv="refresh" content="0;url={secret}">')
    for url in (secret, secret.replace("127.0.0.1", "localhost"), f"{site}/moved", f"{site}/refresh"):
        assert (await reader.read(url)).kind == "not_allowed"
    assert (await reader.fetcher.request(f"{site}/moved")).kind == "not_allowed"
    assert not private.seen
    assert not any("secret" in url for url in web.requests)


async def test_the_resolver_refuses_private_addresses_too(private):
    async with open_session(ReadingOptions(), Guard()) as session:
        with pytest.raises(ReadError, match="private"):
            await session.get(f"{private.url}/secret".replace("127.0.0.1", "localhost"))
    assert not private.seen


async def test_an_allowed_name_is_resolved_and_read(web, make_reader):
    url = web.add("/wiki", ARTICLE).replace("127.0.0.1", "localhost")
    assert STORY in (await (await make_reader(direct=True, internal_hosts=["localhost"])).read(url)).text


async def test_apis_get_any_status_and_keys_stay_with_their_host(web, private, reader):
    web.add("http://api.example/a", status=302, headers={"Location": "http://other.example/b"})
    web.add("http://other.example/b", '{"wait": true}', status=429, headers={"retry-after": "7"})
    response = await reader.fetcher.request("http://api.example/a", headers={"X-Key": "k"})
    assert (response.status, json.loads(response.body), response.retry_after) == (429, {"wait": True}, 7)
    assert [seen.headers["X-Key"] for seen in web.seen] == ["k", None]
    assert (await reader.fetcher.request(f"{private.url}/secret", trusted=True)).status == 200


async def test_the_proxy_gets_its_password_and_failures_do_not_show_it(web, make_reader):
    reader = await make_reader(proxy=f"ann:hunter2@{web.host}")
    failure = await reader.read("https://news.example/")
    assert (failure.kind, failure.detail) == ("unreachable", "the proxy answered 502")
    assert web.seen[0].headers["Proxy-Authorization"] == "Basic YW5uOmh1bnRlcjI="


@pytest.mark.parametrize(
    ("name", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress)]
)
async def test_compression_is_undone_and_counted(web, make_reader, name, pack):
    reader = await make_reader(max_download_mb=1)
    web.add(URL, pack(ARTICLE.encode()), headers={"Content-Encoding": name})
    web.add(f"{URL}/huge", pack(b" " * 3_000_000), headers={"Content-Encoding": name})
    assert STORY in (await reader.read(URL)).text
    assert (
        str(await reader.read(f"{URL}/huge")) == "too large: larger than the limit of 1 MB (FOOTNOTE_MAX_DOWNLOAD_MB)"
    )


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ({"status": 404}, "not_found"),
        ({"status": 403}, "blocked"),
        ({"status": 401}, "login_wall"),
        ({"status": 402}, "paywall"),
        ({"status": 403, "body": "<title>Just a moment...</title>"}, "bot_check"),
        ({"status": 302, "headers": {"Location": "/login?next=x"}}, "login_wall"),
        ({"status": 204}, "empty"),
        ({"content_type": "video/mp4"}, "unsupported"),
    ],
)
async def test_failures_are_named(web, reader, reply, kind):
    web.add(URL, **reply)
    web.add("http://news.example/login?next=x", ARTICLE)
    assert (await reader.read(URL)).kind == kind


async def test_a_silent_site_times_out(web, make_reader):
    web.add(URL, ARTICLE, delay=600)
    assert (await (await make_reader(silence_timeout=0.2)).read(URL)).kind == "timed_out"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_a_bad_certificate_is_named(make_reader, tmp_path):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -keyout key -out cert"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with StandinWeb(tls=tls) as site:
        reader = await make_reader(direct=True, internal_hosts=[site.host])
        assert (await reader.read(site.add("/a", ARTICLE))).kind == "bad_certificate"


async def test_retries_wait_as_long_as_the_site_asks(web, reader):
    replies, times = [Reply(status=503), Reply(status=429, headers={"Retry-After": "1"}), Reply(ARTICLE)], []
    web.add_handler(URL, lambda _: times.append(time.monotonic()) or replies.pop(0))
    assert STORY in (await reader.read(URL)).text
    assert times[2] - times[1] >= 1


async def test_a_site_that_asks_for_a_long_wait_is_left_alone(web, reader):
    web.add(URL, status=429, headers={"Retry-After": "600"})
    assert [(await reader.read(url)).kind for url in (URL, f"{URL}/2")] == ["blocked", "blocked"]
    assert web.requests == [URL]


async def test_one_host_is_rate_limited_after_a_burst_and_others_are_not(web, make_reader):
    fetcher = (await make_reader(host_rate=0.001)).fetcher
    requests = [asyncio.create_task(fetcher.request(f"{URL}/{n}")) for n in range(12)]
    await asyncio.gather(*requests[:10], fetcher.request("http://other.example/"))
    assert len(web.requests) == 11
    assert [request.cancel() for request in requests[10:]] == [True, True]


async def test_robots_txt_is_read_once_and_obeyed_after_redirects(web, reader):
    rules = "\ufeffUser-agent: footnote\r\nDisallow: /members\r\n\r\nUser-agent: *\r\nDisallow: /"
    web.add("http://news.example/robots.txt", rules, "text/plain")
    web.add(URL, ARTICLE)
    web.add(f"{URL}/old", status=301, headers={"Location": "/members/a"})
    results = await reader.read_many([URL, "http://news.example/members/a", f"{URL}/old"])
    assert [result.kind for result in results] == ["article", "not_allowed", "not_allowed"]
    assert sorted(seen.url for seen in web.seen) == [URL, f"{URL}/old", "http://news.example/robots.txt"]


async def test_one_slow_page_does_not_hold_up_the_rest(web, make_reader):
    urls = [web.add(f"{URL}/slow", ARTICLE, delay=600), web.add(URL, ARTICLE), "not an address"]
    results = await (await make_reader(straggler_wait=0.1)).read_many(urls)
    assert [result.kind for result in results] == ["timed_out", "article", "unsupported"]


async def test_many_slow_pages_do_not_hold_up_the_rest(web, make_reader):
    urls = [web.add(URL, ARTICLE), *(web.add(f"{URL}/{n}", ARTICLE, delay=600) for n in range(3))]
    results = await (await make_reader(straggler_wait=0.05, silence_timeout=600)).read_many(urls)
    assert [result.kind for result in results] == ["article", "timed_out", "timed_out", "timed_out"]


async def test_quick_failures_do_not_cut_off_the_only_page(web, make_reader):
    urls = [f"{URL}/1", f"{URL}/2", web.add(URL, ARTICLE, delay=0.4)]
    assert (await (await make_reader(straggler_wait=0.01)).read_many(urls))[2].kind == "article"


async def test_readers_of_one_page_share_a_fetch_that_outlives_a_cancelled_one(web, reader):
    web.add(URL, ARTICLE, delay=0.3)
    first, second = (asyncio.create_task(reader.read(URL)) for _ in range(2))
    await until(lambda: web.seen)
    first.cancel()
    assert STORY in (await second).text
    assert web.requests == [URL]
