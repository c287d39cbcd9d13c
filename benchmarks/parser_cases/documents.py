"""Pages, files and feeds, as they are read inside the process that parses them."""

import gzip
from collections.abc import Callable

from agent.reading.formats.dispatch import read_bytes
from agent.reading.formats.encodings import decode
from agent.reading.html.rules import SiteRules
from agent.reading.options import ReadingOptions
from agent.text.dates import find_publication_date
from benchmarks.parser_cases import Case, Shape, repeated, runs
from standins.documents import pdf_of

RULES, OPTIONS = SiteRules.load(), ReadingOptions()
SENTENCE = "In week {n} the survey team measured the barrier again, and found it had settled a little, as planned. "
MENU = "".join(f'<li class="item"><a href="/s/{n}">Section {n}</a></li>' for n in range(40))
OPENING = f'<!doctype html><title>Barrier</title><body><ul class="menu">{MENU}</ul><div class="main"><h1>Barrier</h1>'
POST = (
    '<div class="post"><div class="head"><a class="username" href="/u/{n}">user{n}</a><div>2024-03-05</div></div>'
    f'<div class="message-text"><p>{SENTENCE * 3}</p></div></div>'
)
CARD = '<div class="card"><a href="/p/{n}"><img src="/i/{n}.png"><h3>Tide gauge {n}</h3></a><div>${n}.00</div></div>'
TICK = '<svg><path d="M4 12l5 5L20 6"/></svg>'
ROW = '<tr class="row"><td>Gauge {n}</td><td>{n} m</td><td>{n} kg</td></tr>'
ITEM = f"<item><title>Week {{n}}</title><link>/w/{{n}}</link><description>{SENTENCE}</description></item>"
LAYOUTS = ("a{n}\t4\n", "a{n}   4\n", "| a | {n} |\n", "a|b\na|b|c\n", "---\n", "1. A\n", "A{n}\n\n", "a: {n}\n", "a  ")
FEED = '<rss version="2.0"><channel>'


def reading(name: str) -> Callable[[str | bytes], object]:
    def read(document: str | bytes) -> object:
        data = document.encode() if isinstance(document, str) else document
        return read_bytes(data, f"http://site.example/{name}", "", "http", "", RULES, OPTIONS)

    return read


def encoded(text: str, encoding: str) -> Shape:
    return lambda size: repeated(text)(size).encode(encoding)


