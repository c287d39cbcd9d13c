"""`footnote serve`."""

import asyncio
import logging
import os

import typer

from bot.cli.start import WRONG_SETTING, start_command

commands = typer.Typer()


@commands.command()
def serve() -> None:
    """Run the Slack bot until it is stopped."""

    from bot.server import process
    from bot.slack.connection import CannotServe
    from storage import DatabaseError

    settings = start_command(quiet=False)
    try:
        asyncio.run(process.serve(settings))
    except (CannotServe, DatabaseError) as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(WRONG_SETTING if isinstance(error, CannotServe) and not error.transient else 1) from None
    # All is stored and closed. Python's own exit would wait for threads whose work nobody wants any more.
    logging.shutdown()
    os._exit(0)
