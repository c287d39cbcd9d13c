"""Finds a Chromium to drive, or installs Playwright's own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from agent.reading.options import ReadingOptions

_PROGRAMS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
_PLAYWRIGHT_FOLDERS = ("~/.cache/ms-playwright", "~/Library/Caches/ms-playwright", "~/AppData/Local/ms-playwright")
_PLAYWRIGHT_PROGRAMS = ("chrome-headless-shell", "headless_shell", "chrome-headless-shell.exe", "chrome", "chrome.exe")


def find_browser(options: ReadingOptions) -> str | None:
    """The configured program, else the system's, else one that Playwright downloaded."""
    if options.browser_path:
        return shutil.which(os.path.expanduser(options.browser_path))
    return next(filter(None, map(shutil.which, _PROGRAMS)), None) or _downloaded_browser()


def _downloaded_browser() -> str | None:
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    for folder in (chosen,) if chosen else _PLAYWRIGHT_FOLDERS:
        for name in _PLAYWRIGHT_PROGRAMS:
            if found := list(Path(folder).expanduser().glob(f"chromium*/*/{name}")):
                return str(max(found, key=lambda path: path.stat().st_mtime))
    return None


def install_browser() -> bool:
    """Downloads Playwright's headless Chromium, showing progress on standard error. False if that failed."""
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    return subprocess.run(command, stdout=sys.__stderr__, check=False).returncode == 0
