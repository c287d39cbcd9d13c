"""Brings the library's index up to date before a terminal's first question, and says what it holds."""

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from agent.sources.library import Library, LibraryStatus
from agent.text.messages import translate, translate_stored
from bot.presentation.library import library_summary
from bot.presentation.text import one_line

FILES_NAMED = 5
FILES_TO_A_LINE = 500
"""In a log."""


async def open_library(library: Library, errors: Console) -> None:
    """No question's time limit runs meanwhile. A folder that is too large or closed is a wrong argument."""
    doing = translate("Indexing the library")
    columns = TextColumn(doing, markup=False), BarColumn(20), MofNCompleteColumn()
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_interactive) as bar:
        task = bar.add_task("", visible=False)

        def show(status: LibraryStatus) -> None:
            done = status.files - status.waiting
            bar.update(task, completed=done, total=status.files, visible=True)
            if not errors.is_interactive and status.waiting and not status.waiting % FILES_TO_A_LINE:
                errors.out(f"{doing}: {done}/{status.files}", highlight=False)

        library.show = show
        await library.refresh()
    library.show, status = lambda _: None, library.status
    named = [f"  {one_line(name)} ({translate_stored(why.detail)})" for name, why in status.unread.items()]
    lines = named[:FILES_NAMED] + ["  " + translate("and {count:,} more", count=len(named) - FILES_NAMED)] * (
        len(named) > FILES_NAMED
    )
    if status.problem and status.problem.kind != "empty":
        raise typer.BadParameter("\n".join([library_summary(status), *lines]), param_hint="--library")
    errors.out("\n".join([library_summary(status), *lines]), style="dim", highlight=False)
