import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.evidence.reliability import VENDOR_STATEMENT, rate_source
from agent.evidence.sites import SiteTable, parse_table


@pytest.mark.parametrize(
    ("url", "source_type", "label"),
    [
        ("https://www.cdc.gov/flu", "official", None),
        ("https://cdc.gov.evil.example/flu", "other", None),
        ("https://pubmed.ncbi.nlm.nih.gov/1/", "academic", None),
        ("https://arxiv.org/abs/1", "academic", "preprint"),
        ("https://www.theonion.com/x", "other", "satire"),
        ("https://www.cnn.com/2024/opinions/x", "news", "opinion"),
        ("https://old.reddit.com/r/x", "community", "user-generated"),
        ("https://zephyr.example/blog/launch", "vendor", "owner not confirmed"),
        ("https://forum.zephyr.example/t/1", "community", "user-generated"),
        ("https://github.com/zephyr/core", "community", "user-generated"),
        ("https://github.com/zephyr/core/issues/4", "community", "user-generated"),
        ("https://battery.example/post", "other", None),
    ],
)
def test_types_and_labels(url, source_type, label):
    rating = rate_source(url, "How long does the Zephyr battery last?")
    assert (rating.source_type, rating.labels) == (source_type, [label] if label else [])


@pytest.mark.parametrize(
    "url",
    [
        "https://figma.xyz/pricing",
        "https://ozempic.top/",
        "https://docs.zephyr.shop/plans",
        "https://zephyr.github.io/docs",
        "https://github.com/ozempic/facts",
        "https://figma.com.evil.example/pricing",
    ],
)
def test_a_name_in_an_address_proves_nothing(url):
    rating = rate_source(url, "What do Figma, Ozempic and Zephyr cost?")
    assert VENDOR_STATEMENT not in rating.labels and rating.reliability == rate_source(url).reliability


def test_the_table_knows_vendors():
    assert rate_source("https://www.figma.com/pricing", "figma price?").labels == [VENDOR_STATEMENT]
    assert VENDOR_STATEMENT not in rate_source("https://www.figma.com/community/file/1", "figma price?").labels
    assert rate_source("https://figma.xyz/pricing", "figma price?").reason.endswith("known site is figma.com")
    ours = SiteTable(parse_table("site,type,reliability\nzephyr.example,vendor,0.8"))
    assert rate_source("https://zephyr.example/pricing", "Zephyr price?", table=ours).labels == [VENDOR_STATEMENT]


@pytest.mark.parametrize(
    ("home", "linkers", "confirmed"),
    [
        ("zephyr.example", ["en.wikipedia.org/wiki/Zephyr"], True),
        ("zephyr.example", ["a.example/review", "b.example/list"], True),
        ("github.com/zephyr", ["reuters.com/story"], True),
        ("zephyr.example", ["a.example/review", "www.a.example/list"], False),
        ("zephyr.example", ["zephyr.example/about", "zephyr-deals.example/", "a.example/review"], False),
        ("zephyr.example", ["medium.com/@a/b", "github.com/a/b", "theonion.com/c"], False),
        ("figma.xyz", ["a.example/review", "b.example/list"], False),
        ("figma.xyz", ["figma.com/blog"], True),
    ],
)
def test_links_from_independent_sites_show_whose_site_it_is(page, home, linkers, confirmed):
    def is_own(**changes):
        others = [page(url, "See it.").model_copy(update={"links": [f"https://{home}/"]} | changes) for url in linkers]
        return VENDOR_STATEMENT in rate_source(f"https://{home}/pricing", "Zephyr or Figma?", others=others).labels

    assert is_own() == confirmed
    assert not any([is_own(kind="forum"), is_own(private=True), is_own(links=[f"https://{home}x.example/"])])


def test_an_unknown_site_is_neutral_and_a_page_adds_signals(page):
    assert rate_source("http://a.example").reliability == 0.5
    joke = page("a.example/x", "Moon sold. This article is satire.")
    assert rate_source(joke.url, page=joke).reliability < 0.1
    post = page("a.example/t/1", "I measured nine hours.", kind="forum")
    assert rate_source(post.url, page=post).labels == ["user-generated", "user's test"]


@pytest.mark.parametrize(
    "saved",
    [
        b"site,type,reliability,reason\ncnn.com,news,0.2,we doubt it\n",
        "Site;Type;Reliability;Reason\r\n\r\nhttps://www.CNN.com/; News ;0,2;we doubt it\r\n".encode("utf-8-sig"),
        "reason\tsite\treliability\r\nwe doubt it\tcnn.com\t0.2".encode("utf-16"),
        b"sep=;\r\nsite;reliability;reason;added by\r\ncnn.com;20%;we doubt it;Ann, Bo, Cy, Di, Ed\r\n",
        '"Our sites, 2026",,,\n,,,\n,site,reason,reliability\n1,cnn.com,we\xa0doubt it,0.2\n'.encode(),
    ],
)
def test_the_operators_table_overrides_however_it_was_saved(tmp_path, saved):
    (tmp_path / "sites.csv").write_bytes(saved)
    finder = EvidenceFinder(EvidenceOptions(reliability_table=tmp_path / "sites.csv"))
    rating = finder.rate_source("https://edition.cnn.com/x")
    assert (rating.reliability, rating.reason) == (0.2, "we doubt it")
    assert finder.rate_source("https://cdc.gov").source_type == "official"


def test_a_bad_table_is_refused_with_its_line(tmp_path):
    (tmp_path / "sites.csv").write_text("site,reliability\na.example,0.5\nb.example,7\n")
    with pytest.raises(ValidationError, match="line 3: reliability"):
        EvidenceOptions(reliability_table=tmp_path / "sites.csv")
    with pytest.raises(ValidationError, match="cannot be read"):
        EvidenceOptions(reliability_table=tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("site,reliabilty\na.example,0.9", "line 1: there is no column `reliabilty`; did you mean `reliability`"),
        ("site,score\na.example,0.9", "line 2: the column `score` seems to hold ratings"),
        ("site,Trust\na.example,90", "line 2: the column `trust` seems to hold ratings"),
        ("site,type,Type\na.example,news,other", "two columns are named `type`"),
        ('sep=,\nsite,reason\na.example,"good\nb.example,bad', "line 3: a quotation mark is never closed"),
        ("site\nThe Daily Example", "line 2: site: .* is no suffix, domain, host or host/folder"),
        ("a.example,news,0.9", "no line is a header"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_table(text)


@given(
    rows=st.lists(st.tuples(st.integers(0, 100), st.text('ab ,;|"é中', min_size=1).map("x{}x".format)), max_size=5),
    columns=st.permutations(["site", "reliability", "reason", "Checked on"]),
    delimiter=st.sampled_from(",;\t"),
    opening=st.sampled_from(["", "sep={}\r\n", "# ours\n\n", "Trusted sites{}\n"]),
)
def test_a_table_is_read_as_it_was_written(rows, columns, delimiter, opening):
    file = io.StringIO()
    writer = csv.DictWriter(file, columns, restval="2026-01-05", delimiter=delimiter)
    writer.writeheader()
    writer.writerows({"site": "a.example", "reliability": share / 100, "reason": why} for share, why in rows)
    sites = parse_table(opening.format(delimiter) + file.getvalue())
    assert [(s.reliability, s.reason) for s in sites] == [(share / 100, " ".join(why.split())) for share, why in rows]
