"""The program that the pool starts: it reads calls from standard input and answers on standard output."""

import gc
import os
import pickle
import resource
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path

MAX_BYTES = 3_000_000_000


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the answers
    if sys.platform == "linux":  # macOS does not enforce it
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (hard if 0 <= hard < MAX_BYTES else MAX_BYTES, hard))
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()
    while True:  # until the parent closes the pipe, and reading fails
        answers.write(_answer())
        answers.flush()


def _answer() -> bytes:
    function, arguments, seconds, cpu_seconds = pickle.load(sys.stdin.buffer)
    # These signals have no handler, so the system ends the process whatever it is doing, even if its parent is gone.
    signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    # A document's many small objects have next to no cycles, and looking for those would take a fifth of the time.
    gc.disable()
    try:
        return pickle.dumps((function(*arguments), None))
    except MemoryError:
        return pickle.dumps((None, MemoryError()))
    except Exception as error:  # noqa: BLE001 - raised again in the parent
        place = traceback.extract_tb(error.__traceback__)[-1]
        return pickle.dumps((None, f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"))
    finally:
        gc.enable()
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    serve()
