"""`footnote doctor`."""

import typer

commands = typer.Typer()

_MARKS = {"ok": ("ok  ", "green"), "note": ("note", "yellow"), "fail": ("FAIL", "red")}


@commands.command()
def doctor() -> None:
    """Check the Slack tokens and scopes, the models, search, browser and stored data, and say how to mend each."""
    import asyncio

    from bot.diagnosis import diagnose
    from bot.logs import configure_logging
    from bot.settings import load_settings

    settings = load_settings()
    configure_logging(settings, quiet=True)
    findings = asyncio.run(diagnose(settings))
    for finding in findings:
        mark, colour = _MARKS[finding.level]
        typer.echo(f"{typer.style(mark, fg=colour)}  {finding.subject}: {finding.text}")
    if any(finding.level == "fail" for finding in findings):
        raise typer.Exit(1)
