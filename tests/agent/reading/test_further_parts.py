"""Frames, further pages, and data that a script fills in."""

import pytest

from agent.evidence.cutting import cut_passages
from agent.reading.further_parts import MAX_PAGES
from agent.reading.reader import SCRIPTS_NOT_RUN
from standins.web_pages import PROSE, json_ld

SITE = "http://site.example"
OPENING = "We have plans for teams of every size, and you can change yours at any time."


def html(body, title="A long test"):
    return f"<html><head><title>{title}</title></head><body><main>{PROSE}{body}</main>"


def found_at(page, words):
    return next(passage.found_at for passage in cut_passages(page) if words in passage.text)


async def test_a_frame_is_read_in_its_place(web, reader):
    table = "<table><tr><th>Day<th>Opens<th>Closes<tr><td>Monday<td colspan=2>6:45</table>"
    inner = web.add(f"{SITE}/times", f"<html><body><h2>Times</h2>{table}")
    advert = '<iframe src="/pixel" width="1"></iframe><iframe src="http://video.example/1" allow="autoplay"></iframe>'
    page = await reader.read(
        web.add(f"{SITE}/pool", html(f'<iframe src="times"></iframe><p>Bring a towel.</p>{advert}'))
    )
    assert page.text.endswith("years.\nTimes\nDay\tOpens\tCloses\nMonday\t6:45\t\nBring a towel.")
    assert [cell.value for row in page.tables[0].rows(page.text) for cell in row.cells] == ["6:45", "6:45"]
    assert (found_at(page, "6:45"), found_at(page, "towel"), page.labels) == (inner, "", [])


async def test_a_frame_that_cannot_be_read_is_named(web, reader):
    page = await reader.read(web.add(f"{SITE}/pool", html('<iframe src="/gone"></iframe>')))
    assert page.labels[0].startswith("a frame from site.example was not read")


async def test_a_shops_short_page_is_no_wrapper_of_its_trackers_frame(web, reader):
    product = json_ld(**{"@type": "Product", "name": "Norrit", "offers": {"price": "47", "priceCurrency": "GBP"}})
    tracker = web.add("http://tracker.example/id", html("<p>Visitor 4711</p>"))
    body = f'{product}<h1>Norrit</h1><p class="price">£47</p><iframe src="{tracker}"></iframe>'
    page = await reader.read(web.add(f"{SITE}/norrit", html(body, "Norrit")))
    assert page.declared.offer.price == "£47" and "4711" not in page.text


async def test_a_public_page_cannot_frame_an_internal_one(web, private, make_reader):
    web.add("http://wiki.corp/plans", html("<p>We will buy Harlow.</p>"))
    web.add(f"{SITE}/hop", status=302, headers={"Location": "http://wiki.corp/plans"})
    frames = "".join(
        f'<iframe src="{url}"></iframe>' for url in ("http://wiki.corp/plans", "/hop", f"{private.url}/secret")
    )
    page = await (await make_reader(internal_hosts=["wiki.corp"])).read(web.add(f"{SITE}/pool", html(frames)))
    assert "Harlow" not in page.text and "secret" not in page.text
    assert len(page.labels) == 3 and not private.seen


@pytest.mark.parametrize(
    ("first", "second", "link"),
    [
        ("/test.html", "/test-2.html", '<a href="test-2.html" rel="next">More</a>'),
        ("/test/", "/test/2/", '<a href="2/">2</a>'),
        ("/story-17?id=4", "/story-17?id=4&page=2", '<a href="?id=4&page=2">Nächste Seite »</a>'),
    ],
)
async def test_an_article_on_several_pages_is_one(web, reader, first, second, link):
    web.add(SITE + second, html("<p>We give it 83 out of 100.</p>", "A long test – Page 2"))
    page = await reader.read(web.add(SITE + first, html(f"<p>It goes on. {link}</p>")))
    assert found_at(page, "83 out of 100") == SITE + second


async def test_the_next_article_is_not_a_next_page(web, reader):
    web.add(f"{SITE}/post-2", html("<p>Soup needs salt.</p>", "Cooking soup"))
    assert (
        "Soup" not in (await reader.read(web.add(f"{SITE}/post-1", html('<a rel="next" href="post-2">Next</a>')))).text
    )


async def test_pages_past_the_limit_are_named(web, reader):
    for n in range(1, MAX_PAGES + 2):
        web.add(f"{SITE}/test?page={n}", html(f'<p>Part {n} ends.</p><a href="?page={n + 1}">Next</a>'))
    page = await reader.read(f"{SITE}/test?page=1")
    assert f"Part {MAX_PAGES} ends." in page.text
    assert page.labels == [f"only its first {MAX_PAGES} pages were read"]


async def test_data_that_a_script_fills_in_is_read_with_its_linked_styles(web, make_reader):
    web.add(f"{SITE}/a.css", ".o{text-decoration:line-through}.h{display:none}", headers={"Content-Type": "text/css"})
    filled = "<p>Team costs <span class=o>$49</span> $37.</p><p class=h>Team is free.</p>"
    script = f"<script>setTimeout(() => document.getElementById('p').innerHTML = '{filled}', 400)</script>"
    url = web.add(f"{SITE}/prices", html(f'<link rel=stylesheet href="a.css">{PROSE * 4}<div id=p></div>{script}'))
    assert (await (await make_reader()).read(url)).text.endswith("\nTeam costs [struck out: $49] $37.")
    assert (await (await make_reader(browser=False)).read(url)).labels == [SCRIPTS_NOT_RUN]


async def test_a_page_is_not_cached_without_a_part_that_failed_for_a_moment(web, tmp_path, make_reader):
    reader = await make_reader(cache_dir=tmp_path)
    web.add(f"{SITE}/test/2/", status=503)
    url = web.add(f"{SITE}/test/", html('<a href="2/" rel="next">More</a>'))
    assert (await reader.read(url)).labels[0].startswith("its page 2 was not read")
    web.add(f"{SITE}/test/2/", html("<p>We give it 83 out of 100.</p>"))
    assert "83 out of 100" in (await reader.read(url)).text


async def test_a_shell_that_was_read_with_no_browser_says_so_and_is_not_cached(web, tmp_path, make_reader):
    script = f"<script>document.getElementById('root').innerHTML = `{PROSE}<p>Team costs $37.</p>`</script>"
    url = web.add(
        f"{SITE}/app",
        f"<title>Prices</title><h1>Our prices</h1><p>{OPENING}</p><div id=root></div>{script}",
    )
    assert (await (await make_reader(cache_dir=tmp_path, browser=False)).read(url)).labels == [SCRIPTS_NOT_RUN]
    assert "Team costs $37." in (await (await make_reader(cache_dir=tmp_path)).read(url)).text
