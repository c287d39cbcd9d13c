"""Reads what people type about watches. Pure functions."""

from bot.watches.wording.orders import Change, Control, Create, Help, Listing, Order, is_about_watches, parse

__all__ = ["Change", "Control", "Create", "Help", "Listing", "Order", "is_about_watches", "parse"]
