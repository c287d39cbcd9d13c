"""A real, throwaway PostgreSQL on loopback."""

import atexit
import functools
import itertools
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

MISSING = "PostgreSQL's server programs (initdb, pg_ctl) were not found. Install them: `apt-get install postgresql`."


def find_programs() -> Path | None:
    """The folder that holds initdb. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    homebrew = sorted(Path("/opt/homebrew/opt").glob("postgresql*/bin/initdb"))
    found = next(reversed(debian + homebrew), None) or shutil.which("initdb")
    return Path(found).resolve().parent if found else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self):
        self.programs = find_programs()
        assert self.programs, MISSING
        self.port = free_port()
        self._names = (f"footnote_{number}" for number in itertools.count(1))
        # PostgreSQL refuses to run as root.
        self._account = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="footnote-postgres-"))
        if self._account:
            os.chown(self._folder, self._account.pw_uid, self._account.pw_gid)
        self._run("initdb", "--auth=trust", "--username=footnote", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self) -> str:
        """The address of an empty database."""
        name = next(self._names)
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://footnote@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        account = {"user": self._account.pw_uid, "group": self._account.pw_gid} if self._account else {}
        command = [self.programs / program, "-D", self._folder / "data", *arguments]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True, **account)
        assert done.returncode == 0, f"{program} failed:\n{done.stdout}{done.stderr}"


@functools.cache
def shared_postgres() -> Postgres:
    """One server for the whole test process."""
    server = Postgres().__enter__()
    atexit.register(server.__exit__)
    return server
