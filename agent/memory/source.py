"""What memory needs from the program that stores a channel's reports."""

from collections.abc import Mapping
from datetime import datetime
from typing import Protocol

from pydantic import BaseModel

from agent.memory.index_terms import in_question, index_terms
from agent.report import Report

MOST_TERMS = 40


class Remembered(BaseModel):
    run_id: str
    report: Report
    at: datetime
    thread: str = ""
    link: str = ""
    from_watch: bool = False
    in_this_thread: bool = False


class Memory(Protocol):
    """One channel's. It is called only from inside a step."""

    async def search(self, weights: Mapping[str, float], limit: int) -> list[Remembered]:
        """Those that hold most of the terms, which are as `index_terms` makes them. With no terms, the latest."""


async def answers_like(question: str, language: str, memory: Memory, limit: int) -> list[Remembered]:
    """Those whose own questions share most of its words, and of equals the newest."""
    words = sorted(index_terms(question, language))[:MOST_TERMS]
    return await memory.search(dict.fromkeys(map(in_question, words), 1.0), limit) if words else []
