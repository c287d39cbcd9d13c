"""Gets the local models ready while `serve` runs, and knows whether they are."""

import asyncio
import gc
from typing import get_args

import structlog

from agent import Researcher, ResearchOptions
from agent.inference.downloads import ModelUnavailable
from agent.inference.exports import export_state
from agent.inference.options import Model
from agent.inference.predictions import ModelKind

log = structlog.get_logger()

RETRY_SECONDS = 15
TURNS_PER_SETUP = 8
"""A set-up that has failed is tried again only every so many turns, as it may take a core for a minute."""


class LocalModels:
    def __init__(self, options: ResearchOptions, researcher: Researcher) -> None:
        self._options = options
        self._researcher = researcher
        self._models = researcher.finder.models
        self.state = next(iter(self._problems().values()), "ok")
        """ok, missing, damaged or not loaded. Questions can wait for models that are whole, so those count as ok."""

    async def load(self) -> None:
        """Tries until it works, so that `footnote setup` mends a running bot."""
        told, turn = "", 0
        while True:
            problems = await asyncio.to_thread(self._problems)
            self.state = next(iter(problems.values()), self.state)
            try:
                if not problems or turn % TURNS_PER_SETUP == 0:
                    await self._set_up(list(problems))
                    break
            except ModelUnavailable as error:
                self.state = self.state if problems else "not loaded"
                if self.state != told:
                    log.error("models_not_loaded", reason=str(error))
                told = self.state
            turn += 1
            await asyncio.sleep(RETRY_SECONDS)
        self.state = "ok"
        # The libraries bring very many objects that never die, on which each full collection would stall.
        gc.freeze()
        log.info("models_loaded")

    async def _set_up(self, lacking: list[Model]) -> None:
        if lacking:
            log.info("models_being_set_up", models=[model.name for model in lacking])
            for failure in (await asyncio.to_thread(self._models.setup.run, lacking)).values():
                raise failure
        # A language model does the rest, so with one the other local models load only if it fails.
        for kind in ("rank",) if self._researcher.has_model else get_args(ModelKind):
            await self._models.network(self._options.local_model(kind))

    def _problems(self) -> dict[Model, str]:
        states = {model: export_state(model) for model in self._options.local_models(for_pages=False)}
        return {model: state for model, state in states.items() if state != "ok"}
