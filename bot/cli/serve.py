"""`footnote serve`."""

import typer

commands = typer.Typer()

WRONG_SETTING = 2


@commands.command()
def serve() -> None:
    """Run the Slack bot until it is stopped."""
    import asyncio
    import logging
    import os

    from bot.engine.errors import CannotServe
    from bot.server import process
    from bot.server.logs import configure_logging
    from bot.settings import load_settings
    from storage import DatabaseError

    settings = load_settings()
    configure_logging(settings)
    try:
        asyncio.run(process.serve(settings))
    except (CannotServe, DatabaseError) as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(WRONG_SETTING if isinstance(error, CannotServe) and not error.transient else 1) from None
    # All is stored and closed. Python's own exit would spend seconds more on taking torch apart.
    logging.shutdown()
    os._exit(0)
