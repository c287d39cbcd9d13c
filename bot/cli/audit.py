"""`footnote audit`."""

import asyncio

import typer

from bot.cli.start import start_command

commands = typer.Typer()


@commands.command()
def audit(
    document: str = typer.Argument(metavar="FILE_OR_URL", help="The document to audit (- for standard input)."),
    as_json: bool = typer.Option(False, "--json", help="Print the report as JSON."),
    thread: str | None = typer.Option(None, metavar="NAME", help="Keep it under this name, for `ask --thread`."),
    no_model: bool = typer.Option(False, "--no-model", help="Show none of the document to the language model."),
    seconds: float | None = typer.Option(None, min=1, help="The most time to take."),
    cost: float | None = typer.Option(None, min=0, help="The most dollars to spend on the model."),
) -> None:
    """Check each claim of a document against the source that it cites. Nothing is sent to a search engine."""

    from agent.request import Limits, Request
    from bot.cli.inputs import InputError
    from bot.cli.researching import audit_one

    settings = start_command()
    given = {"seconds": seconds, "cost_usd": cost}
    limits = Limits.model_validate({name: value for name, value in given.items() if value is not None})
    request = Request(question=document.strip(), task="audit", limits=limits, local_only=no_model)
    try:
        succeeded = asyncio.run(audit_one(settings, request, thread, as_json))
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    if not succeeded:
        raise typer.Exit(1)
