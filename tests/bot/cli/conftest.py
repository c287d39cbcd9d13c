import os
import subprocess
import sys

import pytest

from tests.bot.acme_web import web as web


@pytest.fixture
def footnote(tmp_path, web):
    def run(*arguments, stdin="", **env):
        env = os.environ | web.env() | {"FOOTNOTE_DATA_DIR": str(tmp_path / "data"), "COLUMNS": "200"} | env
        command = [sys.executable, "-m", "bot", *map(str, arguments)]
        return subprocess.run(command, env=env, cwd=tmp_path, input=stdin, capture_output=True, text=True, check=False)

    return run
