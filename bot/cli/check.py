"""`footnote check`."""

import asyncio
import json
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

import typer

from bot.cli.start import start_command

if TYPE_CHECKING:
    from bot.cli.inputs import Row
    from bot.settings import Settings

AT_ONCE = 8

commands = typer.Typer()


@commands.command()
def check(
    claim: str | None = typer.Argument(None, help="A claim."),
    evidence: str | None = typer.Argument(None, help="The text that should bear it out."),
    batch: str | None = typer.Option(
        None, metavar="FILE", help="JSON Lines with id, claim and evidence (- for standard input)."
    ),
) -> None:
    """Say whether a text supports a claim: supported, refuted or unsupported."""

    from bot.cli.inputs import InputError, Row, read_rows

    if bool(batch) == bool(claim) or bool(claim) != bool(evidence):
        raise typer.BadParameter("Give a claim and its evidence, or --batch FILE.")
    settings = start_command()
    try:
        rows = read_rows(batch) if batch else [Row(1, {"claim": claim, "evidence": evidence})]
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    if not asyncio.run(_check_all(settings, rows)):
        raise typer.Exit(1)


async def _check_all(settings: "Settings", rows: "list[Row]") -> bool:

    from agent import Limits, Researcher
    from agent.inference.downloads import ModelUnavailable
    from agent.llm.chat import ModelError
    from agent.research.checks.judge import check_claim
    from bot.cli.inputs import InputError
    from bot.cli.setup_bar import SetupBar
    from bot.local.store import open_and_expire, terminal_budget

    turns = asyncio.Semaphore(AT_ONCE)
    all_well = True
    async with Researcher(settings) as researcher, AsyncExitStack() as stack:
        researcher.finder.models.setup.show = SetupBar().show
        database = await stack.enter_async_context(open_and_expire(settings)) if researcher.has_model else None

        async def judge(row: "Row") -> dict[str, str]:
            try:
                claim = row.text("claim")
                if not row.has("evidence") and "evidence" in row.values:
                    return {"verdict": "unsupported"}
                evidence = row.text("evidence")
                budget = terminal_budget(settings, database) if database else None
                async with turns:
                    verdict = await check_claim(
                        claim, evidence, researcher.finder, researcher.models, Limits().cost_usd, budget
                    )
            except InputError as error:
                return {"error": f"Line {row.line}: {error}"}
            except ModelUnavailable as error:
                return {"error": f"Line {row.line} could not be judged. {error}"}
            except ModelError as error:
                return {"error": f"The model could not judge line {row.line}: {error}."}
            return {"verdict": verdict}

        for row, task in [(row, asyncio.create_task(judge(row))) for row in rows]:
            result = await task
            typer.echo(json.dumps({"id": row.id} | result))
            if "error" in result:
                all_well = False
                typer.echo(result["error"], err=True)
    return all_well
