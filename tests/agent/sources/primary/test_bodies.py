from datetime import date

import pytest

from agent.sources import Query, SourceOptions
from agent.sources.primary.github import GitHub
from agent.sources.primary.pubmed import PubMed
from agent.sources.source import SourceContext
from standins.apis import FORUM
from standins.text_files import parts


@pytest.mark.parametrize(
    "body", [{"body": "## Steps\n\n3. Open it"}, {"body_html": '<h2>Steps</h2><ol start="3"><li>Open it</li></ol>'}]
)
def test_a_github_issue_keeps_its_shape(body, reader, make_sources):
    github = GitHub(SourceContext(SourceOptions(), reader, make_sources().clock))
    issue = {
        "title": "Stuck",
        "state": "open",
        "number": 4,
        "html_url": "https://a.example",
        "created_at": "2026-03-01",
    }
    page = github.issue_hit(issue | body).page
    assert parts(page) == ["Stuck", "## Steps", "- 3. Open it"]
    assert page.posts[0].end == len(page.text)


def test_a_power_in_a_pubmed_abstract_is_no_other_number(reader, make_sources):
    abstract = "<Abstract><AbstractText>We gave 5 x 10<sup>6</sup> CD4<sup>+</sup> cells.</AbstractText></Abstract>"
    article = f"<Article><ArticleTitle>Doses</ArticleTitle>{abstract}</Article>"
    record = f"<MedlineCitation><PMID>7</PMID>{article}</MedlineCitation>"
    pubmed = PubMed(SourceContext(SourceOptions(), reader, make_sources().clock))
    [hit] = pubmed.parse(f"<PubmedArticleSet><PubmedArticle>{record}</PubmedArticle></PubmedArticleSet>".encode())
    assert parts(hit.page) == ["Doses", "We gave 5 x 10⁶ CD4⁺ cells."]


async def test_a_forum_post_keeps_its_shape_and_a_forum_that_failed_is_named(make_sources, apis):
    table = "<table><tr><th>Plan<th>Seats<th>Boards<tr><td>Pro<td>5<td>10</table>"
    apis.add_forum_post("Speed", f"<p>The widget is <s>$20</s> $15.</p>{table}", "ann", "2026-03-09")
    sources = make_sources(discourse_forums=f"{FORUM},http://plain.example")
    [hit] = await sources.search(Query(text="widget", source="discourse", today=date(2026, 3, 10)))
    assert hit.page.text == "The widget is [struck out: $20] $15.\nPlan\tSeats\tBoards\nPro\t5\t10"
    assert hit.note.startswith("Some forum posts could not be read")


async def test_a_mastodon_post_keeps_its_lines_and_what_it_struck_out(make_sources, apis):
    apis.add_toot("widget", "", "ann", "2026-03-09")
    apis.rows["#widget"][0]["content"] = "<p>Now <del>$20</del> $15</p><p>5 left #widget</p>"
    [hit] = await make_sources().search(Query(text="#widget", source="mastodon", today=date(2026, 3, 10)))
    assert parts(hit.page) == ["Now [struck out: $20] $15", "5 left #widget"]
