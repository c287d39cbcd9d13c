from datetime import date

import pytest
import structlog
from hypothesis import given
from hypothesis import strategies as st

from agent.sources import Query
from agent.sources.markup import plain_lines
from agent.sources.primary import SOURCES
from agent.sources.primary.discourse import without_quotations
from agent.sources.primary.github_releases import latest_release
from standins.apis import FORUM, GITHUB_TOKEN, arxiv_feed, data
from standins.web import Reply

PRIMARY_SOURCES = tuple(source.name for source in SOURCES)
QUERIES = {name: "widget" for name in PRIMARY_SOURCES if name != "feed"}
QUERIES |= {"currency": "USD EUR", "discourse": f"{FORUM} widget"}


def lines(hit):
    return hit.page.text.splitlines()


@pytest.mark.parametrize("text", ["widget", "acme/widget", "https://github.com/acme/widget/tree/main stars"])
async def test_a_repository_becomes_sentences_with_a_link_and_a_time(search, apis, text):
    apis.add_repository("acme/widget", 24512, "Makes\nwidgets")
    apis.add_repository("fan/awesome-widget", 30000)
    [hit] = await search(text, "GitHub")
    assert (hit.url, hit.page.kind) == ("https://github.com/acme/widget", "data")
    assert hit.page.retrieved_at.date() == date(2026, 3, 10)
    assert lines(hit)[0] == "acme/widget has 24,512 stars on GitHub."
    assert all("acme/widget" in line for line in lines(hit))


async def test_the_latest_release_is_no_draft_preview_backport_or_future_one(search, apis):
    apis.add_repository("acme/widget", 5)
    apis.add_release("acme/widget", "v2.10.0", "2026-01-10", "Faster & smaller")
    apis.add_release("acme/widget", "v2.9.4", "2026-02-01")
    apis.add_release("acme/widget", "v3.0.0rc1", "2026-03-01", prerelease=True)
    apis.add_release("acme/widget", "v3.0.0", "2026-03-11")
    apis.add_release("acme/widget", "v4.0.0", None)
    first, *_ = await search("widget releases", "github")
    assert lines(first) == [
        "The latest release of acme/widget is v2.10.0, published on 10 January 2026.",
        "Faster & smaller",
    ]
    [recent] = await search("acme/widget releases", "github", since="2026-02-20")
    assert lines(recent) == ["acme/widget published the pre-release v3.0.0rc1 on 1 March 2026."]


async def test_the_latest_release_is_found_behind_pages_of_pre_releases(search, apis):
    apis.add_repository("acme/widget", 5)
    apis.add_release("acme/widget", "v1.9.0", "2025-02-01")
    apis.add_release("acme/widget", "v2.0.0", "2025-06-01", "\n".join(f"Change {n}" for n in range(90)))
    for number in range(120):
        apis.add_release("acme/widget", f"nightly-{number}", "2026-02-01", prerelease=True)
    apis.add_release("acme/widget", "v1.9.1", "2026-03-01", latest=False)
    first, *_ = await search("acme/widget releases", "github")
    assert lines(first)[0] == "The latest release of acme/widget is v2.0.0, published on 1 June 2025."
    assert lines(first)[-1] == "Change 89"
    then, *_ = await search("acme/widget releases", "github", today="2025-03-01")
    assert lines(then) == ["The latest release of acme/widget is v1.9.0, published on 1 February 2025."]
    recent = await search("acme/widget releases", "github", since="2026-01-01")
    assert recent[0].note == "acme/widget has 121 releases since 2026-01-01; only the newest 10 were looked at."
    assert len(recent) == 10 and "latest" not in recent[0].page.text


@pytest.mark.parametrize(
    ("tags", "said"),
    [
        (["widget==1.2.0", "widget-aws==3.0.0"], "of acme/widget is widget==1.2.0"),
        (["v1.2", "@acme/cli@7.0.1"], "of acme/widget is v1.2"),
        (["core-v4.0", "cli-v1.1"], "of the package cli in acme/widget is cli-v1.1"),
        (["build-7", "build-8"], "of acme/widget is build-8"),
        (["v1.0", "v1.1-beta", "v1.0.1"], "of acme/widget is v1.0.1"),
        (["spring", "summer"], "of acme/widget is summer"),
    ],
)
async def test_a_sibling_package_is_not_the_projects_latest_release(search, apis, tags, said):
    apis.add_repository("acme/widget", 5)
    for day, tag in enumerate(tags, 1):
        apis.add_release("acme/widget", tag, f"2026-03-0{day}")
    assert lines((await search("acme/widget releases", "github"))[0])[0].startswith(f"The latest release {said},")


