"""`footnote doctor`."""

import typer

commands = typer.Typer()

_MARKS = {"ok": ("ok  ", "green"), "note": ("note", "yellow"), "fail": ("FAIL", "red")}


@commands.command()
def doctor() -> None:
    """Check the Slack tokens and scopes, the models, search, browser and stored data, and say how to mend each."""
    import asyncio

    from bot.cli.diagnosis import diagnose
    from bot.server.logs import configure_logging
    from bot.settings import load_settings

    settings = load_settings()
    configure_logging(settings, quiet=True)
    diagnoses = asyncio.run(diagnose(settings))
    for diagnosis in diagnoses:
        mark, colour = _MARKS[diagnosis.level]
        typer.echo(f"{typer.style(mark, fg=colour)}  {diagnosis.subject}: {diagnosis.text}")
    if any(diagnosis.level == "fail" for diagnosis in diagnoses):
        raise typer.Exit(1)
