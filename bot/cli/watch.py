"""`footnote watch`: the same words as in Slack."""

import asyncio
import re
from datetime import datetime, time
from zoneinfo import ZoneInfo

import typer

from bot.cli.start import start_command

commands = typer.Typer()

WAIT_SECONDS = 15


@commands.command(context_settings={"ignore_unknown_options": True})  # for "below -10"
def watch(
    words: list[str] = typer.Argument(
        metavar="WORDS...", help="TOPIC SCHEDULE, list, due, change N HOW, or show, run, pause, resume or delete N."
    ),
    channel: str = typer.Option("", help="Manage the watches of the Slack channel with this id, such as C0123ABCD."),
    wait: bool = typer.Option(False, "--wait", help="With `due`: stay, and run each check when its time comes."),
    as_of: str = typer.Option("", metavar="DATE", help="Act as if it were this day, to replay a saved web."),
    as_json: bool = typer.Option(False, "--json", help="Print one line of JSON for each watch or digest."),
) -> None:
    """Follow a topic on a schedule, and report only what is new.

    Example: footnote watch EU AI Act every weekday at 8:00

    `footnote watch due` runs the checks whose time has come.
    """

    from bot.cli.inputs import InputError
    from bot.watches.errors import WatchError

    if unknown := [word for word in words if re.fullmatch(r"--[a-z][\w=-]*|-[a-z]", word)]:
        raise typer.BadParameter(f"No such option: {unknown[0]}")
    try:
        succeeded = asyncio.run(_execute(" ".join(words).strip(), channel.strip().upper(), wait, as_of, as_json))
    except (WatchError, InputError) as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(2) from None
    raise typer.Exit(0 if succeeded else 1)


async def _execute(words: str, channel: str, wait: bool, as_of: str, as_json: bool) -> bool:

    from agent.host import utc_now
    from bot.cli.inputs import parse_date
    from bot.cli.watch_commands import TerminalWatches
    from bot.local.runs import local_zone
    from bot.local.store import apply_retention, open_and_expire
    from bot.watches.errors import WatchError
    from bot.watches.manager import WatchManager
    from storage import TERMINAL

    if channel and not re.fullmatch("[CGD][A-Z0-9]{2,}", channel):
        raise WatchError("--channel takes a channel's id, such as C0123ABCD. Slack shows it in the channel's details.")
    due = words.lower() == "due"
    if channel and (due or as_of):
        raise WatchError(
            "`footnote serve` runs a Slack channel's checks, so `due` and --as-of do not go with --channel."
        )
    if wait and not due:
        raise WatchError("--wait goes with `footnote watch due`.")
    settings = start_command()
    zone = local_zone()
    day = parse_date(as_of) if as_of else None
    clock = (lambda: datetime.combine(day, time(12), ZoneInfo(zone))) if day else utc_now
    async with open_and_expire(settings) as database:
        terminal = TerminalWatches(
            settings, WatchManager(database, settings, clock), channel or TERMINAL, zone, as_json, day
        )
        await (terminal.run_checks() if due else terminal.execute(words))
        await apply_retention(settings, database)  # also scrubs what a `delete` left
        while wait:
            await asyncio.sleep(WAIT_SECONDS)
            await terminal.run_checks()
            await apply_retention(settings, database)
    return not terminal.failed
