"""`footnote trace`."""

import asyncio
from typing import TYPE_CHECKING

import typer

from agent.text.messages import in_language

if TYPE_CHECKING:
    from agent.host import StepRecord
    from bot.settings import Settings

commands = typer.Typer()


@commands.command()
def trace(
    run: str = typer.Argument("last", help="A run's id, or `last`."),
    as_json: bool = typer.Option(False, "--json", help="Print one JSON object a step."),
) -> None:
    """Print each step of a run: its thought, actions, observations, reflection, time and cost."""

    from rich.console import Console

    from bot.cli.output import print_trace
    from bot.settings import load_settings

    steps, language = asyncio.run(_steps_of(load_settings(), run))
    if as_json:
        for step in steps:
            typer.echo(step.model_dump_json())
    else:
        with in_language(language):
            print_trace(steps, Console())


async def _steps_of(settings: "Settings", name: str) -> "tuple[list[StepRecord], str]":
    from bot.cli.stored_runs import find_run
    from bot.local.store import open_and_expire
    from storage import RunStore

    async with open_and_expire(settings) as database:
        runs = RunStore(database)
        run = await find_run(runs, name)
        return await runs.trace(run.id), run.report.language if run.report else run.question.language
