from datetime import date

import pytest
from pydantic import ValidationError

from agent.evidence import Analyst, EvidenceOptions
from agent.evidence.reliability import rate
from agent.evidence.timing import is_old, time_window, wants_fresh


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
        ("https://zephyr.example/blog/launch", "vendor", "maker's own word"),
        ("https://forum.zephyr.example/t/1", "community", "user-generated"),
        ("https://github.com/zephyr/core", "vendor", "maker's own word"),
        ("https://github.com/zephyr/core/issues/4", "community", "user-generated"),
        ("https://battery.example/post", "other", None),
    ],
)
def test_types_and_labels(url, source_type, label):
    rating = rate(url, "How long does the Zephyr battery last?")
    assert (rating.source_type, rating.labels) == (source_type, [label] if label else [])


def test_an_unknown_site_is_neutral_and_a_page_adds_signals(page):
    assert rate("http://a.example").reliability == 0.5
    joke = page("a.example/x", "Moon sold. This article is satire.")
    assert rate(joke.url, page=joke).reliability < 0.1
    post = page("a.example/t/1", "I measured nine hours.", kind="forum")
    assert rate(post.url, page=post).labels == ["user-generated", "user's test"]


@pytest.mark.parametrize(
    "saved",
    [
        b"site,type,reliability,reason\ncnn.com,news,0.2,we doubt it\n",
        "Site;Type;Reliability;Reason\r\n\r\nhttps://www.CNN.com/; News ;0,2;we doubt it\r\n".encode("utf-8-sig"),
        "reason\tsite\treliability\r\nwe doubt it\tcnn.com\t0.2".encode("utf-16"),
    ],
)
def test_the_operators_table_overrides_however_it_was_saved(tmp_path, saved):
    (tmp_path / "sites.csv").write_bytes(saved)
    analyst = Analyst(EvidenceOptions(reliability_table=tmp_path / "sites.csv"))
    rating = analyst.rate("https://edition.cnn.com/x")
    assert (rating.reliability, rating.reason) == (0.2, "we doubt it")
    assert analyst.rate("https://cdc.gov").source_type == "official"


def test_a_bad_table_is_refused_with_its_line(tmp_path):
    (tmp_path / "sites.csv").write_text("site,reliability\na.example,0.5\nb.example,7\n")
    with pytest.raises(ValidationError, match="line 3: reliability"):
        EvidenceOptions(reliability_table=tmp_path / "sites.csv")
    with pytest.raises(ValidationError, match="cannot be read"):
        EvidenceOptions(reliability_table=tmp_path / "absent.csv")


def test_time_words_count_from_the_given_day(today):
    assert time_window("What happened THIS WEEK?", today) == date(2026, 3, 3)
    assert time_window("outages in the past three days", today) == date(2026, 3, 7)
    assert time_window("今年的票房冠军", today) == date(2026, 1, 1)
    assert time_window("Who wrote Emma?", today) is None
    assert wants_fresh("latest Python release") and not wants_fresh("Who wrote Emma?")
    assert is_old("What does it cost?", date(2024, 1, 1), today)
    assert not is_old("What did it cost in 2019?", date(2019, 1, 1), today)
    assert not is_old("Who wrote Emma?", date(2001, 1, 1), today)
