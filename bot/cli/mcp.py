"""`footnote mcp`."""

import asyncio
import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from bot.cli.start import start_command

if TYPE_CHECKING:
    from pydantic import JsonValue

    from bot.settings import Settings

commands = typer.Typer()

_FOLDER: dict[str, Any] = {"metavar": "DIR", "exists": True, "file_okay": False, "resolve_path": True}


@commands.command()
def mcp(
    docs: Path | None = typer.Option(
        None, **_FOLDER, help="Research a folder of documents, not the web. The assistant sees quotes from it."
    ),
    library: Path | None = typer.Option(
        None, **_FOLDER, help="Research a folder of documents beside the web. The assistant sees quotes from it."
    ),
    send_to_model: bool = typer.Option(
        False, "--send-to-model", help="Let Footnote's own language model read passages of the documents too."
    ),
    audit_folder: list[Path] = typer.Option(
        None, **_FOLDER, help="Let the assistant audit the files in this folder. May be repeated."
    ),
    allow: list[str] = typer.Option(
        None, metavar="WORDS", help="Let these be searched for, though private text holds them. May be repeated."
    ),
    limit: list[str] = typer.Option(
        None, metavar="NAME=VALUE", help="As a channel's limits: cost=0.25, block=example.com. May be repeated."
    ),
    wait: float = typer.Option(
        50, metavar="SECONDS", min=0, max=3600, help="How long a call waits before it returns a ticket."
    ),
) -> None:
    """Serve research, check_claim, audit and read_page to another assistant, by MCP on standard input and output."""

    from bot.mcp.options import ServerOptions
    from bot.mcp.process import serve

    if docs and library:
        raise typer.BadParameter("Give --docs for a folder alone, or --library for one beside the web, not both.")
    _leave_the_clients_folder()
    settings = start_command()
    limits, folders = _limits(limit or [], settings), tuple(audit_folder or ())
    options = ServerOptions(wait, limits, docs, library, send_to_model, folders, tuple(allow or ()))
    asyncio.run(serve(settings, options, _leave))


def _leave_the_clients_folder() -> None:
    """A client starts the server in any project, whose .env must not choose Footnote's key, proxy or limits."""
    from bot.settings import env_file
    from bot.settings.names import ENV_FILE

    path = env_file()
    if not os.environ.get(ENV_FILE, "").strip():
        if path:
            typer.echo(f"The .env in this folder is not read. Name a settings file in {ENV_FILE}.", err=True)
        os.environ[ENV_FILE] = os.devnull
    elif path and path.is_file():
        # The file's relative paths then mean what they do in a terminal beside it.
        os.environ[ENV_FILE] = str(path.absolute()).replace("$", "$$")
        os.chdir(path.parent)


def _limits(typed: list[str], settings: "Settings") -> "dict[str, JsonValue]":
    from bot.policy.changes import BY_NAME, check_changes
    from bot.policy.channels import policy_from

    changed: dict[str, JsonValue] = {}
    for name, sign, value in (one.partition("=") for one in typed):
        setting = BY_NAME.get(name := name.strip().lower())
        if not sign:
            raise typer.BadParameter("Write NAME=VALUE, as in cost=0.25.", param_hint="--limit")
        if setting and setting.name in ("daily", "hourly", "library"):
            remedy = f"{name} is no limit of a question. See also --library, and FOOTNOTE_CHANNEL_DAILY_USD for a day."
            raise typer.BadParameter(remedy, param_hint="--limit")
        if setting and setting.field in changed:
            raise typer.BadParameter(f"{name} is given twice. Part sites with commas.", param_hint="--limit")
        result = check_changes({name: value}, policy_from(settings, changed), settings, is_admin=True)
        if result.problems:
            raise typer.BadParameter(result.problems[name], param_hint="--limit")
        changed |= {field: new for field, new in result.changes.items() if new is not None}
    return changed


def _leave() -> None:
    logging.shutdown()
    os._exit(0)
