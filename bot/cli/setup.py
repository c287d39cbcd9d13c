"""`footnote setup`."""

import asyncio

import typer

from bot.cli.start import start_command

commands = typer.Typer()


@commands.command()
def setup() -> None:
    """Download the local models or mend them, and find or install a browser."""

    from agent.inference.downloads import damaged_models, missing_models, model_folder, model_names
    from agent.reading.browser_setup import find_browser, install_browser
    from bot.cli.browser_diagnosis import browser_problem

    settings = start_command()
    missing, damaged = missing_models(settings), damaged_models(settings, thorough=True)
    if missing:
        typer.echo(f"Downloading {len(missing)} of the local models. This happens once.", err=True)
    for name, files in damaged.items():
        typer.echo(f"Mending {name}: {', '.join(files)}.", err=True)
    for name in [*missing, *damaged]:
        model_folder(name, thorough=True)
    typer.echo(f"Models: all {len(model_names(settings))} are on this machine.", err=True)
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
