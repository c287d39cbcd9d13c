"""Lines that are typed in the terminal while deep research is under way."""

import asyncio
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, Self, TextIO

from rich.console import Console

from agent.text.messages import translate
from bot.presentation.text import one_line


class TypedSteering:
    """It reads nothing until `listen` is called, so what is typed ahead during other research is left for the shell."""

    def __init__(self, console: Console, keyboard: TextIO | None = None) -> None:
        self._console, self._keyboard = console, keyboard or sys.stdin
        self._lines: list[str] = []
        self._is_stopped = self._is_listening = False
        self._usual_interrupt: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop_listening()
        if self._usual_interrupt:
            signal.signal(signal.SIGINT, self._usual_interrupt)

    def listen(self) -> bool:
        """False if nobody can type."""
        if not self._is_listening and self._has_keyboard():
            asyncio.get_running_loop().add_reader(self._keyboard, self._read)
            self._is_listening = True
        return self._is_listening

    def stop_on_interrupt(self) -> None:
        """The first Ctrl-C ends the work and keeps what it has. A second ends the program."""

        def stop(*_: object) -> None:
            self._is_stopped = True
            signal.signal(signal.SIGINT, self._usual_interrupt)

        if threading.current_thread() is threading.main_thread():
            self._usual_interrupt = signal.signal(signal.SIGINT, stop)

    async def stop_requested(self) -> bool:
        return self._is_stopped

    async def messages(self) -> list[str]:
        return list(self._lines)

    def _has_keyboard(self) -> bool:
        if self._keyboard is None or not self._keyboard.isatty():
            return False
        with suppress(OSError):  # a terminal that does not control this process has no foreground
            return os.tcgetpgrp(self._keyboard.fileno()) == os.getpgrp()  # reading would suspend a background job
        return True

    def _read(self) -> None:
        typed = b""
        with suppress(OSError):  # the terminal was closed, which ends the input as Ctrl-D does
            typed = os.read(self._keyboard.fileno(), 65536) if self._has_keyboard() else b""
        if not typed:
            self._stop_listening()
        for line in filter(None, map(one_line, typed.decode(self._keyboard.encoding, "replace").splitlines())):
            if line.lower().rstrip(".!") == "stop":
                self._is_stopped = True
            else:
                self._lines.append(line)
                self._console.print(translate("Got it. I'll work that into the plan."), style="dim")

    def _stop_listening(self) -> None:
        if self._is_listening:
            asyncio.get_running_loop().remove_reader(self._keyboard)
            self._is_listening = False
