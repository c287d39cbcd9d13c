import pytest

from agent.reading import ReadingOptions
from standins.documents import ARTICLE, STORY, paragraphs

FIRST, SECOND = paragraphs(2)


async def test_a_rule_by_host(reader):
    markup = (
        '<meta name="citation_author" content="Varga, Ines"><meta name="citation_date" content="2024/03/05">'
        '<h1 class="title"><span class="descriptor">Title:</span>On barriers</h1><div>Submission history</div>'
        f'<blockquote class="abstract">{FIRST}</blockquote>'
    )
    page = await reader.parse(markup.encode(), "https://arxiv.org/abs/2403.00001", "text/html")
    assert (page.text, page.labels) == (f"On barriers\n{FIRST}", ["preprint", "abstract only"])
    assert (page.authors, str(page.published)) == (["Ines Varga"], "2024-03-05")


async def test_a_platform_rule_on_any_host_reads_the_copy_for_crawlers(web, reader):
    posts = "".join(
        f'<div class="crawler-post"><div class="crawler-post-meta"><span class="creator"><span itemprop="name">{name}'
        f'</span></span> <time datetime="2024-03-05T10:00Z"></time></div><div class="post"><p>{text}</p></div></div>'
        for name, text in (("ines", FIRST), ("bo", SECOND))
    )
    markup = (
        f'<meta name="generator" content="Discourse 3"><body><script src=a.js></script><noscript>{posts}</noscript>'
    )
    page = await reader.read(web.add("http://talk.example/t/barrier/7", markup))
    assert (page.kind, page.authors, str(page.published)) == ("forum", ["ines"], "2024-03-05")
    assert [(post.author, page.text[post.start : post.end]) for post in page.posts] == [
        ("ines", f"ines\n{FIRST}"),
        ("bo", f"bo\n{SECOND}"),
    ]


async def test_a_rule_that_no_longer_matches_falls_back(reader):
    assert STORY in (await reader.parse(ARTICLE.encode(), "https://en.wikipedia.org/wiki/Barrier")).text


async def test_the_operators_rules_come_first(make_reader, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_bytes('\ufeff[ours]\r\nhosts = "Wikipedia.org"\r\ncontent = "p:last-child"\r\n'.encode())
    reader = await make_reader(site_rules=str(rules))
    page = await reader.parse(ARTICLE.encode(), "https://en.wikipedia.org/wiki/Barrier")
    assert page.text == STORY.splitlines()[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[a]\nhosts = ["x.example"]\ncontent = "p >"', r"\[a\] content: 'p >' is not a CSS selector"),
        ('[a]\nhost = "x.example"\ncontent = "p"', r"\[a\] host:"),
        ('[a]\ncontent = "p"', "needs hosts, generator or marker"),
        ("[a", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_rules_is_named_when_settings_load(tmp_path, text, message):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(ValueError, match=message):
        ReadingOptions(site_rules=str(tmp_path / "rules.toml"))