async def test_with_only_pre_releases_none_is_the_latest(search, apis):
    apis.add_repository("acme/widget", 5)
    apis.add_release("acme/widget", "v0.1", "2026-03-01", prerelease=True)
    [hit] = await search("acme/widget releases", "github")
    assert lines(hit) == ["acme/widget published the pre-release v0.1 on 1 March 2026."]


async def test_issues_are_counted_or_searched(search, apis):
    apis.add_repository("acme/widget", 5)
    apis.add_issue("acme/widget", "Memory leak", "It grows.", "ann", "2026-03-01")
    apis.add_issue("acme/widget", "Crash on start", "It dies.", "bo", "2026-03-02", "closed")
    assert lines((await search("acme/widget issues", "github"))[0]) == ["acme/widget has 1 open issue on GitHub."]
    [hit] = await search("widget issues crash", "github")
    assert (hit.page.authors, lines(hit)) == (["bo"], ["Crash on start", "It dies."])


async def test_a_token_never_reveals_a_private_repository(search, make_sources, apis):
    apis.add_repository("acme/secret", 1, private=True)
    apis.add_release("acme/secret", "v1", "2026-01-01")
    sources = make_sources(github_token=GITHUB_TOKEN)
    for text in ("secret", "acme/secret releases"):
        assert (await search(text, "github", using=sources)).kind == "empty"


async def test_past_its_rate_limit_a_source_fails_without_a_request(search, apis):
    outcomes = [(await search(f"widget{n}", "github")).kind for n in range(11)]
    assert outcomes == ["empty"] * 10 + ["limit_reached"] and len(apis.calls) == 10


async def test_models_by_downloads_and_the_publishers_newest(search, apis):
    apis.add_model("Acme/Wren-7B", 1200345, 800, "2025-04-01")
    apis.add_model("Acme/Wren2-9B", 500, 20, "2026-03-05")
    apis.add_model("copyist/Wren-7B-GGUF", 9000, 1, "2026-03-09")
    popular = await search("Wren models", "Hugging Face")
    assert popular[0].url == "https://huggingface.co/Acme/Wren-7B"
    assert lines(popular[0])[:2] == [
        "The most popular Wren model on Hugging Face is Acme/Wren-7B, with 1,200,345 downloads in the last 30 days.",
        "Acme/Wren-7B had 1,200,345 downloads on Hugging Face in the last 30 days.",
    ]
    assert lines((await search("Wren newest", "huggingface"))[0])[0].endswith(
        "is Acme/Wren2-9B, added on 5 March 2026."
    )
    assert len(await search("wren", "huggingface", since="2026-03-01")) == 1
    assert len(await search("https://huggingface.co/Acme/Wren-7B", "huggingface")) == 1


@pytest.mark.parametrize(
    ("source", "text", "url"),
    [
        ("arxiv", 'the "sparse" attention', "https://arxiv.org/abs/2601.01234v1"),
        ("arxiv", "arXiv:2601.01234", "https://arxiv.org/abs/2601.01234v1"),
        ("pubmed", "sparse attention", "https://pubmed.ncbi.nlm.nih.gov/31234567/"),
        ("pubmed", "PMID: 31234567", "https://pubmed.ncbi.nlm.nih.gov/31234567/"),
    ],
)
async def test_abstracts_are_quotable_and_labelled(search, apis, source, text, url):
    for identifier in ("2601.01234", "31234567"):
        apis.add_paper(identifier, "Sparse attention", "It halves\n the cost.", "2026-01-04", "Okafor")
    [hit] = await search(text, source, since="2026-01-01")
    assert (hit.url, hit.published, hit.page.authors) == (url, date(2026, 1, 4), ["Okafor"])
    assert lines(hit) == ["Sparse attention", "It halves the cost."]
    assert "abstract only" in hit.page.labels and ("preprint" in hit.page.labels) == (source == "arxiv")


