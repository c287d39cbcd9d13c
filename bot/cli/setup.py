"""`footnote setup`."""

import asyncio
from typing import TYPE_CHECKING

import typer

from bot.cli.start import start_command

if TYPE_CHECKING:
    from bot.settings import Settings

commands = typer.Typer()


@commands.command()
def setup(
    models: bool = typer.Option(True, help="Without them, each model is fetched when it is first needed."),
) -> None:
    """Download the local models or mend them, and find or install a browser."""

    from agent.reading.browser_setup import find_browser, install_browser
    from bot.cli.browser_diagnosis import browser_problem

    settings = start_command()
    if models:
        _set_up_models(settings)
    if not settings.browser:
        typer.echo("Browser: switched off.", err=True)
        return
    if find_browser(settings) is None and not settings.browser_path:
        typer.echo("No Chromium was found, so one is being installed.", err=True)
        install_browser()
    if (browser := find_browser(settings)) is None:
        remedy = "Mend FOOTNOTE_BROWSER_PATH" if settings.browser_path else "Install Chromium (apt install chromium)"
        typer.echo(f"Browser: none. Pages that need JavaScript cannot be read. {remedy}.", err=True)
        raise typer.Exit(1)
    # No failure: an image is built under other rules than it runs under.
    typer.echo(f"Browser: {asyncio.run(browser_problem(settings, browser)) or browser}", err=True)


def _set_up_models(settings: "Settings") -> None:
    from agent.inference.setup import ModelSetup, model_problem
    from bot.cli.setup_bar import SetupBar

    models = settings.local_models()
    problems = {model: problem for model in models if (problem := model_problem(model))}
    if missing := {model.name for model, problem in problems.items() if problem == "is missing"}:
        typer.echo(f"Downloading {len(missing)} of the local models. This happens once.", err=True)
    for line in dict.fromkeys(f"{model.name} {why}." for model, why in problems.items() if "damaged" in why):
        typer.echo(line, err=True)
    setup = ModelSetup()
    setup.show = SetupBar().show
    if problems and (failures := setup.run(list(problems))):
        typer.echo("\n".join(dict.fromkeys(map(str, failures.values()))), err=True)
        raise typer.Exit(1)
    typer.echo(f"Models: all {len({model.name for model in models})} are on this machine.", err=True)
