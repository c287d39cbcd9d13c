"""Finds the run that a command names."""

import typer

from storage import Run, RunStore

SEARCHED = 1000
SHORTEST_PREFIX = 4


async def find_run(runs: RunStore, name: str) -> Run:
    """By its id or the start of it, by the id that a batch file gave it, or `last`."""
    wanted = name.strip().lower()
    if run := await runs.get(wanted):
        return run
    for run in await runs.recent(limit=1 if wanted == "last" else SEARCHED):
        is_prefix = len(wanted) >= SHORTEST_PREFIX and run.id.startswith(wanted)
        if wanted == "last" or is_prefix or (run.report and run.report.id == name.strip()):
            return run
    typer.echo("No run is stored yet." if wanted == "last" else f"No stored run has the id {name!r}.", err=True)
    raise typer.Exit(1)