async def test_pubmed_gives_books_and_their_chapters_too(search, apis):
    apis.add_paper("31", "Marfan outcomes", "Marfan patients did well.", "2026-01-04", "Okafor")
    apis.add_book_chapter("20301510", "GeneReviews", "Marfan syndrome", "It is inherited.", "2022-02-17", "Dietz")
    apis.add_book_chapter("3", "A guideline", "", "Marfan needs yearly checks.", "2020-01-01", "Ito")
    article, chapter, book = await search("marfan", "pubmed")
    assert (chapter.url, chapter.page.authors) == ("https://pubmed.ncbi.nlm.nih.gov/20301510/", ["Dietz"])
    assert (lines(chapter), chapter.published) == (["Marfan syndrome", "It is inherited."], date(2022, 2, 17))
    assert (article.title, book.title) == ("Marfan outcomes", "A guideline")


async def test_a_spurious_empty_page_from_arxiv_is_retried_and_never_taken_for_no_results(search, apis):
    apis.faults["arxiv"] = arxiv_feed(total=40)
    assert (await search("attention", "arxiv")).kind == "unreachable" and len(apis.calls) == 2


async def test_openfda_labels_events_and_recalls(search, apis):
    names = {"brand_name": ["EXAMPLOL"], "generic_name": ["examplol"]}
    apis.add_fda("drug/label.json", "examplol", {"set_id": "ab", "openfda": names, "adverse_reactions": ["Nausea."]})
    apis.add_fda("drug/event.json", "examplol", {"term": "HEADACHE", "count": 1500})
    recall = {"recalling_firm": "Acme", "recall_number": "D-1", "recall_initiation_date": "20260105"}
    recall |= {"report_date": "20260120", "product_description": "Examplol tablets", "reason_for_recall": "Impurity"}
    apis.add_fda("drug/enforcement.json", "examplol", recall | {"classification": "Class II", "status": "Ongoing"})
    [label], [events], [recalled] = [await search(f"examplol {x}", "openfda") for x in ("", "events", "recalls")]
    assert (label.title, lines(label)) == ("US label of Examplol", ["Adverse reactions", "Nausea."])
    assert "headache (1,500 reports)" in events.page.text and events.page.labels == ["reports do not show cause"]
    assert lines(recalled)[0] == "Acme began a recall on 5 January 2026 of: Examplol tablets"


async def test_no_section_of_a_drug_label_is_left_out(search, apis):
    warnings = ["do_not_use", "ask_doctor", "stop_use", "when_using", "precautions", "overdosage", "a_new_section"]
    label = {"set_id": "ab", "version": "3", "openfda": {"generic_name": ["examplol"]}}
    label |= {key: [f"Text of {key}."] for key in warnings} | {"boxed_warning": ["Liver damage."]}
    label["stop_use_table"] = ["<table><tr><td>Age</td><td>Dose</td></tr></table>"]
    apis.add_fda("drug/label.json", "examplol", label)
    [hit] = await search("examplol", "openfda")
    assert lines(hit)[:4] == ["Boxed warning", "Liver damage.", "Do not use", "Text of do_not_use."]
    assert all(f"Text of {key}." in lines(hit) for key in warnings) and "<" not in hit.page.text


async def test_wikipedias_infoboxes_and_tables_can_be_read(search, apis):
    infobox = '<table class="infobox"><tr><th>Height</th><td>330 m</td></tr><tr><th>Floors</th><td>3</td></tr></table>'
    table = (
        '<table class="wikitable"><tr><th>Year</th><th>Visitors</th></tr><tr><td>2019</td><td>6,140,000</td></table>'
    )
    apis.add_wikipedia("Tower", "The tower is tall.", infobox + table + '<div class="navbox">Other towers</div>')
    [hit] = await search("tower", "wikipedia")
    assert {"Height\t330 m", "2019\t6,140,000", "The tower is tall."} <= set(lines(hit))
    assert "Other towers" not in hit.page.text and (hit.page.title, hit.page.private) == ("Tower - Wikipedia", False)


async def test_wikipedia_gives_the_best_article_whole_in_the_querys_language(search, apis):
    apis.add_wikipedia("Tower (Paris)", "The tower is tall.\n\nHistory\nIt opened in 1889.")
    apis.add_wikipedia("Tower", "A tower is a building.")
    best, other = await search("tower", "wikipedia")
    assert best.url == "https://en.wikipedia.org/wiki/Tower_%28Paris%29" and lines(best)[-1] == "It opened in 1889."
    assert other.page is None
    assert (await search("de: tower", "wikipedia"))[0].url.startswith("https://de.wikipedia.org/")


