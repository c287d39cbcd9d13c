"""Questions as the sources read them, addresses, robots.txt, services' replies, opinions and the table of sites."""

from datetime import date

from agent.digests.feedback import opinions_in, product_of
from agent.document import Page, Post
from agent.evidence.reliability import rate_source
from agent.evidence.sites import parse_table
from agent.reading import Reader, ReadingOptions
from agent.reading.robots import parse_robots
from agent.sources import Query, SourceOptions, Sources
from agent.sources.feed_entries import announced_feed, read_entries
from agent.sources.filters import extract_site_operators
from agent.sources.folder_index import all_terms
from agent.sources.markup import plain_lines
from agent.sources.primary.discourse import without_quotations
from agent.sources.primary.github_releases import latest_release
from agent.sources.primary.pubmed import PubMed
from agent.sources.query_shaping import other_kind_query, shape_queries
from agent.sources.source import SourceContext
from agent.text.addresses import canonical_address, host_of, on_site, parse_address
from agent.text.search_words import names, topic
from benchmarks.parser_cases import Case, repeated, runs

TODAY = date(2026, 3, 10)
READER = Reader(ReadingOptions())
SOURCES = Sources(SourceOptions(), READER)
PUBMED = PubMed(SourceContext(SourceOptions(), READER, SOURCES.clock))
EVERY_CUE = "papers on FDA recalls: github stars, hugging face models, stock price, on wikipedia, on mastodon "
QUESTIONS = {
    "ordinary": repeated("How many GitHub stars does Widget{n} have? "),
    **runs("1", ".", " ", "a", "a-", "a/", "_", "中", "vs ", "better than ", "how much does ", "http://", "stars "),
    **runs("a", "a.", "Ab ", "a{n}, ", before=EVERY_CUE),
    "words between currencies": repeated("into ", before="convert USD ", after=" ? EUR"),
}


def read_query(text: str) -> None:
    for source in ("feed", "discourse"):
        SOURCES.addresses_in(extract_site_operators(Query(text=text, source=source, today=TODAY)))


def read_address(url: str) -> None:
    canonical_address(url), host_of(url), on_site(url, "a.example/docs"), rate_source(url, "Is Zephyr good?")
    parse_address(url)


def read_robots(text: str) -> None:
    parse_robots(text.encode(), "Footnote").can_fetch("https://a.example/" + "a" * 100, "Footnote")


def many_agents_and_rules(size: int) -> str:
    return repeated("User-agent: bot{n}\n")(size // 2) + repeated("Disallow: /{n}\n")(size // 2)


def thread(size: int) -> Page:
    """No post holds an opinion, so all are read."""
    posts = [Post(start=start, end=start + 10, author="ann") for start in range(0, size, 10)]
    return Page(url="https://a.example", title="Quillpad " * (size // 9), text="Quillpad.\n" * len(posts), posts=posts)


def review(size: int) -> Page:
    text = repeated("Quillpad lost note {n} of mine. ")(size)
    return Page(url="https://a.example", text=text, authors=["ann"], published=TODAY)


def prose(size: int) -> str:
    """5,000 words in turn. With every word new, the index's memory would show only where its table doubles."""
    return " ".join(f"word{n % 5000}" for n in range(size // 9))


def releases(count: int) -> list[dict[str, object]]:
    return [{"tag_name": f"p{n}-v1.{n}", "prerelease": False, "published_at": "2026-01-01"} for n in range(count)]


ITEM = "<item><title>Release {n}</title><link>https://a.example/{n}</link></item>"
RECORD = "<PubmedArticle><MedlineCitation><PMID>{n}</PMID><Article/></MedlineCitation></PubmedArticle>"

CASES = [
    Case("routing", lambda question: SOURCES.route(question, TODAY), 400, QUESTIONS),
    Case("web queries", lambda text: (shape_queries(text), other_kind_query(text, "", set())), 400, QUESTIONS),
    Case("names and topic", lambda text: (names(text), topic(text), product_of(f"feedback {text}")), 400, QUESTIONS),
    Case("query operators", read_query, 400, runs("site:a ", "OR ", "(", "a.", "a-", "http://a", "forum.", " ")),
    Case(
        "addresses",
        read_address,
        1500,
        runs("a.", "é", "1", "/", "/..", "%", "?a=1&", "/amp", before="https://a"),
        (ValueError,),
    ),
    Case(
        "robots.txt",
        read_robots,
        40_000,
        {
            "many agents and rules": many_agents_and_rules,
            **runs("Disallow: /*{n}*\n", "*a", " ", before="User-agent: *\nAllow: /"),
        },
    ),
    Case(
        "markup in replies",
        lambda text: plain_lines(without_quotations(text)),
        10_000,
        runs("<p>Word</p>", "<", "<a ", "<aside>", "<script>", "&", "&#1"),
    ),
    Case(
        "announced feed",
        announced_feed,
        10_000,
        runs("<link ", "application/rss+xml ", "href ", " ", before="<link type=application/rss+xml "),
    ),
    Case(
        "feed entries",
        lambda xml: read_entries(xml.encode(), "https://a.example"),
        5000,
        {"items": repeated(ITEM, "<rss version='2.0'><channel>", "</channel></rss>")},
    ),
    Case("pubmed", lambda xml: PUBMED.parse(xml.encode()), 10_000, {"records": repeated(RECORD, "<Set>", "</Set>")}),
    Case("releases", lambda listed: latest_release("a/b", listed, None, TODAY), 100, {"packages": releases}),
    Case("opinions", lambda page: opinions_in([page], "Quillpad", TODAY), 5000, {"thread": thread, "review": review}),
    Case("folder index", all_terms, 100_000, {"prose": prose, **runs("中文", "a")}),
    Case(
        "table of sites",
        parse_table,
        10_000,
        runs("a{n}.example,0.5\n", ",", '"', "\n", before="site,reliability\n"),
        (ValueError,),
    ),
]
