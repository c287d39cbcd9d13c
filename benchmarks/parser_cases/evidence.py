"""What is done to a page's text."""

from datetime import date

from agent.document import Page, Post
from agent.evidence.attribution import cited_sources
from agent.evidence.cutting import cut_passages
from agent.evidence.ranking import SHORTLIST, shortlist
from agent.evidence.sites import load_table
from agent.text.sentences import sentence_spans
from agent.text.value_matching import unmatched_values
from agent.text.words import terms
from benchmarks.parser_cases import Case, repeated, runs

URL = "http://site.example/page"
SENTENCE = "In week {n} Dr. Li measured the barrier again, and found that it had settled by 3.5 mm. "
CHINESE = "第{n}周，测量队再次测量了防潮闸，发现它略有下沉。"
TEXTS = {
    "ordinary": repeated(f"{SENTENCE * 3}\n"),
    "one line": repeated(SENTENCE),
    "one line of Chinese": repeated(CHINESE),
    "one line of Japanese": repeated("第{n}週、「防潮堤は少し沈んでいた。」と測量班は報告しました。"),
    "table": repeated("Gauge {n}\t{n} m\t4 kg\n"),
    **runs(".", "1", " ", "\n", "a\n", "A. ", '"a. ', "(", "。", "中", after="x"),
}


def forum(size: int) -> Page:
    text = TEXTS["one line"](size)
    return Page(url=URL, text=text, posts=[Post(start=n, end=n + 99, author="ann") for n in range(0, size, 100)])


def best(text: str) -> object:
    question = "How far had the barrier settled in week 100017?"
    return shortlist(load_table(), question, [Page(url=URL, text=text)], date(2026, 3, 1), SHORTLIST)


CASES = [
    Case("sentences", sentence_spans, 30_000, TEXTS),
    Case(
        "passages",
        lambda text: cut_passages(Page(url=URL, text=text)),
        30_000,
        TEXTS | runs("word ", before="# "),
    ),
    Case("passages of posts", cut_passages, 30_000, {"ordinary": forum}),
    Case("long page", best, 300_000, {name: TEXTS[name] for name in ("ordinary", "one line of Chinese", "table")}),
    Case("words", terms, 2000, TEXTS | runs("a.", "1,", "é", "\u0301\u0316")),
    Case("attribution", cited_sources, 1000, runs("A", "Ab ", "according to ", "据", SENTENCE)),
    Case(
        "values",
        lambda text: unmatched_values(text, [text.replace("1", "2")]),
        1000,
        runs(
            SENTENCE,
            "\u0301\u0316",
            "{n} ",
            "about {n}% ",
            "1",
            "1.",
            "1,",
            "1 ",
            "3 May 2021 ",
            "one hundred ",
            "一",
            "十a",
            "[1",
        ),
    ),
]
