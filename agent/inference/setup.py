"""Has the local models downloaded and exported, when they are first needed or all at once."""

import json
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from agent.inference.downloads import ModelUnavailable, stored_folder
from agent.inference.exports import export_folder, export_state
from agent.inference.integrity import damaged_files
from agent.inference.options import Model
from agent.processes.python import start_python


class SetupStep(NamedTuple):
    text: str
    share: float
    """Of the whole set-up, from 0 to 1."""
    failed: int | None = None
    """The place of a model that could not be set up. `text` then says why."""


def model_problem(model: Model) -> str | None:
    """What `footnote setup` would mend, as words that follow the model's name. It reads every byte."""
    if (folder := stored_folder(model.name)) is None:
        return "is missing"
    if files := damaged_files(folder):
        return f"has a damaged or missing {', '.join(files)}"
    problems = {"missing": "is not converted yet", "damaged": f"has a damaged export in {export_folder(model)}"}
    return problems.get(export_state(model, thorough=True))


class ModelSetup:
    def __init__(self) -> None:
        self.show: Callable[[SetupStep | None], None] = lambda _: None
        """Is given each step, from another thread, and None at the end."""
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._pause: tuple[float, float | None] = (0.0, None)
        """The seconds that finished set-ups took, and when the present one began."""

    def clock(self) -> float:
        """Stands still during a set-up, so that a first download does not use up a run's time."""
        seconds, began = self._pause
        return (began or time.monotonic()) - seconds

    def run(self, models: Sequence[Model]) -> dict[Model, ModelUnavailable]:
        """Mends whatever is missing or damaged, and gives the models for which that failed. It blocks."""
        with self._turn:
            seconds, began = self._pause = self._pause[0], time.monotonic()
            try:
                return self._follow(models)
            finally:
                self._pause = seconds + time.monotonic() - began, None
                self.show(None)

    def stop(self) -> None:
        self._stopped = True
        if self._process:
            self._process.kill()

    def _follow(self, models: Sequence[Model]) -> dict[Model, ModelUnavailable]:
        failures = {}
        with start_python("agent.inference.setup_process", json.dumps(models)) as self._process:
            try:
                for line in () if self._stopped else self._process.stdout or ():
                    step = SetupStep(*json.loads(line))
                    if step.failed is None:
                        self.show(step)
                    else:
                        failures[models[step.failed]] = ModelUnavailable(step.text)
                status = -signal.SIGTERM if self._stopped else self._process.wait()
            finally:
                self._process.kill()
        if not status:
            return failures
        cause = "was killed, perhaps for lack of memory" if status == -signal.SIGKILL else f"ended with status {status}"
        ended = ModelUnavailable(f"The set-up of the local models {cause}. Run `footnote setup`.")
        return dict.fromkeys(models, ended) | failures
