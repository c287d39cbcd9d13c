"""Watches: digests and re-asked questions on a schedule."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from slack_bolt.async_app import AsyncApp

    from bot.service import Service


def register(app: AsyncApp, service: Service) -> None:
    """Add the watches' buttons, workflow and tick to a bot that is starting."""
