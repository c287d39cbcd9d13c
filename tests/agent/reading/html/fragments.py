from agent.reading.builder import PageBuilder
from agent.reading.html.compose import add_markup


def text_of_markup(markup):
    add_markup(builder := PageBuilder(), markup)
    return builder.page("").text
