"""Runs the real `footnote serve` as its own process.

with Deployment(tmp_path, slack.env() | web.env()) as bot:
    ...
    bot.restart()
"""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

from standins.launcher import Forked, shared_launcher
from standins.postgres import free_port

PATIENCE = 180
COMMAND = [sys.executable, "-c", "from bot.cli.main import main; main()"]
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def clean_environment():
    """This process's environment without anything that could point the product away from the stand-ins."""
    foreign = ("ANTHROPIC_", "OPENAI_", "SLACK_", "FOOTNOTE_", "DBOS", "PYTEST_")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(foreign) and not k.lower().endswith("_proxy")}
    return kept | {"HF_HUB_OFFLINE": "1", "FOOTNOTE_ENV_FILE": os.devnull}


def files_holding(folder, *words):
    """A byte search, whatever the case. The log is in the folder."""
    found = []
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        with suppress(FileNotFoundError):
            data = path.read_bytes()
            found += [f"{word} in {path.name}" for word in words if word.lower().encode() in data.lower()]
    return found


class Deployment:
    def __init__(self, data_dir, env, *, preloaded=True):
        """A preloaded process is forked with its libraries already imported. Change `env` between starts freely."""
        self.data_dir = Path(data_dir)
        self.data_dir.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {
            "FOOTNOTE_DATA_DIR": str(self.data_dir),
            "FOOTNOTE_HTTP_PORT": str(self.port),
            "FOOTNOTE_SLACK_PACE": "100",
            # Unless a stand-in web takes their place, these lead nowhere.
            "FOOTNOTE_SEARCH": "searxng",
            "FOOTNOTE_SEARXNG_URL": f"{self.url}/no-search",
            "FOOTNOTE_PROXY": self.url,
            **env,
        }
        self.process = None
        self._preloaded = preloaded
        self._log = self.data_dir / f"serve-{self.port}.log"

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, error_type, *_):
        self.kill()
        if error_type:
            print(self.log[-8000:], file=sys.stderr)

    @property
    def log(self):
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def files_holding(self, *words):
        return files_holding(self.data_dir, *words)

    def start(self, wait=True):
        assert not self.running, "already running"
        env = clean_environment() | self.env
        if self._preloaded:
            launcher = shared_launcher(frozenset(clean_environment().items()))
            self.process = Forked(launcher, ["serve"], env, self._log)
        else:
            with self._log.open("ab") as log:
                self.process = subprocess.Popen(
                    [*COMMAND, "serve"], env=env, stdout=log, stderr=log, start_new_session=True
                )
        if wait:
            self.wait_until_ready()
        return self

    def wait_until_ready(self):
        self._wait(lambda: not self.running or self.get("/readyz")[0] == 200, "readiness")
        assert self.running, f"footnote serve ended with {self.process.returncode}:\n{self.log[-4000:]}"

    def wait_for_log(self, text, times=1):
        self._wait(lambda: self.log.count(text) >= times, f"{text!r} in the log")

    def wait_for_exit(self):
        self._wait(lambda: not self.running, "the process to end")
        return self.process.returncode

    def signal(self, number):
        if self.running:
            os.kill(self.process.pid, number)

    def stop(self):
        """SIGTERM. Returns the exit code."""
        self.signal(signal.SIGTERM)
        return self.wait_for_exit()

    def kill(self):
        """SIGKILL, to the main process only."""
        if self.running:
            self.signal(signal.SIGKILL)
            self.wait_for_exit()

    def restart(self):
        self.stop()
        return self.start()

    def command(self, *arguments):
        """Run another footnote command with this deployment's settings."""
        env = clean_environment() | self.env
        return subprocess.run([*COMMAND, *map(str, arguments)], env=env, capture_output=True, text=True)

    def get(self, path, headers=None):
        """Status and text; the status is 0 when nothing listens."""
        try:
            with _direct.open(urllib.request.Request(self.url + path, headers=headers or {}), timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return 0, ""

    def readiness(self):
        return json.loads(self.get("/readyz")[1] or "{}")

    def metric(self, name):
        """One sample, named with its labels as Prometheus prints them; 0 when absent."""
        lines = self.get("/metrics")[1].splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(name + " ")), 0.0)

    def descendants(self, known=()):
        """Command lines, by process id, of what this deployment has launched and still runs, on Linux.

        Orphans are recognised by being `known` from an earlier call.
        """
        parents, commands, found = {}, {}, set()
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                pid, (state, parent) = int(folder.name), (folder / "stat").read_text().rpartition(")")[2].split()[:2]
                if state != "Z":
                    parents[pid], commands[pid] = int(parent), (folder / "cmdline").read_text().replace("\0", " ")
                    if pid in known or pid == self.process.pid:
                        found.add(pid)
        while more := {pid for pid, parent in parents.items() if parent in found} - found:
            found |= more
        return {pid: commands[pid][:200] for pid in found - {self.process.pid}}

    def _wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"waited {PATIENCE} s for {what}:\n{self.log[-4000:]}"
            time.sleep(0.05)