PAGES = {
    "article": repeated(f'<h2>Week {{n}}</h2><p class="text">{SENTENCE * 4}<a href="/w/{{n}}">Notes</a></p>', OPENING),
    "forum": repeated(POST, OPENING),
    "listing": repeated(CARD, f'{OPENING}<div class="grid">'),
    "table": repeated(ROW, f'{OPENING}<table class="data">'),
    "cells that span rows": repeated("<tr><td rowspan=9999>Gauge {n}<td>4 m</tr>", f"{OPENING}<table>"),
    "unclosed font": repeated("<font size=2>Week {n}<br>", OPENING),
    "unclosed div": repeated("<div class=w>Week {n}", OPENING),
    "one paragraph": repeated(SENTENCE, f"{OPENING}<p>"),
    "spaces before JSON-LD": repeated(" ", f'{OPENING}<script type="application/ld+json">', "{}</script>"),
    "rows of divs": repeated(f'<div class="r"><div>Gauge {{n}}</div><div>{TICK}</div><div>4</div></div>', OPENING),
    "small tables": repeated(f"<table><tr><th>A {{n}}<td>{TICK}<td>4</table><p>Next", OPENING),
    "merged cells": repeated("<tr><th rowspan=2>A {n}<td colspan=2>1<tr><td>2<td>3", f"{OPENING}<table>"),
    "steps": repeated(f"<li>{SENTENCE}", f"{OPENING}<ol>"),
    "tabs": repeated(f"<a role=tab aria-controls=t{{n}}>T {{n}}</a><div id=t{{n}} hidden>{SENTENCE}</div>", OPENING),
    "entries": repeated(f"<h2>1.{{n}} (2024-03-05)</h2><p>{SENTENCE}</p>", OPENING),
    "style rules": repeated("<style>div .c{n}{display:none}</style><div><p class=c{n}>A</p></div><p>B {n}", OPENING),
    "frames": repeated(f'<p>{SENTENCE}</p><iframe src="/f/{{n}}"></iframe>', OPENING),
    **runs(
        "<span>12</span>", "<span></span>", "$1<sup>50</sup> ", "<s>a</s> b ", "<math><mn>1</mn></math>", before=OPENING
    ),
    "nested JSON-LD": repeated("[", f'{OPENING}<script type="application/ld+json">', "</script>"),
    **runs("-", "| ", "404 ", before="<meta property=og:site_name content=A><title>", after="x</title><p>A gate."),
    **runs("<", "&", "<!--", "</body ", "<b>a</b>", before="<html><p>"),
}
CASES = [
    Case("html", reading("page.html"), 100_000, PAGES, native=True),
    Case(
        "text",
        reading("notes.txt"),
        50_000,
        {"ordinary": repeated(f"{SENTENCE}\n\n"), "wrapped Chinese": repeated("测量队再次测量了防潮闸" * 3 + "\n")}
        | runs(
            SENTENCE, " ", "\n", "-", "=", "```\n", "http://a", "http://a(", "http://a)", "# ", before="a", after="x"
        )
        | runs(*LAYOUTS),
    ),
    Case(
        "markdown",
        reading("notes.md"),
        5000,
        {"ordinary": repeated(f"## Week {{n}}\n\n{SENTENCE}See [*notes*](/w/{{n}}).\n\n- One\n- Two\n\n")}
        | runs("| a | {n} |\n", before="| a | b |\n|---|---|\n")
        | runs("a\n", "[a] ", "*a ", "~~a~~ ", "<s>", ">", "<p>a</p>\n\n", "`"),
    ),
    Case("rst", reading("notes.rst"), 50_000, runs("`a ", "*a ", ":a: b\n", "a::\n\n", ".. note:: a\n")),
    Case(
        "json",
        reading("data.json"),
        50_000,
        runs(
            '{"week": {n}, "note": "caf\\u00e9"}, ', "1,", '{"k{n}": 1},', '{"a": [{"b": 1}]},', before="[", after="1]"
        )
        | runs('\\"', "[", before='{}\n{"a": "')
        | runs("[", before="{}\n"),
    ),
    Case(
        "csv",
        reading("data.csv"),
        50_000,
        runs("{n},4 m\n", "x", ",", '"', '"a\n', '"a,', "b,1\n\n", "\nT\nb,c\nd,1\n", before="name,size\na,"),
    ),
    Case(
        "xml",
        reading("data.xml"),
        50_000,
        runs("<a><b>{n}</b></a>", "<a>", "<!--", "<![CDATA[", "<a ", before="<?xml version='1.0'?><r>", after="</r>"),
    ),
    Case(
        "feed",
        reading("feed"),
        20_000,
        runs(ITEM, "<item><title>A & {n}</title></item>", before=FEED, after="</channel></rss>")
        | runs(
            '{"title": "Week {n}", "content_html": "<p>Settled.</p>"},',
            before='{"version": "https://jsonfeed.org/version/1", "items": [',
            after="{}]}",
        ),
    ),
    Case("pdf", reading("a.pdf"), 20, {"pages": lambda size: pdf_of([[SENTENCE] * 30] * size)}, native=True),
    Case("gzip", reading("a.gz"), 50_000, {"members": lambda size: gzip.compress(b"A gate.\n") * (size // 30)}),
    Case(
        "encoding",
        decode,
        1500,
        {
            "Chinese": encoded("港口管理局周一宣布。", "gbk"),
            "French": encoded("Le port a inauguré sa barrière. ", "cp1252"),
            "spaces in a label": lambda size: b"<meta charset=" + b" " * size,
        },
    ),
    Case(
        "date",
        find_publication_date,
        1000,
        runs("2024 ", "1", "1-", "May ", "3 May ", "2024-02-30 ", "3月", SENTENCE, after=" 2024"),
    ),
]
