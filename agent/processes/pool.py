"""Runs work on untrusted text in other processes, where it cannot hold up the event loop and can be ended.

A thread would not do: a pattern or a C library keeps the interpreter's lock while it works, and cannot be stopped.
"""

import asyncio
import atexit
import contextlib
import pickle
import signal
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from agent.processes.python import start_python

Result = TypeVar("Result")

QUICK_CPU_SECONDS = 2.0
MAX_QUICK, MAX_LONG, MAX_IDLE = 6, 2, 3
WAIT_FOR_BUSY = 0.3
"""Seconds for which a busy process is waited for, before another is started. Starting one takes longer."""


class WorkFailed(Exception):
    """The function raised an error or its process died. Says which and where, and never holds the input."""


class _TookTooLong(Exception):
    pass


class _Process:
    def __init__(self, *modules: str) -> None:
        self._child = start_python("agent.processes.worker", *modules, OMP_NUM_THREADS="1")
        self.loaded: set[str] = set()
        """The modules whose functions it has been given."""

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def call(self, function: Callable[..., Any], arguments: tuple, seconds: float, cpu_seconds: float) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            pickle.dump((function, arguments, seconds, cpu_seconds), self._child.stdin)
            self._child.stdin.flush()
            result, error = pickle.load(self._child.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            code = self._child.wait()
            result, error = None, WorkFailed(f"its process ended with status {code}")
            error = {-signal.SIGALRM: TimeoutError(), -signal.SIGPROF: _TookTooLong()}.get(code, error)
        if error:
            raise WorkFailed(error) if isinstance(error, str) else error
        return result

    def end(self) -> None:
        self._child.kill()
        self._child.wait()
        for pipe in filter(None, (self._child.stdin, self._child.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()


# Shared by the whole program, since a process takes half a second to start and keeps nothing from one call to the next.
_idle: deque[_Process] = deque()
_pipes = ThreadPoolExecutor(64, thread_name_prefix="process")


@atexit.register
def _end_idle() -> None:
    while _idle:
        _idle.pop().end()


def _take() -> _Process:
    with contextlib.suppress(IndexError):
        while not (process := _idle.pop()).is_alive():
            process.end()
        return process
    return _Process()


class ProcessPool:
    """Work that turns out long is ended and begun again in a queue of its own, so that quick work need not wait."""

    def __init__(self, seconds: float = 0) -> None:
        """`seconds` limits each call, not counting its wait for a turn. 0 is no limit."""
        self._seconds = seconds
        self._quick, self._long = asyncio.Semaphore(MAX_QUICK), asyncio.Semaphore(MAX_LONG)
        self._next = asyncio.Lock()
        self._busy: set[_Process] = set()

    def prepare(self, *modules: str) -> None:
        """Has a process start and import these now, unless there is one already."""
        if not _idle and not self._busy:
            _idle.append(_Process(*modules))

    def close(self) -> None:
        """Ends the calls that are under way."""
        while self._busy:
            self._busy.pop().end()

    async def run(self, function: Callable[..., Result], *arguments: object, is_long: bool = False) -> Result:
        """The function must be a module's own. Raises TimeoutError, MemoryError or WorkFailed. Cancelling ends it."""
        if not is_long:
            with contextlib.suppress(_TookTooLong):
                async with self._quick:
                    return await self._call(function, arguments, QUICK_CPU_SECONDS)
        async with self._long:
            return await self._call(function, arguments, 0)

    async def _call(self, function: Callable[..., Result], arguments: tuple, cpu_seconds: float) -> Result:
        loop, process, reusable = asyncio.get_running_loop(), None, False
        call: asyncio.Future[Result] | None = None
        try:
            async with self._next:
                self._busy.add(process := _take())
                if function.__module__ not in process.loaded:
                    # A call that does nothing, to wait until the function's module is loaded.
                    await loop.run_in_executor(_pipes, process.call, callable, (function,), 0, 0)
                    process.loaded.add(function.__module__)
                call = loop.run_in_executor(_pipes, process.call, function, arguments, self._seconds, cpu_seconds)
                if not _idle:
                    await asyncio.wait([call], timeout=WAIT_FOR_BUSY)
            result = await call
            reusable = bool(cpu_seconds) and len(_idle) < MAX_IDLE  # long work leaves a large heap behind
            return result
        finally:
            if call and not call.cancel() and not call.cancelled():
                call.exception()  # or one that came just as we were cancelled is logged as lost
            self._busy -= {process}
            if process and reusable:
                _idle.append(process)
            elif process:
                _pipes.submit(process.end)
