"""One thread that runs every local model, so that memory stays flat however many questions are in flight."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from agent.inference.downloads import ModelUnavailable, model_folder, remedy_for
from agent.inference.options import InferenceOptions
from agent.inference.predictions import ModelKind

if TYPE_CHECKING:
    from agent.inference.networks import Network


ITEMS_PER_TURN = 64
BATCH_CHARACTERS = 4000
CACHED_RESULTS = 8000


@dataclass(eq=False)
class _Job:
    model: tuple[ModelKind, str]
    items: Sequence[Hashable]
    result: Future[list[Any]] = field(default_factory=Future)


class InferenceWorker:
    """Waiting jobs for one model share batches, whichever run they come from. Recent results are remembered."""

    def __init__(self, options: InferenceOptions) -> None:
        self._options = options
        self._waiting: list[_Job] = []
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._networks: dict[tuple[ModelKind, str], Network] = {}
        self._recent: OrderedDict[Hashable, Any] = OrderedDict()

    async def run(self, kind: ModelKind, name: str, items: Sequence[Hashable]) -> list[Any]:
        if not items:
            return []
        job = _Job((kind, name), items)
        with self._changed:
            self._waiting.append(job)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="inference", daemon=True)
                self._thread.start()
            self._changed.notify_all()
        return await asyncio.wrap_future(job.result)

    async def close(self) -> None:
        with self._changed:
            thread, self._thread = self._thread, None
            for job in self._waiting:
                job.result.cancel()
            self._waiting.clear()
            self._changed.notify_all()
        if thread:
            # Leaving the interpreter while torch computes would abort the process.
            await asyncio.to_thread(thread.join)

    def _serve(self) -> None:
        while jobs := self._next_jobs():
            try:
                results = self._predict(jobs[0].model, [item for job in jobs for item in job.items])
            except Exception as error:  # noqa: BLE001 - raised again in each caller
                for job in jobs:
                    if job.result.set_running_or_notify_cancel():
                        job.result.set_exception(error)
            else:
                for job in jobs:
                    if job.result.set_running_or_notify_cancel():
                        job.result.set_result([results[item] for item in job.items])

    def _next_jobs(self) -> list[_Job]:
        with self._changed:
            while self._thread is threading.current_thread():
                self._waiting = [job for job in self._waiting if not job.result.cancelled()]
                if not self._waiting:
                    self._changed.wait()
                    continue
                jobs: list[_Job] = []
                for job in self._waiting:
                    if job.model == self._waiting[0].model and sum(len(j.items) for j in jobs) < ITEMS_PER_TURN:
                        jobs.append(job)
                self._waiting = [job for job in self._waiting if job not in jobs]
                return jobs
        return []

    def _predict(self, model: tuple[ModelKind, str], items: list[Hashable]) -> dict[Hashable, Any]:
        results = {item: self._recent[model, item] for item in items if (model, item) in self._recent}
        for batch in _batches([item for item in dict.fromkeys(items) if item not in results]):
            if self._thread is not threading.current_thread():
                raise ModelUnavailable("The local models are shutting down.")
            results.update(zip(batch, self._network(model)(batch), strict=True))
        for item, result in results.items():
            self._recent[model, item] = result
            self._recent.move_to_end((model, item))
        while len(self._recent) > CACHED_RESULTS:
            self._recent.popitem(last=False)
        return results

    def _network(self, model: tuple[ModelKind, str]) -> "Network":
        if model not in self._networks:
            kind, name = model
            folder = model_folder(name)
            from agent.inference import networks

            try:
                self._networks[model] = networks.load(kind, folder, self._options)
            except Exception as error:  # The libraries that read the files raise bare ones too.
                cause = str(error).strip().partition("\n")[0].rstrip(".")[:200]
                raise ModelUnavailable(
                    f"The local model {name} could not be loaded ({cause}). {remedy_for(name)}"
                ) from error
        return self._networks[model]


def _batches(items: list[Hashable]) -> Iterator[list[Hashable]]:
    """Items of like length go together, since a batch is padded to its longest."""
    batch: list[Hashable] = []
    for item in sorted(items, key=_size):
        if batch and (len(batch) + 1) * _size(item) > BATCH_CHARACTERS:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def _size(item: Hashable) -> int:
    return sum(map(len, item)) if isinstance(item, tuple) else len(str(item))
