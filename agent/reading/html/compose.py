"""Turns the chosen blocks of a web page into the parts of a document."""

from agent.reading.builder import PageBuilder
from agent.reading.html.blocks import text_of_markup


def add_markup(builder: PageBuilder, markup: str) -> None:
    """All that a fragment of HTML shows."""
    for line in text_of_markup(markup).split("\n"):
        builder.paragraph(line)
