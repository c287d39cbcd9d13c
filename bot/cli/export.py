"""`footnote export`."""

import asyncio
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, cast, get_args

import typer

if TYPE_CHECKING:
    from agent.report import Report
    from bot.export import Format

commands = typer.Typer()

ALIASES = {"markdown": "md", "text": "txt", "htm": "html", "word": "docx", "excel": "xlsx", "bibtex": "bib"}


@commands.command()
def export(
    run: str = typer.Argument("last", help="A run's id, or `last`."),
    format_name: str | None = typer.Option(
        None,
        "--format",
        "-f",
        metavar="FORMAT",
        help="md, txt, html, docx, xlsx, csv or bib. By default the output file's suffix, or md.",
    ),
    output: Path | None = typer.Option(
        None, "--output", "-o", metavar="PATH", help="A file or a folder to write to, instead of standard output."
    ),
) -> None:
    """Write a run's report as Markdown, text, a web page, Word, Excel, CSV or BibTeX."""

    from bot.export import BINARY, export_report

    target = output.expanduser() if output and str(output) != "-" else None
    chosen = _format(format_name, target)
    if target is None and chosen in BINARY and sys.stdout.isatty():
        raise typer.BadParameter(f"A .{chosen} file cannot be shown in a terminal. Add -o report.{chosen}, or -o .")
    name, content = export_report(asyncio.run(_report_of(run)), chosen)
    if target is None:
        sys.stdout.buffer.write(content)
        return
    try:
        # Only a file that was named outright is replaced.
        path, mode = (target / name, "xb") if target.is_dir() else (target, "wb")
        with path.open(mode) as file:
            file.write(content)
    except OSError as error:
        _fail(f"Could not write {error.filename or target}: {error.strerror}.")
    typer.echo(f"Wrote {path}", err=True)


def _format(name: str | None, target: Path | None) -> "Format":
    from bot.export import Format

    suffix = target.suffix if target and not target.is_dir() else ""
    wanted = name or suffix or "md"
    plain = wanted.strip().lstrip(".").lower()
    if (chosen := ALIASES.get(plain, plain)) in get_args(Format):
        return cast(Format, chosen)
    raise typer.BadParameter(f"There is no export to {wanted!r}. Use --format with {', '.join(get_args(Format))}.")


async def _report_of(name: str) -> "Report":
    from bot.cli.stored_runs import find_run
    from bot.local.store import open_and_expire
    from bot.settings import load_settings
    from storage import RunStore

    settings = load_settings()
    async with open_and_expire(settings) as database:
        run = await find_run(RunStore(database), name)
    return run.report or _fail(f"Run {run.id} has no report yet: it is {run.status}.")


def _fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)
