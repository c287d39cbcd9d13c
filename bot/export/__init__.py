"""A report as a file: Markdown, CSV, or one self-contained web page."""

import re
from typing import Literal

from agent.report import Report
from bot.export.markdown import to_markdown
from bot.export.spreadsheet import to_csv
from bot.export.webpage import to_html

Format = Literal["md", "csv", "html"]


def export_report(report: Report, format: Format) -> tuple[str, bytes]:
    """A file name made from the question, and the file's content."""
    match format:
        case "md":
            content = to_markdown(report).encode()
        case "csv":
            # Without the byte order mark, Excel reads UTF-8 in the system's own encoding.
            content = to_csv(report).encode("utf-8-sig")
        case "html":
            content = to_html(report).encode()
        case _:
            raise ValueError(f"there is no export format {format!r}; choose md, csv or html")
    name = "-".join(re.findall(r"[^\W_]+", (report.standalone_question or report.question).lower()))
    if len(name) > 50:
        name = name[:51].rpartition("-")[0] or name[:50]
    return f"footnote-{name or 'report'}.{format}", content
