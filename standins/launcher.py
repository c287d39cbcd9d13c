"""Starts `footnote` many times for the price of one start, by forking a process that has imported its libraries.

The children run the real entry point in their own session. Requests and replies are lines of JSON.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).parents[1]
PRELOADED = [
    "trafilatura",
    "anthropic",
    "dbos",
    "storage.migrations",
    "bot.server.process",
]


class Launcher:
    def __init__(self, env):
        command = [sys.executable, "-m", __name__]
        self._parent = subprocess.Popen(
            command,
            cwd=ROOT,
            env=env | {"OMP_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._lock = threading.Lock()
        atexit.register(self.close)

    def ask(self, **request):
        with self._lock:
            print(json.dumps(request), file=self._parent.stdin, flush=True)
            reply = self._parent.stdout.readline()
        assert reply, "the launcher has died; its error is on standard error"
        return json.loads(reply)

    def close(self):
        self._parent.stdin.close()
        self._parent.wait()


@functools.cache
def shared_launcher(env: frozenset) -> Launcher:
    return Launcher(dict(env))


class Forked:
    """The part of `subprocess.Popen` that a deployment needs."""

    def __init__(self, launcher, arguments, env, log):
        self._launcher = launcher
        self.pid = launcher.ask(arguments=arguments, env=env, log=str(log))
        self.returncode = None

    def poll(self):
        if self.returncode is None:
            self.returncode = self._launcher.ask(poll=self.pid)
        return self.returncode


def _become_footnote(arguments, env, log):
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), stream)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["footnote", *arguments]
    from bot.cli.main import main

    sys.exit(main())


def _take_requests():
    for name in PRELOADED:
        importlib.import_module(name)
    gc.freeze()
    children = set()
    for line in sys.stdin:
        request = json.loads(line)
        if "poll" in request:
            pid, status = os.waitpid(request["poll"], os.WNOHANG)
            children.discard(pid)
            reply = os.waitstatus_to_exitcode(status) if pid else None
        elif reply := os.fork():
            children.add(reply)
        else:
            _become_footnote(**request)
        print(json.dumps(reply), flush=True)
    for pid in children:
        os.kill(pid, signal.SIGKILL)
    os._exit(0)


if __name__ == "__main__":
    _take_requests()
