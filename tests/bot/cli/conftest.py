import os
import subprocess
import sys

import pytest

from standins.web import StandinWeb


@pytest.fixture
def web():
    with StandinWeb() as web:
        web.add_article(
            "http://daily.example/acme",
            "Acme Robotics turns twelve",
            "Acme Robotics was founded in 2014 by engineers in Leeds.\nAcme Robotics employs 320 people today.",
            "2026-03-08",
        )
        yield web


@pytest.fixture
def footnote(tmp_path, web):
    def run(*arguments, stdin="", **env):
        env = os.environ | web.env() | {"FOOTNOTE_DATA_DIR": str(tmp_path / "data"), "COLUMNS": "200"} | env
        command = [sys.executable, "-m", "bot", *map(str, arguments)]
        return subprocess.run(command, env=env, cwd=tmp_path, input=stdin, capture_output=True, text=True, check=False)

    return run
