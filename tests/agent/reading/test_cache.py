from standins.documents import ARTICLE, STORY
from standins.web import Reply

URL = "http://news.example/barrier"


async def test_readers_share_the_cache_until_one_wants_a_fresh_page(web, make_reader, tmp_path):
    web.add(URL, ARTICLE)
    await (await make_reader(tmp_path)).read(URL)
    web.add(URL, ARTICLE.replace("412", "415"))
    other = await make_reader(tmp_path)
    assert "412" in (await other.read(URL)).text
    assert "415" in (await other.read(URL, fresh=True)).text
    assert "415" in (await other.read(URL)).text
    assert len(web.requests) == 2


async def test_an_unchanged_page_is_revalidated_not_downloaded(web, make_reader, tmp_path):
    whole = Reply(ARTICLE, headers={"ETag": '"1"', "Cache-Control": "no-cache"})
    web.add_handler(URL, lambda seen: Reply(status=304) if seen.headers["If-None-Match"] == '"1"' else whole)
    reader = await make_reader(tmp_path)
    first, second = await reader.read(URL), await reader.read(URL)
    assert second.text == first.text
    assert second.retrieved_at > first.retrieved_at
    assert web.seen[-1].headers["If-None-Match"] == '"1"'


async def test_a_page_that_has_gone_is_not_served_again(web, make_reader, tmp_path):
    reader = await make_reader(tmp_path)
    await reader.read(web.add(URL, ARTICLE))
    web.remove(URL)
    assert (await reader.read(URL, fresh=True)).kind == "not_found"
    assert (await reader.read(URL)).kind == "not_found"


async def test_no_store_is_obeyed(web, make_reader, tmp_path):
    await (await make_reader(tmp_path)).read(web.add(URL, ARTICLE, headers={"Cache-Control": "no-store"}))
    assert not list(tmp_path.rglob("*.json"))


async def test_the_cache_keeps_within_its_size(web, make_reader, tmp_path):
    reader = await make_reader(tmp_path, page_cache_mb=0.005)
    for n in range(20):
        await reader.read(web.add(f"{URL}/{n}", ARTICLE))
    assert 2000 < sum(path.stat().st_size for path in tmp_path.rglob("*.json")) <= 5000


async def test_a_damaged_or_unwritable_cache_costs_only_a_download(web, make_reader, tmp_path):
    reader = await make_reader(tmp_path)
    await reader.read(web.add(URL, ARTICLE))
    (entry,) = tmp_path.rglob("*.json")
    entry.write_text('{"page": ')
    assert STORY in (await reader.read(URL)).text
    assert STORY in (await (await make_reader(entry)).read(URL)).text


async def test_a_cached_internal_page_needs_the_allowance_still(web, make_reader, tmp_path):
    url = web.add("/wiki", ARTICLE)
    assert STORY in (await (await make_reader(tmp_path, direct=True)).read(url)).text
    assert (await (await make_reader(tmp_path, direct=True, internal_hosts=[])).read(url)).kind == "not_allowed"
