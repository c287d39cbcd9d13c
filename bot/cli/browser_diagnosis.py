"""Finds out why Chromium does not start, for `footnote doctor` and `footnote setup`."""

import asyncio
import os
import shlex
from contextlib import suppress
from pathlib import Path

from agent.reading import Reader, ReadingOptions

_CONTAINER_MARKS = (".dockerenv", "run/.containerenv", "run/secrets/kubernetes.io")
_NAMESPACE_SWITCHES = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 15000}


async def browser_problem(options: ReadingOptions, program: str) -> str | None:
    """The cause and its remedy, or None if it starts. No page is loaded."""
    if await _starts(options):
        return None
    if options.browser_sandbox and await _starts(options.model_copy(update={"browser_sandbox": False})):
        return f"{program} cannot make its sandbox, because {sandbox_obstacle(program)}"
    return (
        f"{program} does not start{await _exit_message(program)}. If libraries are missing, run "
        "`playwright install-deps chromium` as root; or name another Chromium in FOOTNOTE_BROWSER_PATH."
    )


def sandbox_obstacle(program: str, root: Path = Path("/")) -> str:
    """The sandbox is a user namespace. What on this system forbids one, and how to allow it."""
    if any((root / mark).exists() for mark in _CONTAINER_MARKS):
        return (
            "the container's seccomp profile forbids user namespaces. Start the container with "
            "`--security-opt seccomp=deploy/seccomp.json` (docs/operations.md)."
        )
    if _kernel_setting(root, "kernel.apparmor_restrict_unprivileged_userns") == "1":
        profile = (
            f'abi <abi/4.0>, profile footnote-browser "{os.path.realpath(program)}" flags=(unconfined) {{ userns, }}'
        )
        file = "/etc/apparmor.d/footnote-browser"
        return (
            "AppArmor allows user namespaces only to programs that have a profile, as on Ubuntu from 23.10. Give it "
            f"one: echo {shlex.quote(profile)} | sudo tee {file} && sudo apparmor_parser -r {file}"
        )
    for name, value in _NAMESPACE_SWITCHES.items():
        if _kernel_setting(root, name) == "0":
            return f"user namespaces are switched off. Run `sudo sysctl {name}={value}`, and put that in /etc/sysctl.d."
    return (
        "the system refuses it a user namespace. Lift that (seccomp, or systemd's RestrictNamespaces), or set "
        "FOOTNOTE_BROWSER=false to do without pages that need JavaScript."
    )


async def _starts(options: ReadingOptions) -> bool:
    async with Reader(options) as reader:
        return await reader.try_browser() is None


async def _exit_message(program: str) -> str:
    try:
        process = await asyncio.create_subprocess_exec(
            program, "--version", stdout=asyncio.subprocess.DEVNULL, stderr=asyncio.subprocess.PIPE
        )
    except OSError as error:
        return f" ({error.strerror})"
    try:
        said = (await asyncio.wait_for(process.communicate(), 10))[1].decode(errors="replace").strip()
    except TimeoutError:
        process.kill()
        return " (it hangs)"
    return f" ({said.splitlines()[-1][:300]})" if said and process.returncode else ""


def _kernel_setting(root: Path, name: str) -> str | None:
    with suppress(OSError):
        return (root / "proc/sys" / name.replace(".", "/")).read_text().strip()
    return None
