import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from agent.reading import ReadingOptions
from bot.cli.browser_diagnosis import browser_problem, sandbox_obstacle
from standins import container

ROOT = Path(__file__).parents[3]
TRY_BROWSER = """
import asyncio
from agent.reading import ReadingOptions
from bot.cli.browser_diagnosis import browser_problem
print(asyncio.run(browser_problem(ReadingOptions(), "chromium")))
"""


def can_make_namespaces():
    nested = ["unshare", "--map-root-user"] * 2
    return shutil.which("unshare") and subprocess.run([*nested, "true"], capture_output=True).returncode == 0


@pytest.mark.skipif(not can_make_namespaces(), reason="needs Linux with user namespaces")
@pytest.mark.parametrize(("profile", "told"), [("default", "cannot make its sandbox"), ("deploy/seccomp.json", "None")])
def test_the_sandbox_starts_under_our_seccomp_profile_and_not_under_dockers(profile, told):
    command = [sys.executable, container.__file__, profile, sys.executable, "-c", TRY_BROWSER]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    assert told in subprocess.check_output(command, cwd=ROOT, env=env, text=True).splitlines()[-1]


@pytest.mark.parametrize(
    ("file", "content", "remedy"),
    [
        (".dockerenv", "", "--security-opt seccomp=deploy/seccomp.json"),
        ("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", '"/opt/my chrome" flags=(unconfined)'),
        ("proc/sys/user/max_user_namespaces", "0\n", "sysctl user.max_user_namespaces="),
        ("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "0\n", "RestrictNamespaces"),
    ],
)
def test_each_obstacle_has_its_remedy(tmp_path, file, content, remedy):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(content)
    assert remedy in sandbox_obstacle("/opt/my chrome", tmp_path)


async def test_a_browser_that_lacks_a_library_is_quoted(tmp_path):
    program = tmp_path / "chrome"
    program.write_text("#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2; exit 127")
    program.chmod(0o755)
    options = ReadingOptions(browser_path=str(program), browser_sandbox=False)
    assert "does not start (libnss3.so: cannot open" in await browser_problem(options, str(program))
