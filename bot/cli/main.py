"""The `footnote` command. Commands import what they need as they run, so that `--help` is instant."""

import atexit
import errno
import gc
import io
import os
import sys
from importlib.metadata import version

import typer

from bot.cli import ask, audit, check, database, doctor, export, mcp, read, score, serve, setup, trace, watch
from bot.cli.start import WRONG_SETTING

app = typer.Typer(
    help="A research colleague that answers with a table of evidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (ask, audit, serve, mcp, watch, read, check, score, trace, export, setup, doctor, database):
    app.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("footnote-bot"))
        raise typer.Exit


@app.callback()
def _options(_: bool = typer.Option(False, "--version", callback=_print_version, help="Show the version.")) -> None:
    pass


def main() -> None:
    # The imports make many objects that never die. Looking for garbage among them, then and at exit, takes a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # whatever the locale: reports quote any script
    if sys.argv[1:2] != ["setup"]:  # the models and the browser are no secret, and may be installed for other users
        os.umask(0o077)
    try:
        app()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        sys.exit(f"Cannot write {error.filename or 'a file'}: {error.strerror}. Free some space on the disk.")
    except Exception as error:
        from agent.inference.downloads import ModelUnavailable
        from agent.llm.connect import MissingExtra
        from bot.settings import SettingsError
        from storage import DatabaseError

        if not isinstance(error, SettingsError | MissingExtra | DatabaseError | ModelUnavailable):
            raise
        print(error, file=sys.stderr)
        sys.exit(WRONG_SETTING if isinstance(error, SettingsError | MissingExtra) else 1)
