"""`./run`, on a made-up machine whose Pythons install nothing."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Answers `-c` through the real Python, posing as another version.
PYTHON = """#!/bin/sh
case "$1 $2" in
  "-m venv") [ -z "{no_venv}" ] || exit 1; mkdir -p "$3/bin"; cp "$0" "$3/bin/python" ;;
  "-m pip")
    case "$*" in *" -e "*)
      [ -z "$PIP_SAYS" ] || {{ echo "$PIP_SAYS" >&2; exit 1; }}
      [ -z "$PIP_READS_INPUT" ] || cat
      printf '#!/bin/sh\\necho footnote on {version} $FOOTNOTE_ENV_FILE\\ncat\\n' >"${{0%/*}}/footnote"
      chmod +x "${{0%/*}}/footnote"
    esac ;;
  "-V ") echo Python {version} ;;
  *) exec {real} -Sc "import platform, sys
sys.platform, sys.version_info = 'linux', {parts}; platform.python_version = lambda: '{version}'
exec(sys.argv[1])" "$2"
esac
"""


class Machine:
    def __init__(self, folder):
        self.folder, self.venv = folder, folder / ".venv"
        (folder / "bin").mkdir()
        for name in ("run", "pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, folder)
        for tool in ("bash", "dirname", "cat", "cksum", "rm", "cp", "mkdir", "chmod", "touch"):
            (folder / "bin" / tool).symlink_to(shutil.which(tool))
        self.system("Linux", "x86_64")

    def program(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)
        (self.folder / path).chmod(0o755)

    def system(self, name, processor, version=""):
        self.program("bin/uname", f'#!/bin/sh\n[ "$1" = -m ] && echo {processor} || echo {name}')
        self.program("bin/sw_vers", f"#!/bin/sh\necho {version}")

    def python(self, path, version, no_venv=""):
        parts = tuple(map(int, version.split(".")))
        self.program(path, PYTHON.format(version=version, parts=parts, real=sys.executable, no_venv=no_venv))

    def run(self, command="doctor", stdin="", **env):
        env["PATH"] = str(self.folder / "bin")
        return subprocess.run([self.folder / "run", command], env=env, input=stdin, capture_output=True, text=True)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_it_takes_a_python_that_can_work_and_replaces_an_environment_that_cannot(machine):
    machine.python(".venv/bin/python", "3.15.0")
    machine.python("bin/python3", "3.15.0")
    machine.python("bin/python3.12", "3.12.1", no_venv="yes")
    machine.python("bin/python3.13", "3.13.2")
    assert machine.run().stdout == "footnote on 3.13.2\n"
    assert machine.run(PIP_SAYS="not asked again").stderr == ""


def test_it_says_why_no_python_will_do(machine):
    machine.python("bin/python3", "3.15.0")
    machine.python("bin/python", "3.9.6")
    result = machine.run()
    assert "3.15.0, for which torch has no build" in result.stderr and "3.9.6, which is too old" in result.stderr
    assert result.returncode == 1 and not machine.venv.exists()


@pytest.mark.parametrize(
    ("processor", "version", "told"),
    [("x86_64", "15.1", "Intel Macs"), ("arm64", "13.6.1", "macOS 14 or later"), ("arm64", "26.0", "footnote on")],
)
def test_a_mac_that_torch_is_not_built_for_is_told_so(machine, processor, version, told):
    machine.system("Darwin", processor, version)
    machine.python("bin/python3", "3.12.1")
    result = machine.run()
    assert told in result.stdout + result.stderr and machine.venv.exists() == (result.returncode == 0)


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("ERROR: ResolutionImpossible: for help visit", "no build for Python 3.12.1"),
        ("WARNING: Retrying (Retry(total=0))\nERROR: No matching distribution found", "needs a network"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
    ],
)
def test_a_failed_installation_gives_its_cause_and_leaves_nothing(machine, said, told):
    machine.python("bin/python3", "3.12.1")
    result = machine.run(PIP_SAYS=said)
    assert said in result.stderr and told in result.stderr.splitlines()[-1]
    assert result.returncode == 1 and not machine.venv.exists()


def test_a_failed_upgrade_keeps_what_worked(machine):
    machine.python("bin/python3", "3.12.1")
    machine.run()
    (machine.folder / "constraints.txt").write_text("newer")
    assert machine.run(PIP_SAYS="Retrying (").returncode == 1 and (machine.venv / "bin/footnote").exists()


def test_mcp_keeps_its_input_and_output_for_the_protocol_and_finds_the_settings(machine):
    machine.python("bin/python3", "3.12.1")
    (machine.folder / ".env").touch()
    result = machine.run("mcp", "initialize\n", PIP_READS_INPUT="yes")
    assert result.stdout == f"footnote on 3.12.1 {machine.folder}/.env\ninitialize\n" and "Installing" in result.stderr
