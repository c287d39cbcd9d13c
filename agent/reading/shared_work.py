"""Lets callers who want the same thing at the same time share one task."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


class SharedWork(Generic[Result]):
    """A caller that is cancelled leaves at once; the task is cancelled when its last caller has left."""

    def __init__(self) -> None:
        self._joinable: dict[Hashable, asyncio.Task[Result]] = {}
        self._running: set[asyncio.Task[Result]] = set()
        self._callers: Counter[asyncio.Task[Result]] = Counter()

    async def run(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        task = self._joinable.get(key)
        if task is None:
            task = self._joinable[key] = asyncio.create_task(work())
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        self._callers[task] += 1
        try:
            return await asyncio.shield(task)
        finally:
            self._callers[task] -= 1
            if not self._callers[task]:
                del self._callers[task], self._joinable[key]
                task.cancel()

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
