"""`footnote database`: back up, restore, and move to PostgreSQL."""

import asyncio
from collections.abc import Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from storage import Database

commands = typer.Typer()
group = typer.Typer(help="Back up, restore or move what Footnote has stored.", no_args_is_help=True)
commands.add_typer(group, name="database")

REPLACE = typer.Option(False, "--replace", help="Discard what the database holds now. A damaged file is kept aside.")


@group.command()
def backup(file: Path = typer.Argument(help="The file to create.")) -> None:
    """Write the whole database to one file. The bot may keep running."""
    _report(_back_up(file.expanduser()), f"Backed up to {file}")


@group.command()
def restore(file: Path = typer.Argument(help="A file made by `database backup`."), replace: bool = REPLACE) -> None:
    """Fill the database from a backup. Stop the bot first."""
    _report(_load(file.expanduser(), replace), f"Restored from {file}")


@group.command()
def move(
    source: Path | None = typer.Option(None, "--from", help="The SQLite file, if not the one in the data folder."),
    replace: bool = REPLACE,
) -> None:
    """Copy the SQLite data into the PostgreSQL named by FOOTNOTE_DATABASE_URL. Stop the bot first."""
    _report(_move(source, replace), "Copied to PostgreSQL, leaving the SQLite file as it was")


def _configured() -> "Database":
    from bot.settings import load_settings
    from storage import Database

    settings = load_settings()
    return Database(settings.database_url, settings.data_dir)


async def _back_up(file: Path) -> dict[str, int]:
    from storage import DatabaseError, transfer

    database = _configured()
    if database.path and not database.path.exists():
        raise DatabaseError(f"There is no database at {database}. Check FOOTNOTE_DATA_DIR.")
    if database.path and (fault := transfer.why_unusable(database.path)):
        raise DatabaseError(
            f"{database} {fault}, so no backup was made. `footnote database restore --replace FILE` goes back to one."
        )
    async with database:
        return await transfer.back_up(database, file)


async def _load(file: Path, replace: bool) -> dict[str, int]:
    from bot.engine.checkpoints import discard_checkpoints
    from storage import DatabaseError, transfer
    from storage.serve_lock import serve_lock

    database = _configured()
    with serve_lock(database):
        if database.path and (fault := transfer.why_unusable(database.path)):
            if not replace:
                raise DatabaseError(f"{database} {fault}. Nothing was changed. Add --replace to put it aside.")
            counts, aside = await transfer.load_over_unusable(file, database.path)
            await discard_checkpoints(database)
            typer.echo(
                f"{database} {fault}, and is now {aside}. It holds people's questions, "
                "which `forget` and retention no longer reach: delete it once you have no use for it."
            )
            return counts
        async with database:
            counts = await transfer.load(file, database, replace=replace)
            await discard_checkpoints(database)
    return counts


async def _move(source: Path | None, replace: bool) -> dict[str, int]:
    from bot.settings import load_settings
    from storage import SQLITE_FILE, Database, DatabaseError
    from storage.serve_lock import serve_lock

    if _configured().path:
        raise DatabaseError(
            "Set FOOTNOTE_DATABASE_URL to the PostgreSQL to move to: postgresql://user:password@host/name"
        )
    file = (source or load_settings().data_dir / SQLITE_FILE).expanduser()
    if not file.is_file():
        raise DatabaseError(f"There is no SQLite database at {file}. Name it with --from.")
    with serve_lock(Database(f"sqlite:///{file}")):
        return await _load(file, replace)


def _report(work: Coroutine[Any, Any, dict[str, int]], done: str) -> None:

    from storage import DatabaseError

    try:
        counts = asyncio.run(work)
    except DatabaseError as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(1) from None
    typer.echo(f"{done}: {sum(counts.values()):,} rows, of which {counts['runs']:,} are questions.")