async def test_hacker_news_comments_hold_only_their_authors_words(search, apis):
    apis.add_comment("&gt; Widget is great<p>It isn&#x27;t: <i>widget</i> lost my data.", "ann", "2026-03-09")
    apis.add_comment("Widget was fine back then.", "bo", "2025-01-01")
    apis.add_story("Widget 2.0", 310, "2026-03-10")
    comment, story = await search("widget", "hackernews", since="2026-03-01")
    assert (comment.page.authors, lines(comment)) == (["ann"], ["It isn't: widget lost my data."])
    assert comment.url == "https://news.ycombinator.com/item?id=100" and comment.page.posts[0].author == "ann"
    assert "310 points" in story.page.text


async def test_mastodon_posts_carry_whole_handles_and_leave_out_bots(search, apis):
    apis.add_toot("widget", "The battery lasts.", "ann", "2026-03-09")
    apis.add_toot("widget", "Too heavy.", "bo@other.example", "2026-03-09")
    apis.add_toot("widget", "Buy now", "shop", "2026-03-09", bot=True)
    hits = await search("#Widget", "mastodon")
    assert [hit.page.authors for hit in hits] == [["bo@other.example"], ["ann@mastodon.social"]]
    assert [lines(hit) for hit in await search("Widget battery", "mastodon")] == [["The battery lasts. #widget"]]


async def test_discourse_posts_from_a_named_or_a_configured_forum(search, make_sources, apis):
    cooked = '<aside class="quote"><blockquote>Love it</blockquote></aside><p>The widget is slow.</p>'
    apis.add_forum_post("Speed", cooked, "ann", "2026-03-09")
    configured = make_sources(discourse_forums=FORUM)
    for [hit] in (await search(f"{FORUM}/ widget", "discourse"), await search("widget", "discourse", using=configured)):
        assert (hit.url, hit.page.authors, lines(hit)) == (f"{FORUM}/t/topic/50/2", ["ann"], ["The widget is slow."])
    assert "FOOTNOTE_DISCOURSE_FORUMS" in (await search("widget", "discourse")).detail
    assert "Discourse" in (await search("http://plain.example widget", "discourse")).detail


async def test_share_prices_now_and_on_a_past_day(search, apis):
    apis.add_stock("ACM.L", "Acme plc", {"2026-01-09": 1010.0, "2026-03-09": 1234.5}, "GBp")
    [now], [then] = await search("Acme stock price", "stocks"), await search("$ACM.L", "stocks", today="2026-01-11")
    assert lines(now) == ["The stock price of Acme plc (ACM.L) is 1,234.50 pence, as of 9 March 2026, 20:00 UTC."]
    assert lines(then) == ["The stock price of Acme plc (ACM.L) closed at 1,010.00 pence on 9 January 2026."]


@pytest.mark.parametrize("text", ["1,000 USD EUR", "1000 usd to eur", "$1000 in euros", "1000美元兑欧元"])
async def test_exchange_rates(search, apis, text):
    apis.add_rate("USD", "EUR", 0.9, "2026-01-09")
    apis.add_rate("USD", "EUR", 0.8739, "2026-03-09")
    assert lines((await search(text, "currency"))[0]) == [
        "1,000 USD is 873.90 EUR, calculated at the rate of 9 March 2026.",
        "The exchange rate from the US dollar to the euro is 0.8739 EUR per USD, as of 9 March 2026.",
    ]
    assert "900.00 EUR" in (await search(text, "currency", today="2026-01-11"))[0].page.text


@pytest.mark.parametrize("source", [name for name in QUERIES if name != "currency"])
async def test_no_match_is_empty(search, source):
    assert (await search(QUERIES[source], source)).kind == "empty"


@pytest.mark.parametrize("source", QUERIES)
@pytest.mark.parametrize(
    ("fault", "kind"), [(Reply(status=429), "blocked"), (Reply(status=503), "unreachable"), (data(7), "unsupported")]
)
async def test_every_source_names_its_failures(search, apis, source, fault, kind):
    apis.faults[source] = fault
    assert (await search(QUERIES[source], source)).kind == kind


