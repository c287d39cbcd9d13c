"""Gets the local models ready while `serve` runs, and knows whether they are."""

import asyncio
import gc

import structlog

from agent import Researcher, ResearchOptions
from agent.inference.downloads import ModelUnavailable, damaged_models, download_models, missing_models

log = structlog.get_logger()

RETRY_SECONDS = 15


class LocalModels:
    def __init__(self, options: ResearchOptions, researcher: Researcher) -> None:
        self._options = options
        self._researcher = researcher
        self.state = self._on_disk()
        """ok, missing, damaged or not loaded. Questions can wait for models that are whole, so those count as ok."""

    async def load(self) -> None:
        """Tries until it works, so that `footnote setup` mends a running bot."""
        told = ""
        while True:
            try:
                await asyncio.to_thread(download_models, self._options)
                await self._warm_up()
            except ModelUnavailable as error:
                found = await asyncio.to_thread(self._on_disk)
                self.state = "not loaded" if found == "ok" else found
                if self.state != told:
                    log.error("models_not_loaded", reason=str(error))
                told = self.state
                await asyncio.sleep(RETRY_SECONDS)
            else:
                self.state = "ok"
                # torch brings very many objects that never die, on which each full collection would stall.
                gc.freeze()
                log.info("models_loaded")
                return

    async def _warm_up(self) -> None:
        if self._researcher.has_model:
            # The language model does the rest, so the other local models load only if it fails.
            await self._researcher.finder.relevance("What is it?", ["It is a test."])
        else:
            await self._researcher.finder.warm_up()

    def _on_disk(self) -> str:
        return "missing" if missing_models(self._options) else "damaged" if damaged_models(self._options) else "ok"
