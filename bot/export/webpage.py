"""A report as one HTML file that needs no network and no script."""

import base64
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from agent.report import Chart, Report
from agent.text.messages import current_language, translate, translate_stored
from bot.export.picture import CannotDraw, draw
from bot.presentation import body, citing, describe, evidence_rows, findings, grids, links, text, work
from bot.presentation.annotated import annotated, words_of
from bot.presentation.excerpt import excerpt

if TYPE_CHECKING:
    from jinja2 import Environment


def to_html(report: Report) -> str:
    helpers = {"body": body, "describe": describe, "grids": grids, "links": links, "text": text}
    helpers |= {"evidence_rows": evidence_rows, "findings": findings, "citing": citing, "work": work}
    template = _templates().get_template("audit.html.j2" if describe.is_audit(report) else "report.html.j2")
    return text.clean(
        template.render(
            report=report,
            translate=translate,
            language=current_language(),
            in_context=_in_context,
            picture=_picture,
            annotated=annotated,
            words_of=words_of,
            **helpers,
        )
    )


def _picture(chart: Chart) -> tuple[str, str]:
    """The image as an address that holds it, or else why there is none."""
    try:
        return "data:image/png;base64," + base64.b64encode(draw(chart)).decode(), ""
    except CannotDraw as reason:
        return "", translate_stored(str(reason))


def _in_context(report: Report, number: int) -> list[str]:
    """The page's text before the quote; the quote up to, in and after the part that carries the claim; the rest."""
    row = report.evidence[number - 1]
    quote = row.quote.partition(excerpt(report, number) or " ")
    parts = (row.before.lstrip(), *quote, row.after.rstrip())
    return [text.clean(part).replace("\t", " | ") for part in parts]


@cache
def _templates() -> "Environment":
    from jinja2 import DictLoader, Environment, StrictUndefined

    templates = (file for file in files("bot.export").iterdir() if file.name.endswith((".j2", ".css")))
    sources = {file.name: file.read_text(encoding="utf-8") for file in templates}
    environment = Environment(
        loader=DictLoader(sources), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.tests["a"] = lambda part, kind: type(part).__name__ == kind
    return environment