async def test_a_refusal_gives_the_services_reason_and_the_log_holds_no_query(search, make_sources, apis):
    apis.faults["github"] = data({"message": "Token wrong-secret may not ask for harlow is:public"}, 401)
    apis.faults["pubmed"] = Reply("<eSearchResult><ERROR>Bad term: harlow</ERROR></eSearchResult>")
    apis.faults["huggingface"] = data([{"id": "a/b", "createdAt": "2020 harlow"}])
    with structlog.testing.capture_logs() as logs:
        refused = await search("harlow", "github", using=make_sources(github_token="wrong-secret"))
        assert "Bad term" in (await search("harlow", "pubmed")).detail
        assert (await search("harlow newest", "huggingface")).kind == "unsupported"
    assert refused.detail == "GitHub answered 401 (“Token … may not ask for … …”): check FOOTNOTE_GITHUB_TOKEN"
    assert refused.detail in str(logs) and "harlow" not in str(logs) and "exc_info" not in str(logs)


async def test_a_block_by_yahoo_gives_the_reason(search, apis):
    apis.yahoo_wants_chrome = True
    failure = await search("Acme", "stocks")
    assert failure.detail.startswith("Yahoo Finance answered 429 (“Too Many Requests”): it turns away tools")


@pytest.mark.parametrize("source", ["github", "wikipedia"])
async def test_a_query_past_a_services_limit_is_refused_and_not_cut(search, apis, source):
    failure = await search("tower " * 60 + "height", source)
    assert failure.kind == "too_large" and "366 characters" in failure.detail and not apis.calls


async def test_what_a_source_left_out_of_a_query_is_said(search, apis):
    apis.add_paper("2601.01234", "One two three", "Four five six.", "2026-01-04", "Okafor")
    [hit] = await search("one two three four five six seven", "arxiv")
    assert hit.note == "arXiv was searched for the first 6 keywords only: one two three four five six."


async def test_counts_with_no_history_are_not_passed_off_as_a_past_days(search, apis):
    apis.add_repository("acme/widget", 5)
    apis.add_model("acme/widget", 5)
    for source in ("github", "huggingface"):
        assert (await search("widget", source))[0].note == ""
        assert (await search("widget", source, today="2025-01-01"))[0].note.endswith("not those of 1 January 2025.")


async def test_an_unreachable_source_fails_at_once_from_then_on(search, make_sources, apis):
    apis.faults["github"] = Reply(status=502)
    assert await search("widget", "github") == await search("gadget", "github") and len(apis.calls) == 1
    through_proxy = await search("widget", "github", using=make_sources(source_urls=""))
    assert through_proxy.kind == "unreachable" and "api.github.com" in through_proxy.detail


async def test_sources_can_be_switched_off(search, make_sources, apis):
    assert tuple(make_sources().describe()) == PRIMARY_SOURCES
    sources = make_sources(disabled_sources="GitHub, Hugging-Face")
    assert len(sources.describe()) == len(PRIMARY_SOURCES) - 2
    assert sources.route("How many GitHub stars has vllm?", date.today()) == []
    assert (await search("widget", "github", using=sources)).kind == "not_allowed" and not apis.calls
    assert make_sources(disabled_sources="all").describe() == {}


@pytest.mark.parametrize(
    ("source", "text", "addresses"),
    [
        ("feed", "news at https://a.example/rss?x=1", ["https://a.example/rss?x=1"]),
        ("RSS", "a.example/rss", ["https://a.example/rss"]),
        ("discourse", "forum.a.example/latest speed", ["https://forum.a.example"]),
        ("discourse", "speed", []),
        ("web", "https://a.example/", []),
    ],
)
def test_addresses_that_a_query_would_open_are_declared(make_sources, source, text, addresses):
    query = Query(text=text, source=source, today=date.today())
    assert make_sources(discourse_forums=FORUM).addresses_in(query) == addresses


TODAY = date(2026, 3, 10)


@given(st.recursive(st.just("theirs"), lambda inner: st.lists(inner).map(lambda p: f"<aside a>{'x'.join(p)}</aside>")))
def test_no_quoted_word_is_taken_for_the_posters_own(quoted):
    assert plain_lines(without_quotations(f"<p>Mine</p><aside>{quoted} theirs</aside>Also mine")) == [
        "Mine",
        "Also mine",
    ]


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1, max_size=9, unique=True))
def test_the_highest_version_is_the_latest_in_any_order_of_release(versions):
    releases = [
        {"tag_name": f"v{major}.{minor}", "prerelease": False, "published_at": f"2026-01-0{day}"}
        for day, (major, minor) in enumerate(versions, 1)
    ]
    assert latest_release("a/b", releases, releases[-1], TODAY)["tag_name"] == "v{}.{}".format(*max(versions))
