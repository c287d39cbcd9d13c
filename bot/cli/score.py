"""`footnote score`."""

import asyncio
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import typer

from bot.cli.start import start_command

if TYPE_CHECKING:
    from agent import Limits
    from bot.scoring.question_sets import QuestionSet
    from bot.scoring.tally import Tally
    from bot.settings import Settings

UNFINISHED_AT_FIRST = 3
"""If the model finishes none of so many first questions, something is set up wrongly."""

commands = typer.Typer()


@commands.command()
def score(
    folder: Path | None = typer.Argument(
        None, exists=True, file_okay=False, help="Your own questions.jsonl and web.jsonl.gz, in place of HotpotQA."
    ),
    size: int = typer.Option(50, min=1, max=7400, help="The most questions to ask."),
    cost: float = typer.Option(3.0, min=0, help="The most dollars to spend on all of them."),
    seconds: float | None = typer.Option(None, min=1, help="The most time for one question."),
    out: typer.FileTextWrite | None = typer.Option(
        None, encoding="utf-8", lazy=False, help="Keep the reports, one a line."
    ),
    as_json: bool = typer.Option(False, "--json", help="Print the scores as JSON."),
    source: str | None = typer.Option(None, metavar="URL", help="A mirror of Hugging Face's rows API for HotpotQA."),
    yes: bool = typer.Option(False, "--yes", "-y", help="Do not ask before spending money."),
) -> None:
    """Score your model on public questions: right and wrong answers, tokens and cost."""

    from agent import Limits
    from bot.scoring.question_sets import ROWS_API, UnusableSet, from_folder, hotpot

    if not math.isfinite(cost + (seconds or 0)):
        raise typer.BadParameter("--cost and --seconds must be finite numbers.")
    if folder and source:
        raise typer.BadParameter("Give a folder or --source, not both.")
    settings = start_command()
    proxy = settings.proxy.get_secret_value() if settings.proxy else None
    try:
        chosen = from_folder(folder, size) if folder else hotpot(size, source or ROWS_API, proxy)
    except UnusableSet as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
    limits, count = Limits(seconds=seconds) if seconds else Limits(), len(chosen.questions)
    prices = [settings.prices_of(name) for name in (settings.main_name, settings.judge_name) if settings.main_name]
    is_paid = any(price.input or price.output or price.cache_read for price in prices)
    model = settings.main_name or "the local reasoner (no model is set up)"
    most = f"at most ${min(cost, count * limits.cost_usd):.2f}, which counts in your budgets" if is_paid else "nothing"
    typer.echo(f"Scoring {model} on {count} questions of {chosen.name}. This costs {most}.", err=True)
    if is_paid and not yes and sys.stdin.isatty():
        typer.confirm("Go on?", err=True, abort=True)
    tally = asyncio.run(_ask_all(settings, chosen, limits, cost, out))
    typer.echo(tally.model_dump_json() if as_json else "\n".join(tally.lines()))
    if tally.stopped:
        typer.echo(f"Stopped after {tally.asked} of {count} questions: {tally.stopped}.", err=True)
        raise typer.Exit(1)


async def _ask_all(
    settings: "Settings", chosen: "QuestionSet", limits: "Limits", cost: float, out: TextIO | None
) -> "Tally":
    from agent import Host
    from bot.cli.setup_bar import SetupBar
    from bot.local.store import open_and_expire, terminal_budget
    from bot.presentation.text import one_line
    from bot.scoring.asking import Purse, researcher_on
    from bot.scoring.tally import Tally

    tally = Tally(model=settings.main_name or "local")
    async with open_and_expire(settings) as database, researcher_on(chosen.pages, settings) as researcher:
        researcher.finder.models.setup.show = SetupBar().show
        purse = Purse(cost, terminal_budget(settings, database))
        for question in chosen.questions:
            report = await researcher.research(question.request(limits), Host(budget=purse))
            if purse.refusal:
                tally.add_usage(report)  # it was paid for, but the model did not have its chance
                tally.stopped = purse.refusal
                break
            outcome = tally.add(question, report)
            if out:
                print(report.model_dump_json(), file=out, flush=True)
            detail = " ".join(report.notes) if outcome == "unfinished" else report.short_answer
            line = f"{tally.asked}/{len(chosen.questions)} {outcome}: {detail or report.answer[:200]}"
            typer.echo(one_line(line), err=True)
            if tally.asked == UNFINISHED_AT_FIRST and not tally.finished:
                tally.stopped = "the model finished none. Run `footnote doctor`, or for a slow one raise --seconds"
                break
    return tally
