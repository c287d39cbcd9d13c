"""A few threads run every local model, so that memory stays flat however many questions are in flight."""

import asyncio
import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from agent.inference.loaded import LoadedModels
from agent.inference.options import InferenceOptions, Model
from agent.inference.predictions import Item

if TYPE_CHECKING:
    from agent.inference.networks import Network

CACHED_RESULTS = 8000
MAX_THREADS = 8


class InferenceWorker:
    """Calls are served in the order that they come, one text to a thread. Recent results are remembered."""

    def __init__(self, options: InferenceOptions) -> None:
        self.models = LoadedModels(options.inference_idle_minutes * 60)
        self.thread_count = options.inference_threads or min(_cores(), MAX_THREADS)
        self._threads = ThreadPoolExecutor(self.thread_count, "inference")
        self._recent: OrderedDict[tuple[Model, Item], Any] = OrderedDict()
        self._turns: WeakValueDictionary[tuple[Model, Item], threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    async def run(self, model: Model, items: Sequence[Item]) -> list[Any]:
        results = {item: self._remembered(model, item) for item in items}
        # The longest first, so that the threads finish together.
        if new := sorted((item for item in results if results[item] is None), key=lambda item: -len(str(item))):
            network, loop = await self.models.network(model), asyncio.get_running_loop()
            work = (loop.run_in_executor(self._threads, self._predict, model, network, item) for item in new)
            results.update(zip(new, await asyncio.gather(*work), strict=True))
        return [results[item] for item in items]

    async def close(self) -> None:
        await asyncio.to_thread(self.models.close)
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)

    def _predict(self, model: Model, network: "Network", item: Item) -> Any:
        # Searches that run side by side find many of the same passages, so another thread may be at this one.
        with self._lock:
            turn = self._turns.setdefault((model, item), threading.Lock())
        with turn:
            if (result := self._remembered(model, item)) is None:
                result = network.predict(item)
                with self._lock:
                    self._recent[model, item] = result
                    if len(self._recent) > CACHED_RESULTS:
                        self._recent.popitem(last=False)
        return result

    def _remembered(self, model: Model, item: Item) -> Any:
        with self._lock:
            if (model, item) in self._recent:
                self._recent.move_to_end((model, item))
            return self._recent.get((model, item))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
