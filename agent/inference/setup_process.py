"""The program that downloads and exports models. As a process of its own it can be stopped, and keeps torch out.

It reads a JSON list of models from its argument, and writes a line of JSON for each `SetupStep`.
"""

import errno
import json
import os
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from agent.inference.downloads import ModelUnavailable, cause_of, model_folder
from agent.inference.exports import export_folder, export_state, source_stamp, write_manifest
from agent.inference.options import Model
from agent.inference.setup import SetupStep

DOWNLOAD_SHARE = 0.6
"""Of each model's part of the progress bar."""


def set_up(models: list[Model], tell: Callable[[SetupStep], None]) -> None:
    for number, model in enumerate(models):

        def show(doing: str, share: float, number: int = number) -> None:
            tell(SetupStep(doing, (number + share) / len(models)))

        try:
            _set_up(model, show)
        except ModelUnavailable as error:
            tell(SetupStep(str(error), (number + 1) / len(models), failed=number))


def _set_up(model: Model, show: Callable[[str, float], None]) -> None:
    def show_bytes(received: float, expected: float) -> None:
        show(f"Downloading {model.name} ({expected / 1e6:,.0f} MB)", DOWNLOAD_SHARE * received / expected)

    source, target = model_folder(model.name, show_bytes), export_folder(model)
    if export_state(model, thorough=True) == "ok":
        return
    show(f"Converting {model.name}", DOWNLOAD_SHARE)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if export_state(model, thorough=True) != "ok":  # another process may have been at it
                _export(model, source, target)
    except Exception as error:  # The libraries that read the files raise bare ones too.
        if isinstance(error, OSError) and error.errno:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            remedy = (
                "Free some space on the disk." if is_full else "Name a folder that can be written in HF_ASSETS_CACHE."
            )
            problem = f"could not be saved in {target.parent} ({error.strerror}). {remedy}"
        else:
            problem = f"could not be converted ({cause_of(error)}). Name another in the settings."
        raise ModelUnavailable(f"The local model {model.name} {problem}") from error


def _export(model: Model, source: Path, target: Path) -> None:
    draft, stamp = Path(f"{target}.draft"), source_stamp(model.name)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        from agent.inference.converting import convert

        convert(model, source, draft)
        write_manifest(draft, stamp)
        shutil.rmtree(target, ignore_errors=True)
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    steps = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints must not get among the steps
    set_up(
        [Model(*row) for row in json.loads(sys.argv[1])], lambda step: print(json.dumps(step), file=steps, flush=True)
    )
    os._exit(0)  # Python's own exit would spend seconds on taking torch apart.
