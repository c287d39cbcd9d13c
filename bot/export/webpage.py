"""A report as one HTML file that needs no network and no script."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from agent.report import Report
from bot.presentation import describe, links, text
from bot.presentation.excerpt import excerpt

if TYPE_CHECKING:
    from jinja2 import Template


def to_html(report: Report) -> str:
    page = _template().render(report=report, describe=describe, links=links, text=text, in_context=_in_context)
    return text.clean(page)


def _in_context(report: Report, number: int) -> list[str]:
    """The page's text before the quote; the quote up to, in and after the part that carries the claim; the rest."""
    row = report.evidence[number - 1]
    quote = row.quote.partition(excerpt(report, number) or " ")
    parts = (row.before.lstrip(), *quote, row.after.rstrip())
    return [text.clean(part).replace("\t", " | ") for part in parts]


@cache
def _template() -> "Template":
    from jinja2 import DictLoader, Environment, StrictUndefined

    folder = files("bot.export")
    sources = {name: folder.joinpath(name).read_text(encoding="utf-8") for name in ("report.html.j2", "report.css")}
    environment = Environment(
        loader=DictLoader(sources), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("report.html.j2")
