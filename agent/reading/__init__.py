"""From an address to a page: guarded fetching, the browser, and extraction."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agent.reading.options import ReadingOptions
from agent.reading.response import Response

if TYPE_CHECKING:
    from agent.reading.fetcher import Fetcher
    from agent.reading.reader import Reader

__all__ = ["Fetcher", "Reader", "ReadingOptions", "Response"]


def __getattr__(name: str) -> Any:
    """Loads aiohttp only for those who fetch, since every command imports the settings."""
    if name in ("Fetcher", "Reader"):
        return getattr(import_module(f"{__name__}.{name.lower()}"), name)
    raise AttributeError(name)
