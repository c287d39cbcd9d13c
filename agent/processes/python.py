"""Starts one of our own modules as a program."""

import os
import subprocess
import sys


def start_python(module: str, *arguments: str, **environment: str) -> subprocess.Popen[bytes]:
    """With pipes for its input and output. It finds the same modules as this process, and no others."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))} | environment,
        start_new_session=True,  # Ctrl-C is for the parent to act on
    )
