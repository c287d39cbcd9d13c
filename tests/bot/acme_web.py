"""One page, for the tests of commands and of the MCP server."""

import pytest

from standins.web import StandinWeb


@pytest.fixture
def web():
    with StandinWeb() as web:
        web.add_article(
            "http://daily.example/acme",
            "Acme Robotics turns twelve",
            "Acme Robotics was founded in 2014 by engineers in Leeds.\nAcme Robotics employs 320 people today.",
            "2026-03-08",
        )
        yield web
