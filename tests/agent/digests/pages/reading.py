"""Pages for these tests, read in this process."""

from pathlib import Path

from agent.digests.pages.compare import changes_between
from agent.digests.pages.describing import describe
from agent.reading.formats.dispatch import read_bytes
from agent.reading.html.rules import SiteRules
from agent.reading.options import ReadingOptions

SAMPLES = Path(__file__).parent / "samples"
OPTIONS = ReadingOptions()
RULES = SiteRules.load(OPTIONS.site_rules)
OPENING = "<h1>Acme</h1><p>Acme makes tools for small workshops, and has done so since the first forge was lit.</p>"


def read(data, name="page.html"):
    data = data.encode() if isinstance(data, str) else data
    return read_bytes(data, f"http://files.example/{name}", "", "http", "", RULES, OPTIONS).page


def markup(body, head=""):
    return (
        f"<!doctype html><html><head><title>Acme</title>{head}</head><body><main>{OPENING}{body}</main></body></html>"
    )


def in_words(changes, page):
    return [describe(change, page.title, 140) for change in changes]


def told(old, new, name=""):
    """Between two bodies of a web page, or two files of this name."""
    before, after = (read(text, name) if name else read(markup(text)) for text in (old, new))
    return in_words(changes_between(before, after), after)


def table(*rows):
    header, *body = (row.split("|") for row in rows)
    cells = ["".join(f"<th>{cell}</th>" for cell in header), *("".join(f"<td>{c}</td>" for c in row) for row in body)]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def items(*texts, tag="ul"):
    return f"<{tag}>" + "".join(f"<li>{text}</li>" for text in texts) + f"</{tag}>"


def card(name, price, *features):
    return f'<div class="plan"><h3>{name}</h3><p class="price">{price}</p>{items(*features)}</div>'


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)
