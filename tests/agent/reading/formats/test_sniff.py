import pytest

from agent.reading.formats.sniff import text_format


@pytest.mark.parametrize(
    ("text", "name", "form"),
    [
        ('port;cost\r\nEmden;"4;12"\r\nKiel;9\r\n', "export", "csv"),
        ("Costs\n\nport,cost\nEmden,4\nKiel,9\nUlm,2\n", "export.txt", "csv"),
        ("First, a line.\nThen, another.\nLast, this.", "a", "text"),
        ("a = 1;\nb = 2;\nc = 3;\n", "a", "text"),
        ('[{"a":1.10}]', "a", "json"),
        ("[1] Varga, Gates.", "a", "text"),
        ("[![build](a.svg)](b)", "a.md", "markdown"),
        ("# Gates\n\nSee [the log](https://a.example).", "llms.txt", "markdown"),
        ("# a comment\nport = 4", "a.txt", "text"),
        ("<?xml version='1.0'?><r/>", "a", "xml"),
        ("<table><row a='1'/></table>", "a.xml", "xml"),
        ("<rdf:RDF><Port/></rdf:RDF>", "a", "xml"),
        ("<?xml version='1.0'?><!DOCTYPE rss [<!ENTITY a 'b'>]><rss version='2.0'>", "a", "feed"),
        ("<p>The gates close.</p>", "a", "html"),
    ],
)
def test_formats_are_told_by_their_content(text, name, form):
    assert text_format(text, f"http://files.example/{name}", "application/octet-stream") == form
