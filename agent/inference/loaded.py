"""The models that are in memory: each is loaded when it is wanted, and let go when it has long been idle."""

import asyncio
import ctypes
import platform
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from agent.inference.downloads import ModelUnavailable, cause_of
from agent.inference.exports import export_folder, export_state
from agent.inference.options import Model
from agent.inference.setup import ModelSetup

if TYPE_CHECKING:
    from agent.inference.networks import Network

RETRY_SECONDS = 10
"""For how long a failed set-up stands, so that a batch does not try it again for every line."""


class LoadedModels:
    def __init__(self, idle_seconds: float) -> None:
        self.setup = ModelSetup()
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._networks: dict[Model, Future[Network]] = {}
        self._used: dict[Model, float] = {}
        self._timer: threading.Timer | None = None
        # Apart, so that a download does not hold up a model that is on the disk.
        self._loading, self._mending = ThreadPoolExecutor(1, "model-load"), ThreadPoolExecutor(1, "model-setup")
        self._expected: list[Model] = []
        self._failures: dict[Model, tuple[float, ModelUnavailable]] = {}

    def __contains__(self, model: Model) -> bool:
        return model in self._networks

    def expect(self, model: Model, load: bool) -> None:
        """Those that are not exported yet are fetched together, once one model has to be."""
        if model not in self and not export_folder(model).is_dir():
            self._expected = list(dict.fromkeys([*self._expected, model]))
        elif load:
            self._begin(model)

    async def network(self, model: Model) -> "Network":
        """Raises ModelUnavailable."""
        loading = self._begin(model)
        return loading.result() if loading.done() else await asyncio.wrap_future(loading)

    def _begin(self, model: Model) -> "Future[Network]":
        with self._lock:
            self._used[model] = time.monotonic()
            known = self._networks.get(model)
            if known is None or (known.done() and known.exception()):
                known = self._networks[model] = Future()
                known.set_running_or_notify_cancel()  # so that no caller can cancel it for the others
                self._loading.submit(self._load, model, known)
            self._watch_idle()
            return known

    def close(self) -> None:
        """It blocks."""
        self.setup.stop()
        self._loading.shutdown(cancel_futures=True)
        self._mending.shutdown(cancel_futures=True)
        with self._lock:
            if self._timer:
                self._timer.cancel()
            for network in self._networks.values():
                if not network.done():
                    network.set_exception(ModelUnavailable("The local models are shutting down."))
            self._networks.clear()

    def _load(self, model: Model, result: "Future[Network]", may_mend: bool = True) -> None:
        try:
            if export_state(model) == "ok":
                from agent.inference.networks import Network

                result.set_result(Network(model.kind, export_folder(model)))
            elif may_mend:
                self._mending.submit(self._mend, model, result)
            else:
                result.set_exception(self._failures[model][1])
        except Exception as error:  # noqa: BLE001 - raised again in each caller
            problem = f"could not be loaded ({cause_of(error)}). Delete {export_folder(model)}, and try again."
            result.set_exception(ModelUnavailable(f"The local model {model.name} {problem}"))

    def _mend(self, model: Model, result: "Future[Network]") -> None:
        has_just_failed = model in self._failures and time.monotonic() - self._failures[model][0] < RETRY_SECONDS
        if not has_just_failed and export_state(model) != "ok":
            models, self._expected = list(dict.fromkeys([model, *self._expected])), []
            try:
                failures = self.setup.run(models)
            except OSError as error:
                failures = {model: ModelUnavailable(f"The local models could not be set up ({error.strerror}).")}
            self._failures |= {failed: (time.monotonic(), why) for failed, why in failures.items()}
        self._load(model, result, may_mend=False)

    def _watch_idle(self) -> None:
        if self._idle_seconds and self._used and not self._timer:
            left = min(self._used.values()) + self._idle_seconds - time.monotonic()
            self._timer = threading.Timer(max(left, 0.05), self._unload_idle)
            self._timer.daemon = True
            self._timer.start()

    def _unload_idle(self) -> None:
        with self._lock:
            for model in list(self._networks):
                if not self._networks[model].done():
                    self._used[model] = time.monotonic()
                elif time.monotonic() - self._used[model] >= self._idle_seconds:
                    del self._networks[model], self._used[model]
            self._timer = None
            if self._networks:
                self._watch_idle()
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)  # Otherwise the process keeps the memory.
