"""Research with checked evidence: `await Researcher(options).research(Request(question=...))` gives a `Report`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent.host import Host
    from agent.report import Report
    from agent.request import Limits, Request
    from agent.research_options import ResearchOptions
    from agent.researcher import Researcher

__all__ = ["Host", "Limits", "Report", "Request", "ResearchOptions", "Researcher"]

_HOMES = {
    "Host": "host",
    "Limits": "request",
    "Report": "report",
    "Request": "request",
    "ResearchOptions": "research_options",
    "Researcher": "researcher",
}


def __getattr__(name: str) -> object:
    # Lazy, so that importing one small module of the package does not load the whole of it.
    if name not in _HOMES:
        raise AttributeError(f"module 'agent' has no attribute {name!r}")
    return getattr(import_module(f"agent.{_HOMES[name]}"), name)
