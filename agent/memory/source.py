"""What memory needs from the program that stores a channel's reports."""

from collections.abc import Mapping
from datetime import datetime
from typing import Protocol

from pydantic import BaseModel

from agent.report import Report


class Remembered(BaseModel):
    run_id: str
    report: Report
    at: datetime
    link: str = ""
    from_watch: bool = False
    in_this_thread: bool = False


class Memory(Protocol):
    """One channel's. It is called only from inside a step."""

    async def search(self, weights: Mapping[str, float], limit: int) -> list[Remembered]:
        """Those that hold most of the terms, which are as `index_terms` makes them. With no terms, the latest."""
