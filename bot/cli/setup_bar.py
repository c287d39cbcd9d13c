"""One progress bar for all the models that are being set up; in a log, a line for each step."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.table import Column

from agent.inference.setup import SetupStep


class SetupBar:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(stderr=True)
        self._bar: Progress | None = None
        self._told = ""

    def show(self, step: SetupStep | None) -> None:
        if step is None:
            if self._bar:
                self._bar.stop()
            self._bar = None
        elif not self._console.is_interactive:
            if step.text != self._told:
                self._console.out(step.text, highlight=False)
            self._told = step.text
        else:
            self._bar = self._bar or self._start()
            self._bar.update(self._bar.task_ids[0], description=step.text, completed=step.share)

    def _start(self) -> Progress:
        doing = TextColumn("{task.description}", "dim", markup=False, table_column=Column(no_wrap=True, ratio=1))
        columns = TextColumn("Models, first time only"), BarColumn(20), TaskProgressColumn(), doing
        bar = Progress(*columns, console=self._console, transient=True, redirect_stdout=False, expand=True)
        bar.add_task("", total=1)
        bar.start()
        return bar
