"""`footnote setup`."""

import typer

commands = typer.Typer()


@commands.command()
def setup() -> None:
    """Download the local models, and find or install a browser."""
    from agent.evidence.models import download_models, missing_models, model_names
    from agent.reading.browser_setup import find_browser, install_browser
    from bot.settings import load_settings

    settings = load_settings()
    if missing := missing_models(settings):
        typer.echo(f"Downloading {len(missing)} local models. This happens once.", err=True)
        download_models(settings)
    typer.echo(f"Models: all {len(model_names(settings))} are on this machine.", err=True)
    if find_browser(settings) is None and not settings.browser_path:
        typer.echo("No Chromium was found, so one is being installed.", err=True)
        install_browser()
    if (browser := find_browser(settings)) is None:
        remedy = "Mend FOOTNOTE_BROWSER_PATH" if settings.browser_path else "Install Chromium (apt install chromium)"
        typer.echo(f"Browser: none. Pages that need JavaScript cannot be read. {remedy}.", err=True)
        raise typer.Exit(1)
    typer.echo(f"Browser: {browser}", err=True)
