import pytest

from agent.sources import SourceOptions
from agent.sources.primary.github import GitHub
from agent.sources.source import SourceContext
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
