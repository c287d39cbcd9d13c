"""Reads what people type about watches. Pure functions."""

from bot.watches.parsing.commands import Control, Create, ListWatches, Reschedule, is_about_watches, parse

__all__ = ["Control", "Create", "ListWatches", "Reschedule", "is_about_watches", "parse"]
