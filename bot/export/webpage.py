"""A report as one HTML file that needs no network and no script."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from agent.report import Evidence, Report
from bot.presentation import links, text, wording

if TYPE_CHECKING:
    from jinja2 import Template


def to_html(report: Report) -> str:
    page = _template().render(report=report, wording=wording, links=links, text=text, in_context=_in_context)
    return text.clean(page)


def _in_context(row: Evidence) -> tuple[str, str, str]:
    before, quote, after = (text.clean(part).replace("\t", " | ") for part in (row.before, row.quote, row.after))
    return before.lstrip(), quote, after.rstrip()


@cache
def _template() -> "Template":
    from jinja2 import DictLoader, Environment, StrictUndefined

    folder = files("bot.export")
    sources = {name: folder.joinpath(name).read_text(encoding="utf-8") for name in ("report.html.j2", "report.css")}
    environment = Environment(
        loader=DictLoader(sources), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("report.html.j2")
