"""`footnote ask`."""

import asyncio
from pathlib import Path
from typing import Literal

import typer

from bot.cli.start import start_command

commands = typer.Typer()


@commands.command()
def ask(
    question: list[str] = typer.Argument(None, metavar="QUESTION", help="What to find out. Addresses in it are read."),
    as_json: bool = typer.Option(False, "--json", help="Print the report as JSON."),
    as_of: str | None = typer.Option(None, metavar="DATE", help="Answer as if this were today."),
    thread: str | None = typer.Option(None, metavar="NAME", help="Follow up on earlier questions with this name."),
    docs: Path | None = typer.Option(
        None, metavar="DIR", exists=True, file_okay=False, help="Research a folder of documents, not the web."
    ),
    library: Path | None = typer.Option(
        None, metavar="DIR", exists=True, file_okay=False, help="Research a folder of documents beside the web."
    ),
    send_to_model: bool = typer.Option(
        False, "--send-to-model", help="Let the language model read passages of the documents."
    ),
    allow: list[str] = typer.Option(None, metavar="SEARCH", help="Send this search, though it holds private details."),
    batch: str | None = typer.Option(
        None, metavar="FILE", help="JSON Lines with id, question and as_of (- for standard input). One report a line."
    ),
    depth: Literal["quick", "standard", "deep"] | None = typer.Option(
        None, case_sensitive=False, help="How far to go. Deep has larger limits, unless you give them."
    ),
    fact_check: bool = typer.Option(False, "--fact-check", help="Split the text into claims and check each."),
    go_on: bool = typer.Option(False, "--continue", help="Take up the thread's last run where a limit ended it."),
    searches: int | None = typer.Option(None, min=1, help="The most searches to make."),
    steps: int | None = typer.Option(None, min=1, help="The most rounds of searching and reading."),
    seconds: float | None = typer.Option(None, min=1, help="The most time to take."),
    cost: float | None = typer.Option(None, min=0, help="The most dollars to spend on the model."),
    jobs: int = typer.Option(1, min=1, max=64, help="Questions of a batch to research at once."),
) -> None:
    """Research a question, and print the answer with its evidence."""

    from agent.request import Limits, Request
    from bot.cli.inputs import InputError, parse_date, read_rows
    from bot.cli.researching import ask_batch, ask_one
    from bot.local.runs import Documents

    text = " ".join(question or []).strip()
    if go_on and not thread:
        raise typer.BadParameter("--continue needs --thread NAME.")
    if docs and library:
        raise typer.BadParameter("Give --docs for a folder alone, or --library for one beside the web, not both.")
    if batch and (text or thread):
        raise typer.BadParameter("--batch takes its questions from the file, and has no thread.")
    if not (text or batch or go_on):
        raise typer.BadParameter('Give a question, as in: footnote ask "Who makes Figma?"')
    settings = start_command()
    given = {"searches": searches, "steps": steps, "seconds": seconds, "cost_usd": cost}
    try:
        request = Request(
            question=text or "continue",
            task="continue" if go_on else "fact_check" if fact_check else "question",
            depth=depth or "standard",
            limits=Limits.model_validate({name: value for name, value in given.items() if value is not None}),
            as_of=parse_date(as_of) if as_of else None,
            allowed_queries=allow or [],
        )
        rows = read_rows(batch) if batch else []
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    documents = Documents(docs, send_to_model, library)
    if batch:
        work = ask_batch(settings, request, rows, documents, jobs)
    else:
        work = ask_one(settings, request, thread, documents, as_json)
    if not asyncio.run(work):
        raise typer.Exit(1)
