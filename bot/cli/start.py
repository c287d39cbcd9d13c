"""What every command does first."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.settings import Settings

WRONG_SETTING = 2
"""The exit code."""


def start_command(quiet: bool = True) -> "Settings":
    """Loads the settings and sets up the log."""
    from bot.server.logs import configure_logging
    from bot.settings import load_settings

    settings = load_settings()
    configure_logging(settings, quiet)
    return settings
