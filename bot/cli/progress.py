"""What a terminal shows while research is under way."""

from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from agent.host import Progress
from agent.text.messages import translatable, translate
from bot.cli.steering import TypedSteering
from bot.presentation import work
from bot.presentation.links import source_name
from bot.presentation.text import one_line

CHANGE_THE_PLAN = translatable(
    "To change the plan, type a line such as “drop part 2” and press Enter. “stop” ends the research."
)


class TerminalProgress:
    """A spinner that leaves nothing behind; in a log, a line for each search and each round of reads."""

    def __init__(self, console: Console, steering: TypedSteering | None = None) -> None:
        self._console, self._steering = console, steering
        self._spinner = Spinner("dots", Text(translate("Starting…")), style="cyan")
        self._live = Live(self._spinner, console=console, transient=True, redirect_stdout=False)
        self._told: set[str] = set()
        self._plan = Progress(phase="planning")

    def __enter__(self) -> Self:
        if self._console.is_interactive:
            self._live.start(refresh=True)
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()

    async def show(self, progress: Progress) -> None:
        is_deep = progress.parts_done is not None and bool(progress.plan)
        if is_deep and self._steering and self._steering.listen():
            # The spinner would wipe what is being typed, and a line for each search would break it up.
            self._live.stop()
            self._print_plan(progress, translate(CHANGE_THE_PLAN))
            return
        lines = [] if is_deep else [translate("Plan: {plan}", plan=one_line(part)) for part in progress.plan]
        lines += [translate("Search: {query}", query=one_line(query)) for query in progress.searches]
        if progress.claims:
            lines.append(work.claims_checked(*progress.claims))
        if progress.reading:
            lines.append(
                translate("Reading: {sites}", sites=", ".join(dict.fromkeys(map(source_name, progress.reading))))
            )
        if self._console.is_interactive:
            read = f"  {work.pages_read(progress.pages_read)}" if progress.pages_read else ""
            self._spinner.update(text=Text.assemble(f"{translate(work.PHASES[progress.phase])}…", (read, "dim")))
            details = [Text(f"  {line}", "dim", no_wrap=True, overflow="ellipsis") for line in lines[-10:]]
            plan = [Text(f"  {line}") for line in work.plan_lines(progress)] if is_deep else []
            self._live.update(Group(self._spinner, *plan, *details[-4 if is_deep else 0 :]))
            return
        if is_deep:
            self._print_plan(progress)
        for line in lines:
            if line not in self._told:
                self._told.add(line)
                self._console.print(Text(line), soft_wrap=True)

    def _print_plan(self, progress: Progress, hint: str = "") -> None:
        """All of it when it is new or has changed, and otherwise the parts that have just been finished."""
        lines, before = work.plan_lines(progress), self._plan
        if progress.plan == before.plan:
            lines = [line for line in lines if line not in work.plan_lines(before)]
        else:
            lines = [translate("Plan:"), *lines, *([hint] if hint and not before.plan else [])]
        self._plan = progress.model_copy(deep=True)
        for line in lines:
            self._console.print(Text(line), soft_wrap=True)
