"""`footnote doctor`."""

import asyncio

import typer

from bot.cli.start import start_command

commands = typer.Typer()

_MARKS = {"ok": ("ok  ", "green"), "note": ("note", "yellow"), "fail": ("FAIL", "red")}


@commands.command()
def doctor() -> None:
    """Check the Slack tokens and scopes, the models, search, browser and stored data, and say how to mend each."""

    from bot.cli.diagnosis import diagnose

    settings = start_command()
    diagnoses = asyncio.run(diagnose(settings))
    for diagnosis in diagnoses:
        mark, colour = _MARKS[diagnosis.level]
        typer.echo(f"{typer.style(mark, fg=colour)}  {diagnosis.subject}: {diagnosis.text}")
    if any(diagnosis.level == "fail" for diagnosis in diagnoses):
        raise typer.Exit(1)
