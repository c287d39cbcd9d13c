"""A report as a file."""

import re
from typing import Literal, get_args

from agent.report import Report, question_of
from agent.text.messages import in_language
from bot.export.bibtex import to_bibtex
from bot.export.markdown import to_markdown
from bot.export.plain_text import to_text
from bot.export.spreadsheet import to_csv
from bot.export.webpage import to_html

Format = Literal["md", "txt", "csv", "html", "docx", "xlsx", "bib"]
BINARY = ("docx", "xlsx")


def export_report(report: Report, format: Format) -> tuple[str, bytes]:
    """A file name made from the title or the question, and the file's content."""
    with in_language(report.language):
        match format:
            case "md":
                content = to_markdown(report).encode()
            case "txt":
                content = to_text(report).encode()
            case "csv":
                # Without the byte order mark, Excel reads UTF-8 in the system's own encoding.
                content = to_csv(report).encode("utf-8-sig")
            case "html":
                content = to_html(report).encode()
            case "bib":
                content = to_bibtex(report).encode()
            # The libraries of these two are slow to load.
            case "docx":
                from bot.export.word import to_docx

                content = to_docx(report)
            case "xlsx":
                from bot.export.workbook import to_xlsx

                content = to_xlsx(report)
            case _:
                raise ValueError(f"there is no export format {format!r}; choose one of {', '.join(get_args(Format))}")
        return file_name(report.title or question_of(report), format), content


def file_name(subject: str, suffix: str) -> str:
    name = "-".join(re.findall(r"[^\W_]+", subject.lower()))
    if len(name) > 50:
        name = name[:51].rpartition("-")[0] or name[:50]
    return f"footnote-{name or 'report'}.{suffix}"
