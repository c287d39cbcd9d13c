"""Watches: digests and re-asked questions on a schedule."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.service import Service


def register(service: Service) -> None:
    """Add the watches' workflow and tick to a bot that is starting. Commands and clicks come through the inbox."""
    from bot.watches.workflow import WORKFLOW, Checks

    checks = Checks(service)
    service.workflows.register(WORKFLOW, checks.run)
    service.every(service.settings.watch_tick_seconds, checks.tick)
